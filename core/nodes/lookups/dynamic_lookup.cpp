// dynamic_lookup: flags each row against a cache that starts as the reference and takes in each row as it passes.
#include "core/base/text.h"
#include "core/nodes/shared/flagging_sql.h"
#include "core/nodes/shared/pairs.h"
#include "core/nodes/shared/settings.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

enum Port { Out, Rejected };

/// Without `columns`, every other column that both sides have by name.
std::vector<Pair> comparedPairs(Binder& binder, const KeyPlan& keys) {
    if (binder.has("columns")) {
        return readPairs(binder.setting("columns"));
    }
    const Schema& input = binder.side(Side::Input);
    const Schema& reference = binder.side(Side::Reference);
    const auto inputKeys = columnsReadBy({&keys.input});
    const auto referenceKeys = columnsReadBy({&keys.reference});
    std::vector<Pair> pairs;
    for (const std::size_t column : columnsBesidesFlag(input)) {
        const auto partner = reference.find(input[column].name);
        if (partner && std::ranges::count(inputKeys, column) + std::ranges::count(referenceKeys, *partner) == 0) {
            pairs.push_back({input[column].name, reference[*partner].name});
        }
    }
    binder.outline().implied.set("columns", writePairs(pairs));
    return pairs;
}

void bindSurrogate(Binder& binder, FlaggingPlan& plan) {
    const std::string& name = binder.setting("surrogate_key").text();
    auto use =
        binder.has("surrogate_key") ? bindFrom(binder, Side::Reference, {name, name}, "surrogate_key") : std::nullopt;
    if (!use) {
        return;
    }
    if (use->to.kind != Kind::Untyped && !use->to.isNumber()) {
        binder.fault("surrogate_key", fmt::format("{} is {}, and new keys are counted. Choose an integer column.",
                                                  quote(name), use->to.name()));
    }
    use->to = {Kind::Integer};
    plan.change.storedSurrogate.add(*use);
    plan.change.numbersKeys = plan.showsSurrogate = true;
    addField(binder, plan.out, {name, use->to}, "surrogate_key");
}

std::unique_ptr<Operator> startDynamicLookup(NodeContext& context, const FlaggingPlan& plan) {
    Partitioning partitioning = partitioningOf(plan);
    // With these, stored values come into the input's columns.
    if (const ChangePlan& change = plan.change; !change.isSnapshot && !change.ignoresNulls) {
        Passing& passing = partitioning.passing.emplace(
            Passing{columnsReadBy({&change.keys.input, &change.values, &change.time}), plan.passed});
        if (change.flagColumn) {
            passing.read.push_back(*change.flagColumn);
        }
    }
    partitioning.start = [&plan](NodeContext& own, Part& part) {
        return std::make_unique<FlaggingOperator>(own, part, plan);
    };
    return startKeyed(context, partitioning);
}

void bindDynamicLookup(Binder& binder) {
    FlaggingPlan plan{.change = {bindLookupKeys(binder)}, .outPort = Out, .rejectedPort = Rejected};
    ChangePlan& change = plan.change;
    const std::vector<Pair> pairs = comparedPairs(binder, change.keys);
    bindCompared(binder, pairs, "columns", change.values, change.storedValues);
    change.compared = change.values.size();
    change.needsNet = plan.passesLastOnly = binder.setting("pass") == "last";
    bindFlagging(binder, plan);
    bindSurrogate(binder, plan);
    binder.stopIfFaulty();
    plan.showsOld = !binder.setting("old_prefix").text().empty();
    for (std::size_t at = 0; plan.showsOld && at < pairs.size(); ++at) {
        const ColumnUse& stored = change.storedValues[at];
        addField(binder, plan.out,
                 {binder.setting("old_prefix").text() + pairs[at].to, stored.to,
                  stored.to.isTextual() ? stored.from.spelling : nullptr},
                 "old_prefix");
    }
    addField(binder, plan.out, {flagColumnName, {Kind::Text}}, "surrogate_key");
    if (!plan.input.ordered) {
        change.identity.emplace();
        for (const std::size_t column : plan.passed) {
            change.identity->add(ColumnUse::of(plan.input, column, plan.input[column].type));
        }
    }
    binder.stopIfFaulty();
    binder.output(Out, plan.out);
    binder.output(Rejected, rejectedSchema(plan.input));
    planKeyed(binder, std::move(plan), startDynamicLookup, [](Translation& node, const FlaggingPlan& own) {
        translateFlagging(node, own, own.change, node.input(0));
    });
}

SettingSpecs ownSettings() {
    return {
        {.name = "keys",
         .label = "Key",
         .kind = SettingKind::Pairs,
         .help = "The columns that tell the rows apart.",
         .required = true,
         .from = Side::Input,
         .to = Side::Reference},
        {.name = "columns",
         .label = "Compare",
         .kind = SettingKind::Pairs,
         .help = "The columns whose change is an update. The default is the others that both sides have by name.",
         .from = Side::Input,
         .to = Side::Reference},
        orderBySetting(),
        surrogateKeySetting(Side::Reference),
        {.name = "pass",
         .label = "Pass on",
         .kind = SettingKind::Choice,
         .help = "Every row, or only each key's last, flagged against the reference.",
         .fallback = "every",
         .choices = {{"every", "Every row"}, {"last", "Each key's last row"}}},
        {.name = "old_prefix",
         .label = "Prefix for old values",
         .help = "Adds each compared column as the cache had it, under this prefix.",
         .group = "Old values"},
        ignoreNullsSetting(),
    };
}

} // namespace

NodeType dynamicLookup() {
    return {
        .name = "dynamic_lookup",
        .title = "Dynamic lookup",
        .summary = "Flags each row, and remembers it for the next",
        .category = Category::Lookup,
        .icon = "arrow-repeat",
        .aliases = {"Lookup", "dynamic cache", "NewLookupRow", "Update Strategy", "change detection", "merge rows",
                    "diff"},
        .inputs = {{"input"}, {"reference", Side::Reference}},
        .outputs = {{defaultPort}, {rejectedPort}},
        .settings = ownSettings() + keyRuleSettings() + snapshotSettings(),
        .caption = [](const Node& node) { return captionOnKeys("Dynamic lookup", node); },
        .bind = bindDynamicLookup,
    };
}

} // namespace mw
