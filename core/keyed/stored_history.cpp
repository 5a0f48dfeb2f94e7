#include "core/keyed/stored_history.h"

#include <algorithm>

namespace mw {

void StoredFacts::add(const StoredFacts& other) {
    greatestSurrogate = std::max(greatestSurrogate, other.greatestSurrogate);
    unknownSurrogates.insert(other.unknownSurrogates.begin(), other.unknownSurrogates.end());
    hasNullEnd = hasNullEnd || other.hasNullEnd;
    farthestEnd = other.farthestEnd.integer() > farthestEnd.integer() ? other.farthestEnd : farthestEnd;
}

StoredHistory::StoredHistory(const HistoryPlan& plan)
    : plan_(plan), versions_(RangeRules{.type = plan.change.timeType(), .hasTo = plan.hasEnd}) {}

void StoredHistory::add(const KeyIds& keys, const StoredVersions& stored) {
    using Mark = StoredVersions::Mark;
    KeyIds versioned = keys;
    for (std::size_t row = 0; row < keys.size(); ++row) {
        const Value surrogate = stored.rows.surrogates != nullptr ? stored.rows.surrogates[row] : Value();
        const Value inferred = stored.marks[Mark::Inferred][row];
        const RowNumber number = values_.add(stored.rows.values[row].text());
        if (plan_.hasFirstSeen) {
            firstSeen_.add(stored.marks[Mark::FirstSeen][row]);
        }
        if (plan_.hasLastSeen) {
            lastSeen_.add(stored.marks[Mark::LastSeen][row]);
        }
        marks_.add({surrogate, stored.marks[Mark::Current][row].text() == plan_.currentCell,
                    !inferred.isNull() && inferred.integer() != 0});
        if (!surrogate.isNull() && surrogate.integer() <= 0) {
            fixtures_.emplace(std::exchange(versioned[row], noKey), Fixture{surrogate.integer(), number});
            facts_.unknownSurrogates.insert(surrogate.integer());
            continue;
        }
        facts_.greatestSurrogate = std::max(facts_.greatestSurrogate, surrogate.isNull() ? 0 : surrogate.integer());
        if (const Value to = stored.marks[Mark::To][row]; to.isNull()) {
            facts_.hasNullEnd = true;
        } else if (to.integer() > facts_.farthestEnd.integer() && isFar(to, marks_[number].isCurrent)) {
            facts_.farthestEnd = to;
        }
    }
    versions_.add(versioned, stored.marks[Mark::From], stored.marks[Mark::To]);
}

void StoredHistory::addFixture(KeyId key, std::int64_t surrogate, std::string_view values) {
    fixtures_.emplace(key, Fixture{surrogate, values_.add(values)});
}

void StoredHistory::finish(std::size_t keyCount) {
    keyCount_ = keyCount;
    versions_.finish(keyCount);
}

const StoredHistory::Fixture* StoredHistory::fixtureOf(KeyId key) const {
    const auto found = fixtures_.find(key);
    return found == fixtures_.end() ? nullptr : &found->second;
}

VersionRow StoredHistory::rowAt(RowNumber position) const {
    const RowNumber row = versions_.rowAt(position);
    const Marks& marks = marks_[row];
    return {versions_.fromAt(position),
            versions_.toAt(position),
            plan_.hasFirstSeen ? firstSeen_[row] : Narrow(),
            plan_.hasLastSeen ? lastSeen_[row] : Narrow(),
            marks.surrogate,
            marks.isCurrent,
            marks.isInferred};
}

/// Other tools end the current version on some far day, such as 2099-12-31 or 9999-12-31.
bool StoredHistory::isFar(Value to, bool isCurrent) const {
    constexpr std::int64_t year2099 = 47'117 * microsPerDay;
    constexpr std::int64_t tenYears = 3653 * microsPerDay;
    if (!plan_.openEnd.isNull() && to.integer() >= plan_.openEnd.integer()) {
        return true;
    }
    return to.integer() > plan_.runTime.integer() + tenYears && (isCurrent || to.integer() >= year2099);
}

bool StoredHistory::isOpen(RowNumber position) const {
    const Value to = versions_.toAt(position);
    if (to.isNull()) {
        return true;
    }
    const bool isFollowed = position + 1 < versions_.size() && versions_.fromAt(position + 1).number() == to.number();
    return plan_.hasEnd && !isFollowed && isFar(to, marks_[versions_.rowAt(position)].isCurrent);
}

Timeline::Version StoredHistory::versionAt(RowNumber position, bool isFirst) const {
    const VersionRow row = rowAt(position);
    const std::int64_t end = isOpen(position) ? Timeline::forever : row.to.integer();
    std::int64_t start = row.from.isNull() ? Timeline::always : row.from.integer();
    if (isFirst && plan_.rules.hasFirstFrom && !row.firstSeen.isNull() && row.firstSeen.integer() < end) {
        start = std::max(start, row.firstSeen.integer());
    }
    const std::int64_t lastSeen = row.lastSeen.isNull() ? start : std::max(start, row.lastSeen.integer());
    return {start, end, lastSeen, valuesAt(position), position, noRow, row.isInferred};
}

const char* StoredHistory::fill(KeyId key, Timeline& timeline) const {
    timeline.clear();
    const auto [begin, end] = key < keyCount_ ? versions_.positionsOf(key) : std::pair<RowNumber, RowNumber>();
    int current = 0;
    bool overlaps = false;
    std::int64_t latestEnd = Timeline::always;
    for (RowNumber position = begin; position < end; ++position) {
        const Timeline::Version version = versionAt(position, timeline.versions().empty());
        current += (plan_.hasEnd && version.end == Timeline::forever) || rowAt(position).isCurrent ? 1 : 0;
        // Some tools leave versions that were never in force. They stay as they are.
        if (version.start < version.end) {
            overlaps = overlaps || version.start < latestEnd;
            latestEnd = version.end;
            timeline.addStored(version);
        }
    }
    return current > 1 ? "has more than one current row" : overlaps ? "has versions that overlap" : nullptr;
}

bool StoredHistory::isLive(KeyId key) const {
    const auto [begin, end] = key < keyCount_ ? versions_.positionsOf(key) : std::pair<RowNumber, RowNumber>();
    for (RowNumber position = begin; position < end; ++position) {
        if (isOpen(position) && !rowAt(position).isInferred) {
            return true;
        }
    }
    return false;
}

} // namespace mw
