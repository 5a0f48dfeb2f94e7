// How many of a node's rows may be rejected or deleted before the feed counts as broken.
#pragma once

#include "core/base/setting.h"

#include <optional>

namespace mw {

class Limit {
public:
    /// Null gives the default: a quarter, but at least 10.
    static std::optional<Limit> read(const Setting& setting);

    bool allows(std::int64_t count, std::int64_t outOf) const {
        return count <= count_ || static_cast<double>(count) * 100 <= percent_ * static_cast<double>(outOf);
    }
    std::int64_t count() const { return count_; }
    double percent() const { return percent_; }
    /// For a message: "5%".
    const std::string& text() const { return text_; }

private:
    std::int64_t count_ = 10;
    double percent_ = 25;
    std::string text_ = "a quarter, but at least 10";
};

} // namespace mw
