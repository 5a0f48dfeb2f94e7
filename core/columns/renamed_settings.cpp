#include "core/columns/renamed_settings.h"

#include "core/base/text.h"
#include "core/columns/expression_names.h"
#include "core/expr/syntax.h"

#include <algorithm>

namespace mw {

void Renames::add(const std::string& from, const std::string& to) {
    if (from != to) {
        entries_[nameKey(from)] = {from, to};
    }
}

void Renames::remove(const std::string& from) {
    entries_.erase(nameKey(from));
}

bool Renames::has(const std::string& from) const {
    // There are few, and thousands of names are asked after: to fold each of those would cost more.
    return std::ranges::any_of(entries_, [&](const auto& entry) { return sameName(entry.second.first, from); });
}

std::string Renames::operator()(const std::string& name) const {
    return has(name) ? entries_.at(nameKey(name)).second : name;
}

std::string renamedExpression(const std::string& expression, const Renames& columns, const Renames& totalled) {
    std::string text;
    std::size_t copied = 0;
    for (const NameUse& use : namesIn(expression)) {
        if (const Renames& scope = use.isTotalled ? totalled : columns; scope.has(use.name)) {
            // A name in quotes may touch the word beside it, and one without must not.
            const auto touches = [&](std::size_t at) {
                return at < expression.size() && std::isalnum(static_cast<unsigned char>(expression[at])) != 0;
            };
            text += expression.substr(copied, use.span.start - copied) + (touches(use.span.start - 1) ? " " : "") +
                    nameInExpression(scope(use.name)) + (touches(use.span.end) ? " " : "");
            copied = use.span.end;
        }
    }
    return text + expression.substr(copied);
}

Setting renamedSetting(const Setting& value, SettingKind kind, const Renames& columns) {
    if (kind == SettingKind::Expression) {
        return value.isText() ? Setting(renamedExpression(value.text(), columns, columns)) : value;
    }
    if (value.isText()) {
        return columns(value.text());
    }
    if (value.isList()) {
        Setting list = Setting::list();
        for (const Setting& item : value.items()) {
            list.append(renamedSetting(item, kind, columns));
        }
        return list;
    }
    const bool isByColumn = kind == SettingKind::Types || kind == SettingKind::Values;
    std::vector<Setting::Member> members = value.members();
    for (auto& [name, member] : members) {
        if (isByColumn) {
            name = value.has(columns(name)) ? name : columns(name);
        } else if (name == "column") {
            member = renamedSetting(member, kind, columns);
        }
    }
    return value.isObject() ? Setting::object(members) : value;
}

} // namespace mw
