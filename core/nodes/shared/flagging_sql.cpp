#include "core/nodes/shared/flagging_sql.h"

#include "core/values/spelling.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {

using namespace sql;

namespace {

class FlaggingSql {
public:
    FlaggingSql(Translation& node, const FlaggingPlan& plan, const ChangePlan& change, const SqlRows& reference)
        : node_(node), plan_(plan), change_(change), stored_(prepareReference(node, change, reference)),
          input_((checkUniqueKeys(node, change, reference, stored_), prepareInput(node, change, plan.rejectedPort))),
          byKey_{input_.matched, (input_.time.isGiven() ? SortKeys{{input_.time}}
                                  : change.followsRanks ? input_.rows.ranks
                                                        : SortKeys()) +
                                     input_.rows.order} {
        checkTies();
        meetReference();
        followState();
        flagRows();
        followCarried();
        numberKeys();
    }

    SqlNetRows finish() {
        if (change_.isSnapshot) {
            findAbsent();
        }
        giveRows();
        return netRows();
    }

private:
    void checkTies() {
        if (!change_.identity) {
            return;
        }
        // Where only the outcome counts, a later row may yet settle it.
        Window window{input_.matched, reversed(byKey_.order)};
        if (!change_.needsNet || change_.ignoresNulls) {
            window.partition =
                window.partition + input_.rows.ties + (input_.time.isGiven() ? Exprs{input_.time} : Exprs());
        }
        SqlRefusals none;
        checkOrder(
            node_, change_, input_,
            change_.obeysFlags ? node_.from(input_.rows.query, "orders").where(input_.flag != "unchanged")
                               : input_.rows.query,
            window, sqlOf(node_, input_.rows, *change_.identity, none) + Exprs{input_.isDelete},
            fmt::format(" has different rows{}, and they come from a table, which has no order. Set order_by to a "
                        "column that says which is the later.",
                        change_.time.empty() ? "" : " with the same " + change_.time.names()[0]),
            "order_by");
    }

    void meetReference() {
        rows_ = node_.from(input_.rows.query, "met");
        rows_.join(Join::LeftOne, stored_.rows.query,
                   keysMatch(input_.matched, stored_.matched, change_.keys.rules.matchNulls));
        isStored_ = isKnown(stored_.found);
        wasLive_ = isStored_ && !isTrue(stored_.deleted != 0);
        isIdle_ = change_.obeysFlags && isTrue(input_.flag == "unchanged");
        if (change_.storedTime) {
            SqlRefusals refusals;
            const ColumnUse& use = change_.storedValues[*change_.storedTime];
            const Expr storedTime = convert(node_, stored_.values[*change_.storedTime], {use.from.name, use.to},
                                            change_.timeType(), refusals);
            failOnAny(node_, {rows_}, refusals, "Correct that row of the table.");
            // A snapshot is the truth, so a key that is in it comes back however old its row is.
            isIdle_ = rows_.add("mw_is_stale", isTrue(input_.time < storedTime) && (!change_.isSnapshot || wasLive_));
        }
    }

    bool hasGaps() const { return !input_.isDelete.isAlways(false) || change_.obeysFlags || change_.ignoresNulls; }

    /// Whether the key is there after each row, and with what compared values.
    void followState() {
        isLive_ = iif(isIdle_, wasLive_, !input_.isDelete);
        if (change_.obeysFlags) {
            LatestValues latest(node_, rows_, byKey_, "presence");
            isLive_ = latest.of("mw_is_live", !isIdle_, !input_.isDelete, wasLive_);
            rows_ = latest.query();
        }
        const Expr puts = !isIdle_ && !input_.isDelete;
        wasLiveBefore_ = lag(isLive_, byKey_, wasLive_);
        if (!hasGaps()) {
            // Stale rows come first in their key, so no window is needed to look past them.
            for (std::size_t at = 0; at < change_.compared; ++at) {
                after_.push_back(iif(puts, input_.values[at], stored_.values[at]));
            }
            return;
        }
        rows_ = node_.from(rows_, "before");
        wasLiveBefore_ = rows_.add("mw_was_live", wasLiveBefore_);
        LatestValues latest(node_, rows_, byKey_, "cached");
        for (std::size_t at = 0; at < change_.compared; ++at) {
            after_.push_back(
                latest.of("new_" + change_.values.names()[at], sets(puts, at), input_.values[at], stored_.values[at]));
        }
        rows_ = latest.query();
    }

