// Gives out names that differ in any letter case, and that a database does not cut short.
#pragma once

#include <set>
#include <string>

namespace mw::sql {

/// How the names of work tables start: those that are filled from outside the database, and the others.
inline constexpr const char* stagePrefix = "mw_in_";
inline constexpr const char* stepPrefix = "mw_of_";

class Names {
public:
    explicit Names(std::size_t longest) : longest_(longest) {}

    std::string take(std::string_view wanted);

private:
    std::size_t longest_;
    std::set<std::string> taken_;
};

/// Small letters, digits and underscores, starting with a letter.
std::string plainName(std::string_view name);

} // namespace mw::sql
