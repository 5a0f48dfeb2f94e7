// What each column of a preview holds: nulls, distinct values, range, and a histogram or its most frequent values.
#pragma once

#include "core/browse/row_query.h"

namespace mw {

struct ColumnProfile {
    struct Bar {
        /// Short: the value, or where the bar starts.
        std::string label;
        std::int64_t rows = 0;
        /// Passes exactly those rows.
        ColumnFilter filter;
    };

    std::string name;
    /// "integer", or "untyped (numbers)".
    std::string type;
    std::int64_t nulls = 0;
    std::int64_t distinct = 0;
    bool distinctIsEstimate = false;
    /// As they are spelt in the rows. Absent if all are null.
    std::optional<std::string> least;
    std::optional<std::string> greatest;
    bool isHistogram = false;
    /// There were too many values to be sure that none is more frequent than those of the bars.
    bool choiceIsEstimate = false;
    /// Nulls come last.
    std::vector<Bar> bars;

    /// "1,200", or "about 480,000".
    std::string distinctText() const;
};

struct Profile {
    std::int64_t rows = 0;
    std::vector<ColumnProfile> columns;
};

/// Of the first `pages`, which it reads twice. Throws Stopped or a Failure.
Profile profileOf(const PreviewRows& rows, std::size_t pages, const std::stop_token& stop);

} // namespace mw
