// What the fuzz targets share.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <cstdlib>
#include <string_view>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it by this name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace mw {

/// Makes a finding of a rule that does not hold.
inline void require(bool holds, std::string_view rule) {
    if (!holds) {
        fmt::print(stderr, "This does not hold: {}\n", rule);
        std::abort();
    }
}

} // namespace mw
