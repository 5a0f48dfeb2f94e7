#include "core/nodes/shared/sql_values.h"

#include "core/base/text.h"
#include "core/nodes/targets/vault_hash.h"

#include <algorithm>

namespace mw {

using namespace sql;

Expr sqlOf(Translation& node, const SqlRows& rows, const ColumnUse& use, SqlRefusals& refusals) {
    Expr value = use.compute     ? hashSql(node, rows, use, refusals)
                 : use.column    ? convert(node, rows.columns[*use.column], use.from, use.to, refusals)
                 : use.isRunTime ? node.runTime(use.to, use.limits ? use.limits->fraction : std::nullopt)
                                 : constantOf(use.constant, use.to);
    if (use.column && use.to.isFreeDecimal() && !value.isAlwaysNull() && value->name != "shortest") {
        value = call("shortest", use.to, {value});
    }
    return use.limits && !use.isRunTime ? withinLimits(value, *use.limits, refusals) : value;
}

Exprs sqlOf(Translation& node, const SqlRows& rows, const Projection& projection, SqlRefusals& refusals) {
    Exprs values;
    for (const ColumnUse& use : projection.uses()) {
        values.push_back(sqlOf(node, rows, use, refusals));
    }
    return values;
}

Expr passedOn(Translation& node, const SqlRows& rows, ColumnUse use, Type type, SqlRefusals& refusals) {
    use.to = type;
    return use.column && use.from.type == type ? rows.columns[*use.column] : sqlOf(node, rows, use, refusals);
}

Exprs pick(const Exprs& columns, const std::vector<std::size_t>& places) {
    Exprs picked;
    for (const std::size_t place : places) {
        picked.push_back(columns[place]);
    }
    return picked;
}

Exprs loosened(const Exprs& keys, KeyRules rules) {
    Exprs loose;
    for (Expr key : keys) {
        const bool isText = key.type().isTextual() && !key.isAlwaysNull();
        key = isText && rules.trim ? call("not emptied", textType, {call("trimmed", textType, {key}), key}) : key;
        loose.push_back(isText && rules.ignoreCase ? call("folded", textType, {key}) : key);
    }
    return loose;
}

void refuseNullKeys(const Projection& keys, const Exprs& values, SqlRefusals& refusals) {
    for (std::size_t part = 0; part < values.size(); ++part) {
        refusals.add(isNull(values[part]),
                     "the key " + printable(keys.names()[part]) + " is null, and match_nulls is off");
    }
}

bool hasUniqueKeys(const SqlRows& rows, const Projection& keys, KeyRules rules) {
    const auto isKey = [&](std::size_t column) {
        return (!rules.matchNulls || rows.columns[column].isNeverNull()) &&
               std::ranges::any_of(keys.uses(), [&](const ColumnUse& use) {
                   return use.column == column &&
                          (use.from.type.isTextual() ? use.to.isTextual() && !rules.isLoose() : true);
               });
    };
    return rows.query->isEmpty ||
           std::ranges::any_of(rows.uniqueBy, [&](const auto& columns) { return std::ranges::all_of(columns, isKey); });
}

void failOnAny(Translation& node, const SqlRows& rows, const SqlRefusals& refusals, std::string_view wayOut) {
    node.failWhere(rows, refusals.any(), concat({refusals.reason(), ". " + std::string(wayOut)}));
}

Expr rivalsTheFirst(const Window& window, const Exprs& ties, const Exprs& identity) {
    const auto differsFromFirst = [&](const Exprs& values) {
        Exprs differences;
        for (const Expr& value : values) {
            differences.push_back(differ(value, firstValue(value, window)));
        }
        return anyOf(differences);
    };
    return !differsFromFirst(ties) && differsFromFirst(identity);
}

LatestValues::LatestValues(Translation& node, const Query& rows, Window window, const std::string& what)
    : window_(std::move(window)), numbered_(node.from(rows, what + "_numbered")),
      number_(numbered_.add("mw_turn", rowNumber(window_))), distances_(node.from(numbered_, what + "_distances")),
      values_(node.from(distances_, what)) {
    values_.note("Each value is that of the latest row that set it, so many rows back.");
}

Expr LatestValues::of(const std::string& name, const Expr& condition, const Expr& value, const Expr& otherwise) {
    if (condition.isLiteral()) {
        return values_.add(name, condition.isAlways(true) ? value : otherwise);
    }
    auto& [kept, distance] = known_[condition.id()];
    if (!kept.isGiven()) {
        kept = condition;
        distance = distances_.add("mw_since_" + name, number_ - over(maxOf(iif(condition, number_)), window_));
    }
    // Oracle takes no offset of 0.
    const Expr earlier = call("lag({0}, {1})", value.type(), {value, iif(distance > 0, distance, 1)});
    const Expr latest = value.isLiteral() ? value : iif(distance == 0, value, over(earlier, window_));
    const Expr result = iif(isNull(distance), otherwise, latest);
    return values_.add(name, value.isNeverNull() && otherwise.isNeverNull() ? neverNull(result) : result);
}

} // namespace mw
