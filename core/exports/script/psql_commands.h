// Pieces of psql's own language.
#pragma once

#include "core/exports/script/context.h"

namespace mw::script {

/// As an argument of a backslash command, in which nothing is filled in.
std::string psqlArgument(std::string_view text);
/// Puts the path in the environment as MW_FILE, since \copy fills in no variables, and a shell must not parse it.
std::string nameFile(Context& context, std::size_t node);
/// What follows FROM or TO in \copy. It fails if any of the filters does.
std::string programOf(const std::vector<std::string>& filters);
std::string psqlCheck(const sql::Printed& query, const sql::Dialect& dialect);
/// The node's `encoding` as a word for a shell, or empty for UTF-8.
std::string encodingOf(const Node& node);

} // namespace mw::script
