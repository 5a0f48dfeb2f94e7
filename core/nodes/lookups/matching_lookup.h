// What the static and the range lookup share: a static lookup is a range lookup whose rows are always in force.
#pragma once

#include "core/engine/binder.h"
#include "core/keyed/version_index.h"

namespace mw {

struct RangePlan {
    RangeRules rules;
    Projection at;
    /// `from`, and `to` if there is one.
    Projection bounds;
};

SettingSpec returnsSetting();
/// on_no_match, defaults, on_multiple and flag.
SettingSpecs matchSettings();
std::vector<OutputSpec> matchOutputs();

void bindMatchingLookup(Binder& binder, std::optional<RangePlan> range);

} // namespace mw