    Expr sets(const Expr& applies, std::size_t value) const {
        return applies && (!change_.ignoresNulls || isKnown(input_.values[value]) || !wasLiveBefore_);
    }

    void flagRows() {
        rows_ = node_.from(rows_, "compared")
                    .note("Each row meets what its key last held: an earlier row, or the reference.");
        wasLiveBefore_ = rows_.add("mw_was_live", wasLiveBefore_);
        for (std::size_t at = 0; at < change_.compared; ++at) {
            before_.push_back(
                rows_.add("old_" + change_.values.names()[at], lag(after_[at], byKey_, stored_.values[at])));
        }
        isLast_ = rows_.add("mw_is_last", isNull(lead(input_.number(), byKey_)));
        // By a key's last row, these have seen all its rows.
        const Window seen = node_.wants(plan_.outPort) ? byKey_.whole() : byKey_;
        firstRow_ = rows_.add("mw_first_row", over(minOf(input_.number()), seen));
        firstPut_ = input_.isDelete.isAlways(false)
                        ? firstRow_
                        : rows_.add("mw_first_put", over(minOf(iif(!input_.isDelete, input_.number())), seen));
        turn_ = rows_.add("mw_turn", rowNumber(byKey_));
        spelling_ = input_.keys;
        for (std::size_t at = 0; change_.keys.rules.isLoose() && at < spelling_.size(); ++at) {
            spelling_[at] = rows_.add(
                change_.keys.input.names()[at],
                iif(isStored_, stored_.keys[at], firstValue(input_.keys[at], {input_.matched, input_.rows.order})));
        }
        rows_ = node_.from(rows_, "flagged");
        const Exprs stored(stored_.values.begin(),
                           stored_.values.begin() + static_cast<std::ptrdiff_t>(change_.compared));
        after_ = rows_.add("new_", after_, change_.values.names());
        flag_ = rows_.add(flagColumnName,
                          cases({!change_.obeysFlags && isIdle_, "unchanged", input_.isDelete,
                                 iif(wasLiveBefore_, "delete", "unchanged"), change_.obeysFlags, input_.flag,
                                 !wasLiveBefore_, "insert", differ(after_, before_), "update", "unchanged"}));
        netFlag_ = rows_.add("mw_net_flag",
                             cases({!isLast_, null(textType), isLive_ && !wasLive_, "insert", !isLive_ && wasLive_,
                                    "delete", isLive_ && differ(after_, stored), "update", "unchanged"}));
        if (change_.obeysFlags) {
            checkOrders();
        }
    }

    void checkOrders() {
        Query seen = node_.from(rows_, "orders");
        const Expr cameBefore = seen.add("mw_came_before", over(countWhere(!isIdle_), byKey_) > 1);
        node_.failWhere(
            input_.rows.in(seen), iif(wasLiveBefore_, "insert", "update") == flag_,
            concat({"The key ", describeValues(change_.keys.input.names(), input_.keys), " ",
                    cases({!wasLiveBefore_, updateOfMissingKey, cameBefore, secondInsert, insertOfStoredKey})}));
    }

    /// Carried values are written with a change only, and a row that is marked as deleted keeps the time of that.
    void followCarried() {
        const bool stampsDeletes =
            change_.storedTime && !change_.storedDeleted.empty() && !input_.isDelete.isAlways(false);
        net_ = after_;
        if (change_.compared == change_.values.size() && !stampsDeletes) {
            return;
        }
        LatestValues latest(node_, rows_, byKey_, "carried");
        const Expr changes = flag_ == "insert" || flag_ == "update";
        for (std::size_t at = change_.compared; at < change_.values.size(); ++at) {
            after_.push_back(latest.of("new_" + change_.values.names()[at], sets(changes, at), input_.values[at],
                                       stored_.values[at]));
        }
        net_ = after_;
        if (stampsDeletes) {
            Expr& time = net_[*change_.storedTime];
            time = iif(isLive_, time, latest.of("mw_deleted_at", flag_ == "delete", asStoredTime(input_.time), time));
        }
        rows_ = latest.query();
    }

