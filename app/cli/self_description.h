// What the command line says of itself. It is made from the declarations that parse a call, so it cannot drift.
#pragma once

#include <string>

namespace CLI { // NOLINT(readability-identifier-naming): CLI11 names it.
class App;
}

namespace mw::cli {

/// In roff.
std::string manualPage(const CLI::App& program);
std::string bashCompletion(const CLI::App& program);

} // namespace mw::cli
