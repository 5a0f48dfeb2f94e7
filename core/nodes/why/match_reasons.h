// Says what a static or range lookup found for a row, or why it found nothing.
#pragma once

#include "core/nodes/lookups/match_plan.h"
#include "core/nodes/why/near_misses.h"

namespace mw {

/// A batch of input, and what it found.
struct Probe {
    Batch batch;
    Keys keys;
    Column at = nullptr;
    std::vector<VersionIndex::Match> matches;

    Value atOf(std::size_t row) const { return at != nullptr ? at[row] : Value(); }
};

class MatchReasons {
public:
    /// All of it loaded. `returned` and `origins` go by row.
    struct Reference {
        const KeyIndex& keys;
        const VersionIndex& versions;
        const RowStore& returned;
        const LargeArray<Origin>& origins;
    };

    MatchReasons(const MatchPlan& plan, Reference reference, const Inquiry& inquiry);

    /// For output that is made of these rows of the probe, each with the reference row that it met, if any.
    Witness of(const Probe& found, Selection rows, std::vector<RowNumber> met);

private:
    Reason whyMatched(const Probe& found, std::size_t row, RowNumber met) const;
    Reason whyNone(const Probe& found, std::size_t row, KeyId key);
    void whyOutOfRange(KeyId key, Value at, Reason& reason) const;
    std::string version(RowNumber position) const;
    std::string placeOf(RowNumber position) const;
    KeyTimeline timelineOf(KeyId key) const;

    const MatchPlan& plan_;
    const Reference reference_;
    const Inquiry& inquiry_;
    NearMisses nearMisses_;
    /// By position: of its key's versions up to it, the one that ends last.
    std::vector<RowNumber> lastEnding_;
    /// By row.
    std::vector<RowNumber> positions_;
    /// Some version starts where another ends, so that including both ends would match twice.
    bool hasSharedEnds_ = false;
};

} // namespace mw
