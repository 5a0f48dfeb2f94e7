// Rows and tables as JSON, in which null differs from empty text.
#pragma once

#include "core/base/setting.h"
#include "core/engine/stand_in.h"

namespace mw {

class Database;

inline constexpr std::int64_t mostTestRows = 20'000;

/// Adds a list of texts and nulls for each row. Throws a Failure past `mostTestRows`.
void appendRows(Setting& rows, const Batch& batch, std::span<const Type> types, const std::string& whose);
[[noreturn]] void failOnTestSize(const std::string& whose);

/// `rows` is null where none were read.
Setting describeTable(const Table& table, Database& database, const Spool* rows, const std::string& whose);
/// Throws a Failure for what is no such description.
StandIn standInFor(const Setting& description);

} // namespace mw
