// Which jobs need the analyst's consent before they reach a server or run SQL, and which files have had it.
#pragma once

#include "core/job/job.h"

#include <filesystem>

namespace mw {

/// Whatever is not plainly a SQLite file counts, even if its settings are wrong or come from parameters.
bool isServer(const Setting& connection);
bool needsTrust(const Job& job);

/// BLAKE2b, in hex.
std::string digestOf(const std::string& text);

/// Whether the analyst has trusted this file with this content.
bool wasTrusted(const std::filesystem::path& file, const Job& job);
void rememberTrust(const std::filesystem::path& file, const Job& job);

} // namespace mw
