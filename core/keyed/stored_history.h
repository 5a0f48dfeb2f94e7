// A table's stored versions, by key and in the order of time.
#pragma once

#include "core/keyed/history_plan.h"
#include "core/keyed/version_index.h"

#include <map>
#include <set>

namespace mw {

/// A time or an integer, or null, in half the room of a Value.
class Narrow {
public:
    Narrow(Value value = {}) : number_(value.isNull() ? nullMark : value.integer()) {}
    operator Value() const { return isNull() ? Value() : Value::number(number_); }

    bool isNull() const { return number_ == nullMark; }
    std::int64_t integer() const { return number_; }
    bool operator==(const Narrow&) const = default;

private:
    static constexpr std::int64_t nullMark = std::numeric_limits<std::int64_t>::min();

    std::int64_t number_;
};

/// A version as a row of its table.
struct VersionRow {
    Narrow from;
    Narrow to;
    Narrow firstSeen;
    Narrow lastSeen;
    Narrow surrogate;
    bool isCurrent = false;
    bool isInferred = false;
};

/// What matters of a table's rows, whichever key they have.
struct StoredFacts {
    std::int64_t greatestSurrogate = 0;
    /// Those of 0 or less.
    std::set<std::int64_t> unknownSurrogates;
    bool hasNullEnd = false;
    /// Of the ends that stand for none.
    Narrow farthestEnd;

    void add(const StoredFacts& other);
};

class StoredHistory {
public:
    /// A row with a surrogate key of 0 or less, which stands for the unknown member and never changes.
    struct Fixture {
        std::int64_t surrogate = 0;
        RowNumber row = 0;
    };

    explicit StoredHistory(const HistoryPlan& plan);

    void add(const KeyIds& keys, const StoredVersions& stored);
    /// For an unknown member that the table may not have yet.
    void addFixture(KeyId key, std::int64_t surrogate, std::string_view values);
    /// After this, keys that are added to the index have no versions.
    void finish(std::size_t keyCount);

    std::size_t keyCount() const { return keyCount_; }
    const StoredFacts& facts() const { return facts_; }
    /// For one that has only a part of the table.
    void learn(const StoredFacts& whole) { facts_ = whole; }
    bool hasFixtures() const { return !fixtures_.empty(); }
    const Fixture* fixtureOf(KeyId key) const;
    std::string_view valuesOf(const Fixture& fixture) const { return values_[fixture.row]; }

    /// Puts the key's versions on the timeline. Returns what is wrong with them, if they cannot be loaded into.
    const char* fill(KeyId key, Timeline& timeline) const;
    /// By Timeline::Version::stored.
    VersionRow rowAt(RowNumber position) const;
    VersionValues valuesAt(RowNumber position) const { return plan_.split(values_[versions_.rowAt(position)]); }
    /// As the timeline was given it.
    Timeline::Version versionAt(RowNumber position, bool isFirst) const;
    /// The setting, or else how the table ends its current versions.
    Value openEnd() const {
        return plan_.openEnd.isNull() && !facts_.hasNullEnd ? Value(facts_.farthestEnd) : plan_.openEnd;
    }
    bool isLive(KeyId key) const;

private:
    struct Marks {
        Narrow surrogate;
        bool isCurrent;
        bool isInferred;
    };

    bool isFar(Value to, bool isCurrent) const;
    bool isOpen(RowNumber position) const;

    const HistoryPlan& plan_;
    VersionIndex versions_;
    std::size_t keyCount_ = 0;
    /// By row.
    RowStore values_;
    LargeArray<Marks> marks_;
    /// Empty where the table has no such column.
    LargeArray<Narrow> firstSeen_;
    LargeArray<Narrow> lastSeen_;
    std::map<KeyId, Fixture> fixtures_;
    StoredFacts facts_;
};

} // namespace mw
