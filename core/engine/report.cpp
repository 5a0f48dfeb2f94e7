#include "core/engine/report.h"

#include <algorithm>

namespace mw {

const NodeReport* Report::find(std::string_view id) const {
    const auto node = std::ranges::find(nodes, id, &NodeReport::id);
    return node == nodes.end() ? nullptr : &*node;
}

std::optional<double> Report::secondsLeft() const {
    constexpr double enoughSeconds = 0.3;
    constexpr double enoughProgress = 0.02;
    if (phaseSeconds < enoughSeconds || progress.value_or(0) < enoughProgress) {
        return std::nullopt;
    }
    return phaseSeconds * (1 - *progress) / *progress;
}

} // namespace mw
