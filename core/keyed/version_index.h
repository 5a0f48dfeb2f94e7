// Each key's versions along time, and which of them are in force at a moment. Without times, all of a key's are.
#pragma once

#include "core/keyed/key_groups.h"

namespace mw {

struct RangeRules {
    Type type;
    bool includesFrom = true;
    bool includesTo = false;
    /// Otherwise a version holds until its key's next starts.
    bool hasTo = true;
};

/// Versions are known by their position, which goes by key, then by start, then by the order in which they came.
class VersionIndex {
public:
    /// The outermost versions in force; `noRow` if there is none.
    struct Match {
        RowNumber first = noRow;
        RowNumber last = noRow;
    };

    explicit VersionIndex(std::optional<RangeRules> range);

    /// Rows are numbered as they are added. A null start or end is open.
    void add(const KeyIds& keys, Column from, Column to);
    /// After this, several threads may search at once.
    void finish(std::size_t keyCount);

    std::vector<Match> match(const KeyIds& keys, Column at) const;
    /// The version in force after `position`, which is not the match's last.
    RowNumber next(RowNumber position, Match match, Value at) const;
    RowNumber rowAt(RowNumber position) const { return isOnePerKey_ ? position : groups_.rowAt(position); }
    /// For an index with times: the positions of a key's versions, and each one's start and end.
    std::pair<RowNumber, RowNumber> positionsOf(KeyId key) const {
        return {groups_.start(key), groups_.start(key + 1)};
    }
    std::size_t size() const { return versions_.size(); }
    Value fromAt(RowNumber position) const { return versions_[position].from; }
    Value toAt(RowNumber position) const { return versions_[position].to; }
    bool isOverlapped(RowNumber position) const { return !overlapped_.empty() && overlapped_[position]; }
    RowNumber firstOf(KeyId key) const { return isOnePerKey_ ? key : groups_.start(key); }
    bool hasStarted(Value from, Value at) const {
        return range_->includesFrom ? !order_.less(at, from) : order_.less(from, at);
    }
    bool endsLater(Value left, Value right) const {
        return !right.isNull() && (left.isNull() || order_.less(right, left));
    }
    bool startTogether(RowNumber left, RowNumber right) const;
    /// Visits each span of positions that has one key and one start.
    void forEachTie(const std::function<void(RowNumber begin, RowNumber end)>& visit) const;

private:
    struct Version {
        Value from;
        Value to;
    };

    bool hasEnded(Value to, Value at) const {
        return !to.isNull() && (range_->includesTo ? order_.less(to, at) : !order_.less(at, to));
    }

    void sortVersions(KeyId key);
    void relate(KeyId key);
    void buildTree();
    void narrowToStarted(std::span<Match> spans, Column at) const;
    Match matchAt(RowNumber begin, RowNumber latest, Value at) const;
    void prefetchClimb(RowNumber position) const;
    RowNumber search(RowNumber begin, RowNumber end, Value at, bool fromTheEnd) const;

    std::optional<RangeRules> range_;
    Ordering order_;
    Arena boundsText_;
    LargeArray<KeyId> keyOfRow_;
    bool isOnePerKey_ = false;
    KeyGroups groups_;
    /// By row until `finish`, then by position.
    LargeArray<Version> versions_;
    /// By position, and empty where nothing overlaps: an earlier version of the key lasts past this one's start.
    LargeArray<bool> overlapped_;
    /// A binary tree over the positions, with the latest end below each branch. Only where versions overlap.
    LargeArray<Value> latestEnds_;
};

} // namespace mw
