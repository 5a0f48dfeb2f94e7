// A workbook spells a character that XML cannot hold as _xHHHH_.
#pragma once

#include <string>

namespace mw {

/// `text` has been through an XML parser already.
void appendUnescaped(std::string& to, std::string_view text);
/// Fit for an element's text and for an attribute in double quotes.
void appendEscaped(std::string& to, std::string_view text);
/// As a spreadsheet counts: in units of UTF-16.
std::size_t lengthInSheet(std::string_view text);

} // namespace mw
