// xlsx_source: the rows of one sheet of a workbook.
#include "core/base/text.h"
#include "core/engine/operator.h"
#include "core/files/csv_format.h"
#include "core/files/xlsx/sheet_proposal.h"
#include "core/files/xlsx/sheet_types.h"
#include "core/nodes/shared/csv_settings.h"
#include "core/nodes/shared/settings.h"
#include "core/nodes/sources/declared_types.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

enum Port { Out, Rejected };

struct XlsxSourcePlan {
    std::shared_ptr<const SheetTable> table;
    /// As they are in the sheet: untyped, each with the spelling of its text cells.
    std::vector<Field> raw;
    std::vector<Type> types;
};

/// Each row's cells are given as a line of CSV.
Batch rejectedRows(TableRows& rows, const SheetTable& table) {
    Batch lines = rows.batch;
    Arena& arena = lines.newArena();
    Value* numbers = arena.column(lines.rows);
    Value* texts = arena.filled(lines.rows, {});
    const Selection taken = rows.refusals.others(lines.rows);
    for (std::size_t row = 0; row < lines.rows; ++row) {
        numbers[row] = Value::number(rows.cells.rows[row].number);
        if (!std::ranges::binary_search(taken, row)) {
            const std::string line = formatCsvHeader(table.wholeRow(rows.cells.rows[row]), {});
            texts[row] = arena.text(std::string_view(line).substr(0, line.size() - 1));
        }
    }
    lines.columns = {arena.filled(lines.rows, arena.text(table.book.file.name)), numbers, texts};
    return rows.refusals.rejected(lines);
}

class XlsxSource : public Operator {
public:
    XlsxSource(NodeContext& context, const XlsxSourcePlan& plan) : context_(context), plan_(plan) {}

    void finish() override {
        SheetReader reader(*plan_.table, context_.mode().stop);
        context_.emit([&]() -> Task {
            auto chunk = reader.next(context_.mode().batchRows);
            context_.setProgress(reader.progress());
            if (!chunk) {
                return {};
            }
            return [&, chunk = std::move(*chunk)](Outputs& outputs) mutable {
                convert(reader.split(std::move(chunk)), outputs);
            };
        });
        reader.finish();
    }

private:
    void convert(TableRows rows, Outputs& outputs) const {
        for (std::size_t column = 0; column < plan_.types.size(); ++column) {
            convertCells(rows, column, plan_.raw[column], plan_.types[column]);
        }
        if (rows.refusals.empty()) {
            outputs[Out] = std::move(rows.batch);
        } else {
            outputs[Rejected] = rejectedRows(rows, *plan_.table);
            outputs[Out] = rows.batch.take(rows.refusals.others(rows.batch.rows));
        }
    }

    NodeContext& context_;
    const XlsxSourcePlan& plan_;
};

SheetChoice choiceOf(const Setting& headerRow, const Setting& footerRows, const Setting& nulls) {
    const auto count = [](const Setting& given) { return std::strtoll(given.text().c_str(), nullptr, 10); };
    SheetChoice choice{.headerRow = headerRow.isNull() ? std::nullopt : std::optional<std::int64_t>(count(headerRow)),
                       .footerRows = static_cast<std::size_t>(count(footerRows))};
    for (const Setting& null : nulls.items()) {
        choice.nulls.push_back(null.text());
    }
    return choice;
}

void reportHeader(Binder& binder, const SheetTable& table) {
    const Setting row = Setting::integer(table.headerRow);
    binder.outline().implied.set("header_row", row);
    if (table.skipsTitle || table.lacksNames) {
        binder.warn("header_row",
                    fmt::format("Row {} is taken for the header, {}. Set header_row to confirm or correct that.",
                                table.headerRow,
                                table.lacksNames ? "though it leaves most columns without a name"
                                                 : "and what is above it for a title"),
                    Fix{"The header is in row " + row.text(), {}, {{"header_row", row}}});
    }
    for (const std::string& name : table.columns) {
        binder.outline().sides[Side::Own].fields.push_back({name});
    }
}

std::shared_ptr<const SheetTable> bindTable(Binder& binder) {
    const Workbook book = Workbook::open(InputFile::find(binder.path("path"), binder.text("path"), {}));
    Setting sheets = Setting::list();
    for (const std::string& name : book.sheetNames()) {
        sheets.append(name);
    }
    binder.outline().implied.set("choices", Setting::object({{"sheet", sheets}}));
    const SheetEntry& sheet = book.sheet(binder.has("sheet") ? std::optional(binder.text("sheet")) : std::nullopt);
    binder.outline().implied.set("sheet", binder.has("sheet") ? Setting("the first") : Setting(sheet.name));
    return std::make_shared<SheetTable>(
        book, sheet, choiceOf(binder.setting("header_row"), binder.setting("footer_rows"), binder.setting("nulls")),
        binder.session().request().stop);
}

