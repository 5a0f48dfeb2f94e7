#include "core/nodes/lookups/matching_lookup.h"

#include "core/base/text.h"
#include "core/nodes/lookups/match_plan.h"
#include "core/nodes/shared/pairs.h"
#include "core/values/flag.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace mw {
namespace {

/// The enumerations are in the order of the settings' choices.
template <typename Enum>
Enum chosen(const Binder& binder, const char* name) {
    const SettingSpecs specs = matchSettings();
    const auto& choices = findSpec(specs, name)->choices;
    return static_cast<Enum>(std::ranges::find(choices, binder.setting(name).text(), &Choice::value) - choices.begin());
}

void bindReturns(Binder& binder, MatchPlan& plan, Schema& out) {
    Schema returned;
    for (const Pair& pair : readPairs(binder.setting("returns"))) {
        if (const auto use = bindFrom(binder, Side::Reference, pair, "returns")) {
            const Field field{pair.to, use->to, use->from.spelling, use->from.native};
            if (binder.side(Side::Input).find(pair.to) && out.find(pair.to)) {
                auto pairs = readPairs(binder.setting("returns"));
                std::ranges::find(pairs, pair)->to = "ref_" + pair.to;
                binder.fault(
                    "returns",
                    fmt::format("The input has a column {} already. Return it under another name.", quote(pair.to)),
                    Fix{"Return it as ref_" + pair.to, {}, {{"returns", writePairs(pairs)}}});
            } else {
                addField(binder, out, field, "returns");
            }
            plan.returns.add(asItCame(*use));
            returned.fields.push_back(field);
        }
    }
    std::vector<ColumnUse> defaults;
    for (const Field& field : returned.fields) {
        defaults.push_back({.from = field, .to = field.type});
    }
    for (const auto& [name, value] : binder.setting("defaults").members()) {
        if (const auto column = returned.find(name)) {
            defaults[*column].constant = value.isNull() ? std::nullopt : std::optional(value.text());
            useAs(binder, defaults[*column], returned[*column].type, "defaults");
        } else {
            Setting others = binder.setting("defaults");
            others.remove(name);
            binder.fault("defaults",
                         fmt::format("No column {} is returned. {}", quote(name), suggestion(name, returned.names())),
                         Fix{"Remove its default", {}, {{"defaults", others}}});
        }
    }
    for (const ColumnUse& use : defaults) {
        plan.defaults.add(use);
    }
}

} // namespace

SettingSpec returnsSetting() {
    return {.name = "returns",
            .label = "Return",
            .kind = SettingKind::Pairs,
            .help = "The reference's columns to add to each row.",
            .from = Side::Reference};
}

SettingSpecs matchSettings() {
    return {
        {.name = "on_no_match",
         .label = "If none matches",
         .kind = SettingKind::Choice,
         .help = "What becomes of a row that finds nothing.",
         .fallback = "keep",
         .choices = {{"keep", "Keep the row"}, {"split", "Send it to no_match"}, {"fail", "Fail the run"}}},
        {.name = "defaults",
         .label = "Defaults",
         .kind = SettingKind::Values,
         .help = "What a row that finds nothing gets, in place of nulls.",
         .namesFrom = "returns",
         .group = "Defaults for unmatched rows",
         .onlyWhen = Condition{"on_no_match", {"keep"}}},
        {.name = "on_multiple",
         .label = "If several match",
         .kind = SettingKind::Choice,
         .help = "What becomes of a row that meets more than one reference row.",
         .fallback = "fail",
         .choices = {{"fail", "Fail the run"},
                     {"first", "Take the first"},
                     {"last", "Take the last"},
                     {"all", "One row for each"}}},
        {.name = "flag",
         .label = "Flag rows insert or update",
         .kind = SettingKind::Boolean,
         .help = "Adds row_flag: insert where nothing matched, else update.",
         .fallback = Setting::boolean(false)},
    };
}

std::vector<OutputSpec> matchOutputs() {
    return {{defaultPort}, {"no_match", Condition{"on_no_match", {"split"}}, true}, {rejectedPort}};
}

void bindMatchingLookup(Binder& binder, std::optional<RangePlan> range) {
    const Schema& input = binder.side(Side::Input);
    MatchPlan plan{.keys = bindLookupKeys(binder),
                   .range = std::move(range),
                   .onNoMatch = chosen<MatchPlan::OnNoMatch>(binder, "on_no_match"),
                   .onMultiple = chosen<MatchPlan::OnMultiple>(binder, "on_multiple"),
                   .isReferenceOrdered = binder.side(Side::Reference).ordered,
                   .flags = binder.isOn("flag")};
    if (plan.flags) {
        plan.passed = columnsBesidesFlag(input);
        plan.incomingFlag = flagColumnOf(binder);
    } else {
        plan.passed.resize(input.size());
        std::iota(plan.passed.begin(), plan.passed.end(), 0);
    }
    Schema out = pick(input, plan.passed);
    out.ordered = input.ordered && (plan.isReferenceOrdered || plan.onMultiple != MatchPlan::OnMultiple::All);
    bindReturns(binder, plan, out);
    if (plan.flags) {
        addField(binder, out, {flagColumnName, {Kind::Text}}, "returns");
    }
    binder.stopIfFaulty();
    binder.output(MatchPlan::Out, out);
    binder.output(MatchPlan::NoMatch, input);
    binder.output(MatchPlan::Rejected, rejectedSchema(input));
    planMatch(binder, std::move(plan));
}

} // namespace mw
