// Where a row came from, small enough to travel with it.
#pragma once

#include "core/values/value.h"

namespace mw {

/// A file or a table, whose rows are numbered.
class Place {
public:
    /// `name` is what stands before the number: "people.csv line".
    explicit Place(const std::string& name);

    Value origin(std::int64_t number) const { return Value::number(first_ + number); }

private:
    std::int64_t first_;
};

/// "people.csv line 3".
std::string describeOrigin(Value origin);
/// "people.csv line 3: ", to start a message with; nothing for a null.
std::string originPrefix(Value origin);

} // namespace mw
