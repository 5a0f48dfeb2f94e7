#include "core/values/flag.h"

#include "core/base/text.h"
#include "core/values/value.h"

namespace mw {
namespace {

using Padded = std::array<char, 16 + textSlack>;
constexpr std::array<Padded, allFlags.size()> spellings{Padded{"insert"}, Padded{"update"}, Padded{"unchanged"},
                                                        Padded{"delete"}};
constexpr std::array<std::string_view, allFlags.size()> names{spellings[0].data(), spellings[1].data(),
                                                              spellings[2].data(), spellings[3].data()};

} // namespace

std::string_view flagName(Flag flag) {
    return names[static_cast<std::size_t>(flag)];
}

Value flagValue(Flag flag) {
    return Value::text(flagName(flag));
}

std::optional<Flag> readFlag(Value value) {
    if (value.isNull()) {
        return std::nullopt;
    }
    // Nearly every flag is one that flagValue gave out, and is known by its address.
    const auto offset =
        reinterpret_cast<std::uintptr_t>(value.text().data()) - reinterpret_cast<std::uintptr_t>(spellings.data());
    if (const std::size_t index = offset / sizeof(Padded);
        index < names.size() && value.text().size() == names[index].size()) {
        return allFlags[index];
    }
    for (const Flag flag : allFlags) {
        if (sameName(value.text(), flagName(flag))) {
            return flag;
        }
    }
    return std::nullopt;
}

FlagCounts countFlags(std::span<const Value> values) {
    FlagCounts counts{};
    for (const Value value : values) {
        if (const auto flag = readFlag(value)) {
            ++counts[static_cast<std::size_t>(*flag)];
        }
    }
    return counts;
}

} // namespace mw
