// Picks columns and constants from a batch, each in the type in which it will be compared or stored.
#pragma once

#include "core/values/batch.h"
#include "core/values/schema.h"

#include <functional>

namespace mw {

struct ColumnLimits;

struct ColumnUse {
    /// Absent for a constant.
    std::optional<std::size_t> column;
    Field from;
    Type to;
    /// In the spelling of `to`; absent for null.
    std::optional<std::string> constant;
    /// Says why the place where the value is going cannot hold it, if it cannot. Is not asked about null.
    std::function<std::optional<std::string>(Value)> refusal;
    /// Respells each value that is not null, before `refusal` sees it.
    std::function<Value(Value, Arena&)> normalise;
    /// In place of a column or a constant: makes values of the type `to`.
    std::function<Column(const Batch&, Arena&, Refusals&)> compute;
    /// What `refusal` and `normalise` go by, where a table's column is behind them.
    std::shared_ptr<const ColumnLimits> limits;
    /// The constant is the time of the run, which a script works out anew.
    bool isRunTime = false;

    static ColumnUse of(const Schema& schema, std::size_t column, Type to) { return {column, schema[column], to}; }
};

class Projection {
public:
    void add(ColumnUse use);

    std::size_t size() const { return uses_.size(); }
    bool empty() const { return uses_.empty(); }
    const ColumnUse& operator[](std::size_t index) const { return uses_[index]; }
    const std::vector<ColumnUse>& uses() const { return uses_; }
    const std::vector<std::string>& names() const { return names_; }
    const std::vector<Type>& types() const { return types_; }

    Columns apply(const Batch& batch, Arena& arena, Refusals& refusals) const;
    /// One row of what `apply` gave, for a message.
    std::string describe(const Columns& columns, std::size_t row) const;

private:
    std::vector<ColumnUse> uses_;
    std::vector<std::string> names_;
    std::vector<Type> types_;
};

} // namespace mw
