// Why a row is as it is, and what happened to its key. Plain data, and all its text is plain text.
#pragma once

#include "core/base/fault.h"
#include "core/values/flag.h"

namespace mw {

struct KeyTimeline {
    /// A time is in seconds since 1970. An order has no unit.
    enum class Axis { Time, Number, Order };

    /// A version. An open end is infinite.
    struct Bar {
        double from = 0;
        double to = 0;
        std::string label;
        std::string detail;
        /// What the load does to it; absent for one that is only read.
        std::optional<Flag> flag;
    };
    struct Flaw {
        double from = 0;
        double to = 0;
        /// Otherwise a gap.
        bool isOverlap = false;
    };
    struct Lane {
        std::string name;
        /// In the order of their starts.
        std::vector<Bar> bars;
        std::vector<Flaw> flaws;
    };
    /// An incoming row.
    struct Mark {
        double at = 0;
        /// Among the port's rows, from 1.
        std::int64_t row = 0;
        /// Absent for a row that found no match.
        std::optional<Flag> flag;
    };

    std::string key;
    Axis axis = Axis::Order;
    Lane stored;
    /// Absent where the node changes nothing.
    std::optional<Lane> written;
    std::vector<Mark> marks;
    /// The key's other rows, which are too many and too far from the row in question to be marks.
    std::int64_t unmarked = 0;
};

struct Reason {
    /// "Why update?"
    std::string question;
    std::vector<std::string> sentences;
    std::optional<Fix> fix;
    /// The row's key was not found, so there may be a near miss.
    bool lacksKey = false;
    std::optional<KeyTimeline> timeline;
};

} // namespace mw
