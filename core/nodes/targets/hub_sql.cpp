// A hub or a link as SQL: the earliest row of each key that is not stored is inserted, and stored rows get their
// stamps.
#include "core/nodes/shared/keyed_sql.h"
#include "core/nodes/targets/hub_load.h"
#include "core/nodes/targets/target_sql.h"

#include <fmt/core.h>

namespace mw {

using namespace sql;

namespace {

class HubSql {
public:
    HubSql(Translation& node, const HubPlan& plan)
        : node_(node), plan_(plan), change_(readingAll(plan.flagging.change, plan.target.change.table)),
          table_(storedRows(node, plan.target)), stored_(prepareReference(node, change_, table_)),
          input_((checkStored(), prepareInput(node, change_, RejectedPort))) {
        findNewKeys();
        giveRows();
        finishTarget(node, plan.target, table_, plan.lastSeen || plan.lastMissed ? withStamps() : inserts());
    }

private:
    Expr matches(const Exprs& left, const Exprs& right) const {
        return keysMatch(left, right, change_.keys.rules.matchNulls);
    }

    void checkStored() {
        checkUniqueKeys(node_, change_, table_, stored_);
        // With an index, binding has looked at the greatest hash already.
        if (change_.keys.reference[0].refusal &&
            !plan_.target.change.table.isIndexedBy(change_.keys.reference.names())) {
            node_.failWhere(
                stored_.rows.query, test("matches", {stored_.keys[0], "[A-F]"}),
                concat({describeValues(change_.keys.reference.names(), stored_.keys),
                        " is in the table, and hashes are made in lower case. Change the vault's keys to that."}),
                "key");
        }
    }

    void findNewKeys() {
        met_ = node_.from(input_.rows.query, "met")
                   .join(Join::LeftOne, stored_.rows.query, matches(input_.matched, stored_.matched));
        const Query unknown = node_.from(met_, "unknown").where(isNull(stored_.found));
        const Window earliestFirst{input_.matched, SortKeys{{input_.time}} + input_.rows.order};
        if (change_.identity) {
            checkOrder(
                node_, change_, input_, unknown, earliestFirst, input_.values,
                fmt::format(" has different rows with the same {}, and they come from a table, which has no order. Set "
                            "load_time to a column that says which is the later.",
                            change_.time.names()[0]),
                "load_time");
        }
        Query ranked = node_.from(unknown, "ranked");
        const Expr place = ranked.add("mw_place", rowNumber(earliestFirst));
        const Expr first = ranked.add("mw_first_row", over(minOf(input_.number()), earliestFirst.whole()));
        Exprs spelling = input_.keys;
        for (std::size_t at = 0; change_.keys.rules.isLoose() && at < spelling.size(); ++at) {
            spelling[at] = ranked.add(change_.keys.input.names()[at],
                                      firstValue(spelling[at], {input_.matched, input_.rows.order}));
        }
        new_ = node_.from(ranked, "new").where(place == 1).note("Of a new key's rows, the earliest is stored.");
        firstRow_ = new_.offer("mw_first", first);
        newMatched_ = new_.offer("new_", input_.matched);
        inserted_ = (change_.keys.rules.isLoose() ? spelling : newMatched_) + input_.values;
        if (plan_.surrogate) {
            std::tie(new_, newKey_) = withNewKeys(node_, new_, {{firstRow_}}, stored_, plan_.flagging.sequence);
            inserted_.push_back(newKey_);
        }
    }

    void giveRows() {
        Query out = node_.from(met_).join(Join::LeftOne, new_, matches(input_.matched, newMatched_));
        const Expr key = !plan_.surrogate ? input_.keys[0] : iif(isNull(stored_.found), newKey_, stored_.surrogate);
        const bool isAlwaysThere = !plan_.surrogate || plan_.target.change.table.columns[*plan_.surrogate].notNull;
        const Exprs columns =
            pick(input_.rows.columns, plan_.flagging.passed) +
            Exprs{isAlwaysThere ? neverNull(key) : key, iif(input_.number() == firstRow_, "insert", "unchanged")};
        SqlRows rows = input_.rows.in(out, out.add("", columns, plan_.flagging.out.names()));
        rows.ranks.clear();
        node_.asFlag(rows.columns.back(), false);
        node_.output(OutPort, std::move(rows));
        // Each new key has one row that is flagged insert, so the join is not needed to count them.
        node_.countPort(OutPort, input_.rows.query, "unchanged");
        node_.recount(OutPort, new_, Expr("insert"));
    }

    SqlChange inserts() const {
        const Exprs keys(inserted_.begin(), inserted_.begin() + std::ssize(plan_.keys));
        return {.rows = new_,
                .order = {{firstRow_}},
                .match = SqlChange::of(plan_.keys, keys),
                .matchesNulls = change_.keys.rules.matchNulls,
                .inserts = {{true, SqlChange::of(plan_.inserted(), inserted_)}}};
    }

