#include "core/job/setting_spec.h"

#include "core/base/text.h"
#include "core/job/limit.h"
#include "core/job/node_type.h"
#include "core/values/read_time.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

using Complaint = std::optional<std::string>;

Complaint unless(bool isRight, std::string complaint) {
    return isRight ? Complaint() : std::move(complaint);
}

bool hasOnly(const Setting& object, const std::vector<std::string>& names) {
    return std::ranges::all_of(object.members(), [&](const Setting::Member& member) {
        return std::ranges::find(names, member.first) != names.end();
    });
}

bool isPair(const Setting& item) {
    if (item.has("value")) {
        return hasOnly(item, {"value", "to"}) && item["value"].isScalar() && item["to"].isText();
    }
    return item.isText() ||
           (hasOnly(item, {"from", "to"}) && item["from"].isText() && (item["to"].isText() || !item.has("to")));
}

bool isSortKey(const Setting& item) {
    return item.isText() || (item["column"].isText() && hasOnly(item, {"column", "descending"}) &&
                             (!item.has("descending") || item["descending"].shape() == Setting::Shape::Boolean));
}

bool isCount(const Setting& value) {
    constexpr std::size_t mostDigits = 18;
    return value.shape() == Setting::Shape::Number && value.text().size() <= mostDigits &&
           std::ranges::all_of(value.text(), isDigit);
}

std::vector<std::string> valuesOf(const std::vector<Choice>& choices) {
    std::vector<std::string> values(choices.size());
    std::ranges::transform(choices, values.begin(), &Choice::value);
    return values;
}

Complaint checkTypes(const Setting& types) {
    for (const auto& [column, entry] : types.members()) {
        const Setting& name = entry.isObject() ? entry["type"] : entry;
        const auto type = parseType(name.text());
        if (!type) {
            return fmt::format("{} has the unknown type {}. {}", quote(column), quote(name.text()),
                               name.text().starts_with("decimal")
                                   ? "Write decimal(digits,decimals), with 1 to 38 digits."
                                   : suggestion(name.text(), typeNames()));
        }
        if (!hasOnly(entry, {"type", "format"}) || (entry.has("format") && !type->isTime())) {
            return quote(column) + " can have a \"type\" and, if it is a date or time, a \"format\".";
        }
        if (auto fault = entry.has("format") ? formatFault(entry["format"].text()) : std::nullopt) {
            return fault;
        }
    }
    return unless(types.isObject(), R"(Give each column its type, as in {"born": "date"}.)");
}

bool isField(const Setting& field) {
    const auto isPlace = [](const Setting& number) { return isCount(number) && number.text() != "0"; };
    return hasOnly(field, {"name", "start", "width"}) && field["name"].isText() && isPlace(field["start"]) &&
           isPlace(field["width"]);
}

