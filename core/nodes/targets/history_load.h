// A load into a table of versions, as the dimension and the satellite both are.
#pragma once

#include "core/keyed/history_plan.h"
#include "core/nodes/shared/absence.h"
#include "core/nodes/targets/target_table.h"

#include <array>

namespace mw {

/// The columns of a version that the load itself fills.
enum VersionPart {
    FromPart,
    ToPart,
    FirstSeenPart,
    LastSeenPart,
    CurrentPart,
    InferredPart,
    SurrogatePart,
    VersionParts
};

struct UnknownMember {
    std::int64_t surrogate = 0;
    /// Constants, and their places in the table.
    Projection values;
    std::vector<std::size_t> columns;
    /// The same constants, as the plan's keys and values.
    Projection keys;
    Projection described;
};

struct HistoryLoadPlan {
    HistoryPlan history;
    TargetPlan target;
    /// Places in the table.
    std::vector<std::size_t> keys;
    std::vector<std::size_t> values;
    std::array<std::optional<std::size_t>, VersionParts> parts;
    /// The current flag's false, packed.
    std::string notCurrentCell;
    Schema input;
    /// The input's columns that go on.
    std::vector<std::size_t> passed;
    std::optional<KeySequence> sequence;
    std::optional<AbsenceRule> absence;
    std::optional<UnknownMember> unknown;
    /// The keys, as the second input gives them.
    std::optional<Projection> inferKeys;

    /// The keys, the values, and then the parts that the table has.
    std::vector<std::size_t> inserted() const;
};

/// Maps a setting's pairs to the next of the plan's values, and returns how many there are.
std::size_t mapVersionValues(TargetTable& table, const std::vector<Pair>& pairs, const std::string& setting,
                             HistoryLoadPlan& plan);
/// Takes `time` as when each row's version starts. It has been mapped to the table's column `from`.
void setVersionTime(Binder& binder, TargetTable& table, ColumnUse time, std::size_t from, const std::string& setting,
                    HistoryLoadPlan& plan);
/// A column of times that is used if the table has it, and that a new table gets if `isWanted`.
void bindSeenColumn(Binder& binder, TargetTable& table, const std::string& setting, bool isWanted, VersionPart part,
                    HistoryLoadPlan& plan);
/// The rest, which both kinds of node have in common.
void finishHistoryLoad(Binder& binder, TargetTable& table, HistoryLoadPlan plan);

void planHistoryLoad(Binder& binder, HistoryLoadPlan plan);
void translateHistoryLoad(Translation& node, const HistoryLoadPlan& plan);

} // namespace mw
