// The fields of a time, such as its year or its week. A timestamptz has those of UTC.
#pragma once

#include <cstdint>
#include <string>

namespace mw {

/// Throws a RowFault for infinity.
using TimeField = std::int64_t (*)(std::int64_t time);

/// By the names that extract has for them; the second is the whole one. Throws a RowFault for any other name.
TimeField timeField(std::string_view name);

/// As the IANA database has it, where it is one of Windows' names.
std::string zoneName(std::string_view given);

} // namespace mw
