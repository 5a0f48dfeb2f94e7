// range_lookup: adds the columns of the reference row that has the same key and is in force at the row's time.
#include "core/base/text.h"
#include "core/nodes/lookups/matching_lookup.h"
#include "core/nodes/shared/pairs.h"
#include "core/nodes/shared/settings.h"

#include <fmt/core.h>

namespace mw {
namespace {

std::optional<Type> typeToCompareIn(Binder& binder, const std::vector<ColumnUse>& uses) {
    std::optional<Type> type = Type();
    std::vector<std::string> names;
    std::vector<std::string> typed;
    for (const ColumnUse& use : uses) {
        type = type ? commonType(*type, use.to) : type;
        names.push_back(quote(use.from.name));
        typed.push_back(names.back() + " is " + use.to.name());
    }
    if (!type) {
        binder.fault(
            "at",
            joined(typed) +
                ", and these cannot be compared. Choose other columns, or give them one type in their sources' types.");
    } else if (type->kind == Kind::Untyped) {
        binder.fault("at", fmt::format("None of {} has a type, so their order is not known. Give one of them a type, "
                                       "such as date, in its source's types.",
                                       joined(names)));
    }
    // An untyped column beside a date may well have times of day, and they still have their place in the order.
    return type && type->kind == Kind::Date ? Type{Kind::Timestamp} : type;
}

std::optional<RangePlan> bindRange(Binder& binder) {
    const bool hasTo = binder.has("to");
    std::vector<ColumnUse> uses;
    for (const auto& [name, side] :
         {std::pair{"at", Side::Input}, {"from", Side::Reference}, {"to", Side::Reference}}) {
        const std::string& column = binder.setting(name).text();
        if (const auto use = binder.has(name) ? bindFrom(binder, side, {column, column}, name) : std::nullopt) {
            uses.push_back(*use);
        }
    }
    const auto type = uses.size() == (hasTo ? 3U : 2U) ? typeToCompareIn(binder, uses) : std::nullopt;
    if (!type) {
        return std::nullopt;
    }
    const std::string& bounds = binder.setting("bounds").text();
    RangePlan range{{*type, bounds[0] == '[', bounds[1] == ']', hasTo}};
    for (ColumnUse& use : uses) {
        use.to = *type;
        (range.at.empty() ? range.at : range.bounds).add(use);
    }
    return range;
}

SettingSpecs rangeSettings() {
    return {
        {.name = "keys",
         .label = "Key",
         .kind = SettingKind::Pairs,
         .help = "The columns that must be equal. There may be none.",
         .required = true,
         .from = Side::Input,
         .to = Side::Reference},
        {.name = "at",
         .label = "At",
         .kind = SettingKind::Column,
         .help = "The input's column that must lie in the range.",
         .required = true,
         .from = Side::Input},
        {.name = "from",
         .label = "From",
         .kind = SettingKind::Column,
         .help = "The reference's column that starts the range. A null is open.",
         .required = true,
         .from = Side::Reference},
        {.name = "to",
         .label = "To",
         .kind = SettingKind::Column,
         .help = "The reference's column that ends the range. A null is open. Without it, a row holds until its key's "
                 "next starts.",
         .from = Side::Reference},
        {.name = "bounds",
         .label = "Bounds",
         .kind = SettingKind::Choice,
         .help = "Which ends belong to the range. An included end that is a date covers that whole day.",
         .fallback = "[)",
         .choices = {{"[)", "up to but not including"},
                     {"[]", "up to and including"},
                     {"(]", "(excluded) up to and including"},
                     {"()", "(excluded) up to but not including"}}},
        returnsSetting(),
    };
}

} // namespace

NodeType rangeLookup() {
    return {
        .name = "range_lookup",
        .title = "Range lookup",
        .summary = "Adds columns from the row in force on a date",
        .category = Category::Lookup,
        .icon = "calendar-range",
        .aliases = {"Lookup", "between", "as of", "effective date", "point in time", "SCD 2 lookup", "partial cache"},
        .inputs = {{"input"}, {"reference", Side::Reference}},
        .outputs = matchOutputs(),
        .settings = rangeSettings() + matchSettings() + keyRuleSettings(),
        .sentence = "{at} is from {from} {bounds} {to}",
        .caption =
            [](const Node& node) {
                const std::string& at = node.settings["at"].text();
                return at.empty() ? "Range lookup" : "Range lookup by " + at;
            },
        .bind = [](Binder& binder) { bindMatchingLookup(binder, bindRange(binder)); },
    };
}

} // namespace mw
