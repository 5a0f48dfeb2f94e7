#include "core/values/origin.h"

#include <fmt/core.h>

#include <map>
#include <mutex>

namespace mw {
namespace {

constexpr int numberBits = 40;
constexpr std::int64_t unorderedBit = std::int64_t{1} << (numberBits - 1);

/// Names are never forgotten, since a preview may keep rows for longer than any run lasts.
struct Places {
    std::mutex mutex;
    std::map<std::string, std::int64_t> ids;
    std::vector<std::string> names;
};

Places& places() {
    static Places all;
    return all;
}

} // namespace

Place::Place(const std::string& name, bool isOrdered) {
    const std::scoped_lock lock(places().mutex);
    const auto [entry, isNew] = places().ids.emplace(name, places().names.size());
    if (isNew) {
        places().names.push_back(name);
    }
    first_ = entry->second << numberBits | (isOrdered ? 0 : unorderedBit);
}

std::string Origin::text() const {
    if (code_ == 0) {
        return "a row that a node made";
    }
    const std::scoped_lock lock(places().mutex);
    const std::int64_t id = code_ >> numberBits;
    return fmt::format("{} {}", places().names[id], code_ & (unorderedBit - 1));
}

bool Origin::isTiedWith(Origin other) const {
    return code_ == other.code_ || ((code_ & unorderedBit) != 0 && code_ >> numberBits == other.code_ >> numberBits);
}

} // namespace mw
