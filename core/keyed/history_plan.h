// What a table of versions holds, for a dimension or a satellite, and its stored rows made ready to splice into.
#pragma once

#include "core/keyed/change_plan.h"
#include "core/keyed/timeline.h"

namespace mw {

struct HistoryPlan {
    /// The values are in the groups of VersionValues; the input lacks the last. The time is always given.
    ChangePlan change;
    /// How many values are in each group but the last.
    std::size_t history = 0;
    std::size_t overwrite = 0;
    std::size_t carry = 0;
    std::size_t fixed = 0;
    TimelineRules rules;

    /// The stored rows' start, end, first seen and last seen in the type of the time; then their current flag, and
    /// their inferred flag as an integer. What the table lacks is null.
    Projection storedMarks;
    /// A version holds until the next starts.
    bool hasEnd = true;
    bool hasFirstSeen = false;
    bool hasLastSeen = false;
    /// The current flag's true, packed; empty without the column.
    std::string currentCell;
    /// Of the type of the time. Only the run's is never null.
    Value openEnd;
    Value firstFrom;
    Value runTime;
    /// Of the column for a version's start, which the time of the run is cut to.
    std::shared_ptr<const ColumnLimits> startLimits;

    VersionValues split(std::string_view values) const;
};

/// Why a row is rejected.
inline constexpr const char* changesUnknownMember = "its key is that of the unknown member, whose row never changes";
inline constexpr const char* changesStoredRow =
    "the table has other values for this key and load time, and a stored row never changes";
inline constexpr const char* deletesAtStart = "the delete is at the very start of a version, which would be left empty";
/// Each finishes the sentence "The key ...".
inline constexpr const char* tiedInTime = "has different rows with the same time, and they come from a table, which "
                                          "has no order. Give the node a time that says which is the later.";
inline constexpr const char* absentAtItsStart = "is absent from the snapshot, but its version starts at this very "
                                                "run_time and cannot end then too. Run the job with a later run_time.";

struct StoredVersions {
    enum Mark { From, To, FirstSeen, LastSeen, Current, Inferred };

    KeyedRows rows;
    Columns marks;
};

/// Any thread.
StoredVersions prepareVersions(const HistoryPlan& plan, const Batch& batch);

} // namespace mw
