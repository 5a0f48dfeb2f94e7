// Which of a preview's rows to list, and in what order.
#pragma once

#include "core/engine/preview_rows.h"
#include "core/store/row_store.h"

#include <stop_token>

namespace mw {

struct ColumnFilter {
    enum class Test {
        Is,      ///< The value is `from`.
        Between, ///< From `from` to `to`, both included. An empty end is open.
        Before,  ///< From `from` up to but not including `to`.
        IsNull,
        IsNotNull,
        IsOffScale, ///< Text that is no number or time, in a column of those.
    };

    std::string column;
    Test test = Test::Is;
    std::string from;
    std::string to;

    /// What follows the column's name in a sentence: "is from 10 to 20".
    std::string describe() const;
    bool operator==(const ColumnFilter&) const = default;
};

struct RowQuery {
    struct Sort {
        std::string column;
        bool isDescending = false;

        bool operator==(const Sort&) const = default;
    };

    std::optional<Flag> flag;
    std::vector<ColumnFilter> filters;
    /// Part of any value, in any letter case. Unless the rows are sorted, those with all of it as a value come first.
    std::string find;
    std::optional<Sort> sort;

    /// PreviewRows can answer any other query by itself.
    bool needsScan() const { return !filters.empty() || !find.empty() || sort; }
    /// Drops what concerns other columns.
    void keepTo(const Schema& schema);
    bool operator==(const RowQuery&) const = default;
};

/// The positions of the rows that answer, among those there when it is called. Throws Stopped, or a Failure for a
/// filter whose value does not suit its column.
LargeArray<RowNumber> answer(const PreviewRows& rows, const RowQuery& query, const std::stop_token& stop);

/// For each column as it is listed, that of the schema: the flag comes first.
std::vector<std::size_t> listedColumns(const PreviewRows& rows);

} // namespace mw
