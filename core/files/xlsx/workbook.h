// What a workbook says about itself: its sheets, and what is needed to read their cells.
#pragma once

#include "core/files/text_input.h"
#include "core/files/xlsx/sheet_values.h"

namespace mw {

struct SheetEntry {
    std::string name;
    std::string part;
    bool isHidden = false;
    /// Otherwise it is a chart, a dialog or a macro.
    bool hasCells = true;
};

struct Workbook {
    InputFile file;
    std::vector<SheetEntry> sheets;
    /// Empty if there is none.
    std::string stringsPart;
    /// By a cell's style.
    std::vector<Shown> styles;
    Calendar calendar = Calendar::Excel1900;
    /// The program that wrote it left the formulas for a spreadsheet to work out.
    bool awaitsCalculation = false;

    /// Throws a Failure that names the cause if the file is no workbook.
    static Workbook open(const InputFile& file);
    /// Of those with cells.
    std::vector<std::string> sheetNames() const;
    /// Without a name, the first with cells that is not hidden. Throws a Failure if there is none.
    const SheetEntry& sheet(const std::optional<std::string>& name) const;
};

} // namespace mw
