// csv_source: the rows of delimited or fixed-width text files.
#include "core/base/text.h"
#include "core/engine/operator.h"
#include "core/files/file_pattern.h"
#include "core/nodes/shared/csv_settings.h"
#include "core/nodes/shared/pairs.h"
#include "core/nodes/shared/settings.h"
#include "core/nodes/sources/csv_input.h"
#include "core/nodes/sources/declared_types.h"
#include "core/nodes/sources/file_source.h"
#include "core/values/convert.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

enum Port { Out, Rejected };

struct CsvSourcePlan {
    std::string id;
    std::shared_ptr<const CsvInput> input;
    /// As they are in the file: untyped, each with its spelling.
    std::vector<Field> raw;
    std::vector<Type> types;
    /// What `file_column` holds for each file. Empty without that setting.
    std::vector<std::string> fileNames;
    /// `footer_rows` says whether a closing total is data.
    bool knowsFooter = false;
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
        context_.emit([&]() -> Task {
            auto chunk = nextChunk();
            if (!chunk) {
                return {};
            }
            return [this, reader = reader_, file = file_, chunk = std::move(*chunk)](Outputs& outputs) {
                deliver(convert(reader->split(chunk)), file, outputs);
            };
        });
    }

private:
    std::optional<CsvChunk> nextChunk() {
        const std::vector<CsvFile>& files = plan_.input->files;
        for (; file_ < files.size(); ++file_) {
            if (!reader_) {
                reader_ = std::make_shared<CsvReader>(files[file_], plan_.input->settings);
            }
            auto chunk = reader_->next(context_.mode().batchRows);
            context_.setProgress((static_cast<double>(file_) + reader_->progress()) /
                                 static_cast<double>(files.size()));
            if (chunk) {
                return chunk;
            }
            checkLastRow(files[file_].file);
            reader_.reset();
        }
        return std::nullopt;
    }

    void checkLastRow(const InputFile& file) const {
        const std::vector<SampleRow> rows = plan_.knowsFooter ? std::vector<SampleRow>() : reader_->lastRows();
        if (rows.size() < 2 || !isTotalRow(rows.back(), rows[rows.size() - 2])) {
            return;
        }
        if (const CsvRows last = convert(reader_->split(reader_->lastRecords().back())); last.refusals.empty()) {
            failOnTotal(plan_.id, fmt::format("{} line {}", printable(file.name), rows.back().line),
                        last.records.text(0));
        }
    }

    CsvRows convert(CsvRows rows) const {
        Batch& batch = rows.batch;
        Arena& arena = batch.newArena();
        for (std::size_t column = 0; column < plan_.types.size(); ++column) {
            batch.columns[column] =
                convertColumn(batch, column, plan_.raw[column], plan_.types[column], arena, rows.refusals);
        }
        return rows;
    }

    void deliver(CsvRows rows, std::size_t file, Outputs& outputs) const {
        Batch& batch = rows.batch;
        if (!plan_.fileNames.empty()) {
            Arena& arena = batch.newArena();
            batch.columns.push_back(arena.filled(batch.rows, arena.text(plan_.fileNames[file])));
        }
        if (rows.refusals.empty()) {
            outputs[Out] = std::move(batch);
        } else {
            outputs[Rejected] = rejectedLines(rows, plan_.input->files[file].file.name);
            outputs[Out] = batch.take(rows.refusals.others(batch.rows));
        }
    }

    NodeContext& context_;
    const CsvSourcePlan& plan_;
    std::size_t file_ = 0;
    std::shared_ptr<CsvReader> reader_;
};

/// Each run would read what the run before it wrote.
void refuseOwnOutput(Binder& binder, const FilePattern& pattern) {
    const Request& request = binder.session().request();
    for (const Node& node : request.job.nodes) {
        const NodeType* type = findType(*request.types, node.type);
        const SettingSpec* spec = type != nullptr ? findSpec(type->settings, "path") : nullptr;
        if (spec == nullptr || spec->kind != SettingKind::OutputFile) {
            continue;
        }
        std::string name;
        try {
            name = binder.session().parameters().substitute(node.settings["path"].text());
        } catch (const Failure&) {
            // The target reports it.
            continue;
        }
        if (!name.empty() && pattern.matches(std::filesystem::absolute(request.folder / name))) {
            failJob(fmt::format("{} also matches {}, which {} writes, so the next run would read this one's output. "
                                "Narrow the pattern, or write to another folder.",
                                quote(binder.text("path")), quote(name), quote(node.id)),
                    "path");
        }
    }
}

