// Reads the cells of a sheet as text, wherever they stand.
#pragma once

#include "core/files/xlsx/workbook.h"
#include "core/values/batch.h"

#include <functional>
#include <stop_token>

namespace mw {

class SharedStrings;
class XmlPieces;

enum class CellKind : std::uint8_t { Text, Number, Time, Error, NotCalculated, NotANumber, NotADate };

struct Cell {
    Value text;
    std::uint32_t column = 0;
    CellKind kind = CellKind::Text;

    bool isBlank() const;
    bool isFaulty() const { return kind >= CellKind::Error; }
    /// Finishes the sentence "cell B7 ...".
    std::string fault() const;
};

/// Rows that are not blank, each with its cells that are not empty.
struct SheetRows {
    struct Row {
        std::int64_t number = 0;
        std::span<const Cell> cells;

        std::size_t textBytes() const;
    };

    std::vector<Row> rows;
    /// Has no rows of its own, but keeps the cells and their text.
    Batch memory;
};

struct SheetChunk {
    std::string xml;
    /// For rows that do not say their number.
    std::int64_t rowBefore = 0;
};

/// A range of merged cells, seen from its first column.
struct MergedRange {
    CellPlace first;
    std::int64_t lastRow = 0;
};

class SheetCells {
public:
    SheetCells(const Workbook& book, const SheetEntry& sheet, std::stop_token stop);
    ~SheetCells();

    /// One thread at a time.
    std::optional<SheetChunk> next(std::size_t bytes);
    double progress() const;
    /// Any thread.
    SheetRows read(SheetChunk chunk) const;
    /// In place of `next` and `read`, until the visitor says false.
    void forEachRow(const std::function<bool(const SheetRows::Row&, const SheetRows&)>& visit);
    /// Compares the checksums, once every chunk has been read.
    void finish();
    /// In place of the rows, which they follow: the merges that span several rows.
    std::vector<MergedRange> merges();

private:
    const Workbook& book_;
    std::stop_token stop_;
    std::unique_ptr<XmlPieces> pieces_;
    std::shared_ptr<SharedStrings> strings_;
    std::int64_t lastRow_ = 0;
};

} // namespace mw
