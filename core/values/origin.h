// Where a row came from, small enough to travel with it.
#pragma once

#include "core/values/value.h"

namespace mw {

class Origin {
public:
    /// From a cell of Batch::origins; a null is no origin.
    Origin(Value cell = {}) : code_(cell.isNull() ? 0 : cell.integer()) {}

    /// Rises by one from a line to the next; 0 for no origin.
    std::int64_t code() const { return code_; }
    /// "people.csv line 3".
    std::string text() const;
    /// "people.csv line 3: ", to start a message with; nothing if there is no origin.
    std::string prefix() const { return code_ == 0 ? "" : text() + ": "; }
    /// Whether nothing says which of the two rows came first: they are of one table, or were made from one row.
    bool isTiedWith(Origin other) const;

private:
    std::int64_t code_;
};

/// A file or a table, whose rows are numbered from 1.
class Place {
public:
    /// `name` is what stands before the number: "people.csv line".
    Place(const std::string& name, bool isOrdered);

    Value origin(std::int64_t number) const { return Value::number(first_ + number); }

private:
    std::int64_t first_;
};

} // namespace mw
