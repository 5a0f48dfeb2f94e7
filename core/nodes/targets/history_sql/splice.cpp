#include "core/nodes/targets/history_sql/splice.h"

#include <algorithm>

namespace mw {

using namespace sql;

namespace {

/// In their order at one time.
enum PointKind { StoredEnd, Resumption, StoredStart, Event, Restatement };

class Splice {
public:
    Splice(const HistorySql& history, const SqlEvents& events, const SqlLateRows& late)
        : history_(history), node_(history.node), plan_(history.plan), events_(events),
          meetsStored_(late.isPossible || plan_.change.isSnapshot ||
                       !history.stored.versions().isPlaceholder.isAlways(false)) {
        gatherPoints(late);
        findRuns();
        sumUpRuns();
        giveValues();
        const SqlVersions& base = timeline_.base;
        timeline_.isDisplaced =
            isTrue(late.joined(node_, timeline_.query, base.key, base.number, plan_.change.keys.rules.matchNulls, "own")
                       .advance == base.marks[StoredVersions::From]);
    }

    SqlTimeline timeline() const { return timeline_; }

private:
    Window inTime() const { return {timeline_.key, {{time_}, {kind_}}}; }
    Expr isEvent() const { return kind_ >= Event; }

    /// A placeholder moves to its key's first row, which then corrects it.
    Expr fillTime(Query& versions) const {
        const SqlVersions& all = history_.stored.versions();
        if (all.isPlaceholder.isAlways(false)) {
            return null(all.start.type());
        }
        Query first = node_.from(events_.query, "first_rows").where(!events_.isDelete);
        versions.join(Join::LeftOne, first, history_.sameKey(all.key, first.groupBy(events_.key)));
        return first.offer("mw_fills_at", minOf(events_.time));
    }

    void gatherPoints(const SqlLateRows& late) {
        const SqlVersions& all = history_.stored.versions();
        const bool matchesNulls = plan_.change.keys.rules.matchNulls;
        Query stored = node_.from(all.query, "moved");
        const Expr advance = late.joined(node_, stored, all.key, all.number - 1, matchesNulls, "earlier").advance;
        const Expr start =
            stored.add("mw_starts_at", iif(all.isPlaceholder, fillTime(stored), coalesce({advance, all.start})));
        const Expr isMoved = stored.add("mw_is_moved", all.isPlaceholder || isKnown(advance));
        const Query starts = node_.from(stored, "starts").where(all.isPlaceholder.isAlways(false) || isKnown(start));

        const Expr mayBeReached =
            all.firstTime <= all.resumesAt || (plan_.change.isSnapshot && history_.runTime() <= all.resumesAt);
        Query resumptions = node_.from(
            node_.from(all.query, "reached").where(meetsStored_ && mayBeReached && !all.isPlaceholder), "resumptions");
        resumptions.where(
            plan_.rules.isInsertOnly
                ? late.joined(node_, resumptions, all.key, all.number, matchesNulls, "own").isInterrupted
                : (plan_.hasLastSeen && all.resumesAt > all.start) ||
                      isKnown(
                          late.joined(node_, resumptions, all.key, all.number - 1, matchesNulls, "earlier").advance));
        Query ends =
            node_.from(all.query, "ends").where(plan_.hasEnd && isKnown(all.end) && differ(all.end, all.nextStart));
        ends.where(!late.joined(node_, ends, all.key, all.number, matchesNulls, "own").losesEnd);

        points_ = node_.unionOf({events_.query, starts, resumptions, ends}, "points");
        const auto ofEvents = [&](const std::string& name, const Expr& value, const Expr& others) {
            return points_.unite(name, {value, others, others, others});
        };
        for (std::size_t at = 0; at < all.key.size(); ++at) {
            timeline_.key.push_back(ofEvents(nameOf(events_.key[at]), events_.key[at], all.key[at]));
        }
        for (const Expr& value : events_.values) {
            const std::size_t at = values_.size();
            values_.push_back(ofEvents(nameOf(value), value, at < plan_.history ? all.values[at] : null(value.type())));
        }
        time_ = points_.unite("mw_time", {events_.time, start, all.resumesAt, all.end});
        kind_ =
            points_.unite("mw_kind", {iif(events_.isRestated, Restatement, Event), StoredStart, Resumption, StoredEnd});
        isNone_ = events_.isDelete.isAlways(false)
                      ? kind_ == StoredEnd
                      : points_.unite("mw_is_none", {events_.isDelete, false, false, true});
        holdsStored_ = points_.unite("mw_holds_stored", {events_.isCopy, true, true, false});
        isMoved_ = points_.unite("mw_is_moved", {false, isMoved, false, false});
        isPlaceholder_ = points_.unite("mw_is_placeholder", {false, all.isPlaceholder, false, false});
        version_ = points_.unite("mw_version", {null(integerType), all.number, null(integerType), null(integerType)});
        id_ = ofEvents("mw_event", events_.id, null(integerType));
        row_ = ofEvents("mw_row", events_.row, null(integerType));
        newestTurn_ = ofEvents("mw_newest_turn", events_.newestTurn, null(integerType));
        overwrites_ = ofEvents("mw_overwrites", events_.overwrites, false);
        if (!meetsStored_) {
            carryStored();
        }
        // Here the contest shares its sort with all that follows.
        if (!events_.isSettled) {
            const Expr isRefused = ofEvents("mw_is_refused", events_.isRefused, false);
            const SqlContest contest(node_, points_, timeline_.key + Exprs{time_, kind_}, row_, "");
            points_ = node_.from(contest.rows, "winners").where(contest.wins && !isRefused);
            id_ = row_ = contest.first;
        }
    }

