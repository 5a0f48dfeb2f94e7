// The lines between two lists of columns, as plain data.
#include "ui/inspector/mapping.h"

#include "core/base/text.h"
#include "core/values/flag.h"
#include "ui/document/strings.h"

namespace mw {

QString MappingRole::word() const {
    return toQt(setting).chopped(setting.ends_with('s') ? 1 : 0);
}

void Mapping::connect(const Pair& pair) {
    const auto key = static_cast<std::size_t>(std::ranges::find_if(roles, &MappingRole::isKey) - roles.begin());
    const bool needsKey = key < roles.size() && pairsOf(key).empty() && !pair.constant;
    const auto old = std::ranges::find_if(lines, [&](const auto& line) { return sameName(line.pair.to, pair.to); });
    if (old == lines.end()) {
        lines.push_back({pair, needsKey ? key : usualRole()});
    } else {
        *old = {pair, needsKey ? key : old->role};
    }
}

void Mapping::matchByName() {
    for (const std::string& source : sources) {
        const auto target = findName(targets, source);
        const bool taken = std::ranges::any_of(lines, [&](const MappingLine& line) {
            return sameName(line.pair.from, source) || sameName(line.pair.to, source);
        });
        if (!taken && (target || (namesTargets && source != flagColumnName))) {
            lines.push_back({{source, target ? targets[*target] : source}, usualRole()});
        }
    }
}

std::vector<Pair> Mapping::pairsOf(std::size_t role) const {
    std::vector<Pair> pairs;
    for (const MappingLine& line : lines) {
        if (line.role == role) {
            pairs.push_back(line.pair);
        }
    }
    return pairs;
}

std::size_t Mapping::usualRole() const {
    const auto other = std::ranges::find_if_not(roles, &MappingRole::isKey);
    return other == roles.end() ? 0 : other - roles.begin();
}

std::optional<std::size_t> findName(const std::vector<std::string>& names, const std::string& name) {
    auto found = std::ranges::find(names, name);
    if (found == names.end()) {
        found = std::ranges::find_if(names, [&](const std::string& other) { return sameName(other, name); });
    }
    return found == names.end() ? std::nullopt : std::optional<std::size_t>(found - names.begin());
}

std::size_t addName(std::vector<std::string>& names, const std::string& name) {
    if (const auto place = findName(names, name)) {
        return *place;
    }
    names.push_back(name);
    return names.size() - 1;
}

QString sourceText(const Pair& pair) {
    if (!pair.constant) {
        return toQt(pair.from);
    }
    const QString text = pair.constant->isNull() ? "null" : toQt(pair.constant->text());
    return pair.constant->isText() ? "= '" + text + '\'' : "= " + text;
}

Setting readConstant(const QString& text) {
    const qint64 number = text.toLongLong();
    return QString::number(number) == text ? Setting::integer(number) : Setting(text.toStdString());
}

} // namespace mw
