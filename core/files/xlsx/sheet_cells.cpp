#include "core/files/xlsx/sheet_cells.h"

#include "core/base/fault.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/files/xlsx/escapes.h"
#include "core/files/xlsx/shared_strings.h"

#include <fmt/core.h>

#include <charconv>
#include <numeric>

namespace mw {
namespace {

constexpr std::size_t none = std::string_view::npos;

std::optional<std::uint32_t> wholeNumber(std::string_view text) {
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

/// A row without a number of its own has that of its first cell, or else follows the one before.
std::optional<std::int64_t> givenNumber(pugi::xml_node row) {
    if (const auto own = wholeNumber(row.attribute("r").value())) {
        return *own;
    }
    const auto place = readCellName(row.first_child().attribute("r").value());
    return place && place->row > 0 ? std::optional(place->row) : std::nullopt;
}

/// What the XML of one cell says.
struct StoredCell {
    std::string_view name;
    std::string_view type;
    std::string_view style;
    pugi::xml_node value;
    pugi::xml_node inlineText;
    bool hasFormula = false;

    explicit StoredCell(pugi::xml_node cell) {
        for (pugi::xml_attribute given = cell.first_attribute(); !given.empty(); given = given.next_attribute()) {
            const char* key = given.name();
            if (key[1] == '\0' && key[0] >= 'r' && key[0] <= 't') {
                (key[0] == 'r' ? name : key[0] == 's' ? style : type) = given.value();
            }
        }
        for (pugi::xml_node child = cell.first_child(); !child.empty(); child = child.next_sibling()) {
            const std::string_view key = localName(child.name());
            value = key == "v" ? child : value;
            inlineText = key == "is" ? child : inlineText;
            hasFormula = hasFormula || key == "f";
        }
    }
};

class CellReader {
public:
    CellReader(const Workbook& book, const ZipPart& part, Arena& arena) : book_(book), part_(part), arena_(arena) {}

    void readRow(pugi::xml_node row, std::vector<Cell>& cells) {
        std::uint32_t column = 0;
        const std::size_t first = cells.size();
        for (pugi::xml_node node = row.first_child(); !node.empty(); node = node.next_sibling()) {
            if (localName(node.name()) != "c") {
                continue;
            }
            const StoredCell stored(node);
            const auto place = stored.name.empty() ? CellPlace{column} : readCellName(stored.name);
            if (!place || place->column >= columnsInSheet) {
                part_.failAsDamaged("has a cell outside the sheet");
            }
            Cell cell = read(stored);
            cell.column = place->column;
            column = cell.column + 1;
            if (!cell.text.isNull()) {
                if (isShared_) {
                    shared.push_back(cells.size());
                }
                cells.push_back(cell);
            }
        }
        if (cells.size() - first > columnsInSheet) {
            part_.failAsDamaged("has a cell outside the sheet");
        }
    }

    /// The cells that hold the number of a shared string.
    std::vector<std::size_t> shared;

private:
    Cell read(const StoredCell& cell) {
        isShared_ = false;
        if (!cell.inlineText.empty()) {
            return text(richTextOf(cell.inlineText, joined_));
        }
        std::string_view stored = textOf(cell.value, joined_);
        if ((cell.type == "str" || cell.type == "inlineStr") && !cell.value.empty()) {
            std::string plain;
            appendUnescaped(plain, stored);
            return text(plain);
        }
        stored = stored.empty() || (stored.front() > ' ' && stored.back() > ' ') ? stored : withoutWhiteSpace(stored);
        // Libraries that write formulas store nothing for their results, or a zero.
        if (cell.hasFormula && (stored.empty() || (book_.awaitsCalculation && stored == "0"))) {
            return {.text = arena_.text("="), .kind = CellKind::NotCalculated};
        }
        if (stored.empty()) {
            return {};
        }
        if (cell.type == "s") {
            isShared_ = true;
            return {Value::number(wholeNumber(stored).value_or(std::numeric_limits<std::uint32_t>::max()))};
        }
        if (cell.type == "b") {
            return text(stored == "0" || stored == "false" ? "false" : "true");
        }
        if (cell.type == "e") {
            return {.text = arena_.text(stored), .kind = CellKind::Error};
        }
        return numberOrTime(cell, stored);
    }

    Cell numberOrTime(const StoredCell& cell, std::string_view stored) {
        const std::size_t style = wholeNumber(cell.style).value_or(0);
        const Shown shown = style < book_.styles.size() ? book_.styles[style] : Shown::Number;
        if (cell.type == "d") {
            return orFault({.text = spellIsoTime(stored, shown, arena_), .kind = CellKind::Time}, stored);
        }
        if (const auto days = shown == Shown::Number ? std::nullopt : storedNumber(stored)) {
            return orFault({.text = spellDays(*days, shown, book_.calendar, arena_), .kind = CellKind::Time}, stored);
        }
        return orFault({.text = spellNumber(stored, arena_), .kind = CellKind::Number}, stored);
    }

    Cell orFault(Cell cell, std::string_view stored) {
        const CellKind fault = cell.kind == CellKind::Time ? CellKind::NotADate : CellKind::NotANumber;
        return cell.text.isNull() ? Cell{.text = arena_.text(stored), .kind = fault} : cell;
    }

    Cell text(std::string_view value) { return {value.empty() ? Value() : arena_.text(value)}; }

    static std::string_view withoutWhiteSpace(std::string_view value) {
        value = value.substr(0, value.find_last_not_of(" \t\r\n") + 1);
        return value.substr(std::min(value.find_first_not_of(" \t\r\n"), value.size()));
    }

    const Workbook& book_;
    const ZipPart& part_;
    Arena& arena_;
    std::string joined_;
    bool isShared_ = false;
};

/// Leaves out empty strings, and rows of nothing but spaces.
void dropBlanks(std::vector<SheetRows::Row>& rows, std::vector<Cell>& cells, const std::vector<std::size_t>& ends) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
        Cell* first = cells.data() + (row == 0 ? 0 : ends[row - 1]);
        rows[row].cells = {first, std::remove_if(first, cells.data() + ends[row],
                                                 [](const Cell& cell) { return cell.text.isNull(); })};
    }
    std::erase_if(rows, [](const SheetRows::Row& row) { return std::ranges::all_of(row.cells, &Cell::isBlank); });
}

} // namespace