    /// Each stored version then opens its own run, so its start can bring along what would otherwise be joined.
    void carryStored() {
        const SqlVersions& all = history_.stored.versions();
        const Exprs stored = all.key + slice(all.values, 0, plan_.history) + Exprs{all.start};
        const Exprs own = timeline_.key + slice(values_, 0, plan_.history) + Exprs{time_};
        timeline_.base = all.in(points_, [&](const Expr& value) {
            const auto known = std::ranges::find(stored, value.id(), &Expr::id);
            const Expr none = null(value.type());
            return known != stored.end() ? own[known - stored.begin()]
                                         : points_.unite("base_" + nameOf(value), {none, value, none, none});
        });
    }

    void findRuns() {
        Query compared =
            node_.from(points_, "compared").note("A point starts a version where it differs from the one before.");
        const Expr followsNone = compared.add("mw_follows_none", lag(isNone_ || isPlaceholder_, inTime(), true));
        const Expr followsMove =
            isMoved_.isAlways(false) ? false : compared.add("mw_follows_move", lag(isMoved_, inTime(), false));
        Exprs differences{followsNone};
        for (const Expr& value : slice(values_, 0, plan_.history)) {
            differences.push_back(differ(value, lag(value, inTime())));
        }
        opens_ = compared.add("mw_opens",
                              !isNone_ && (kind_ == StoredStart || (plan_.rules.isInsertOnly && kind_ == Resumption) ||
                                           anyOf(differences)));
        // One number orders the points and names a row, so that a window's greatest finds the latest such row.
        stamp_ = compared.add("mw_stamp", rowNumber(inTime()) * number(pastAllRows) + row_);
        const Expr interrupts = compared.add("mw_interrupts", !holdsStored_ && lag(holdsStored_, inTime(), false));

        // A mere repeat matters only to its own outcome, to its version's last seen, and if it came before the others.
        const bool needsRepeats =
            node_.wants(OutPort) || plan_.change.isSnapshot || plan_.hasLastSeen || plan_.overwrite > 0;
        const Expr cameEarlier = compared.add(
            "mw_came_earlier", !events_.isInOrder && !isTrue(lag(iif(kind_ == StoredStart, 0, row_), inTime()) < row_));
        const Expr joinsRun = needsRepeats || followsMove || cameEarlier;
        hasLongRuns_ = !joinsRun.isAlways(false) || !events_.isDelete.isAlways(false);
        closes_ = isNone_ && !followsNone;
        runs_ = node_.from(compared, "runs").where(opens_ || isNone_ || joinsRun);
        timeline_.run = runs_.add("mw_run", over(countWhere(opens_), inTime()));
        base_ = runs_.add("mw_base", over(maxOf(version_), inTime()));
        cause_ = runs_.add("mw_cause", over(maxOf(iif(meetsStored_ && interrupts, stamp_)), inTime()));
        flag_ = runs_.add(flagColumnName,
                          cases({!isEvent(), null(textType), isNone_, iif(followsNone, "unchanged", "delete"),
                                 opens_ && followsNone && !followsMove && !holdsStored_, "insert",
                                 opens_ || followsMove || overwrites_, "update", "unchanged"}));
        Query events = node_.from(runs_, "event_points").where(isKnown(id_));
        const bool restates = !events_.isRestated.isAlways(false);
        const Expr isLast = restates ? events.offer("mw_is_last", isNull(lead(kind_, {{id_}, {{kind_}}}))) : true;
        timeline_.outcomes = {events,
                              events.offer("event_", timeline_.key),
                              events.offer("mw_of_event", id_),
                              events.offer("mw_flag", flag_),
                              events.offer("mw_in_run", iif(!(isNone_ && followsNone), timeline_.run)),
                              restates ? events.offer("mw_is_first", kind_ == Event) : true,
                              isLast};
    }

