#include "core/nodes/shared/keyed_sql.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {

using namespace sql;

namespace {

Expr readTime(Translation& node, const ChangePlan& plan, const SqlInput& input, SqlRefusals& refusals) {
    const Expr given = sqlOf(node, input.rows, plan.time[0], refusals);
    const Expr time =
        plan.timeType().isTime() ? coalesce({given, iif(input.isDelete, node.runTime(plan.timeType()))}) : given;
    const std::string name = printable(plan.time.names()[0]);
    refusals.add(isNull(time), name + " is null, so the row has no place in the order");
    const std::string tooLate = name + " is not before the open end, so its version would be empty";
    if (!plan.timesEndAt.isNull() && plan.timesEndAt.integer() < infiniteTime) {
        refusals.add(time >= constantOf(plan.timesEndAt, plan.timeType()), tooLate);
    }
    return time;
}

} // namespace

SqlInput prepareInput(Translation& node, const ChangePlan& plan, std::size_t rejectedPort) {
    SqlInput input{.rows = node.numbered(node.ownInput()), .flag = null(textType), .isDelete = false};
    SqlRefusals refusals;
    const Exprs keys = sqlOf(node, input.rows, plan.keys.input, refusals);
    const Exprs values = sqlOf(node, input.rows, plan.values, refusals);
    if (!plan.keys.rules.matchNulls) {
        refuseNullKeys(plan.keys.input, keys, refusals);
    }
    refuseNullKeys(plan.values, {values.begin(), values.begin() + static_cast<std::ptrdiff_t>(plan.keyParts)},
                   refusals);
    Expr isIgnored = false;
    if (plan.flagColumn) {
        const Expr& given = input.rows.columns[*plan.flagColumn];
        input.flag = node.flagIn(given);
        input.isDelete = node.isDelete(given);
        refusals.add(!node.isFlag(given) && (plan.obeysFlags || isKnown(given)),
                     concat({"row_flag is ", iif(isNull(given), "null", quotedValue(given)),
                             ", not insert, update, unchanged or delete"}));
        refusals.add(plan.refusesDeletes && input.isDelete, "the row is flagged delete, and a vault deletes nothing");
        isIgnored = input.isDelete || (plan.obeysFlags && input.flag == "unchanged");
    }
    const Expr time = plan.time.empty() ? Expr() : readTime(node, plan, input, refusals);
    for (const std::size_t column : plan.required) {
        refusals.add(isNull(values[column]) && !isIgnored,
                     printable(plan.values.names()[column]) + " is null, which the table does not allow");
    }
    Query read = node.from(node.accept(input.rows, refusals, rejectedPort), "input");
    input.keys = read.add("", keys, plan.keys.input.names());
    input.matched = plan.keys.rules.isLoose() ? read.add("mw_key_", loosened(keys, plan.keys.rules)) : input.keys;
    input.values = read.add("", values, plan.values.names());
    input.time = time.isGiven() ? read.add("mw_time", time) : time;
    input.flag = read.add("mw_order", input.flag);
    input.isDelete = plan.refusesDeletes ? false : read.add("mw_is_delete", input.isDelete);
    input.rows.query = read;
    return input;
}

SqlReference prepareReference(Translation& node, const ChangePlan& plan, const SqlRows& rows) {
    Query read = node.from(rows.query, "stored");
    SqlReference reference{rows.in(read)};
    SqlRefusals refusals;
    const auto only = [&](const char* name, const Projection& projection) {
        return projection.empty() ? null(integerType) : read.offer(name, sqlOf(node, rows, projection[0], refusals));
    };
    const Exprs keys = sqlOf(node, rows, plan.keys.reference, refusals);
    reference.keys = read.offer("stored_", keys, plan.keys.reference.names());
    reference.matched =
        plan.keys.rules.isLoose() ? read.offer("mw_stored_key_", loosened(keys, plan.keys.rules)) : reference.keys;
    reference.values = read.offer("stored_", sqlOf(node, rows, plan.storedValues, refusals), plan.storedValues.names());
    reference.surrogate = only("stored_surrogate", plan.storedSurrogate);
    reference.deleted = only("stored_deleted", plan.storedDeleted);
    reference.found = plan.keys.rules.matchNulls ? read.offer("mw_found", 1) : reference.matched[0];
    failOnAny(node, rows, refusals, badReferenceWayOut);
    return reference;
}

