// hub_target and link_target: give each distinct key a row and a generated key. They differ only in what their keys
// are.
#include "core/base/text.h"
#include "core/nodes/shared/pairs.h"
#include "core/nodes/shared/settings.h"
#include "core/nodes/targets/hub_load.h"
#include "core/nodes/targets/vault_columns.h"

#include <fmt/core.h>

namespace mw {
namespace {

void bindHashedKeys(Binder& binder, TargetTable& table, HubPlan& plan) {
    ChangePlan& change = plan.flagging.change;
    const auto column = hashColumnOf(binder, table, "key");
    Projection stored;
    table.mapAll(readPairs(binder.setting("keys")), "keys", plan.values, change.values, stored);
    const KeyRules rules = bindKeyRules(binder);
    change.keyParts = rules.matchNulls ? 0 : change.values.size();
    Projection parts = binder.has("hash_of") ? Projection() : change.values;
    for (const Setting& name : binder.setting("hash_of").items()) {
        if (const auto use = bindFrom(binder, Side::Input, {name.text(), name.text()}, "hash_of")) {
            parts.add(*use);
        }
    }
    if (binder.has("hash_of") && binder.setting("hash_of").items().empty()) {
        binder.fault("hash_of", "There is nothing to hash. Choose columns, or leave the setting out for the keys.");
    }
    binder.stopIfFaulty();
    plan.keys = {*column};
    change.keys.input.add(hashInto(binder, table.table().columns[*column], HashUse::Key, parts, rules));
    change.keys.reference.add(storedHashes(binder, table, *column));
    plan.flagging.showsKey = true;
    table.createKey(plan.keys, false);
    for (const std::size_t part : plan.values) {
        table.require(part, !rules.matchNulls);
    }
}

void bindNumberedKeys(Binder& binder, TargetTable& table, HubPlan& plan) {
    ChangePlan& change = plan.flagging.change;
    change.keys.rules = bindKeyRules(binder);
    plan.surrogate = table.ownColumn("key", Kind::Integer, change.storedSurrogate);
    table.mapAll(readPairs(binder.setting("keys")), "keys", plan.keys, change.keys.input, change.keys.reference);
    binder.stopIfFaulty();
    change.numbersKeys = plan.flagging.showsSurrogate = true;
    table.createKey({*plan.surrogate}, false);
    table.createKey(plan.keys, change.keys.rules.matchNulls);
}

void bindTimes(Binder& binder, TargetTable& table, HubPlan& plan) {
    ChangePlan& change = plan.flagging.change;
    const auto loadTime = mapLoadTime(binder, table, plan.values);
    binder.stopIfFaulty();
    const std::size_t loadColumn = plan.values.back();
    const ColumnUse time = table.asTime(*loadTime, loadColumn, "load_time");
    table.require(loadColumn, true);
    change.earliestBy = change.values.size();
    change.time.add(time);
    change.values.add(table.inOwnType(time, loadColumn));
    if (binder.has("last_seen")) {
        if (const auto use = table.mapRunTime(binder.text("last_seen"), "last_seen", plan.values)) {
            plan.lastSeen = {change.values.size(), *use->constant};
            change.values.add(*use);
        }
    }
    if (const auto column = binder.has("last_missed")
                                ? table.timeColumn(binder.text("last_missed"), time.to, "last_missed")
                                : std::nullopt) {
        const Type type = table.table().columns[*column].type;
        if (type != table.table().columns[loadColumn].type) {
            binder.fault(
                "last_missed",
                fmt::format("It is {}, and must be able to equal the load time. Give them one type.", type.name()));
        }
        plan.lastMissed = {change.values.size(), table.runTimeFor(*column, time.to)};
        plan.values.push_back(*column);
        change.values.add(table.inOwnType(time, *column));
    }
    // Of a stored row, only what the stamps go by has to be read.
    for (std::size_t at = 0; at < change.values.size(); ++at) {
        const bool isNeeded = at > *change.earliestBy || (at == change.earliestBy && plan.lastMissed);
        change.storedValues.add(isNeeded ? table.stored(plan.values[at]) : ColumnUse{.to = change.values[at].to});
    }
}

void bindHub(Binder& binder) {
    TargetTable table(binder);
    HubPlan plan;
    FlaggingPlan& flagging = plan.flagging;
    ChangePlan& change = flagging.change;
    change.refusesDeletes = change.needsNet = true;
    binder.stopIfFaulty();
    (binder.has("hash") ? bindHashedKeys : bindNumberedKeys)(binder, table, plan);
    Projection unread;
    table.mapAll(recordSourcePairs(binder), "record_source", plan.values, change.values, unread);
    bindTimes(binder, table, plan);
    bindFlagging(binder, flagging);
    plan.absence = bindAbsence(binder, "last_missed");
    flagging.sequence = table.sequence(plan.surrogate.has_value());
    if (!flagging.input.ordered) {
        change.identity = change.values;
    }
    const std::string setting = binder.has("key_as") ? "key_as" : "key";
    const std::string name = binder.text(setting);
    if (flagging.out.find(name)) {
        binder.fault(setting, fmt::format("The input has a column {} already. Set key_as to another name for the key.",
                                          quote(name)));
    }
    flagging.out.fields.push_back(plan.surrogate
                                      ? Field{name, {Kind::Integer}}
                                      : Field{name, {Kind::Text}, nullptr, table.table().columns[plan.keys[0]].native});
    flagging.out.fields.push_back({flagColumnName, {Kind::Text}});

    plan.target = table.finish(plan.keys, plan.inserted(), true);
    binder.output(OutPort, flagging.out);
    planHub(binder, std::move(plan));
}

SettingSpecs ownSettings(const char* keysHelp) {
    constexpr const char* stamps = "Last seen and last missed";
    SettingSpec maxDeletes = snapshotSettings()[1];
    maxDeletes.label = "Most newly missed keys";
    maxDeletes.group = stamps;
    maxDeletes.onlyWhen.reset();
    return {
        {.name = "keys",
         .label = "Key",
         .kind = SettingKind::Pairs,
         .help = keysHelp,
         .required = true,
         .from = Side::Input,
         .to = Side::Own},
        {.name = "key",
         .label = "Generated key",
         .kind = SettingKind::Column,
         .help = "The column for the generated key.",
         .required = true,
         .from = Side::Own},
        {.name = "key_as",
         .label = "Pass it on as",
         .help = "Another name for the generated key at the port out, as when one hub is fed twice."},
        {.name = "hash",
         .label = "Hash",
         .kind = SettingKind::Choice,
         .help = "Makes the key an MD5 hash. Without it, keys are numbered.",
         .choices = hashChoices()},
        {.name = "hash_of",
         .label = "Hash of",
         .kind = SettingKind::TextList,
         .help = "The input's columns to hash, in order. The default is the keys.",
         .from = Side::Input,
         .onlyWhen = Condition{"hash", {"exact", "automate_dv", "datavault4dbt"}}},
        loadTimeSetting(),
        recordSourceSetting(),
        {.name = "last_seen",
         .label = "Last seen",
         .kind = SettingKind::Column,
         .help = "A column that gets the time of each run that has the key.",
         .from = Side::Own,
         .group = stamps},
        {.name = "last_missed",
         .label = "Last missed",
         .kind = SettingKind::Column,
         .help = "A column that equals the load time while the input has the key, and gets the time of each run that "
                 "lacks it. The input must be every feed.",
         .from = Side::Own,
         .group = stamps},
        maxDeletes,
        sequenceSetting(),
    };
}

NodeType vaultTarget(NodeType type, const char* keysHelp) {
    type.category = Category::Target;
    type.inputs = {{"input"}};
    type.outputs = targetOutputs();
    type.settings = tableSettings() + ownSettings(keysHelp) + keyRuleSettings() + aroundSettings();
    type.hasRoles = true;
    type.caption = captionOfTable;
    type.bind = bindHub;
    return type;
}

} // namespace

NodeType hubTarget() {
    return vaultTarget({.name = "hub_target",
                        .title = "Hub",
                        .summary = "Gives each business key a row and a generated key",
                        .icon = "record-circle",
                        .aliases = {"Data Vault", "business key", "hash key", "Sequence Generator"}},
                       "The business key.");
}

NodeType linkTarget() {
    return vaultTarget({.name = "link_target",
                        .title = "Link",
                        .summary = "Gives each combination of hub keys a row",
                        .icon = "link-45deg",
                        .aliases = {"Data Vault", "relationship", "lnk"}},
                       "The generated keys of the hubs that it links.");
}

} // namespace mw
