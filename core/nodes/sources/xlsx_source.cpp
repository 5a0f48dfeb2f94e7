// xlsx_source: the rows of one sheet of a workbook.
#include "core/base/text.h"
#include "core/engine/operator.h"
#include "core/files/csv_format.h"
#include "core/files/xlsx/sheet_proposal.h"
#include "core/files/xlsx/sheet_types.h"
#include "core/nodes/shared/csv_settings.h"
#include "core/nodes/shared/settings.h"
#include "core/nodes/sources/declared_types.h"
#include "core/nodes/sources/file_source.h"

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
    std::string id;
    /// `footer_rows` says whether a closing total is data.
    bool knowsFooter = false;
};

/// As a line of CSV.
std::string lineOf(const std::vector<std::string>& cells) {
    std::string line = formatCsvHeader(cells, {});
    line.pop_back();
    return line;
}

Batch rejectedRows(TableRows& rows, const SheetTable& table) {
    Batch lines = rows.batch;
    Arena& arena = lines.newArena();
    Value* numbers = arena.column(lines.rows);
    Value* texts = arena.filled(lines.rows, {});
    const Selection taken = rows.refusals.others(lines.rows);
    for (std::size_t row = 0; row < lines.rows; ++row) {
        numbers[row] = Value::number(rows.cells.rows[row].number);
        if (!std::ranges::binary_search(taken, row)) {
            texts[row] = arena.text(lineOf(table.wholeRow(rows.cells.rows[row])));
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
        if (last_.size() == 2 && !plan_.knowsFooter && !isLastRejected_ &&
            isTotalRow(last_.rbegin()->second, last_.begin()->second)) {
            const SampleRow& total = last_.rbegin()->second;
            failOnTotal(plan_.id, fmt::format("{} row {}", plan_.table->name(), total.line), lineOf(total.fields));
        }
    }

private:
    void convert(TableRows rows, Outputs& outputs) {
        for (std::size_t column = 0; column < plan_.types.size(); ++column) {
            convertCells(rows, column, plan_.raw[column], plan_.types[column]);
        }
        noteLastRows(rows);
        if (rows.refusals.empty()) {
            outputs[Out] = std::move(rows.batch);
        } else {
            outputs[Rejected] = rejectedRows(rows, *plan_.table);
            outputs[Out] = rows.batch.take(rows.refusals.others(rows.batch.rows));
        }
    }

    void noteLastRows(TableRows& rows) {
        const std::size_t count = rows.batch.rows;
        const std::scoped_lock lock(mutex_);
        for (const SheetRows::Row& row : std::span(rows.cells.rows).last(std::min<std::size_t>(count, 2))) {
            last_[row.number] = {.line = row.number, .fields = plan_.table->wholeRow(row)};
            if (last_.size() > 2) {
                last_.erase(last_.begin());
            }
        }
        if (count > 0 && last_.rbegin()->first == rows.cells.rows.back().number) {
            isLastRejected_ =
                !rows.refusals.empty() && !std::ranges::binary_search(rows.refusals.others(count), count - 1);
        }
    }

    NodeContext& context_;
    const XlsxSourcePlan& plan_;
    std::mutex mutex_;
    /// The last two rows so far, by number.
    std::map<std::int64_t, SampleRow> last_;
    bool isLastRejected_ = false;
};

SheetChoice choiceOf(const Setting& headerRow, const Setting& footerRows, const Setting& nulls) {
    SheetChoice choice{countIn(headerRow), readFooterRows(footerRows)};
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
    if (!binder.has("sheet") && table.columns.size() == 1 && table.book.sheetNames().size() > 1) {
        binder.warn("sheet", fmt::format("The first sheet, {}, has a single column, and may be a cover. Set sheet. {}",
                                         quote(table.sheet.name), suggestion("", table.book.sheetNames())));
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
    binder.outline().implied.set("sheet", "the first");
    binder.outline().implied.set("choices", Setting::object({{"sheet", sheets}}));
    const SheetEntry& sheet = book.sheet(binder.has("sheet") ? std::optional(binder.text("sheet")) : std::nullopt);
    return std::make_shared<SheetTable>(
        book, sheet, choiceOf(binder.setting("header_row"), binder.setting("footer_rows"), binder.setting("nulls")),
        binder.session().request().stop);
}

void bindXlsxSource(Binder& binder) {
    XlsxSourcePlan plan{.table = bindTable(binder), .id = binder.node().id, .knowsFooter = binder.has("footer_rows")};
    reportHeader(binder, *plan.table);
    const auto declared = bindDeclaredTypes(binder);
    binder.stopIfFaulty();
    const std::stop_token& stop = binder.session().request().stop;
    Schema out;
    for (std::size_t column = 0; column < declared.size(); ++column) {
        const auto& [type, format] = declared[column];
        const Spelling::Rules rules{.format = format, .decimalMark = bindDecimalMark(binder)};
        const std::string& name = plan.table->columns[column];
        plan.raw.push_back({name, {}, spellingOfTextCells(plan.table, column, rules, stop)});
        plan.types.push_back(type);
        out.fields.push_back(
            {name, type, type.isTextual() ? spellingOfAllCells(plan.table, column, rules, stop) : nullptr});
    }
    binder.output(Out, out);
    binder.output(Rejected, rejectedLinesSchema());
    constexpr double usualPacking = 2;
    binder.planned().weight = static_cast<double>(plan.table->book.file.size) * usualPacking;
    binder.planned().files = {plan.table->book.file.path};
    binder.planned().stamp = [table = plan.table] { return table->sheet.name + table->book.file.digest(); };
    binder.planned().start = Binder::factory<XlsxSource>(std::move(plan));
}

std::vector<Setting::Member> propose(const std::string& file, const Setting& settings, const std::stop_token& stop) {
    const Workbook book = Workbook::open(InputFile::find(file, settings["path"].text(), {}));
    const bool hasSheet = std::ranges::count(book.sheetNames(), nameKey(settings["sheet"].text()), nameKey) > 0;
    const SheetEntry& sheet = book.sheet(hasSheet ? std::optional(settings["sheet"].text()) : std::nullopt);
    const SheetProposal found = proposeForSheet(book, sheet, choiceOf({}, {}, settings["nulls"]), stop);
    // Among several, a sheet is named, so that the job does not depend on their order.
    return {{"sheet", book.sheetNames().size() > 1 ? Setting(sheet.name) : Setting()},
            {"header_row", found.headerRow},
            {"footer_rows", found.footerRows},
            {"types", withGivenTypes(found.types, settings["types"], found.columns)},
            {"decimal_mark", found.decimalMark}};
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
                footerRowsSetting(),
                decimalMarkSetting("Of numbers that are stored as text. Worked out from each column unless given."),
                nullsSetting("Spellings of null besides the empty cell, such as n/a or the error #N/A."),
            },
        .caption = captionWithFooter,
        .bind = bindXlsxSource,
        .propose = propose,
    };
}

} // namespace mw
