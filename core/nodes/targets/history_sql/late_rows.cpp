// Rows apply one after another, so what a late row does can depend on the one before. Two effects reach past a row's
// own neighbours, and are worked out here: a stored version that starts earlier, and a stored end that is forgotten.
#include "core/nodes/targets/history_sql/events.h"

#include <array>

namespace mw {

using namespace sql;

namespace {

class LateRows {
public:
    LateRows(const HistorySql& history, const Query& rows)
        : history_(history), node_(history.node), own_(history.stored.apart("own")),
          next_(history.stored.apart("next")) {
        const SqlVersions& all = history.stored.versions();
        const SqlVersions late =
            history.stored.apart("late", isNull(all.nextStart) && !all.isPlaceholder &&
                                             (all.firstTime <= all.resumesAt || all.firstTime < all.end));
        const auto ofLateKeys = [&](const Query& source, const Exprs& key, const char* what) {
            return node_.from(source, what).join(Join::Exists, late.query, history.sameKey(key, late.key));
        };
        place(history.settled(history.eventsOf(ofLateKeys(rows, history.input.matched, "late_rows")), "late_"),
              ofLateKeys(all.query, all.key, "late_versions"));
    }

    /// A satellite's stored rows never move, so one step does.
    SqlLateRows ofSatellite() {
        Query rows = node_.from(rows_, "interruptions");
        const Expr interrupts = time_ > own_.start && time_ < own_.resumesAt && !isAsOwn_;
        const Expr isInterrupted = history_.plan.hasLastSeen && over(countWhere(interrupts), inSpan()) > 0;
        const Expr isRefused = rows.add(
            "mw_is_refused", !isAsOwn_ && isTrue(time_ == own_.start || (time_ == own_.resumesAt && isInterrupted)));
        SqlLateRows late{.events = node_.from(rows, "refused").where(isRefused), .isRefused = true, .isCopy = false};
        late.winner = late.events.offer("mw_late_row", winner_);
        late.spans = {.query = node_.from(rows_, "interrupted").where(history_.plan.hasLastSeen && interrupts),
                      .advance = null(time_.type()),
                      .losesEnd = false,
                      .isInterrupted = true};
        late.spans.key = late.spans.query.groupBy(key_ + Exprs{span_});
        late.spans.number = late.spans.key.back();
        late.spans.key.pop_back();
        return late;
    }

    SqlLateRows ofDimension() {
        lookBack();
        Query deletes = node_.from(rows_, "late_deletes");
        Query spans = node_.from(deletes, "late_spans")
                          .note("What becomes of each span's end, if its own start stays and if it moves.");
        SqlLateRows late{.spans = {.key = spans.groupBy(key_ + Exprs{span_}), .isInterrupted = false}};
        late.spans.number = late.spans.key.back();
        late.spans.key.pop_back();
        std::array<Expr, 2> advances;
        std::array<Expr, 2> lostEnds;
        for (const std::size_t moved : {0, 1}) {
            const Expr firstDelete = deletes.add("mw_first_delete", over(minOf(iif(endsOwn(moved), time_)), inSpan()));
            const Expr refusesOne = deletes.add(
                "mw_refuses", over(countWhere(isDelete_ && isAtResume() && startsAtResume(moved)), inSpan()) > 0);
            advances[moved] = spans.add(
                "mw_advance",
                minOf(iif(advancesNext(moved, firstDelete, isDelete_.isAlways(false) ? false : refusesOne), time_)));
            lostEnds[moved] = spans.add("mw_loses_end", isKnown(minOf(firstDelete)));
        }
        const Expr isMoved = followChain(spans, late.spans, advances);
        late.spans.advance = late.spans.query.add("mw_advance", iif(isMoved, advances[1], advances[0]));
        late.spans.losesEnd = late.spans.query.add("mw_loses_end", iif(isMoved, lostEnds[1], lostEnds[0]));

        late.events = node_.from(rows_, "late_events");
        late.events.join(Join::Inner, late.spans.query,
                         history_.sameKey(key_, late.spans.key) && span_ == late.spans.number);
        late.winner = late.events.offer("mw_late_row", winner_);
        const Expr isAtStart = iif(isAtResume(), iif(isMoved, startsAtResume(1), startsAtResume(0)),
                                   isTrue(time_ == own_.start) && !isMoved);
        late.isRefused = isDelete_.isAlways(false) ? false : late.events.offer("mw_is_refused", isDelete_ && isAtStart);
        late.isCopy = late.events.offer("mw_is_copy", (isAsOwn_ && time_ < own_.resumesAt) ||
                                                          (isAsNext_ && late.spans.advance <= time_));
        node_.failWhere(late.events,
                        history_.plan.hasLastSeen && isKnown(late.spans.advance) && next_.lastSeen >= next_.end,
                        concat({"The key ", describeValues(history_.plan.change.keys.input.names(), key_),
                                " has a late row before a version that was last seen after its end. Correct its "
                                "last_seen, or run the job locally."}));
        return late;
    }

private:
    Window inSpan() const { return {key_ + Exprs{span_}, {{time_}}}; }
    Expr isAtResume() const { return isTrue(time_ == own_.resumesAt); }