    Expr asStoredTime(const Expr& time) const { return change_.storedTimeIsText ? asText(time) : time; }

    void numberKeys() {
        surrogate_ = newKey_ = null(integerType);
        if (!change_.numbersKeys) {
            return;
        }
        Query unknown = node_.from(rows_, "unknown").where(isLast_ && !isStored_ && isKnown(firstPut_));
        const Expr first = unknown.offer("mw_first", firstPut_);
        std::tie(newKeys_, newKey_) = withNewKeys(node_, unknown, {{first}}, stored_, plan_.sequence);
        newKeyMatch_ = first == firstPut_;
        // Rows that apply as they come know nothing of a number that a later one brings.
        surrogate_ =
            iif(isStored_, stored_.surrogate,
                iif(change_.isTimed() || input_.isDelete.isAlways(false) || input_.number() >= firstPut_, newKey_));
    }

    Query withKeys(Query step) const { return newKeys_ ? step.join(Join::LeftOne, newKeys_, newKeyMatch_) : step; }

    void findAbsent() {
        Query live = node_.from(stored_.rows.query, "live").where(!isTrue(stored_.deleted != 0));
        for (const Expr& key : change_.keys.rules.matchNulls ? Exprs() : stored_.matched) {
            live.where(isKnown(key));
        }
        Query came = node_.from(input_.rows.query, "keys");
        absent_ = node_.from(live, "absent");
        absent_.join(Join::NotExists, came,
                     keysMatch(came.offer("mw_", input_.matched), stored_.matched, change_.keys.rules.matchNulls));
        checkAbsence(node_, *plan_.snapshot, input_.rows.query, node_.countOf(absent_), node_.countOf(live));
    }

    /// A cached value as a value of the output's column. As text, it is spelt so that the column reads it the same.
    Expr restored(const Expr& cached, const ColumnUse& use, const Field& field) {
        SqlRefusals refusals;
        const Expr value = convert(node_, cached, {field.name, use.to}, field.type, refusals);
        Expr fitting = iif(refusals.any(),
                           failure(concat({"A stored value does not fit: ", refusals.reason()}), field.type), value);
        if (!field.type.isTextual() || !use.to.isNumber() || use.to.kind == Kind::Integer || !field.spelling) {
            return fitting;
        }
        const Spelling::Rules& rules = field.spelling->rules();
        if (rules.decimalMark) {
            return rules.decimalMark == '.' ? value : call("replace({0}, '.', ',')", textType, {value});
        }
        // With a fourth decimal, the point cannot be taken for a thousands mark.
        const auto& evidence = field.spelling->decimalMark();
        const bool readsPoint = evidence.answer ? evidence.answer == '.' : !evidence.conflicts && rules.favoursPoint;
        return iif(!readsPoint && test("matches", {value, "^-?[1-9][0-9]{0,2}[.][0-9]{3}$"}), concat({value, "0"}),
                   value);
    }

    /// Fills the nulls of the output's columns that the projection reads.
    void fillNulls(Exprs& columns, const Projection& projection, const Exprs& cached) {
        for (std::size_t at = 0; at < projection.size(); ++at) {
            const auto place =
                static_cast<std::size_t>(std::ranges::find(plan_.passed, projection[at].column) - plan_.passed.begin());
            if (place < plan_.passed.size()) {
                columns[place] = coalesce({columns[place], restored(cached[at], projection[at], plan_.out[place])});
            }
        }
    }

    SqlRows presentRows() {
        const bool isNet = plan_.passesLastOnly;
        Query out = withKeys(node_.from(rows_, change_.isSnapshot ? "present" : "").where(!isNet || isLast_));
        Exprs columns;
        Exprs cached;
        for (const std::size_t column : plan_.passed) {
            columns.push_back(widened(input_.rows.columns[column], plan_.out[columns.size()].type));
        }
        if (change_.ignoresNulls) {
            std::ranges::transform(after_, std::back_inserter(cached),
                                   [&](const Expr& value) { return iif(isLive_, value); });
            fillNulls(columns, change_.values, cached);
        }
        columns = columns + (plan_.showsSurrogate ? Exprs{surrogate_} : Exprs());
        for (std::size_t at = 0; plan_.showsOld && at < before_.size(); ++at) {
            columns.push_back(isNet ? iif(wasLive_, stored_.values[at]) : iif(wasLiveBefore_, before_[at]));
        }
        SqlRows rows = input_.rows.in(out, out.add("", columns + Exprs{isNet ? netFlag_ : flag_}, plan_.out.names()));
        rows.ranks = change_.isTimed() ? SortKeys{{firstRow_}, {turn_}} : SortKeys();
        node_.countPort(plan_.outPort, isNet ? node_.from(rows_, "last").where(isLast_) : rows_, rows.columns.back());
        return rows;
    }