void reportDialect(Binder& binder, const CsvInput& input) {
    const CsvDialect& first = input.files[0].dialect;
    if (input.settings.fields.empty()) {
        binder.outline().implied.set("delimiter", std::string(1, first.syntax.delimiter));
    }
    binder.outline().implied.set("header_row", Setting::integer(first.headerRow));
    const auto titled = std::ranges::find_if(input.files, [](const CsvFile& csv) { return csv.dialect.skipsTitle; });
    if (titled != input.files.end()) {
        const Setting line = Setting::integer(titled->dialect.headerRow);
        const bool suitsAll = std::ranges::all_of(
            input.files, [&](const CsvFile& csv) { return csv.dialect.headerRow == titled->dialect.headerRow; });
        binder.warn("header_row",
                    fmt::format("Line {} of {} is taken for the header, and what is above it for a title.{}",
                                line.text(), quote(titled->file.name),
                                suitsAll ? " Set header_row to confirm or correct that." : ""),
                    suitsAll ? std::optional(Fix{"The header is on line " + line.text(), {}, {{"header_row", line}}})
                             : std::nullopt);
    }
    Schema& own = binder.outline().sides[Side::Own];
    for (const std::string& name : input.columns()) {
        own.fields.push_back({name});
    }
}

std::shared_ptr<CsvInput> bindInput(Binder& binder, const FilePattern& pattern) {
    if (pattern.hasStar()) {
        refuseOwnOutput(binder, pattern);
    }
    Setting given;
    for (const char* name : {"delimiter", "header_row", "footer_rows", "fields", "nulls"}) {
        given.set(name, binder.setting(name));
    }
    auto input = std::make_shared<CsvInput>(CsvInput{readCsvSettings(given)});
    input->files = findDialects(pattern.files(bindEncoding(binder)), input->settings);
    double bytes = 0;
    for (const CsvFile& csv : input->files) {
        input->delimiters.insert(csv.dialect.syntax.delimiter);
        bytes += static_cast<double>(csv.file.size);
        binder.planned().files.push_back(csv.file.path);
    }
    reportDialect(binder, *input);
    binder.planned().weight = bytes;
    binder.planned().isQuickToReread = true;
    binder.planned().stamp = [input] {
        std::string stamp;
        for (const CsvFile& csv : input->files) {
            stamp += csv.file.name + '\n' + csv.file.digest() + '\n';
        }
        return stamp;
    };
    return input;
}

void bindCsvSource(Binder& binder) {
    const FilePattern pattern(binder.session().request().folder, binder.text("path"));
    const auto input = bindInput(binder, pattern);
    const auto declared = bindDeclaredTypes(binder);
    binder.stopIfFaulty();
    CsvSourcePlan plan{.id = binder.node().id, .input = input, .knowsFooter = binder.has("footer_rows")};
    const auto mark = bindDecimalMark(binder);
    Schema out;
    for (std::size_t column = 0; column < declared.size(); ++column) {
        const auto& [type, format] = declared[column];
        const auto spelling =
            spellingOfColumn(input, column, {.format = format, .decimalMark = mark}, binder.session().request().stop);
        const std::string& name = input->columns()[column];
        plan.raw.push_back({name, {}, spelling});
        plan.types.push_back(type);
        out.fields.push_back({name, type, type.isTextual() ? spelling : nullptr});
        if (type.isNumber()) {
            input->numbers.push_back(column);
        }
    }
    if (binder.has("file_column")) {
        addField(binder, out, {binder.setting("file_column").text(), {Kind::Text}}, "file_column");
        for (const CsvFile& csv : input->files) {
            plan.fileNames.push_back(pattern.shortName(csv.file));
        }
    }
    binder.output(Out, out);
    binder.output(Rejected, rejectedLinesSchema());
    binder.planned().start = Binder::factory<CsvSource>(std::move(plan));
}

} // namespace

NodeType csvSource() {
    return {
        .name = "csv_source",
        .title = "CSV file",
        .summary = "Reads the rows of delimited or fixed-width text files",
        .category = Category::Source,
        .icon = "file-earmark-text",
        .aliases = {"Flat File Source", "Source Qualifier", "text", "tsv", "delimited", "fixed width", "gzip",
                    "Foreach Loop"},
        .outputs = {{defaultPort}, {rejectedPort}},
        .settings =
            {
                {.name = "path",
                 .label = "File",
                 .kind = SettingKind::InputFile,
                 .help = "The file to read, relative to the job. With a * in it, all that match, in name order.",
                 .required = true,
                 .choices = {{"*.csv *.tsv *.txt *.dat *.gz", "Text files"}}},
                typesSetting(),
                delimiterSetting("What separates the fields. Worked out from the file unless given."),
                {.name = "header_row",
                 .label = "Header line",
                 .kind = SettingKind::Count,
                 .help = "The line that names the columns, or 0 for none. Worked out from the file unless given.",
                 .group = fileFormatGroup},
                footerRowsSetting(),
                decimalMarkSetting("Worked out from each column unless given."),
                encodingSetting("What the file was saved in. A byte-order mark overrules it."),
                nullsSetting("Spellings of null besides the empty field, such as NULL or n/a."),
                {.name = "file_column",
                 .label = "File name as",
                 .kind = SettingKind::Column,
                 .help = "The name of a column to add, which holds the name of each row's file.",
                 .group = fileFormatGroup},
                {.name = "fields",
                 .label = "Columns",
                 .kind = SettingKind::Fields,
                 .help = "For lines without delimiters: where each column starts, counting characters from 1.",
                 .group = "Fixed widths"},
            },
        .caption = captionWithFooter,
        .bind = bindCsvSource,
        .propose = proposeCsvSettings,
    };
}

} // namespace mw
