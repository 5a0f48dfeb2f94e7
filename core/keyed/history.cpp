#include "core/keyed/history.h"

#include "core/base/fault.h"
#include "core/store/packed.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {

History::History(const HistoryPlan& plan, bool keepsBefore)
    : plan_(plan), keepsBefore_(keepsBefore), stored_(plan), timeline_(plan.rules) {}

void History::load(const StoredVersions& stored) {
    stored_.add(index_.add(stored.rows.keys, stored.rows.spelledKeys), stored);
}

void History::addFixture(const Keys& keys, std::int64_t surrogate, std::string_view values) {
    Arena arena;
    const bool isLoose = plan_.change.keys.rules.isLoose();
    const Column spelled = isLoose ? packRows(keys.columns, plan_.change.keys.input.types(), 1, arena) : nullptr;
    stored_.addFixture(index_.add(keys, spelled)[0], surrogate, values);
}

void History::infer(const KeyedRows& rows) {
    const KeyIds keys = index_.add(rows.keys, rows.spelledKeys);
    inferOrder_.growTo(index_.size());
    for (std::size_t row = 0; row < keys.size(); ++row) {
        if (const KeyId key = keys[row]; key != noKey && inferOrder_[key] == 0) {
            inferOrder_[key] = ++inferCount_;
            inferOrdinals_.set(inferCount_, rows.batch.ordinals, row);
        }
    }
}

void History::hold(const KeyedRows& rows) {
    const KeyIds keys = index_.add(rows.keys, rows.spelledKeys);
    for (std::size_t row = 0; row < keys.size(); ++row) {
        rowOrdinals_.set(heldKeys_.size(), rows.batch.ordinals, row);
        heldKeys_.add(keys[row]);
        heldValues_.add(rows.values[row].text());
        held_.add({rows.times[row].integer(), rows.batch.origin(row), rows.identityOf(row) & (~std::uint64_t{0} >> 1),
                   rows.flagOf(row) == Flag::Delete});
        if (keepsTrail_) {
            trail_.add({.origin = rows.batch.origin(row), .arrival = rows.times[row].integer(), .key = keys[row]});
        }
    }
}

void History::apply() {
    verdicts_.growTo(held_.size());
    before_.resize(keepsBefore_ ? held_.size() : 0);
    inferOrder_.growTo(index_.size());
    KeyGroups groups(heldKeys_, index_.size());
    const std::span<const RowNumber> order = groups.rows();
    for (KeyId key = 0; key < index_.size(); ++key) {
        for (std::size_t at = groups.start(key); at < groups.start(key + 1); ++at) {
            heldValues_.prefetch(order, at);
            if (const std::size_t ahead = at + 2 * prefetchDistance; ahead < order.size()) {
                held_.prefetch(order[ahead]);
                verdicts_.prefetch(order[ahead]);
            }
        }
        applyKey(key, groups.rowsOf(key));
    }
    std::vector<RowNumber> firstRows(inserts_.size());
    std::ranges::transform(inserts_, firstRows.begin(), &Change::source);
    // Grouping by the first row sorts by it, in linear time.
    const KeyGroups byFirstRow(firstRows, held_.size() + inferCount_ + 1);
    insertOrder_.assign(byFirstRow.rows().begin(), byFirstRow.rows().end());
    // Whatever comes next can have this memory.
    held_ = {};
    heldKeys_ = {};
}

