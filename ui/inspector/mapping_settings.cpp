// Between a node's Pairs settings and the mapping that its editors show.
#include "ui/inspector/mapping_settings.h"

#include "core/engine/check.h"
#include "ui/document/strings.h"
#include "ui/inspector/setting_editor.h"

namespace mw {

Mapping readMapping(const Subject& subject, const SettingSpec& spec) {
    const Setting& settings = subject.settings();
    Mapping mapping{.sources = subject.columns(spec.from),
                    .namesTargets = spec.to == Side::Own && subject.outline().createsTable};
    if (!mapping.namesTargets) {
        mapping.targets = subject.columns(spec.to);
    }
    for (const SettingSpec& each : subject.specs()) {
        if (sharesMapper(spec, each) && applies(each, subject.specs(), settings)) {
            mapping.roles.push_back({each.name, each.label});
        }
    }
    std::vector<std::string> given;
    for (std::size_t role = 0; role < mapping.roles.size(); ++role) {
        for (const Pair& pair : readPairs(settings[mapping.roles[role].setting])) {
            mapping.lines.push_back({pair, role});
            given.push_back(pair.to);
        }
    }
    for (std::size_t role = 0; role < mapping.roles.size(); ++role) {
        const std::string& name = mapping.roles[role].setting;
        for (const Pair& pair : readPairs(subject.outline().implied[name])) {
            if (!settings.has(name) && !findName(given, pair.to)) {
                mapping.lines.push_back({pair, role});
            }
        }
    }
    return mapping;
}

std::vector<Setting::Member> mappingEdits(const Subject& subject, const Mapping& before, const Mapping& mapping) {
    std::vector<Setting::Member> edits;
    for (std::size_t role = 0; role < mapping.roles.size(); ++role) {
        const std::vector<Pair> pairs = mapping.pairsOf(role);
        const std::string& name = mapping.roles[role].setting;
        const bool wasImplied = subject.outline().implied.has(name);
        // Left out, a setting may mean "all", so an emptied one stays as a list. Empty keys mean that every
        // row meets every other, which removing a line must not bring about.
        if (!pairs.empty() || wasImplied) {
            edits.emplace_back(name, writePairs(pairs));
        } else if (!before.pairsOf(role).empty()) {
            edits.emplace_back(name, mapping.roles[role].isKey() ? Setting() : Setting::list());
        }
    }
    return edits;
}

std::vector<std::string> tableColumns(const Subject& subject) {
    return subject.outline().createsTable ? std::vector<std::string>() : subject.columns(Side::Own);
}

QStringList toQtList(const std::vector<std::string>& names) {
    QStringList list;
    for (const std::string& name : names) {
        list.append(toQt(name));
    }
    return list;
}

} // namespace mw