    Expr runTimeOf(const HubPlan::Stamp& stamp) const {
        const TableColumn& column = plan_.target.change.table.columns[plan_.values[stamp.value]];
        return column.type.isTime() || (plan_.lastSeen && stamp.value == plan_.lastSeen->value)
                   ? node_.runTime(column.type, column.limits.fraction)
                   : asText(node_.runTime(change_.timeType()));
    }

    /// The stored rows whose stamps move, and the new stamps by their places among the values. A load that is older
    /// than what the stamps show changes neither.
    std::pair<Query, std::map<std::size_t, Expr>> stamped() {
        Query keys = node_.from(input_.rows.query, "keys");
        const Exprs came = keys.groupBy(input_.matched);
        const Expr mark = keys.offer("mw_rows", countRows());
        Query rows = node_.from(stored_.rows.query, "seen")
                         .join(plan_.lastMissed ? Join::Left : Join::Inner, keys, matches(stored_.matched, came));
        for (const Expr& key : change_.keys.rules.matchNulls || !plan_.lastMissed ? Exprs() : stored_.matched) {
            rows.where(isKnown(key));
        }
        const Expr isSeen = !plan_.lastMissed || isKnown(mark);
        std::map<std::size_t, Expr> stamps;
        Expr wasSeenLater = false;
        if (const auto& seen = plan_.lastSeen) {
            wasSeenLater = isTrue(runTimeOf(*seen) < stored_.values[seen->value]);
            stamps[seen->value] =
                rows.add("mw_last_seen", iif(isSeen && !wasSeenLater, runTimeOf(*seen), stored_.values[seen->value]));
        }
        if (const auto& missed = plan_.lastMissed) {
            const Expr now = runTimeOf(*missed);
            const Expr& loaded = stored_.values[*change_.earliestBy];
            const Expr& old = stored_.values[missed->value];
            const Expr wasLive = isNull(old) || !differ(old, loaded);
            // A ghost row, which stands for no key at all, is in no feed.
            const Expr isGhost = isTrue(stored_.surrogate <= 0);
            const Expr stays = isGhost || wasSeenLater || (!change_.time[0].column && isTrue(now < loaded)) ||
                               (!wasLive && isTrue(now < old));
            stamps[missed->value] = rows.add("mw_last_missed", cases({stays, old, isSeen, loaded, now}));
            checkAbsence(node_, *plan_.absence, input_.rows.query,
                         node_.countOf(rows, rows.add("mw_is_missed", wasLive && !isSeen && !stays)),
                         node_.countOf(rows, rows.add("mw_was_live", wasLive && !isGhost)));
        }
        Exprs moves;
        for (const auto& [value, stamp] : stamps) {
            moves.push_back(differ(stamp, stored_.values[value]));
        }
        return {node_.from(rows, "stamped").where(anyOf(moves)), stamps};
    }

    SqlChange withStamps() {
        const auto [updates, stamps] = stamped();
        Query all = node_.unionOf({new_, updates}, "changed");
        SqlChange change{.rows = all,
                         .order = {{all.unite("mw_first", {firstRow_, null(integerType)})}},
                         .matchesNulls = change_.keys.rules.matchNulls};
        change.isUpdate = all.unite("mw_updates", {false, true});
        SqlChange::Insert& insert = change.inserts.emplace_back(SqlChange::Insert{!change.isUpdate});
        for (const std::size_t column : plan_.inserted()) {
            const std::size_t at = insert.values.size();
            const bool isKey = at < plan_.keys.size();
            const auto stamp = isKey ? stamps.end() : stamps.find(at - plan_.keys.size());
            const Expr stored = isKey                   ? stored_.keys[at]
                                : stamp != stamps.end() ? stamp->second
                                                        : null(inserted_[at].type());
            insert.values.emplace_back(
                column, all.unite(plan_.target.change.table.columns[column].name, {inserted_[at], stored}));
            if (isKey || stamp != stamps.end()) {
                (isKey ? change.match : change.updated).push_back(insert.values.back());
            }
        }
        return change;
    }

    Translation& node_;
    const HubPlan& plan_;
    const ChangePlan change_;
    const SqlRows table_;
    const SqlReference stored_;
    const SqlInput input_;
    Query met_;
    /// One row for each key that is not stored.
    Query new_;
    Expr firstRow_;
    Exprs newMatched_;
    Expr newKey_;
    Exprs inserted_;
};

} // namespace

void translateHub(Translation& node, const HubPlan& plan) {
    HubSql(node, plan);
}

} // namespace mw