void History::applyKey(KeyId key, std::span<RowNumber> rows) {
    const bool isLive = plan_.change.isSnapshot && stored_.isLive(key);
    liveKeys_ += isLive ? 1 : 0;
    if (rows.empty() && !isLive && inferOrder_[key] == 0) {
        return;
    }
    const char* trouble = stored_.fill(key, timeline_);
    if (const auto* fixture = stored_.fixtureOf(key); fixture != nullptr && timeline_.versions().empty()) {
        judgeUnknown(*fixture, rows);
        return;
    }
    if (!rows.empty() || isLive) {
        if (trouble != nullptr) {
            failOnKey(key,
                      fmt::format("{} in the table already, so its history cannot be trusted. Correct its rows first.",
                                  trouble));
        }
        if (rows.empty()) {
            closeAbsent(key);
        }
        sortRows(rows, Ordering(plan_.change.timeType()),
                 [&](RowNumber row) { return Value::number(held_[row].time); });
        rows = withoutFixedChanges(rows);
        splice(key, rows);
        timeline_.finish();
        collect(key, rows);
    }
    if (inferOrder_[key] != 0 && timeline_.versions().empty()) {
        addPlaceholder(key, inferOrder_[key]);
    }
}

void History::judgeUnknown(const StoredHistory::Fixture& fixture, std::span<const RowNumber> rows) {
    for (const RowNumber row : rows) {
        const VersionValues given = plan_.split(heldValues_[row]);
        const VersionValues kept = plan_.split(stored_.valuesOf(fixture));
        const bool agrees = !held_[row].isDelete && given.history == kept.history && given.overwrite == kept.overwrite;
        verdicts_[row] = {Flag::Unchanged, agrees ? Refusal::None : Refusal::UnknownMember, false, true,
                          fixture.surrogate};
    }
}

std::span<RowNumber> History::withoutFixedChanges(std::span<RowNumber> rows) {
    if (plan_.fixed == 0) {
        return rows;
    }
    const Timeline::Version* last =
        timeline_.last() == Timeline::none ? nullptr : &timeline_.versions()[timeline_.last()];
    auto fixed = last != nullptr && !last->isPlaceholder ? std::optional(last->values.fixed) : std::nullopt;
    const auto kept = std::remove_if(rows.begin(), rows.end(), [&](RowNumber row) {
        const std::string_view given = plan_.split(heldValues_[row]).fixed;
        fixed = fixed || held_[row].isDelete ? fixed : given;
        if (held_[row].isDelete || fixed == given) {
            return false;
        }
        verdicts_[row].refusal = Refusal::FixedChanges;
        fixedValues_.emplace(row, *fixed);
        return true;
    });
    return {rows.begin(), kept};
}

void History::note(RowNumber row, const Timeline::Outcome& outcome) {
    verdicts_[row] = {outcome.flag, outcome.isRefused ? Refusal::AtStart : Refusal::None, false,
                      outcome.version != Timeline::none, outcome.version};
    if (keepsBefore_ && outcome.before) {
        before_[row] = memory_.text(std::string(outcome.before->history).append(outcome.before->overwrite));
    }
}

inline Timeline::Outcome History::put(RowNumber row, std::int64_t time, RowNumber firstRow) {
    const bool isDelete = held_[row].isDelete;
    if (keepsTrail_) {
        Step& step = trail_[row];
        step.isFirst = timeline_.versions().empty();
        step.isRestated = step.cause != Timeline::Cause::None;
        step.overwritten = isDelete ? std::string_view() : timeline_.latestOverwrite();
    }
    const auto outcome =
        isDelete ? timeline_.end(time, firstRow) : timeline_.put(time, plan_.split(heldValues_[row]), firstRow);
    if (keepsTrail_) {
        trace(row, time, outcome);
    }
    return outcome;
}

void History::trace(RowNumber row, std::int64_t time, const Timeline::Outcome& outcome) {
    using Cause = Timeline::Cause;
    const auto& versions = timeline_.versions();
    madeBy_.resize(versions.size(), noRow);
    Step& step = trail_[row];
    step.time = time;
    step.cause = outcome.cause;
    step.overwrites = outcome.overwrites;
    step.overwritten = outcome.cause == Cause::Fills ? std::string_view() : step.overwritten;
    step.hasMet = outcome.met != Timeline::none;
    if (step.hasMet) {
        step.metStart = versions[outcome.met].start;
        step.metHistory = outcome.before ? outcome.before->history : std::string_view();
        step.metStored = versions[outcome.met].stored;
        step.metRow = madeBy_[outcome.met];
    }
    if (outcome.cause == Cause::Starts || outcome.cause == Cause::Corrects || outcome.cause == Cause::Fills) {
        madeBy_[outcome.version] = row;
        step.end = versions[outcome.version].end;
    }
}

