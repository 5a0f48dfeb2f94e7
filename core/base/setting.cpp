#include "core/base/setting.h"

#include <algorithm>

namespace mw {

Setting Setting::boolean(bool value) {
    Setting setting(value ? "true" : "false");
    setting.shape_ = Shape::Boolean;
    return setting;
}

Setting Setting::integer(std::int64_t value) {
    return number(std::to_string(value));
}

Setting Setting::number(std::string digits) {
    Setting setting(std::move(digits));
    setting.shape_ = Shape::Number;
    return setting;
}

Setting Setting::list(std::vector<Setting> items) {
    Setting setting;
    setting.shape_ = Shape::List;
    setting.items_ = std::move(items);
    return setting;
}

Setting Setting::object(std::vector<Member> members) {
    Setting setting;
    setting.shape_ = Shape::Object;
    setting.members_ = std::move(members);
    return setting;
}

bool Setting::has(std::string_view name) const {
    return std::ranges::find(members_, name, &Member::first) != members_.end();
}

const Setting& Setting::operator[](std::string_view name) const {
    static const Setting null;
    const auto member = std::ranges::find(members_, name, &Member::first);
    return member == members_.end() ? null : member->second;
}

void Setting::set(std::string_view name, Setting value) {
    if (!isObject()) {
        *this = object();
    }
    if (const auto member = std::ranges::find(members_, name, &Member::first); member != members_.end()) {
        member->second = std::move(value);
    } else {
        members_.emplace_back(name, std::move(value));
    }
}

void Setting::remove(std::string_view name) {
    if (const auto member = std::ranges::find(members_, name, &Member::first); member != members_.end()) {
        members_.erase(member);
    }
}

void Setting::append(Setting item) {
    if (!isList()) {
        *this = list();
    }
    items_.push_back(std::move(item));
}

bool Setting::operator==(const Setting& other) const = default;

} // namespace mw
