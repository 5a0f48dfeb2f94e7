// static_lookup: adds the columns of the reference row that has the same key.
#include "core/nodes/lookups/matching_lookup.h"
#include "core/nodes/shared/settings.h"

namespace mw {

NodeType staticLookup() {
    return {
        .name = "static_lookup",
        .title = "Static lookup",
        .summary = "Adds columns from the row with the same key",
        .category = Category::Lookup,
        .icon = "search",
        .aliases = {"Lookup", "Lookup Transformation", "cached lookup", "static cache", "vlookup"},
        .inputs = {{"input"}, {"reference", Side::Reference}},
        .outputs = matchOutputs(),
        .settings =
            SettingSpecs{{.name = "keys",
                          .label = "Key",
                          .kind = SettingKind::Pairs,
                          .help = "The columns that must be equal. With none, every row meets every reference row.",
                          .required = true,
                          .from = Side::Input,
                          .to = Side::Reference},
                         returnsSetting()} +
            matchSettings() + keyRuleSettings(),
        .presets = {{"Join",
                     "Gives a row for each pair of rows with the same key",
                     "intersect",
                     {"Merge Join", "Joiner", "inner join", "left join"},
                     Setting::object({{"on_no_match", "split"}, {"on_multiple", "all"}})}},
        .caption =
            [](const Node& node) {
                return captionOnKeys(node.settings["on_multiple"] == "all" ? "Join" : "Static lookup", node);
            },
        .bind = [](Binder& binder) { bindMatchingLookup(binder, std::nullopt); },
    };
}

} // namespace mw
