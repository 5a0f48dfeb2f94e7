#include "core/job/limit.h"

#include "core/base/text.h"

#include <charconv>

namespace mw {

std::optional<Limit> Limit::read(const Setting& setting) {
    Limit limit;
    if (setting.isNull()) {
        return limit;
    }
    limit.count_ = 0;
    limit.percent_ = 0;
    limit.text_ = setting.text();
    std::string_view text = trimmed(setting.text());
    const bool isShare = text.ends_with('%');
    text = trimmed(text.substr(0, text.size() - (isShare ? 1 : 0)));
    const auto [end, error] = isShare ? std::from_chars(text.begin(), text.end(), limit.percent_)
                                      : std::from_chars(text.begin(), text.end(), limit.count_);
    const bool inRange = limit.count_ >= 0 && limit.percent_ >= 0 && limit.percent_ <= 100;
    return error == std::errc() && end == text.end() && inRange ? std::optional(limit) : std::nullopt;
}

} // namespace mw