bool Cell::isBlank() const {
    return trimmed(text.text()).empty();
}

std::string Cell::fault() const {
    switch (kind) {
    case CellKind::Error:
        return "holds the error " + printable(text.text());
    case CellKind::NotCalculated:
        return "has a formula without a stored result, which a spreadsheet adds when it recalculates and saves the "
               "file";
    case CellKind::NotANumber:
        return fmt::format("is stored as a number, and {} is none", quote(text.text()));
    default:
        return fmt::format("is formatted as a date, and day {} lies outside the years 1 to 9999", quote(text.text()));
    }
}

std::size_t SheetRows::Row::textBytes() const {
    return std::accumulate(cells.begin(), cells.end(), std::size_t{0},
                           [](std::size_t sum, const Cell& cell) { return sum + cell.text.text().size(); });
}

SheetCells::SheetCells(const Workbook& book, const SheetEntry& sheet, std::stop_token stop)
    : book_(book), stop_(std::move(stop)), pieces_(std::make_unique<XmlPieces>(book.file, sheet.part)),
      strings_(std::make_shared<SharedStrings>(book)) {
    if (!pieces_->enter("sheetData", "row")) {
        pieces_->part().failAsDamaged("has no list of rows in UTF-8");
    }
}

SheetCells::~SheetCells() = default;

