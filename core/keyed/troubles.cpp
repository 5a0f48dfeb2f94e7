#include "core/keyed/troubles.h"

#include "core/base/text.h"

#include <fmt/core.h>

namespace mw {

void Troubles::add(const std::function<Fault()>& whole, const std::function<std::string()>& brief) {
    constexpr std::int64_t mostNamed = 10;
    if (!first_) {
        first_ = whole();
    } else if (++others_ <= mostNamed) {
        named_.push_back(brief());
    }
}

std::optional<Fault> Troubles::fault() const {
    std::optional<Fault> all = first_;
    if (all && others_ > 0) {
        all->message += fmt::format(" The same goes for {}: {}{}.", counted(others_, "more row"), joined(named_, "; "),
                                    others_ > std::ssize(named_) ? "; and others" : "");
    }
    return all;
}

void Troubles::throwIfAny() const {
    if (const auto all = fault()) {
        throw Failure(*all);
    }
}

} // namespace mw
