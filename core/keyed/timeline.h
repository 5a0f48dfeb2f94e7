// One key's versions along time, and how a row or a delete is spliced into them.
#pragma once

#include "core/store/row_store.h"
#include "core/values/flag.h"

namespace mw {

/// A version's values, each group as packed cells.
struct VersionValues {
    /// A change starts a new version.
    std::string_view history;
    /// A change is written over the old value.
    std::string_view overwrite;
    std::string_view carry;
    std::string_view fixed;
    /// What some of `overwrite` were before.
    std::string_view previous;

    bool operator==(const VersionValues&) const = default;
};

struct TimelineRules {
    /// A stored version's start and values never change, as in a satellite.
    bool isInsertOnly = false;
    /// Otherwise only the current version is overwritten.
    bool overwritesAll = true;
    /// A key's first version is shown as starting at a set time, whenever it was first seen.
    bool hasFirstFrom = false;
    /// For each of `previous`, its place in `overwrite`.
    std::vector<std::size_t> previousOf;
};

/// The stored versions come first, and then rows and deletes in the order of their times, each in constant time.
class Timeline {
public:
    static constexpr std::int64_t always = std::numeric_limits<std::int64_t>::min();
    static constexpr std::int64_t forever = std::numeric_limits<std::int64_t>::max();
    static constexpr RowNumber none = noRow;

    struct Version {
        std::int64_t start;
        std::int64_t end;
        std::int64_t lastSeen;
        VersionValues values;
        /// Its position among the stored versions, if it is one.
        RowNumber stored = none;
        /// The first input row that belongs to it, or that caused it.
        RowNumber firstRow = none;
        bool isPlaceholder = false;
        /// The latest time at which this load has seen it.
        std::int64_t confirmed = always;
    };

    /// What a row does.
    enum class Cause : std::uint8_t {
        None,
        Repeats,
        Corrects,
        Starts,
        Advances, ///< Makes the next version start earlier.
        Fills,
        Ends,
        EndsNothing,
        Yields, ///< To a later row of the same time.
    };

    struct Outcome {
        Flag flag = Flag::Unchanged;
        /// The version that the row belongs to, or that the delete ended.
        RowNumber version = none;
        /// What was in force before, if anything.
        std::optional<VersionValues> before;
        /// The row is at the very start of a version that it cannot change, and has had no effect.
        bool isRefused = false;
        /// It changes the key's newest values to overwrite.
        bool overwrites = false;
        Cause cause = Cause::None;
        /// The version that was in force.
        RowNumber met = none;
    };

    explicit Timeline(const TimelineRules& rules);

    /// Starts on another key.
    void clear();
    /// In the order of their starts.
    void addStored(const Version& version);
    Outcome put(std::int64_t time, VersionValues values, RowNumber row);
    Outcome end(std::int64_t time, RowNumber row);
    /// After the last row.
    void finish();

    /// Numbered as they were added, and not by time.
    const std::vector<Version>& versions() const { return versions_; }
    /// The earliest and the latest; `none` without versions.
    RowNumber first() const;
    RowNumber last() const;
    /// The version without an end, if there is one.
    const Version* current() const;
    std::string_view latestOverwrite() const { return latest_.overwrite; }

private:
    RowNumber inForceAt(std::int64_t time);
    RowNumber add(const Version& version);
    std::int64_t interrupt(RowNumber version, std::int64_t time, RowNumber row);
    void close(RowNumber version, std::int64_t time);
    void confirm(RowNumber version, std::int64_t time, RowNumber row);
    bool takeOverwrites(std::int64_t time, VersionValues& values);
    std::string_view shiftedPrevious(std::string_view overwrite);
    Outcome fillPlaceholder(std::int64_t time, const VersionValues& values, RowNumber row);

    const TimelineRules& rules_;
    const std::string noPrevious_;
    std::vector<Version> versions_;
    /// Those that have started by the latest row's time, earliest first; and the others, earliest last.
    std::vector<RowNumber> started_;
    std::vector<RowNumber> ahead_;
    /// The latest time at which the key has been seen, and its values to overwrite as of then.
    std::int64_t newest_ = always;
    VersionValues latest_;
    bool spreadsOverwrite_ = false;
    bool spreadsPrevious_ = false;
    Arena memory_;
};

} // namespace mw