void checkUniqueKeys(Translation& node, const ChangePlan& plan, const SqlRows& given, const SqlReference& reference) {
    if (hasUniqueKeys(given, plan.keys.reference, plan.keys.rules)) {
        return;
    }
    Query counted = node.from(reference.rows.query, "stored_keys");
    for (const Expr& key : plan.keys.rules.matchNulls ? Exprs() : reference.matched) {
        counted.where(isKnown(key));
    }
    const Exprs keys = counted.groupBy(reference.matched);
    SqlRows twice{.query = counted, .origin = counted.add("mw_origin", maxOf(given.origin)), .place = given.place};
    node.failWhere(
        twice, counted.add("mw_rows", countRows()) > 1,
        concat({"The key ", describeValues(plan.keys.input.names(), keys),
                " is there twice, so it is not clear what to compare with. Remove one of the rows, or add to the "
                "keys what tells them apart."}),
        "keys");
}

void checkOrder(Translation& node, const ChangePlan& plan, const SqlInput& input, const Query& rows,
                const Window& window, const Exprs& identity, const Expr& message, const std::string& setting) {
    const Exprs ties = input.rows.ties + (input.time.isGiven() ? Exprs{input.time} : Exprs());
    Exprs free = identity;
    std::erase_if(free, [&, fixed = window.partition + ties](const Expr& value) {
        return std::ranges::count(fixed, value.id(), &Expr::id) > 0;
    });
    Query tied = node.from(rows, "ties");
    const Expr isInDoubt = tied.add("mw_in_doubt", rivalsTheFirst(window, ties, free));
    node.failWhere(tied, isInDoubt, concat({"The key ", describeValues(plan.keys.input.names(), input.keys), message}),
                   setting);
}

std::pair<Query, Expr> withNewKeys(Translation& node, const Query& rows, const SortKeys& order,
                                   const SqlReference& reference, const std::optional<KeySequence>& sequence) {
    Query numbered = node.from(rows, "new_keys");
    if (sequence && node.mode().writes) {
        Query sorted = node.from(rows, "in_turn");
        const Expr turn = sorted.add("mw_turn", rowNumber({{}, order}));
        numbered = node.from(sorted, "new_keys");
        numbered->order = {{turn}};
        numbered->isKept = true;
        return {numbered, numbered.offer("mw_new_key", call("draw", integerType, {sequence->sqlName(), turn}))};
    }
    Expr last = sequence ? number(sequence->likelyNext - 1) : 0;
    if (!sequence && !reference.surrogate.isAlwaysNull() && !reference.rows.query->isEmpty) {
        Query greatest = node.from(reference.rows.query, "greatest").where(reference.surrogate > 0);
        greatest.groupBy({});
        last = scalar(greatest, greatest.add("mw_greatest", coalesce({maxOf(reference.surrogate), 0})));
    }
    return {numbered, numbered.offer("mw_new_key", last + rowNumber({{}, order}))};
}

void checkAbsence(Translation& node, const AbsenceRule& rule, const Query& input, const Expr& absent,
                  const Expr& live) {
    node.failOnRejects([&](const std::string& rejecter) { return rule.afterRejects(rejecter); }, rule.setting);
    Query totals = node.oneRow("absence");
    node.failWhere(totals, totals.add("came", node.countOf(input)) == 0, rule.onEmptyInput(), rule.setting);
    const Expr lacking = totals.add("absent", absent);
    const Expr all = totals.add("live", live);
    node.failWhere(totals, !Translation::allows(rule.most, lacking, all),
                   concat({"The input lacks ", asText(lacking), " of ", asText(all), " keys, " + rule.overLimit()}),
                   "max_deletes");
}

} // namespace mw
