// The columns that hubs, links and satellites all have: the load time, the record source and a hash.
#pragma once

#include "core/nodes/targets/target_table.h"
#include "core/nodes/targets/vault_hash.h"

namespace mw {

SettingSpec loadTimeSetting();
SettingSpec recordSourceSetting();

/// Each adds its column to `columns`.
std::optional<ColumnUse> mapLoadTime(Binder& binder, TargetTable& table, std::vector<std::size_t>& columns);
std::vector<Pair> recordSourcePairs(const Binder& binder);
/// Finds or makes the column that the setting names, which must be able to hold a hash.
std::optional<std::size_t> hashColumnOf(Binder& binder, TargetTable& table, const std::string& setting);
/// The table's hash keys. They must be in lower case, or every key would be loaded a second time.
ColumnUse storedHashes(Binder& binder, const TargetTable& table, std::size_t column);
/// The hash of `parts`, spelt as that column stores it.
ColumnUse hashInto(const Binder& binder, const TableColumn& column, HashUse use, const Projection& parts,
                   KeyRules rules);

} // namespace mw
