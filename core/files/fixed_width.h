// Cuts a line into fields by their places, counting characters.
#pragma once

#include "core/values/value.h"

#include <span>

namespace mw {

struct FixedField {
    std::string name;
    /// From 0.
    std::size_t start = 0;
    std::size_t width = 0;
};

/// Puts the fields `stride` apart, without the spaces around them. One that is blank or past the line's end is null.
void splitFixed(std::string_view line, std::span<const FixedField> fields, Value* cells, std::size_t stride);

} // namespace mw
