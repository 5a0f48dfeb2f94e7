// Works out the settings of a new source from its sheet.
#pragma once

#include "core/base/setting.h"
#include "core/files/xlsx/sheet_table.h"

namespace mw {

/// `header_row`, `footer_rows`, `types` and `decimal_mark`, each null if the sheet does not call for it.
std::vector<Setting::Member> proposeForSheet(const Workbook& book, const SheetEntry& sheet, SheetChoice choice,
                                             const std::stop_token& stop);

} // namespace mw