    SqlRows absentRows() {
        Query out = node_.from(absent_, "deleted");
        Exprs columns;
        while (columns.size() < plan_.passed.size()) {
            columns.push_back(null(plan_.out[columns.size()].type));
        }
        fillNulls(columns, change_.values, stored_.values);
        fillNulls(columns, change_.keys.input, stored_.keys);
        columns = columns + (plan_.showsSurrogate ? Exprs{stored_.surrogate} : Exprs()) +
                  (plan_.showsOld ? stored_.values : Exprs());
        node_.countPort(plan_.outPort, absent_, "delete");
        return {out, out.add("", columns + Exprs{"delete"}, plan_.out.names()), stored_.rows.order};
    }

    void giveRows() {
        const Schema inOrder;
        const SqlRows present = presentRows();
        SqlRows rows =
            absent_ ? node_.appended({present, absentRows()}, {&plan_.input, &inOrder}, plan_.out.names()) : present;
        node_.asFlag(rows.columns.back(), change_.isSnapshot || !input_.isDelete.isAlways(false));
        node_.output(plan_.outPort, std::move(rows));
    }

    SqlNetRows netRows() {
        Query last = withKeys(node_.from(rows_, "net").where(netFlag_ != "unchanged"));
        SqlNetRows net{last,
                       netFlag_,
                       last.add("mw_is_stored", isStored_),
                       spelling_,
                       last.add("", net_, change_.values.names()),
                       newKey_,
                       firstRow_,
                       !input_.isDelete.isAlways(false)};
        if (!absent_) {
            return net;
        }
        Exprs values = stored_.values;
        if (change_.storedTime && !change_.storedDeleted.empty() && change_.timeType().isTime()) {
            values[*change_.storedTime] = asStoredTime(node_.runTime(change_.timeType()));
        }
        Query all = node_.unionOf({last, absent_}, "changed");
        const auto both = [&](Exprs& present, const Exprs& absent, const std::vector<std::string>& names) {
            for (std::size_t at = 0; at < present.size(); ++at) {
                present[at] = all.unite(names[at], {present[at], absent[at]});
            }
        };
        both(net.keys, stored_.keys, change_.keys.input.names());
        both(net.values, values, change_.values.names());
        return {all,
                all.unite("mw_net_flag", {net.flag, "delete"}),
                all.unite("mw_is_stored", {net.isStored, true}),
                net.keys,
                net.values,
                all.unite("mw_new_key", {newKey_, null(integerType)}),
                all.unite("mw_first_row", {firstRow_, null(integerType)})};
    }

    Translation& node_;
    const FlaggingPlan& plan_;
    const ChangePlan& change_;
    const SqlReference stored_;
    const SqlInput input_;
    /// The order in which a key's rows apply.
    const Window byKey_;
    /// The latest step, which has all that follows.
    Query rows_;
    Expr isStored_;
    Expr wasLive_;
    /// The row is older than the stored one, or is an order to do nothing.
    Expr isIdle_;
    Expr wasLiveBefore_;
    Expr isLive_;
    Exprs before_;
    Exprs after_;
    Expr flag_;
    Expr turn_;
    Expr isLast_;
    Expr firstRow_;
    Expr firstPut_;
    Exprs spelling_;
    /// In a key's last row.
    Expr netFlag_;
    Exprs net_;
    Query newKeys_;
    Expr newKeyMatch_;
    Expr newKey_;
    Expr surrogate_;
    Query absent_;
};

} // namespace

SqlNetRows translateFlagging(Translation& node, const FlaggingPlan& plan, const ChangePlan& change,
                             const SqlRows& reference) {
    return FlaggingSql(node, plan, change, reference).finish();
}

} // namespace mw
