// Reads numbers as people write them, exactly or not at all.
#pragma once

#include "core/values/reading.h"

namespace mw {

class Arena;
class Spelling;

Reading readNumber(std::string_view text, Type type, const Spelling& spelling, Arena& arena);
/// The decimal mark, if the text is a number under one mark and not under the other.
std::optional<char> decimalMarkShownBy(std::string_view text);
bool isNumberWith(char decimalMark, std::string_view text);
bool looksLikeNumber(std::string_view text);
/// Empty if the number has no currency sign.
std::string_view currencyOf(std::string_view number);

Int128 powerOfTen(int exponent);

} // namespace mw
