// The output spelling of values.
#pragma once

#include "core/values/value.h"

#include <span>

namespace mw {

/// The most bytes that `printNumber` writes.
inline constexpr std::size_t longestNumber = 48;

/// For a value that is neither null nor held as text. Returns the end of what it wrote.
char* printNumber(char* to, Value value, Type type);
/// Null gives nothing.
std::string print(Value value, Type type);
/// For a message: `id "7", city null`.
std::string describeValues(std::span<const std::string> names, std::span<const Type> types,
                           std::span<const Value> values);

} // namespace mw
