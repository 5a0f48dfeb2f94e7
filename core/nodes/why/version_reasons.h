// Words the history's trail: the reasons of the dimension and the satellite.
#pragma once

#include "core/keyed/history.h"
#include "core/nodes/why/near_misses.h"

namespace mw {

/// For a history that keeps a trail, and has been applied.
class VersionReasons {
public:
    VersionReasons(const HistoryPlan& plan, const History& history, const Inquiry& inquiry)
        : plan_(plan), history_(history), nearMisses_(plan.change.keys, history.keys(), inquiry) {}

    /// For output that is made of these input rows.
    Witness of(std::vector<RowNumber> rows);

private:
    using Step = History::Step;

    Reason reasonFor(RowNumber row);
    std::string effect(const Step& step, const VersionValues& given) const;
    std::string versionMet(const Step& step) const;
    std::string time(std::int64_t micros) const;
    KeyTimeline::Bar bar(const VersionRow& row, std::string_view values) const;
    KeyTimeline timelineOf(KeyId key) const;

    const HistoryPlan& plan_;
    const History& history_;
    NearMisses nearMisses_;
};

} // namespace mw