void History::splice(KeyId key, std::span<const RowNumber> rows) {
    madeBy_.clear();
    for (auto first = rows.begin(); first != rows.end();) {
        const std::int64_t time = held_[*first].time;
        const auto end = std::find_if(first, rows.end(), [&](RowNumber row) { return held_[row].time != time; });
        const RowNumber winner = end[-1];
        const Held& last = held_[winner];
        const auto outcome = put(winner, time, *first);
        note(winner, outcome);
        for (; *first != winner; ++first) {
            const Held& other = held_[*first];
            if (plan_.change.identity && other.origin.isTiedWith(last.origin) &&
                (other.identity != last.identity || other.isDelete != last.isDelete)) {
                failOnKey(key, tiedInTime);
            }
            note(*first, {.version = outcome.version});
            if (keepsTrail_) {
                Step& step = trail_[*first];
                step.time = time;
                step.cause = Timeline::Cause::Yields;
                step.metRow = winner;
            }
        }
        first = end;
    }
    if (plan_.change.isSnapshot && !rows.empty() && !held_[rows.back()].isDelete) {
        restate(rows.back());
    }
}

/// A snapshot is the truth at the time of the run, however old its rows say that they are.
void History::restate(RowNumber newest) {
    const std::int64_t now = plan_.runTime.integer();
    const VersionValues values = plan_.split(heldValues_[newest]);
    const Timeline::Version& last = timeline_.versions()[timeline_.last()];
    const bool agrees = timeline_.current() != nullptr && last.values.history == values.history &&
                        timeline_.latestOverwrite() == values.overwrite;
    if (!agrees && now >= held_[newest].time && now >= last.start) {
        note(newest, put(newest, now, newest));
    }
}

void History::closeAbsent(KeyId key) {
    const Timeline::Version* current = timeline_.current();
    // A version from after the run's time is newer than the snapshot.
    if (current == nullptr || current->start > plan_.runTime.integer()) {
        return;
    }
    ++absentKeys_;
    if (timeline_.end(plan_.runTime.integer(), static_cast<RowNumber>(held_.size())).isRefused) {
        failOnKey(key, absentAtItsStart);
    }
}

VersionRow History::rowOf(const Timeline::Version& version, bool isFirst) const {
    const bool isOpen = version.end == Timeline::forever;
    const bool startsEarly = isFirst && !plan_.firstFrom.isNull() && plan_.firstFrom.integer() < version.start;
    return {.from = startsEarly ? plan_.firstFrom : Value::number(version.start),
            .to = isOpen ? stored_.openEnd() : Value::number(version.end),
            .firstSeen = Value::number(version.start),
            .lastSeen = Value::number(version.lastSeen),
            .isCurrent = isOpen,
            .isInferred = version.isPlaceholder};
}

RowNumber History::keep(const VersionValues& values) {
    scratch_.assign(values.history)
        .append(values.overwrite)
        .append(values.carry)
        .append(values.fixed)
        .append(values.previous);
    return changedValues_.add(scratch_);
}

