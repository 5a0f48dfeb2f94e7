// A dimension's rows that no input row asked for: the unknown member, and placeholders for keys that facts have.
#pragma once

#include "core/nodes/targets/history_load.h"

namespace mw {

/// inferred_flag and unknown.
SettingSpecs memberSettings();
void bindInferredMembers(Binder& binder, TargetTable& table, HistoryLoadPlan& plan);
/// After every other column is bound.
void bindUnknownMember(Binder& binder, TargetTable& table, HistoryLoadPlan& plan);

} // namespace mw
