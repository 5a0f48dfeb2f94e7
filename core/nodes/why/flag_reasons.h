// Words the classifier's trail: the reasons of the dynamic lookup, keyed table targets, hubs and links.
#pragma once

#include "core/keyed/classifier.h"
#include "core/nodes/why/near_misses.h"

namespace mw {

/// For a classifier that keeps a trail, and has judged every row.
class FlagReasons {
public:
    FlagReasons(const ChangePlan& plan, const Classifier& classifier, const Inquiry& inquiry);

    /// For the rows that go on, of the `count` from `first` in `verdicts`.
    Witness ofRows(const Verdicts& verdicts, std::size_t first, std::size_t count);
    /// For keys that a snapshot lacks.
    Witness ofAbsentKeys(const Verdicts& verdicts) const;

private:
    using Step = ChangeTrail::Step;

    Reason reasonFor(const Step& step, KeyId key, Flag flag);
    std::string whyNew(const Step& step, KeyId key) const;
    std::string comparison(const Step& step, Flag flag) const;
    std::string holder(RowNumber holding) const;
    std::string keyText(KeyId key) const;
    double position(Value time) const;
    KeyTimeline timelineOf(KeyId key) const;

    const ChangePlan& plan_;
    const Classifier& classifier_;
    const ChangeTrail& trail_;
    /// "the reference" or "the table".
    const std::string stored_;
    const bool passesLastOnly_;
    NearMisses nearMisses_;
};

} // namespace mw
