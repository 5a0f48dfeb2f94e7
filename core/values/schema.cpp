#include "core/values/schema.h"

#include "core/base/text.h"

#include <algorithm>

namespace mw {

std::optional<std::size_t> Schema::find(std::string_view name) const {
    auto field = std::ranges::find(fields, name, &Field::name);
    if (field == fields.end()) {
        field = std::ranges::find_if(fields, [&](const Field& other) { return sameName(other.name, name); });
    }
    return field == fields.end() ? std::nullopt : std::optional<std::size_t>(field - fields.begin());
}

std::vector<std::string> Schema::names() const {
    std::vector<std::string> names(size());
    std::ranges::transform(fields, names.begin(), &Field::name);
    return names;
}

std::vector<Type> Schema::types() const {
    std::vector<Type> types(size());
    std::ranges::transform(fields, types.begin(), &Field::type);
    return types;
}

} // namespace mw
