// A static or range lookup with its columns resolved.
#pragma once

#include "core/nodes/lookups/matching_lookup.h"

namespace mw {

struct MatchPlan {
    enum Port { Out, NoMatch, Rejected };
    enum class OnNoMatch { Keep, Split, Fail };
    enum class OnMultiple { Fail, First, Last, All };

    KeyPlan keys;
    std::optional<RangePlan> range;
    Projection returns;
    /// A constant for each of `returns`.
    Projection defaults;
    OnNoMatch onNoMatch = OnNoMatch::Keep;
    OnMultiple onMultiple = OnMultiple::Fail;
    bool isReferenceOrdered = true;
    /// The input's columns that go on.
    std::vector<std::size_t> passed;
    bool flags = false;
    std::optional<std::size_t> incomingFlag;
};

inline constexpr const char* matchesNothing =
    " matches no reference row. Add one, or set on_no_match to keep or split.";
inline constexpr const char* removeOneMatch = "Remove one of them, or set on_multiple to first, last or all.";
inline constexpr const char* sortTheMatches =
    "They differ and come from a table, which has no first or last. Remove one of them, or sort the reference.";

void planMatch(Binder& binder, MatchPlan plan);
void translateMatch(Translation& node, const MatchPlan& plan);

} // namespace mw