std::optional<SheetChunk> SheetCells::next(std::size_t bytes) {
    throwIfStopped(stop_);
    auto xml = pieces_->next(bytes);
    if (!xml) {
        return std::nullopt;
    }
    SheetChunk chunk{std::move(*xml), lastRow_};
    // The last row nearly always says its number. Otherwise all are counted.
    for (const std::size_t from : {pieces_->lastItem(chunk.xml, none), std::size_t{0}}) {
        std::string tail = chunk.xml.substr(std::min(from, chunk.xml.size()));
        pugi::xml_document document;
        const bool isWhole = document.load_buffer_inplace(tail.data(), tail.size() + 1, pugi::parse_fragment);
        if (from > 0 && !(isWhole && givenNumber(document.first_child()))) {
            continue;
        }
        for (const pugi::xml_node row : document) {
            lastRow_ = localName(row.name()) == "row" ? givenNumber(row).value_or(lastRow_ + 1) : lastRow_;
        }
        break;
    }
    return chunk;
}

double SheetCells::progress() const {
    return pieces_->part().progress();
}

SheetRows SheetCells::read(SheetChunk chunk) const {
    SheetRows read;
    const auto cells = std::make_shared<std::vector<Cell>>();
    read.memory.keepAlive(cells);
    read.memory.keepAlive(strings_);
    Arena& arena = read.memory.newArena();
    pugi::xml_document document;
    pieces_->parse(chunk.xml, document);
    constexpr std::size_t usualCellBytes = 28;
    cells->reserve(chunk.xml.size() / usualCellBytes);
    CellReader reader(book_, pieces_->part(), arena);
    std::vector<std::size_t> ends;
    std::int64_t number = chunk.rowBefore;
    for (pugi::xml_node row = document.first_child(); !row.empty(); row = row.next_sibling()) {
        if (localName(row.name()) == "row") {
            number = givenNumber(row).value_or(number + 1);
            reader.readRow(row, *cells);
            read.rows.push_back({number});
            ends.push_back(cells->size());
        }
    }
    std::vector<Value*> shared(reader.shared.size());
    std::ranges::transform(reader.shared, shared.begin(), [&](std::size_t cell) { return &(*cells)[cell].text; });
    strings_->resolve(shared, arena);
    dropBlanks(read.rows, *cells, ends);
    if (std::ranges::any_of(read.rows, [](const auto& row) { return row.textBytes() > limits::rowBytes; })) {
        pieces_->part().failAsTooLarge(
            fmt::format("a row with over {} MB of text", limits::rowBytes / limits::megabyte));
    }
    return read;
}

void SheetCells::forEachRow(const std::function<bool(const SheetRows::Row&, const SheetRows&)>& visit) {
    while (auto chunk = next(XmlPieces::usualBytes)) {
        const SheetRows all = read(std::move(*chunk));
        if (!std::ranges::all_of(all.rows, [&](const SheetRows::Row& row) { return visit(row, all); })) {
            return;
        }
    }
}

void SheetCells::finish() {
    pieces_->finish();
    strings_->finish();
}

std::vector<MergedRange> SheetCells::merges() {
    std::vector<MergedRange> merges;
    while (pieces_->next()) {
        throwIfStopped(stop_);
    }
    const bool hasAny = pieces_->enter("mergeCells", "mergeCell");
    while (auto piece = hasAny ? pieces_->next() : std::nullopt) {
        pugi::xml_document document;
        pieces_->parse(*piece, document);
        for (const pugi::xml_node merge : document) {
            const std::string_view range = attributeOf(merge, "ref");
            const auto first = readCellName(range.substr(0, range.find(':')));
            const auto last = readCellName(range.substr(range.find(':') + 1));
            if (first && last && last->row > first->row) {
                merges.push_back({*first, last->row});
            }
        }
        if (merges.size() > limits::workbookListItems) {
            pieces_->part().failAsTooLarge(fmt::format("over {} merged ranges", grouped(limits::workbookListItems)));
        }
    }
    return merges;
}

} // namespace mw
