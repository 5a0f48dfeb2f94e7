// satellite_target: adds a row to a Data Vault satellite wherever a key's values differ from those in force.
#include "core/base/text.h"
#include "core/nodes/shared/pairs.h"
#include "core/nodes/shared/settings.h"
#include "core/nodes/targets/history_load.h"
#include "core/nodes/targets/vault_columns.h"

#include <algorithm>

namespace mw {
namespace {

/// Without `columns`, every column that has no other use.
std::vector<Pair> describedPairs(Binder& binder) {
    if (binder.has("columns")) {
        return readPairs(binder.setting("columns"));
    }
    std::vector<Pair> taken = readPairs(binder.setting("keys"));
    std::ranges::copy(readPairs(Setting::list({binder.setting("load_time"), binder.setting("record_source")})),
                      std::back_inserter(taken));
    const Schema& input = binder.side(Side::Input);
    std::vector<Pair> pairs;
    for (const std::size_t column : columnsBesidesFlag(input)) {
        if (std::ranges::none_of(taken, [&](const Pair& pair) { return sameName(pair.from, input[column].name); })) {
            pairs.push_back({input[column].name, input[column].name});
        }
    }
    binder.outline().implied.set("columns", writePairs(pairs));
    return pairs;
}

void bindSatellite(Binder& binder) {
    TargetTable table(binder);
    HistoryLoadPlan plan;
    HistoryPlan& history = plan.history;
    ChangePlan& change = history.change;
    history.rules.isInsertOnly = change.refusesDeletes = true;
    change.keys.rules = bindKeyRules(binder);
    table.mapAll(readPairs(binder.setting("keys")), "keys", plan.keys, change.keys.input, change.keys.reference);
    std::vector<std::size_t> loadTime;
    const auto time = mapLoadTime(binder, table, loadTime);
    history.history = mapVersionValues(table, describedPairs(binder), "columns", plan);
    const Projection described = change.values;
    history.carry = mapVersionValues(table, recordSourcePairs(binder), "record_source", plan);
    if (const auto column = binder.has("hashdiff") ? hashColumnOf(binder, table, "hashdiff") : std::nullopt) {
        plan.values.push_back(*column);
        change.values.add(hashInto(binder, table.table().columns[*column], HashUse::Hashdiff, described, {}));
        change.storedValues.add(table.stored(*column));
        ++history.carry;
    }
    binder.stopIfFaulty();
    setVersionTime(binder, table, *time, loadTime[0], "load_time", plan);
    if (time->column || binder.has("last_seen")) {
        bindSeenColumn(binder, table, "last_seen", true, LastSeenPart, plan);
    }
    finishHistoryLoad(binder, table, std::move(plan));
}

SettingSpecs ownSettings() {
    constexpr const char* group = "Hashdiff and last seen";
    return {
        {.name = "keys",
         .label = "Key",
         .kind = SettingKind::Pairs,
         .help = "The key of the hub or link that the rows describe.",
         .required = true,
         .from = Side::Input,
         .to = Side::Own},
        {.name = "columns",
         .label = "History",
         .kind = SettingKind::Pairs,
         .help = "The columns whose change adds a row. The default is all that have no other use.",
         .from = Side::Input,
         .to = Side::Own},
        loadTimeSetting(),
        recordSourceSetting(),
        {.name = "hashdiff",
         .label = "Hashdiff",
         .kind = SettingKind::Column,
         .help = "A column for the hash of the values. Changes are still found by the values themselves.",
         .from = Side::Own,
         .group = group},
        {.name = "hash",
         .label = "Hash",
         .kind = SettingKind::Choice,
         .help = "How the values are put together for the hashdiff.",
         .fallback = "exact",
         .choices = hashChoices(),
         .group = group},
        {.name = "last_seen",
         .label = "Last seen",
         .kind = SettingKind::Column,
         .help = "The column with the latest load time seen for a row. One of this name is used if the table has it.",
         .from = Side::Own,
         .group = group},
    };
}

} // namespace

NodeType satelliteTarget() {
    return {
        .name = "satellite_target",
        .title = "Satellite",
        .summary = "Adds a row whenever a key's values change",
        .category = Category::Target,
        .icon = "layers",
        .aliases = {"Data Vault", "sat", "hashdiff"},
        .inputs = {{"input"}},
        .outputs = targetOutputs(),
        .settings = tableSettings() + ownSettings() + keyRuleSettings() + aroundSettings(),
        .hasRoles = true,
        .caption = captionOfTable,
        .bind = bindSatellite,
    };
}

} // namespace mw
