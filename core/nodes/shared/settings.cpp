#include "core/nodes/shared/settings.h"

#include "core/base/text.h"

namespace mw {

SettingSpecs operator+(SettingSpecs left, const SettingSpecs& right) {
    left.insert(left.end(), right.begin(), right.end());
    return left;
}

SettingSpec connectionSetting() {
    return {.name = "connection",
            .label = "Connection",
            .kind = SettingKind::Connection,
            .help = "One of the job's connections.",
            .required = true};
}

SettingSpec typesSetting() {
    return {.name = "types",
            .label = "Column types",
            .kind = SettingKind::Types,
            .help = "The type that each column is read as, and for a date its format.",
            .from = Side::Own};
}

SettingSpecs keyRuleSettings() {
    const auto rule = [](const char* name, const char* label, const char* help) {
        return SettingSpec{name, label, SettingKind::Boolean, help, Setting::boolean(false), false, {}, {},
                           {},   {},    matchingGroup};
    };
    return {rule("ignore_case", "Ignore letter case", "Text keys match whatever their letter case."),
            rule("trim", "Ignore surrounding spaces", "Text keys match whatever the spaces around them."),
            rule("match_nulls", "Null matches null", "A null in a key is a value like any other.")};
}

SettingSpec orderBySetting() {
    return {.name = "order_by",
            .label = "Newest by",
            .kind = SettingKind::Column,
            .help = "A key's rows apply in the order of this column. Without it, they apply as they come.",
            .from = Side::Input};
}

SettingSpec surrogateKeySetting(Side stored) {
    return {.name = "surrogate_key",
            .label = "Surrogate key",
            .kind = SettingKind::Column,
            .help = "The column that numbers the keys. New keys count up from its greatest value.",
            .from = stored};
}

SettingSpec ignoreNullsSetting() {
    return {.name = "ignore_nulls",
            .label = "A null means “as before”",
            .kind = SettingKind::Boolean,
            .help = "A null in a compared column keeps the value that the key had.",
            .fallback = Setting::boolean(false),
            .group = matchingGroup};
}

SettingSpecs snapshotSettings() {
    return {{.name = "full_snapshot",
             .label = "The input is a full snapshot",
             .kind = SettingKind::Boolean,
             .help = "Keys that the input lacks are flagged delete.",
             .fallback = Setting::boolean(false),
             .group = "Deletes"},
            {.name = "max_deletes",
             .label = "Most deleted keys",
             .kind = SettingKind::Limit,
             .help = "The run fails if more keys than this count or percentage are absent. The default is a quarter, "
                     "but at least 10.",
             .group = "Deletes",
             .onlyWhen = Condition{"full_snapshot", {"true"}}}};
}

SettingSpecs onlyWhen(SettingSpecs specs, const Condition& condition) {
    for (SettingSpec& spec : specs) {
        spec.onlyWhen = spec.onlyWhen.value_or(condition);
    }
    return specs;
}

std::string captionOnKeys(const std::string& what, const Node& node) {
    std::vector<std::string> keys;
    for (const Pair& pair : readPairs(node.settings["keys"])) {
        keys.push_back(pair.constant ? pair.to : pair.from);
    }
    return keys.empty() ? what : what + " on " + joined(keys);
}

std::string captionOfFile(const Node& node) {
    const std::string& path = node.settings["path"].text();
    return path.empty() ? "No file yet" : path.substr(path.find_last_of('/') + 1);
}

std::string captionOfTable(const Node& node) {
    const std::string& table = node.settings["table"].text();
    return table.empty() ? "No table yet" : node.settings["connection"].text() + '.' + table;
}

} // namespace mw
