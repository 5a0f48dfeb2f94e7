// Trino's types, and how their values are spelt on the way in and out.
#pragma once

#include "core/db/statement.h"
#include "core/db/table.h"

namespace mw {

/// `declared` as Trino spells it: "timestamp(6) with time zone".
TableColumn trinoColumn(std::string name, const std::string& declared);
/// One that Iceberg has.
std::string trinoTypeFor(const Field& field);

/// Turns a value of a page that is not null into the text that a Cursor gives.
using Respelling = Value (*)(Value, Arena&);
/// Null where they are the same.
Respelling trinoRespelling(std::string_view declared);

std::string trinoLiteral(const Parameter& value);
/// The SQL that turns `text`, SQL for a value in the output spelling, into a value for that column.
std::string trinoValueOfText(const std::string& text, const TableColumn& column);

} // namespace mw
