// csv_source: the rows of a delimited text file.
#include "core/engine/operator.h"
#include "core/files/csv_reader.h"
#include "core/nodes/shared/csv_settings.h"
#include "core/nodes/shared/settings.h"
#include "core/nodes/sources/declared_types.h"
#include "core/values/convert.h"
#include "core/values/spelling.h"

#include <algorithm>

namespace mw {
namespace {

enum Port { Out, Rejected };

struct CsvSourcePlan {
    std::shared_ptr<const CsvFile> csv;
    /// As they are in the file: untyped, each with its spelling.
    std::vector<Field> raw;
    std::vector<Type> types;
};

Batch rejectedLines(CsvRows& rows, const std::string& fileName) {
    Batch lines = rows.batch;
    Arena& arena = lines.newArena();
    Value* numbers = arena.column(lines.rows);
    Value* texts = arena.column(lines.rows);
    for (std::size_t row = 0; row < lines.rows; ++row) {
        numbers[row] = Value::number(rows.records.line(rows.recordOfRow[row]));
        texts[row] = Value::text(rows.records.text(rows.recordOfRow[row]));
    }
    lines.columns = {arena.filled(lines.rows, arena.text(fileName)), numbers, texts};
    return rows.refusals.rejected(lines);
}

class CsvSource : public Operator {
public:
    CsvSource(NodeContext& context, const CsvSourcePlan& plan) : context_(context), plan_(plan) {}

    void finish() override {
        CsvReader reader(*plan_.csv);
        context_.emit([&]() -> Task {
            auto chunk = reader.next(context_.mode().batchRows);
            context_.setProgress(reader.progress());
            if (!chunk) {
                return {};
            }
            return [&, chunk = std::move(*chunk)](Outputs& outputs) { convert(reader.split(chunk), outputs); };
        });
    }

private:
    void convert(CsvRows rows, Outputs& outputs) const {
        Batch& batch = rows.batch;
        Arena& arena = batch.newArena();
        for (std::size_t column = 0; column < plan_.types.size(); ++column) {
            batch.columns[column] =
                convertColumn(batch, column, plan_.raw[column], plan_.types[column], arena, rows.refusals);
        }
        if (rows.refusals.empty()) {
            outputs[Out] = std::move(batch);
        } else {
            outputs[Rejected] = rejectedLines(rows, plan_.csv->file.name);
            outputs[Out] = batch.take(rows.refusals.others(batch.rows));
        }
    }