Complaint check(const Setting& value, const SettingSpec& spec) {
    switch (spec.kind) {
    case SettingKind::Boolean:
        return unless(value.shape() == Setting::Shape::Boolean, "Give true or false, without quotes.");
    case SettingKind::Count:
        return unless(isCount(value), "Give a whole number, 0 or more, without quotes.");
    case SettingKind::Limit:
        return unless(Limit::read(value).has_value(), R"(Give a count, such as 100, or a percentage, such as "5%".)");
    case SettingKind::Choice: {
        const auto values = valuesOf(spec.choices);
        return unless(
            value.isText() && std::ranges::find(values, value.text()) != values.end(),
            fmt::format("{} is not one of its values. {}", quote(value.text()), suggestion(value.text(), values)));
    }
    case SettingKind::Statements:
    case SettingKind::TextList:
        return unless(value.isList() && std::ranges::all_of(value.items(), &Setting::isText),
                      R"(Give a list of texts, as in ["one", "two"].)");
    case SettingKind::Expression:
        return unless(value.isScalar(), R"(Give it as text, as in "amount > 0".)");
    case SettingKind::Expressions: {
        const auto isEntry = [&](const Setting& item) {
            return hasOnly(item, {spec.members.first, spec.members.second}) && item[spec.members.first].isText() &&
                   item[spec.members.second].isScalar();
        };
        return unless(value.isList() && std::ranges::all_of(value.items(), isEntry),
                      fmt::format(R"(Give a list whose entries look like {{"{}": "large", "{}": "amount > 100"}}.)",
                                  spec.members.first, spec.members.second));
    }
    case SettingKind::SortKeys:
        return unless(value.isList() && std::ranges::all_of(value.items(), isSortKey),
                      R"(Give a list whose entries look like "city" or {"column": "amount", "descending": true}.)");
    case SettingKind::Pairs:
        return unless(value.isList() && std::ranges::all_of(value.items(), isPair),
                      R"(Give a list whose entries look like "city", {"from": "town", "to": "city"} )"
                      R"(or {"value": "crm", "to": "source"}.)");
    case SettingKind::Pair:
        return unless(
            isPair(value) || (hasOnly(value, {"to"}) && value["to"].isText()),
            R"(Give one pair, such as {"from": "staged", "to": "load_dttm"} or {"value": "crm", "to": "source"}.)");
    case SettingKind::FlagColumn:
        return unless(
            value.isText() || (value.members().size() == 3 && value["column"].isText() &&
                               !value["true"].text().empty() && value.has("false") && value["false"].isScalar()),
            R"(Give a column, or say how it is spelt, as in {"column": "current", "true": "Y", "false": "N"}.)");
    case SettingKind::Types:
        return checkTypes(value);
    case SettingKind::Fields:
        return unless(
            !value.items().empty() && std::ranges::all_of(value.items(), isField),
            R"(Give a list whose entries look like {"name": "id", "start": 1, "width": 6}, counting from 1.)");
    case SettingKind::Values:
        return unless(value.isObject() &&
                          std::ranges::all_of(value.members(), &Setting::isScalar, &Setting::Member::second),
                      R"(Give each column a value, as in {"key": -1}.)");
    case SettingKind::Increment:
        return unless(
            value["column"].isText() && hasOnly(value, {"column", "lookback"}) && value["lookback"].isScalar(),
            R"(Give the column, and perhaps how far to look back, as in {"column": "updated", "lookback": "3 days"}.)");
    default:
        return unless(value.isText() || (spec.kind == SettingKind::Text && value.shape() == Setting::Shape::Number),
                      "Give it as text, in double quotes.");
    }
}

Fault unknownSetting(const Setting& settings, const std::string& name, const std::vector<std::string>& known) {
    Fault fault{Fault::Kind::Job, "There is no such setting. " + suggestion(name, known), {}, name};
    fault.fix = Fix{"Remove " + name, {}, {{name, {}}}};
    if (const auto meant = closest(name, known); meant && !settings.has(*meant)) {
        fault.fix->label = "Change it to " + *meant;
        fault.fix->edits.emplace_back(*meant, settings[name]);
    }
    return fault;
}

} // namespace

const SettingSpec* findSpec(const SettingSpecs& specs, std::string_view name) {
    const auto spec = std::ranges::find(specs, name, &SettingSpec::name);
    return spec == specs.end() ? nullptr : &*spec;
}

const Setting& settingOr(const Setting& settings, const SettingSpec& spec) {
    const Setting& given = settings[spec.name];
    return given.isNull() ? spec.fallback : given;
}

bool applies(const SettingSpec& spec, const SettingSpecs& all, const Setting& settings) {
    return !spec.onlyWhen || holds(*spec.onlyWhen, all, settings);
}

std::vector<Fault> validateSettings(const Setting& settings, const SettingSpecs& specs,
                                    const std::vector<std::string>& alsoAllowed) {
    std::vector<Fault> faults;
    std::vector<std::string> known = alsoAllowed;
    for (const SettingSpec& spec : specs) {
        known.push_back(spec.name);
        const Setting& value = settings[spec.name];
        Fault fault{.kind = Fault::Kind::Job, .setting = spec.name};
        if (!applies(spec, specs, settings)) {
            if (!value.isNull() && value != spec.fallback) {
                fault.message = fmt::format("This has a meaning only when {} is {}. Change that, or remove this.",
                                            spec.onlyWhen->setting, joined(spec.onlyWhen->values, " or "));
                fault.fix = Fix{"Remove " + spec.name, {}, {{spec.name, {}}}};
            }
        } else if (spec.required && (value.isNull() || value == Setting(""))) {
            fault.message = "This must be set. " + spec.help;
        } else if (!value.isNull()) {
            fault.message = check(value, spec).value_or("");
            if (const auto meant = closest(value.text(), valuesOf(spec.choices))) {
                fault.fix = Fix{"Use " + *meant, {}, {{spec.name, *meant}}};
            }
        }
        if (!fault.message.empty()) {
            faults.push_back(std::move(fault));
        }
    }
    for (const auto& [name, value] : settings.members()) {
        if (std::ranges::find(known, name) == known.end()) {
            faults.push_back(unknownSetting(settings, name, known));
        }
    }
    return faults;
}

} // namespace mw