    /// Gives each event the stored version that starts last at or before it, and the one after that.
    void place(const SqlEvents& events, const Query& versions) {
        const SqlVersions& all = history_.stored.versions();
        Query both = node_.unionOf({events.query, versions}, "late_points");
        Exprs values;
        for (std::size_t at = 0; at < events.key.size(); ++at) {
            key_.push_back(both.unite(nameOf(events.key[at]), {events.key[at], all.key[at]}));
        }
        for (const Expr& value : slice(events.values, 0, history_.plan.history)) {
            values.push_back(both.unite(nameOf(value), {value, null(value.type())}));
        }
        time_ = both.unite("mw_time", {events.time, all.start});
        isDelete_ = both.unite("mw_is_delete", {events.isDelete, false});
        winner_ = both.unite("mw_row", {history_.input.number(), null(integerType)});
        const Expr version = both.unite("mw_version", {0, all.number});
        Query placed = node_.from(both, "late_placed");
        span_ = placed.add("mw_span", neverNull(over(maxOf(version), {key_, {{time_}, {version, true}}})));
        rows_ = node_.from(placed, "late_met").where(version == 0);
        rows_.join(Join::LeftOne, own_.query, history_.sameKey(key_, own_.key) && span_ == own_.number);
        rows_.join(Join::LeftOne, next_.query, history_.sameKey(key_, next_.key) && span_ + 1 == next_.number);
        isAsOwn_ =
            rows_.add("mw_is_as_own", !isDelete_ && isKnown(own_.number) && history_.sameHistory(values, own_.values));
        isAsNext_ = rows_.add("mw_is_as_next",
                              !isDelete_ && isKnown(next_.number) && history_.sameHistory(values, next_.values));
    }

    void lookBack() {
        const Window byTime{key_, {{time_}}};
        rows_ = node_.from(rows_, "late_neighbours");
        lastTime_ = rows_.add("mw_last_time", lag(time_, byTime));
        lastIsDelete_ =
            isDelete_.isAlways(false) ? false : rows_.add("mw_last_is_delete", lag(isDelete_, byTime, false));
        lastIsAsNext_ = rows_.add("mw_last_is_as_next", lag(isAsNext_, byTime, false));
        lastDiffers_ = rows_.add("mw_last_differs", !iif(lag(span_, byTime) == span_, lag(isAsOwn_, byTime, true),
                                                         lag(isAsNext_, byTime, true)));
    }

    /// For an event at the time at which its span's version would resume: whether a version starts just then.
    Expr startsAtResume(std::size_t moved) const {
        if (moved == 1) {
            return lastDiffers_;
        }
        return !history_.plan.hasLastSeen || own_.resumesAt == own_.start ||
               (lastDiffers_ && isTrue(lastTime_ >= own_.start) && !(lastIsDelete_ && isTrue(lastTime_ == own_.start)));
    }

    Expr endsOwn(std::size_t moved) const {
        return isDelete_ && time_ < own_.end && (time_ > own_.resumesAt || (isAtResume() && !startsAtResume(moved)));
    }

