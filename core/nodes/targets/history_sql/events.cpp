#include "core/nodes/targets/history_sql/events.h"

namespace mw {

using namespace sql;

Expr HistorySql::runTime() const {
    const auto& limits = plan.startLimits;
    return node.runTime(plan.change.timeType(), limits ? limits->fraction : std::nullopt);
}

SqlContest::SqlContest(const Translation& node, const Query& given, const Exprs& same, const Expr& number,
                       const std::string& what)
    : rows(node.from(given, what + "rivals").note("Of a key's rows with one time, the last wins.")),
      wins(rows.add("mw_wins", isNull(lead(number, {same, {{number}}})))),
      first(rows.add("mw_event", over(minOf(number), {same, {{number}}}))) {}

SqlEvents HistorySql::eventsOf(const Query& rows) const {
    return {rows, input.matched, input.time, input.isDelete, input.values, input.number(), input.number()};
}

SqlEvents HistorySql::settled(SqlEvents events, const std::string& what) const {
    if (!std::exchange(events.isSettled, true)) {
        const SqlContest contest(node, events.query, events.key + Exprs{events.time}, events.row, what);
        events.query =
            node.from(contest.rows, what + "winners").where(contest.wins && !std::exchange(events.isRefused, false));
        events.id = events.row = contest.first;
    }
    return events;
}

SqlEvents HistorySql::withSnapshot(const SqlEvents& given, const SqlLateRows& late, const AbsenceRule& rule) const {
    SqlEvents winners = given;
    winners.isRefused = false;
    winners = settled(winners, "");
    SqlEvents events = winners;
    events.query = node.from(winners.query, "unrefused").where(!given.isRefused);
    const bool matchesNulls = plan.change.keys.rules.matchNulls;
    const Expr now = runTime();
    const SqlVersions& all = stored.versions();
    const Query live = node.from(all.query, "live").where(isNull(all.end) && !all.isPlaceholder);
    // A version from after the run's time is newer than the snapshot.
    const Query absent = node.from(live, "absent").where(isNull(all.firstTime) && all.start <= now);
    node.failWhere(absent, all.start == now,
                   concat({"The key ", describeValues(plan.change.keys.input.names(), all.spelling),
                           std::string(" ") + absentAtItsStart}));
    checkAbsence(node, rule, input.rows.query, node.countOf(absent), node.countOf(live));

    Query newest = node.from(winners.query, "latest");
    const Expr isLatest = newest.add("mw_is_latest", isNull(lead(winners.id, {winners.key, {{winners.time}}})));
    const SqlVersions last = stored.lastOnes("last");
    Query restated =
        node.from(newest, "restated")
            .note("A snapshot is the truth at the time of the run, however old its rows say that they are.");
    restated.join(Join::Inner, last.query, sameKey(winners.key, last.key));
    const Expr losesEnd = late.joined(node, restated, last.key, last.number, matchesNulls, "own").losesEnd;
    const Expr isAdvanced =
        isKnown(late.joined(node, restated, last.key, last.number - 1, matchesNulls, "earlier").advance);
    const Expr& time = winners.time;
    const Expr isSame = sameHistory(winners.values, last.values);
    const Expr overwritesNothing =
        !differ(slice(winners.values, plan.history, plan.overwrite), slice(last.values, plan.history, plan.overwrite));
    const Expr isLate = time < last.resumesAt;
    const Expr agrees =
        iif(isLate, isNull(last.end) && isSame && overwritesNothing,
            (isNull(last.end) || time >= last.end || losesEnd) && (overwritesNothing || time >= last.newest));
    const Expr lastHasStarted =
        !isLate || now >= last.resumesAt || iif(isAdvanced, isSame, last.start <= now && (time < last.start || isSame));
    restated.where(isLatest && !winners.isDelete && !last.isPlaceholder && !agrees && now >= time && lastHasStarted);

    SqlEvents both{node.unionOf({events.query, restated, absent}, "events")};
    for (std::size_t at = 0; at < events.key.size(); ++at) {
        both.key.push_back(both.query.unite(nameOf(events.key[at]), {events.key[at], winners.key[at], all.key[at]}));
    }
    for (const Expr& value : events.values) {
        both.values.push_back(both.query.unite(nameOf(value), {value, value, null(value.type())}));
    }
    both.isSettled = true;
    both.time = both.query.unite("mw_time", {events.time, now, now});
    both.isDelete = both.query.unite("mw_is_delete", {events.isDelete, false, true});
    both.id = both.query.unite("mw_event", {events.id, winners.id, null(integerType)});
    both.row = both.query.unite("mw_row", {events.row, input.number(), number(pastAllRows - 1)});
    both.isRestated = both.query.unite("mw_is_restated", {false, true, false});
    both.isCopy = both.query.unite("mw_is_copy", {events.isCopy, false, false});
    return both;
}

SqlEvents HistorySql::withOverwrites(SqlEvents events) const {
    if (plan.overwrite == 0) {
        return events;
    }
    events = settled(events, "");
    const SqlVersions last =
        stored.apart("last", isNull(stored.versions().nextStart) && !stored.versions().isPlaceholder);
    Query rows = node.from(events.query, "aged").join(Join::LeftOne, last.query, sameKey(events.key, last.key));
    const Expr isNewest = rows.add("mw_is_newest", !events.isDelete && !isTrue(events.time < last.newest));
    const Window inTurn{events.key + Exprs{iif(isNewest, 1, 0)}, {{events.time}, {iif(events.isRestated, 1, 0)}}};
    rows =
        node.from(rows, "overwriting").note("A row that is as new as any of its key brings the values to overwrite.");
    const Exprs given = slice(events.values, plan.history, plan.overwrite);
    const Exprs kept = slice(last.values, plan.history, plan.overwrite);
    Exprs before;
    for (std::size_t at = 0; at < given.size(); ++at) {
        before.push_back(rows.add("old_" + nameOf(given[at]),
                                  lag(given[at], inTurn, iif(isKnown(last.number), kept[at], given[at]))));
    }
    events.newestTurn = rows.add("mw_newest_turn", iif(isNewest, rowNumber(inTurn)));
    LatestValues latest(node, rows, inTurn, "previous");
    Exprs previous;
    for (const std::size_t at : plan.rules.previousOf) {
        const Expr& stays = last.values[events.values.size() + previous.size()];
        const Expr shifted =
            latest.of("previous_" + nameOf(given[at]), differ(given[at], before[at]), before[at], stays);
        previous.push_back(iif(isNewest, shifted, iif(plan.rules.overwritesAll, stays)));
    }
    events.query = node.from(previous.empty() ? rows : latest.query(), "overwritten");
    events.overwrites = events.query.add("mw_overwrites", isNewest && differ(given, before));
    for (std::size_t at = 0; plan.rules.overwritesAll && at < given.size(); ++at) {
        events.values[plan.history + at] = events.query.add(nameOf(given[at]), iif(isNewest, given[at], kept[at]));
    }
    events.values = events.values + events.query.add("previous_", previous);
    return events;
}

} // namespace mw
