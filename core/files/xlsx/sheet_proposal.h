// Works out the settings of a new source from its sheet.
#pragma once

#include "core/base/setting.h"
#include "core/files/xlsx/sheet_table.h"

namespace mw {

/// Each setting is null if the sheet does not call for it.
struct SheetProposal {
    std::vector<std::string> columns;
    Setting headerRow;
    Setting footerRows;
    Setting types;
    Setting decimalMark;
};

SheetProposal proposeForSheet(const Workbook& book, const SheetEntry& sheet, SheetChoice choice,
                              const std::stop_token& stop);

} // namespace mw