    /// The event starts a version with the next one's values, and that would last until the next starts.
    Expr advancesNext(std::size_t moved, const Expr& firstDelete, const Expr& refusesOne) const {
        const Expr reaches = own_.end == own_.nextStart || time_ >= own_.end || firstDelete < time_;
        const Expr followsAnEvent = lastTime_ >= own_.resumesAt && !(refusesOne && lastTime_ == own_.resumesAt);
        const Expr starts = cases({isAtResume(), !isAsOwn_ && !startsAtResume(moved),
                                   time_ >= own_.end && !isTrue(lastTime_ >= own_.end), true, followsAnEvent,
                                   !lastIsAsNext_, !isAsOwn_});
        return isAsNext_ && (span_ == 0 || (time_ >= own_.resumesAt && reaches && starts));
    }

    /// Whether each span's own start has moved. A span passes that on to the next as it is, or the other way round,
    /// or decides for itself; so the answer is the latest decision, turned round once for each such span since.
    Expr followChain(const Query& spans, SqlLateRows::Spans& result, const std::array<Expr, 2>& advances) const {
        const Window inOrder{result.key, {{result.number}}};
        Query linked = node_.from(spans, "late_linked");
        const Expr follows = linked.add("mw_follows", isTrue(lag(result.number, inOrder) == result.number - 1));
        const Expr ifStays = isKnown(advances[0]);
        const Expr depends = follows && iif(ifStays, 1, 0) != iif(isKnown(advances[1]), 1, 0);
        Query turned = node_.from(linked, "late_turns");
        const Expr turns = turned.add("mw_turns", over(countWhere(depends && ifStays), inOrder));
        Query decided = node_.from(turned, "late_decisions")
                            .note("Whether a version starts earlier can depend on whether the one before does.");
        const auto parity = [](const Expr& count) { return call("remainder", integerType, {count, 2}); };
        const Expr decision = decided.add(
            "mw_decision", over(maxOf(iif(!depends, result.number * 2 + parity(iif(ifStays, 1, 0) + turns))), inOrder));
        result.query = node_.from(decided, "late_effects");
        return result.query.add("mw_is_moved", follows && lag(parity(decision + turns), inOrder, 0) == 1);
    }

    const HistorySql& history_;
    Translation& node_;
    const SqlVersions own_;
    const SqlVersions next_;
    Query rows_;
    Exprs key_;
    Expr time_;
    Expr isDelete_;
    Expr winner_;
    /// The number of `own_`, or 0.
    Expr span_;
    Expr isAsOwn_;
    Expr isAsNext_;
    /// Of the key's event before this one.
    Expr lastTime_;
    Expr lastIsDelete_;
    Expr lastIsAsNext_;
    /// From `own_`.
    Expr lastDiffers_;
};

} // namespace

SqlLateRows HistorySql::lateRows(const Query& rows) const {
    if (stored.precedesInput()) {
        const Query none = node.from(rows, "late").where(false);
        return {false, {none, input.matched, null(integerType), null(input.time.type()), false, false},
                none,  null(integerType),
                false, false};
    }
    LateRows late(*this, rows);
    return plan.rules.isInsertOnly ? late.ofSatellite() : late.ofDimension();
}

SqlLateRows::Spans SqlLateRows::joined(Translation& node, Query& rows, const Exprs& key, const Expr& number,
                                       bool matchesNulls, const std::string& what) const {
    Query far = node.from(spans.query, what + "_span");
    const auto condition = [&](const char* name, const Expr& value) { return isKnown(far.offer(name, iif(value, 1))); };
    Spans own{far,
              far.offer(what + '_', spans.key),
              far.offer(what + "_span", spans.number),
              far.offer(what + "_advance", spans.advance),
              condition("mw_loses_end", spans.losesEnd),
              condition("mw_is_interrupted", spans.isInterrupted)};
    rows.join(Join::LeftOne, far, keysMatch(key, own.key, matchesNulls) && number == own.number);
    return own;
}

} // namespace mw