    void sumUpRuns() {
        const Window inRun{timeline_.key + Exprs{timeline_.run}, inTime().order, true};
        const Window overwritten = plan_.rules.overwritesAll ? Window{timeline_.key, {}, true} : inRun;
        Query summed = node_.from(runs_, "run_totals");
        const Expr firstRow = hasLongRuns_ ? summed.add("mw_first_row", over(minOf(iif(!isNone_, row_)), inRun)) : row_;
        lastRowAt_ = summed.add("mw_last_row_at", over(maxOf(iif(isEvent() && !isNone_, time_)), inRun));
        newestTurn_ = summed.add("mw_newest_turn", over(maxOf(newestTurn_), overwritten));
        overwrites_ =
            summed.add("mw_overwrites", !overwrites_.isAlways(false) && over(countWhere(overwrites_), overwritten) > 0);

        for (const Flag flag : allFlags) {
            const bool isMet = flag != Flag::Unchanged && (flag != Flag::Delete || !events_.isDelete.isAlways(false));
            const Expr counts = isMet && flag_ == std::string(flagName(flag));
            timeline_.flagCounts.push_back(
                summed.add("mw_" + std::string(flagName(flag)) + 's',
                           hasLongRuns_ ? over(countWhere(counts), inRun) : iif(counts, 1, 0)));
        }

        // Either order is the same, and this one needs no further sort.
        const Window inOrder{timeline_.key, (hasLongRuns_ ? SortKeys{{timeline_.run}} : SortKeys()) + inTime().order};
        Query spans = node_.from(summed, "spans").where(opens_ || closes_);
        spans.note("A row at the very start of a version corrects it, and so takes its place.");
        timeline_.end = spans.add("mw_end", lead(time_, inOrder));
        const Expr corrected = iif(meetsStored_ && lag(time_, inOrder) == time_, lag(kind_, inOrder));
        timeline_.isStored = spans.add("mw_is_stored", kind_ == StoredStart || isTrue(corrected == StoredStart));
        timeline_.isFirst = spans.add("mw_is_first", time_ == firstValue(time_, inOrder));
        // A version that resumes is made by the row that interrupts it, and before that row's own.
        const Expr cause =
            spans.add("mw_made_by", cases({corrected == Resumption, lag(cause_, inOrder), holdsStored_, cause_}));

        timeline_.query =
            node_.from(spans, "timeline").where(opens_ && (!meetsStored_ || differ(timeline_.end, time_)));
        const Expr causeRow = call("remainder", integerType, {cause, number(pastAllRows)});
        timeline_.order = {firstRow, 0};
        timeline_.isOrderUnique = !meetsStored_;
        if (meetsStored_) {
            timeline_.order = {
                timeline_.query.add("mw_first_row", iif(causeRow < firstRow || isNull(firstRow), causeRow, firstRow)),
                timeline_.query.add("mw_made_at", coalesce({cause * 2, stamp_ * 2 + 1}))};
        }
    }

    void giveValues() {
        SqlVersions& base = timeline_.base;
        Query& rows = timeline_.query = node_.from(timeline_.query, "versions_after");
        if (meetsStored_) {
            base = history_.stored.apart("base");
            rows.join(Join::LeftOne, base.query, history_.sameKey(timeline_.key, base.key) && base_ == base.number);
        }
        const Expr fills = timeline_.isStored && isTrue(base.isPlaceholder);
        timeline_.start =
            rows.add("mw_start", iif(!plan_.rules.hasFirstFrom && fills && base.start < time_, base.start, time_));
        const Expr seen = coalesce({lastRowAt_, time_});
        const Expr keepsSeen = holdsStored_ && base.lastSeen > seen &&
                               (isNull(timeline_.end) || base.lastSeen < timeline_.end || timeline_.end == base.end);
        timeline_.lastSeen = rows.add("mw_last_seen", iif(keepsSeen, base.lastSeen, seen));

        Query newest = node_.from(events_.query, "newest");
        const Expr turn = newest.offer("mw_turn", events_.newestTurn);
        rows.join(Join::LeftOne, newest,
                  history_.sameKey(timeline_.key, newest.offer("newest_", events_.key)) && newestTurn_ == turn);
        const std::size_t firstPrevious = plan_.change.values.size();
        for (std::size_t at = 0; at < values_.size(); ++at) {
            const bool isOverwritten = at >= plan_.history && at < plan_.history + plan_.overwrite;
            const Expr takesNewest = at >= firstPrevious ? overwrites_ : isOverwritten && isKnown(newestTurn_);
            const Expr value = cases({takesNewest, newest.offer("newest_" + nameOf(values_[at]), events_.values[at]),
                                      at >= plan_.history && holdsStored_, base.values[at], values_[at]});
            timeline_.values.push_back(rows.add(nameOf(values_[at]), value));
        }
    }

    const HistorySql& history_;
    Translation& node_;
    const HistoryPlan& plan_;
    const SqlEvents& events_;
    /// An event may interrupt or correct a stored version, and not just follow it.
    const bool meetsStored_;
    SqlTimeline timeline_;
    Query points_;
    Expr time_;
    Expr kind_;
    Exprs values_;
    /// No version is in force after it.
    Expr isNone_;
    /// Its values are those of the stored version that started last.
    Expr holdsStored_;
    Expr isMoved_;
    Expr isPlaceholder_;
    Expr version_;
    Expr id_;
    Expr row_;
    Expr newestTurn_;
    Expr overwrites_;
    Query runs_;
    /// More than the point that opens a run says what becomes of it.
    bool hasLongRuns_ = true;
    Expr opens_;
    Expr closes_;
    Expr flag_;
    Expr stamp_;
    Expr base_;
    Expr cause_;
    Expr lastRowAt_;
};

} // namespace

SqlTimeline splice(const HistorySql& history, const SqlEvents& events, const SqlLateRows& late) {
    return Splice(history, events, late).timeline();
}

} // namespace mw
