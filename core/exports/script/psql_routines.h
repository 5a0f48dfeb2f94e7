// The functions with which a psql script reads CSV as Mapwright does.
#pragma once

#include <string>

namespace mw::script {

/// Gives the records that are not blank.
extern const char* const recordsRoutine;
/// These give a value's plain spelling, or ! and why it is refused, or ? and why it cannot be judged.
extern const char* const numberRoutines;
extern const char* const timeRoutine;
extern const char* const booleanRoutine;

/// Stands for that text in a regular expression, in brackets too.
std::string regexOf(std::string_view text);
/// A regular expression for a format such as dd/MM/yyyy, and a letter for each of its groups.
std::pair<std::string, std::string> timePattern(std::string_view format);

} // namespace mw::script