    NodeContext& context_;
    const CsvSourcePlan& plan_;
};

/// Reads the file again, to show one column and the columns of `numbers` to the visitor.
void survey(const CsvFile& csv, std::size_t own, const std::vector<std::size_t>& numbers, const std::stop_token& stop,
            const Spelling::Visitor& visit) {
    constexpr std::size_t batchRows = 4096;
    CsvReader reader(csv);
    while (const auto chunk = reader.next(batchRows)) {
        throwIfStopped(stop);
        const Batch batch = reader.split(*chunk).batch;
        const auto show = [&](std::size_t column) {
            return std::ranges::all_of(std::span(batch.columns[column], batch.rows),
                                       [&](Value cell) { return cell.isNull() || visit(cell.text(), column == own); });
        };
        if (!show(own) ||
            !std::ranges::all_of(numbers, [&](std::size_t column) { return column == own || show(column); })) {
            return;
        }
    }
}

std::shared_ptr<const CsvFile> bindFile(Binder& binder) {
    auto csv = std::make_shared<CsvFile>();
    csv->file = InputFile::find(binder.path("path"), binder.text("path"), bindEncoding(binder));
    const auto headerRow =
        binder.has("header_row") ? std::optional<std::int64_t>(std::stoll(binder.text("header_row"))) : std::nullopt;
    csv->dialect = findDialect(csv->file, bindDelimiter(binder), headerRow);
    for (const Setting& null : binder.setting("nulls").items()) {
        csv->nulls.push_back(null.text());
    }
    binder.outline().implied.set("delimiter", std::string(1, csv->dialect.syntax.delimiter));
    binder.outline().implied.set("header_row", Setting::integer(csv->dialect.headerRow));
    if (csv->dialect.skipsTitle) {
        const Setting line = Setting::integer(csv->dialect.headerRow);
        binder.warn("header_row",
                    "Line " + line.text() +
                        " is taken for the header, and what is above it for a title. Set header_row to confirm or "
                        "correct that.",
                    Fix{"The header is on line " + line.text(), {}, {{"header_row", line}}});
    }
    Schema& own = binder.outline().sides[Side::Own];
    for (const std::string& name : csv->dialect.columns) {
        own.fields.push_back({name});
    }
    return csv;
}

void bindCsvSource(Binder& binder) {
    CsvSourcePlan plan{bindFile(binder)};
    const auto declared = bindDeclaredTypes(binder);
    binder.stopIfFaulty();
    const auto numbers = std::make_shared<std::vector<std::size_t>>();
    Schema out;
    for (std::size_t column = 0; column < declared.size(); ++column) {
        const auto& [type, format] = declared[column];
        const auto spelling = std::make_shared<Spelling>(Spelling::Rules{
            .format = format,
            .decimalMark = binder.has("decimal_mark") ? std::optional(binder.text("decimal_mark")[0]) : std::nullopt,
            .favoursPoint = plan.csv->dialect.syntax.delimiter == ',',
            .survey = [csv = plan.csv, column, numbers, stop = binder.session().request().stop](
                          const Spelling::Visitor& visit) { survey(*csv, column, *numbers, stop, visit); }});
        const std::string& name = plan.csv->dialect.columns[column];
        plan.raw.push_back({name, {}, spelling});
        plan.types.push_back(type);
        out.fields.push_back({name, type, type.isTextual() ? spelling : nullptr});
        if (type.isNumber()) {
            numbers->push_back(column);
        }
    }
    binder.output(Out, out);
    binder.output(Rejected, {{{"file", {Kind::Text}},
                              {"line", {Kind::Integer}},
                              {"text", {Kind::Text}},
                              {rejectReasonName, {Kind::Text}}}});
    binder.planned().weight = static_cast<double>(plan.csv->file.size);
    binder.planned().stamp = [csv = plan.csv] { return csv->file.digest(); };
    binder.planned().start = Binder::factory<CsvSource>(std::move(plan));
}

} // namespace

NodeType csvSource() {
    return {
        .name = "csv_source",
        .title = "CSV file",
        .summary = "Reads the rows of a delimited text file",
        .category = Category::Source,
        .icon = "file-earmark-text",
        .aliases = {"Flat File Source", "Source Qualifier", "text", "tsv", "delimited"},
        .outputs = {{defaultPort}, {rejectedPort}},
        .settings =
            {
                {.name = "path",
                 .label = "File",
                 .kind = SettingKind::InputFile,
                 .help = "The file to read, relative to the job.",
                 .required = true},
                typesSetting(),
                delimiterSetting("What separates the fields. Worked out from the file unless given."),
                {.name = "header_row",
                 .label = "Header line",
                 .kind = SettingKind::Count,
                 .help = "The line that names the columns, or 0 for none. Worked out from the file unless given.",
                 .group = fileFormatGroup},
                {.name = "decimal_mark",
                 .label = "Decimal mark",
                 .kind = SettingKind::Choice,
                 .help = "Worked out from each column unless given.",
                 .choices = {{".", "Point: 1,234.5"}, {",", "Comma: 1.234,5"}},
                 .group = fileFormatGroup},
                encodingSetting("What the file was saved in. A byte-order mark overrules it."),
                {.name = "nulls",
                 .label = "Also null",
                 .kind = SettingKind::TextList,
                 .help = "Spellings of null besides the empty field, such as NULL or n/a.",
                 .group = fileFormatGroup},
            },
        .caption = captionOfFile,
        .bind = bindCsvSource,
    };
}

} // namespace mw
