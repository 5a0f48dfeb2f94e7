#include "core/keyed/version_index.h"

#include <algorithm>

namespace mw {

VersionIndex::VersionIndex(std::optional<RangeRules> range) : range_(range), order_(range ? range->type : Type()) {
    if (range_ && !range_->hasTo) {
        range_->includesTo = !range_->includesFrom;
    }
}

void VersionIndex::add(const KeyIds& keys, Column from, Column to) {
    for (std::size_t row = 0; row < keys.size(); ++row) {
        keyOfRow_.add(keys[row]);
        if (range_) {
            versions_.add({boundsText_.copy(from[row], range_->type),
                           range_->hasTo ? boundsText_.copy(to[row], range_->type) : Value()});
        }
    }
}

void VersionIndex::finish(std::size_t keyCount) {
    const LargeArray<KeyId> keyOfRow = std::move(keyOfRow_);
    isOnePerKey_ = !range_ && keyCount == keyOfRow.size();
    if (isOnePerKey_) {
        return;
    }
    groups_ = KeyGroups(keyOfRow, keyCount);
    if (!range_) {
        return;
    }
    for (KeyId key = 0; key < keyCount; ++key) {
        sortVersions(key);
    }
    const std::span<const RowNumber> rows = groups_.rows();
    // Versions that came in order, as one for each key always do, are where they belong already.
    if (rows.size() != versions_.size() || !std::ranges::is_sorted(rows)) {
        LargeArray<Version> added(rows.size());
        std::swap(added, versions_);
        for (std::size_t position = 0; position < rows.size(); ++position) {
            added.prefetch(rows[std::min(position + prefetchDistance, rows.size() - 1)]);
            versions_[position] = added[rows[position]];
        }
    }
    for (KeyId key = 0; key < keyCount; ++key) {
        if (groups_.start(key + 1) - groups_.start(key) > 1) {
            relate(key);
        }
    }
    if (!overlapped_.empty()) {
        buildTree();
    }
}

void VersionIndex::sortVersions(KeyId key) {
    const std::size_t last = std::min<std::size_t>(groups_.start(key + 1) + prefetchDistance, groups_.size());
    for (std::size_t ahead = groups_.start(key) + prefetchDistance; ahead < last; ++ahead) {
        versions_.prefetch(groups_.rowAt(static_cast<RowNumber>(ahead)));
    }
    sortRows(groups_.rowsOf(key), order_, [&](RowNumber row) { return versions_[row].from; });
}

/// Ends each version where the next starts, if it has no end of its own, and notes those that overlap.
void VersionIndex::relate(KeyId key) {
    const RowNumber begin = groups_.start(key);
    const std::span versions(&versions_[begin], groups_.start(key + 1) - begin);
    for (std::size_t at = versions.size() - 1; !range_->hasTo && at-- > 0;) {
        const Version& next = versions[at + 1];
        versions[at].to = order_.equal(versions[at].from, next.from) ? next.to : next.from;
    }
    Value latestEnd = versions[0].to;
    for (std::size_t at = 1; at < versions.size(); ++at) {
        const bool sharesEdge =
            range_->includesFrom && range_->includesTo && order_.equal(latestEnd, versions[at].from);
        if (latestEnd.isNull() || order_.less(versions[at].from, latestEnd) || sharesEdge) {
            overlapped_.growTo(groups_.size());
            overlapped_[begin + at] = true;
        }
        latestEnd = endsLater(versions[at].to, latestEnd) ? versions[at].to : latestEnd;
    }
}

void VersionIndex::buildTree() {
    const std::size_t leaves = std::bit_ceil(versions_.size());
    latestEnds_.growTo(2 * leaves);
    for (std::size_t position = 0; position < leaves; ++position) {
        latestEnds_[leaves + position] = versions_[std::min(position, versions_.size() - 1)].to;
    }
    for (std::size_t branch = leaves - 1; branch > 0; --branch) {
        const Value left = latestEnds_[2 * branch];
        const Value right = latestEnds_[2 * branch + 1];
        latestEnds_[branch] = endsLater(left, right) ? left : right;
    }
}

/// The lowest branches above a position. Those further up are few enough to stay in the cache.
void VersionIndex::prefetchClimb(RowNumber position) const {
    constexpr int levels = 4;
    for (int level = 0; level < levels; ++level) {
        latestEnds_.prefetch((latestEnds_.size() / 2 + position) >> level);
    }
}

/// The position nearest to one end of the span whose version has not ended. It climbs from that end, so the time
/// grows with the logarithm of the distance.
RowNumber VersionIndex::search(RowNumber begin, RowNumber end, Value at, bool fromTheEnd) const {
    const std::size_t leaves = latestEnds_.size() / 2;
    const std::size_t nearSide = fromTheEnd ? 1 : 0;
    std::size_t branch = leaves + (fromTheEnd ? end - 1 : begin);
    for (std::size_t width = 1, passed = 0; hasEnded(latestEnds_[branch], at);) {
        passed += width;
        if (passed >= end - begin) {
            return noRow;
        }
        for (branch = fromTheEnd ? branch - 1 : branch + 1; branch % 2 == nearSide; branch /= 2) {
            width *= 2;
        }
    }
    while (branch < leaves) {
        branch = 2 * branch + nearSide;
        branch ^= hasEnded(latestEnds_[branch], at) ? 1 : 0;
    }
    const std::size_t position = branch - leaves;
    return position >= begin && position < end ? static_cast<RowNumber>(position) : noRow;
}

/// Moves each span's last position back to the latest version that has started, or else to its first. All rows take a
/// step of their binary search in turn, so that their waits for memory overlap.
void VersionIndex::narrowToStarted(std::span<Match> spans, Column at) const {
    struct Search {
        std::uint32_t row;
        RowNumber latest;
        RowNumber count;
    };
    std::vector<Search> searches(spans.size());
    std::size_t open = 0;
    const auto goOn = [&](Search search) {
        versions_.prefetch(search.latest + search.count / 2);
        searches[open] = search;
        open += search.count > 1 ? 1 : 0;
    };
    for (std::uint32_t row = 0; row < spans.size(); ++row) {
        if (const auto [first, last] = spans[row]; first != noRow) {
            goOn({row, first, last - first + 1});
        }
    }
    while (open > 0) {
        for (auto [row, latest, count] : std::span(searches).first(std::exchange(open, 0))) {
            // Without branches, since which half it will be cannot be predicted.
            latest += count / 2 * static_cast<RowNumber>(hasStarted(versions_[latest + count / 2].from, at[row]));
            spans[row].last = latest;
            goOn({row, latest, count - count / 2});
        }
    }
}

VersionIndex::Match VersionIndex::matchAt(RowNumber begin, RowNumber latest, Value at) const {
    if (at.isNull() || !hasStarted(versions_[latest].from, at)) {
        return {};
    }
    if (overlapped_.empty() || !overlapped_[latest]) {
        return hasEnded(versions_[latest].to, at) ? Match() : Match{latest, latest};
    }
    return {search(begin, latest + 1, at, false), search(begin, latest + 1, at, true)};
}

std::vector<VersionIndex::Match> VersionIndex::match(const KeyIds& keys, Column at) const {
    std::vector<Match> matches(keys.size());
    for (std::size_t row = 0; row < keys.size(); ++row) {
        if (const std::size_t ahead = row + prefetchDistance;
            !isOnePerKey_ && ahead < keys.size() && keys[ahead] != noKey) {
            groups_.prefetchStart(keys[ahead]);
        }
        if (const KeyId key = keys[row]; key != noKey) {
            matches[row] = isOnePerKey_ ? Match{key, key} : Match{groups_.start(key), groups_.start(key + 1) - 1};
        }
    }
    if (!range_) {
        return matches;
    }
    narrowToStarted(matches, at);
    for (std::size_t row = 0; row < keys.size(); ++row) {
        if (const std::size_t ahead = row + prefetchDistance; ahead < keys.size() && matches[ahead].first != noRow) {
            const auto [first, latest] = matches[ahead];
            groups_.prefetchRow(latest);
            if (!overlapped_.empty()) {
                overlapped_.prefetch(latest);
                prefetchClimb(first);
                prefetchClimb(latest);
            }
        }
        if (Match& match = matches[row]; match.first != noRow) {
            match = matchAt(match.first, match.last, at[row]);
        }
    }
    return matches;
}

RowNumber VersionIndex::next(RowNumber position, Match match, Value at) const {
    return range_ ? search(position + 1, match.last + 1, at, false) : position + 1;
}

bool VersionIndex::startTogether(RowNumber left, RowNumber right) const {
    return !range_ || order_.equal(versions_[left].from, versions_[right].from);
}

void VersionIndex::forEachTie(const std::function<void(RowNumber, RowNumber)>& visit) const {
    for (KeyId key = 0; !isOnePerKey_ && key < groups_.keyCount(); ++key) {
        RowNumber begin = groups_.start(key);
        for (RowNumber end = begin + 1; end <= groups_.start(key + 1); ++end) {
            if (end == groups_.start(key + 1) || !startTogether(begin, end)) {
                visit(std::exchange(begin, end), end);
            }
        }
    }
}

} // namespace mw
