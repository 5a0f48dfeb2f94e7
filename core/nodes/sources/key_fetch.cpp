#include "core/nodes/sources/key_fetch.h"

#include "core/base/text.h"
#include "core/store/packed.h"
#include "core/values/convert.h"
#include "core/values/print.h"

#include <algorithm>

namespace mw {
namespace {

constexpr std::int64_t smallestTable = 10'000;
/// Finding one key takes about as long as reading this many rows.
constexpr std::int64_t rowsPerSearch = 25;

} // namespace

bool KeyFetch::isPromising(const TableReadPlan& plan, const Demand& demand) {
    const KeyPlan* keys = demand.keys;
    if (keys == nullptr || keys->rules.isLoose() || keys->rules.matchNulls || plan.increment || plan.table.empty() ||
        plan.stored.rowEstimate.value_or(0) < smallestTable) {
        return false;
    }
    // The input has to wait until its keys are known, which is not worth it if it is clearly large.
    constexpr double mostBytesPerKey = 200;
    if (demand.inputWeight.value_or(0) / mostBytesPerKey * rowsPerSearch >
        static_cast<double>(*plan.stored.rowEstimate)) {
        return false;
    }
    std::vector<std::string> names;
    for (const ColumnUse& use : keys->reference.uses()) {
        const TableColumn* column = use.column ? &plan.stored.columns[*use.column] : nullptr;
        if (column == nullptr || use.column == demand.greatestOf || !column->isSearchable ||
            column->type != plan.schema[*use.column].type || column->type.isTextual() != use.to.isTextual()) {
            return false;
        }
        names.push_back(column->name);
    }
    const auto& greatest = demand.greatestOf;
    return plan.stored.isIndexedBy(names) && (!demand.needsUniqueKeys || plan.stored.isUniqueBy(names)) &&
           (!greatest ||
            (plan.stored.columns[*greatest].type.isNumber() && !plan.stored.columns[*greatest].type.isHeldAsText()));
}

KeyFetch::KeyFetch(const TableReadPlan& plan, Demand demand) : plan_(plan), demand_(std::move(demand)) {}

bool KeyFetch::gather(const Spool* rows) {
    for (std::size_t page = 0; rows != nullptr && page < rows->pages(); ++page) {
        Batch batch = rows->read(page);
        // The node itself will reject these rows.
        Refusals ignored;
        keys_.add(makeKeys(batch, demand_.keys->input, {}, batch.newArena(), ignored));
        if (static_cast<std::int64_t>(keys_.size()) * rowsPerSearch > *plan_.stored.rowEstimate) {
            return false;
        }
    }
    return true;
}

/// None for a key that the table's columns could not hold. Alone, a key is just its value.
std::optional<Statement> KeyFetch::conditionFor(KeyId key, bool isAlone) const {
    const std::vector<Value> values = packed::cells(keys_.key(key));
    Statement condition;
    Arena arena;
    for (std::size_t part = 0; part < values.size(); ++part) {
        const ColumnUse& use = demand_.keys->reference[part];
        const TableColumn& column = plan_.stored.columns[*use.column];
        const Value value = convertValue(values[part], {{}, use.to}, column.type, arena).value;
        if (value.isNull() || (column.refusal && column.refusal(value) != nullptr)) {
            return std::nullopt;
        }
        condition << (isAlone ? "" : (part == 0 ? "" : " AND ") + plan_.database->quoted(column.name) + " = ")
                  << Parameter{column.type, print(value, column.type)};
    }
    return condition;
}

/// The row that has the greatest, but without its key, so that it matches nothing.
Statement KeyFetch::greatest() const {
    Demand keyless = demand_;
    for (const ColumnUse& use : demand_.keys->reference.uses()) {
        std::erase(*keyless.columns, *use.column);
    }
    const std::string column = plan_.database->quoted(plan_.raw[*demand_.greatestOf].name);
    Statement query = plan_.statement(keyless);
    query.isBulk = false;
    return query << " WHERE " << column << " = (SELECT max(" << column << ") FROM " << plan_.table << ")";
}

std::optional<Statement> KeyFetch::next() {
    const Projection& parts = demand_.keys->reference;
    const bool isAlone = parts.size() == 1;
    // Well within what every database takes in one list or one expression.
    const std::size_t keysPerQuery = isAlone ? 500 : std::max<std::size_t>(400 / parts.size(), 1);
    while (end_ < keys_.size()) {
        first_ = end_;
        end_ = static_cast<KeyId>(std::min(first_ + keysPerQuery, keys_.size()));
        Statement query = plan_.statement(demand_);
        query.isBulk = false;
        query << " WHERE " << (isAlone ? plan_.database->quoted(plan_.raw[*parts[0].column].name) + " IN (" : "(");
        for (KeyId key = first_; key < end_; ++key) {
            if (const auto condition = conditionFor(key, isAlone)) {
                (query << (query.values.empty() ? "" : isAlone ? ", " : ") OR (")).append(*condition);
            }
        }
        if (!query.values.empty()) {
            return query << ")";
        }
    }
    return demand_.greatestOf && !std::exchange(hasAskedGreatest_, true) ? std::optional(greatest()) : std::nullopt;
}

Batch KeyFetch::sift(const Batch& rows) const {
    if (hasAskedGreatest_) {
        return rows;
    }
    Batch typed = rows;
    Arena& arena = typed.newArena();
    Refusals ignored;
    for (const ColumnUse& use : demand_.keys->reference.uses()) {
        typed.columns[*use.column] =
            convertColumn(rows, *use.column, plan_.raw[*use.column], plan_.schema[*use.column].type, arena, ignored);
    }
    const KeyIds found = keys_.find(makeKeys(typed, demand_.keys->reference, {}, arena, ignored));
    Selection wanted;
    for (std::uint32_t row = 0; row < rows.rows; ++row) {
        if (found[row] >= first_ && found[row] < end_) {
            wanted.push_back(row);
        }
    }
    return rows.take(wanted);
}

} // namespace mw
