// table_target: appends to a table, replaces its rows, upserts into it, or writes what the rows' flags say.
#include "core/base/text.h"
#include "core/nodes/shared/pairs.h"
#include "core/nodes/shared/settings.h"
#include "core/nodes/targets/table_loads.h"

#include <algorithm>

namespace mw {
namespace {

/// Also gives a new table its columns in the order in which the analyst would expect them.
TargetMapping bindMapping(Binder& binder, TargetTable& table) {
    TargetMapping mapping{readPairs(binder.setting("keys")), readPairs(binder.setting("columns")),
                          readPairs(binder.setting("carry"))};
    const auto readerOf = [](const std::vector<Pair>& pairs, const std::string& name) {
        return std::ranges::find_if(pairs, [&](const Pair& pair) { return sameName(pair.from, name); });
    };
    std::vector<std::string> order;
    if (binder.has("surrogate_key")) {
        order.push_back(binder.setting("surrogate_key").text());
    }
    if (binder.has("columns")) {
        for (const Pair& key : mapping.keys) {
            const auto isKey = [&](const Pair& pair) {
                return sameName(pair.from, key.from) && sameName(pair.to, key.to) && pair.constant == key.constant;
            };
            if (std::ranges::none_of(mapping.columns, isKey)) {
                order.push_back(key.to);
            }
        }
        std::ranges::transform(mapping.columns, std::back_inserter(order), &Pair::to);
        std::erase_if(mapping.columns, [&](const Pair& pair) {
            const auto key = readerOf(mapping.keys, pair.from);
            return key != mapping.keys.end() && sameName(key->to, pair.to) && key->constant == pair.constant;
        });
    } else {
        const Schema& input = binder.side(Side::Input);
        for (const std::size_t column : columnsBesidesFlag(input)) {
            const std::string& name = input[column].name;
            if (const auto key = readerOf(mapping.keys, name); key != mapping.keys.end()) {
                order.push_back(key->to);
            } else if (readerOf(mapping.carry, name) == mapping.carry.end()) {
                const auto stored = binder.side(Side::Own).find(name);
                mapping.columns.push_back({name, stored ? binder.side(Side::Own)[*stored].name : name});
                order.push_back(name);
            }
        }
        binder.outline().implied.set("columns", writePairs(mapping.columns));
    }
    table.reserve(order);
    return mapping;
}

void bindTableTarget(Binder& binder) {
    TargetTable table(binder);
    const TargetMapping mapping = bindMapping(binder, table);
    const Setting& mode = binder.setting("mode");
    (mode == "append" || mode == "replace" ? bindPlainLoad : bindKeyedLoad)(binder, table, mapping);
}

SettingSpecs ownSettings() {
    const Condition isKeyed{"mode", {"upsert", "flags"}};
    const Condition isUpsert{"mode", {"upsert"}};
    return SettingSpecs{{.name = "mode",
                         .label = "Mode",
                         .kind = SettingKind::Choice,
                         .help = "What becomes of the table.",
                         .fallback = "append",
                         .choices = {{"append", "Append every row"},
                                     {"replace", "Replace all rows"},
                                     {"upsert", "Insert or update by key"},
                                     {"flags", "Obey the rows' flags"}}},
                        {.name = "keys",
                         .label = "Key",
                         .kind = SettingKind::Pairs,
                         .help = "The columns that tell the table's rows apart.",
                         .from = Side::Input,
                         .to = Side::Own},
                        {.name = "columns",
                         .label = "Write",
                         .kind = SettingKind::Pairs,
                         .help = "The columns to write. The default is every column but row_flag.",
                         .from = Side::Input,
                         .to = Side::Own},
                        {.name = "carry",
                         .label = "Carry",
                         .kind = SettingKind::Pairs,
                         .help = "Columns that are written with a change, but never compared.",
                         .from = Side::Input,
                         .to = Side::Own,
                         .onlyWhen = isUpsert}} +
           onlyWhen({orderBySetting()}, isKeyed) +
           onlyWhen({surrogateKeySetting(Side::Own), sequenceSetting(), ignoreNullsSetting()}, isUpsert) +
           onlyWhen(
               {{.name = "staging",
                 .label = "It is a staging table",
                 .kind = SettingKind::Boolean,
                 .help = "The table is meant to hold only the latest changes of an incremental source.",
                 .fallback = Setting::boolean(false)},
                {.name = "rebuild_indexes",
                 .label = "Rebuild its indexes",
                 .kind = SettingKind::Boolean,
                 .help =
                     "Drops the indexes before the load and makes them again after it, which is faster for many rows.",
                 .fallback = Setting::boolean(false)}},
               {"mode", {"replace"}}) +
           keyRuleSettings() + onlyWhen(snapshotSettings(), isUpsert) +
           SettingSpecs{
               {.name = "deleted_flag",
                .label = "Mark deleted rows in",
                .kind = SettingKind::Column,
                .help = "A boolean column. A deleted row is then marked and kept, with the time of the delete.",
                .from = Side::Own,
                .group = "Deletes",
                .onlyWhen = isUpsert}};
}

std::string caption(const Node& node) {
    const std::string& mode = node.settings["mode"].text();
    return captionOfTable(node) + ", " + (mode.empty() ? "append" : mode == "flags" ? "by flags" : mode);
}

} // namespace

NodeType tableTarget() {
    return {
        .name = "table_target",
        .title = "Table",
        .summary = "Writes rows to a table",
        .category = Category::Target,
        .icon = "box-arrow-in-down",
        .aliases = {"OLE DB Destination", "OLE DB Command", "ODBC Destination", "relational target", "Update Strategy",
                    "upsert", "merge", "insert"},
        .inputs = {{"input"}},
        .outputs = targetOutputs(),
        .settings = tableSettings() + ownSettings() + aroundSettings(),
        .caption = caption,
        .bind = bindTableTarget,
    };
}

} // namespace mw
