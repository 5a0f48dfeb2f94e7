// Takes the text of a date or time apart. Whether the parts make a real time is for the caller to say.
#pragma once

#include <optional>
#include <string_view>

namespace mw {

struct TimeParts {
    int year = 0;
    int month = 0;
    int day = 0;
    int hour = 0;
    int minute = 0;
    int second = 0;
    int micros = 0;
    std::optional<int> offsetSeconds;
    bool hasTime = false;
    bool finerThanMicros = false;
    bool hasShortYear = false;
    /// Day and month were two figures before the year, and may belong the other way round.
    bool orderIsOpen = false;
};

std::optional<TimeParts> splitTime(std::string_view text);
std::optional<TimeParts> splitTime(std::string_view text, std::string_view format);

} // namespace mw