void bindXlsxSource(Binder& binder) {
    XlsxSourcePlan plan{bindTable(binder)};
    reportHeader(binder, *plan.table);
    const auto declared = bindDeclaredTypes(binder);
    binder.stopIfFaulty();
    const std::stop_token& stop = binder.session().request().stop;
    Schema out;
    for (std::size_t column = 0; column < declared.size(); ++column) {
        const auto& [type, format] = declared[column];
        const Spelling::Rules rules{
            .format = format,
            .decimalMark = binder.has("decimal_mark") ? std::optional(binder.text("decimal_mark")[0]) : std::nullopt};
        const std::string& name = plan.table->columns[column];
        plan.raw.push_back({name, {}, spellingOfTextCells(plan.table, column, rules, stop)});
        plan.types.push_back(type);
        out.fields.push_back(
            {name, type, type.isTextual() ? spellingOfAllCells(plan.table, column, rules, stop) : nullptr});
    }
    binder.output(Out, out);
    binder.output(Rejected, {{{"file", {Kind::Text}},
                              {"line", {Kind::Integer}},
                              {"text", {Kind::Text}},
                              {rejectReasonName, {Kind::Text}}}});
    constexpr double usualPacking = 2;
    binder.planned().weight = static_cast<double>(plan.table->book.file.size) * usualPacking;
    binder.planned().stamp = [table = plan.table] { return table->sheet.name + table->book.file.digest(); };
    binder.planned().start = Binder::factory<XlsxSource>(std::move(plan));
}

std::vector<Setting::Member> propose(const std::string& file, const Setting& settings, const std::stop_token& stop) {
    const Workbook book = Workbook::open(InputFile::find(file, settings["path"].text(), {}));
    const bool hasSheet = std::ranges::count(book.sheetNames(), settings["sheet"].text()) > 0;
    const SheetEntry& sheet = book.sheet(hasSheet ? std::optional(settings["sheet"].text()) : std::nullopt);
    auto proposed = proposeForSheet(book, sheet, choiceOf({}, {}, settings["nulls"]), stop);
    // Among several, a sheet is named, so that the job does not depend on their order.
    proposed.emplace_back("sheet", book.sheetNames().size() > 1 ? Setting(sheet.name) : Setting());
    return proposed;
}

} // namespace

NodeType xlsxSource() {
    return {
        .name = "xlsx_source",
        .title = "Workbook",
        .summary = "Reads the rows of a sheet in an Excel workbook",
        .category = Category::Source,
        .icon = "file-earmark-spreadsheet",
        .aliases = {"Excel Source", "spreadsheet", "sheet"},
        .outputs = {{defaultPort}, {rejectedPort}},
        .settings =
            {
                {.name = "path",
                 .label = "File",
                 .kind = SettingKind::InputFile,
                 .help = "The workbook to read, relative to the job.",
                 .required = true,
                 .choices = {{"*.xlsx *.xlsm", "Workbooks"}}},
                {.name = "sheet",
                 .label = "Sheet",
                 .help = "The sheet to read. The default is the first that is not hidden.",
                 .from = Side::Own},
                typesSetting(),
                {.name = "header_row",
                 .label = "Header row",
                 .kind = SettingKind::Count,
                 .help = "The row that names the columns, or 0 for none. Worked out from the sheet unless given.",
                 .group = fileFormatGroup},
                {.name = "footer_rows",
                 .label = "Closing rows",
                 .kind = SettingKind::Count,
                 .help = "So many rows at the end are left out, such as a total. Empty rows do not count.",
                 .group = fileFormatGroup},
                {.name = "decimal_mark",
                 .label = "Decimal mark",
                 .kind = SettingKind::Choice,
                 .help = "Of numbers that are stored as text. Worked out from each column unless given.",
                 .choices = {{".", "Point: 1,234.5"}, {",", "Comma: 1.234,5"}},
                 .group = fileFormatGroup},
                {.name = "nulls",
                 .label = "Also null",
                 .kind = SettingKind::TextList,
                 .help = "Spellings of null besides the empty cell, such as n/a or the error #N/A.",
                 .group = fileFormatGroup},
            },
        .caption = captionOfFile,
        .bind = bindXlsxSource,
        .propose = propose,
    };
}

} // namespace mw