/// What has not moved keeps its stored spelling, so that a load changes no more than it must.
void History::addUpdate(KeyId key, const Timeline::Version& version, bool isFirst, VersionRow row) {
    const bool wasFirst = &version == timeline_.versions().data();
    const Timeline::Version old = stored_.versionAt(version.stored, wasFirst);
    const VersionRow stored = stored_.rowAt(version.stored);
    const bool isFilled = old.isPlaceholder != version.isPlaceholder;
    const bool startStays = version.start == old.start && !isFilled;
    row.from = startStays && isFirst == wasFirst ? stored.from : row.from;
    row.firstSeen = startStays || !plan_.hasFirstSeen ? stored.firstSeen : row.firstSeen;
    row.to = version.end == old.end || !plan_.hasEnd ? stored.to : row.to;
    row.lastSeen =
        (version.lastSeen == old.lastSeen && !isFilled) || !plan_.hasLastSeen ? stored.lastSeen : row.lastSeen;
    row.surrogate = stored.surrogate;
    const bool isRewritten =
        version.values != old.values || isFilled || row.from != stored.from || row.firstSeen != stored.firstSeen;
    const bool flagMoves = !plan_.currentCell.empty() && row.isCurrent != stored.isCurrent;
    if (isRewritten || flagMoves || row.to != stored.to || row.lastSeen != stored.lastSeen) {
        updates_.add({row, key, isRewritten ? keep(version.values) : noRow, version.stored});
    }
}

void History::collect(KeyId key, std::span<const RowNumber> rows) {
    const auto& versions = timeline_.versions();
    insertOf_.assign(versions.size(), noRow);
    for (RowNumber at = 0; at < versions.size(); ++at) {
        const Timeline::Version& version = versions[at];
        const bool isFirst = at == timeline_.first();
        if (version.stored == Timeline::none) {
            insertOf_[at] = static_cast<RowNumber>(inserts_.size());
            inserts_.add({rowOf(version, isFirst), key, keep(version.values), version.firstRow});
            continue;
        }
        addUpdate(key, version, isFirst, rowOf(version, isFirst));
    }
    for (const RowNumber row : rows) {
        if (Verdict& verdict = verdicts_[row]; verdict.hasVersion) {
            const auto at = static_cast<RowNumber>(verdict.version);
            verdict.isNew = insertOf_[at] != noRow;
            const Value surrogate =
                verdict.isNew ? Value::number(insertOf_[at]) : Value(stored_.rowAt(versions[at].stored).surrogate);
            verdict.hasVersion = !surrogate.isNull();
            verdict.version = surrogate.integer();
        }
    }
}

void History::addPlaceholder(KeyId key, RowNumber order) {
    scratch_.assign(plan_.change.storedValues.size(), packed::Null);
    inserts_.add({{.from = plan_.firstFrom, .to = stored_.openEnd(), .isCurrent = true, .isInferred = true},
                  key,
                  changedValues_.add(scratch_),
                  static_cast<RowNumber>(held_.size()) + order});
}

Int128 History::placeOf(const Change& insert) const {
    const auto placed = [](std::int64_t first, std::int64_t second) { return Int128{first} << 64 | second; };
    // After the rows' own come the versions that an absent key leaves, and then the placeholders.
    return insert.source < rowCount()    ? placed(rowOrdinals_[insert.source], 0)
           : insert.source == rowCount() ? placed(pastAllOrdinals, index_.ordinalOf(insert.key))
                                         : placed(pastAllOrdinals + 1, inferOrdinals_[insert.source - rowCount()]);
}

void History::number(const std::vector<std::int64_t>& numbers) {
    for (std::size_t at = 0; at < numbers.size(); ++at) {
        inserts_[insertOrder_[at]].row.surrogate = Value::number(numbers[at]);
    }
}

Value History::surrogateOf(RowNumber row) const {
    const Verdict& verdict = verdicts_[row];
    return !verdict.hasVersion ? Value()
           : verdict.isNew     ? Value(inserts_[verdict.version].row.surrogate)
                               : Value::number(verdict.version);
}

void History::failOnKey(KeyId key, std::string_view trouble) const {
    throw Failure(fmt::format("The key {} {}", describeKey(plan_.change.keys.input, index_.spelling(key)), trouble));
}

} // namespace mw
