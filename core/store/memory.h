// How much memory the process may use, and how much it does. Whatever holds rows asks here before it holds more.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace mw::memory {

/// Half of the machine's, or of the container's.
std::size_t defaultLimit();
/// 0 for the default.
void setLimit(std::size_t bytes);
std::size_t limit();
/// From text such as "200MB" or "1.5 GiB". A unit is needed, and counts in 1,024s.
std::optional<std::size_t> readSize(std::string_view text);

struct Use {
    std::size_t resident = 0;
    /// The part of that which the system can read again from files.
    std::size_t mapped = 0;
};

Use use();
/// Whether the process, with `more` bytes, would stay within that share of the limit.
bool staysWithin(double share, std::size_t more = 0);
/// Past this share, nodes that go on taking rows should keep them on disk.
inline constexpr double tightShare = 0.5;
/// Hands what has been freed back to the system.
void trim();

} // namespace mw::memory
