// Works a term out for the rows of a batch, a whole column at a time.
#pragma once

#include "core/expr/term.h"
#include "core/values/batch.h"

namespace mw {

using Rows = std::span<const std::uint32_t>;

/// A term's value for each row that it was asked for, at that row's place.
class Values {
public:
    static Values constant(const Value& value) { return {&value, 0}; }
    static Values of(Column column) { return {column, ~std::size_t{0}}; }
    /// Not yet set to anything.
    static Values make(std::size_t rows);

    Value operator[](std::size_t row) const { return cells_[row & mask_]; }
    Value* cells() const { return own_.get(); }

private:
    Values(Column cells, std::size_t mask) : cells_(cells), mask_(mask) {}

    Column cells_;
    std::size_t mask_;
    std::shared_ptr<Value> own_;
};

struct Frame {
    const Batch& batch;
    Arena& arena;
    Refusals& refusals;
    /// The expression's text, and what stands before a reason to say whose it is.
    std::string_view source;
    std::string_view label;
    std::span<const Column> totals;
    std::vector<std::pair<const Term*, Values>> shared;

    /// Says which part of the expression fails, and on which values.
    std::string reason(const Term& term, std::span<const Values> arguments, std::size_t row,
                       std::string_view why) const;
};

/// A row for which it fails is refused, and has null. A branch is worked out only for the rows that take it.
Values evaluate(const Term& term, Rows rows, Frame& frame);

} // namespace mw
