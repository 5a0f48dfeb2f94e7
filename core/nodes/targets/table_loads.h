// The two ways in which a table_target loads: every row as it comes, or each key's net change.
#pragma once

#include "core/nodes/targets/target_table.h"

namespace mw {

/// The pairs of a table_target, with their defaults worked out.
struct TargetMapping {
    std::vector<Pair> keys;
    /// Without the keys.
    std::vector<Pair> columns;
    std::vector<Pair> carry;
};

/// For the modes flags and upsert.
void bindKeyedLoad(Binder& binder, TargetTable& table, const TargetMapping& mapping);
/// For the modes append and replace.
void bindPlainLoad(Binder& binder, TargetTable& table, const TargetMapping& mapping);

} // namespace mw
