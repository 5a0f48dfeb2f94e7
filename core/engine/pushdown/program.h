// A job as SQL: the queries that check, count and give its rows, and the changes to its tables.
#pragma once

#include "core/db/marks.h"
#include "core/engine/plan.h"
#include "core/engine/report.h"
#include "core/sql/printer.h"
#include "core/values/batch.h"

#include <deque>

namespace mw {

/// The rows of a port.
struct SqlRows {
    sql::Query query;
    sql::Exprs columns;
    /// Says which row comes first, as far as anything does.
    sql::SortKeys order;
    /// Where the schema has no order: nothing says which of two rows is the later if they agree in these.
    sql::Exprs ties;
    /// The order in which a lookup applied them; see Schema::ranks.
    sql::SortKeys ranks;
    /// For messages: a staged row's number, or null.
    sql::Expr origin = sql::null(sql::integerType);
    /// What stands before that number in a script: "people.csv row".
    std::string place;
    /// Sets of columns in which no two rows agree, unless one is null.
    std::vector<std::vector<std::size_t>> uniqueBy;
    /// `order` is one integer, which no two rows share.
    bool isNumbered = false;

    /// The same rows or some of them, a step further on.
    SqlRows in(sql::Query next) const;
    SqlRows in(sql::Query next, sql::Exprs newColumns) const;
};

/// What running a node's SQL has shown.
struct SqlOutcome {
    NodeReport report;
    std::vector<Mark> marks;
    /// Rows that are moved out of the way before their update.
    std::int64_t parked = 0;
};

struct SqlProgram {
    /// Rows that come from outside the database.
    struct Stage {
        /// Works a column out from a batch of the port's rows.
        using Compute = std::function<Column(const Batch&, Arena&)>;

        struct Field {
            /// The same in each translation of a job.
            std::string key;
            sql::Expr column;
            /// Of the port, and absent for the row's number.
            std::optional<std::size_t> from;
            /// Empty where it is that column as it is.
            Compute compute;
        };

        PortRef port;
        sql::Query table;
        std::vector<Field> fields;
    };

    using Values = std::vector<std::optional<std::string>>;

    /// A check fails the run if its query has a row: an origin and a message. A count has one row, which it is given.
    struct Step {
        std::size_t node = 0;
        sql::Query query;
        std::string setting;
        std::string place;
        /// Empty for a check.
        std::function<void(SqlOutcome&, const Values&)> count;
    };

    struct Load {
        std::size_t node = 0;
        sql::Write write;
        /// A unique index could refuse its actions in another order.
        bool isOrdered = false;
        /// As PushedChange::Step::findsBy.
        std::vector<std::string> findsBy;
    };

    /// A port's rows, in their order.
    struct Output {
        PortRef port;
        sql::Query query;
    };

    std::deque<Stage> stages;
    std::vector<Step> steps;
    std::vector<Output> outputs;
    /// They come after everything else, so that all sees the tables as they were.
    std::vector<Load> loads;

    sql::Printer printer(const sql::Dialect& dialect, sql::Printer::Options options) const;
};

} // namespace mw
