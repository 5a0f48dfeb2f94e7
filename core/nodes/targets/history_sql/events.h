// What happens to a key at one time, as SQL: the rows that count, and what a snapshot adds to them.
#pragma once

#include "core/nodes/targets/history_sql/stored_versions.h"

namespace mw {

struct SqlEvents {
    sql::Query query;
    sql::Exprs key;
    sql::Expr time;
    sql::Expr isDelete;
    /// With the earlier values of type 3 at their end, once overwrites have been followed.
    sql::Exprs values;
    /// The number of the first of the key's rows with that time; and of the row that versions are numbered by.
    sql::Expr id;
    sql::Expr row;
    /// Otherwise rows with one key and time have yet to contest, and the refused ones to be left out.
    bool isSettled = false;
    /// Each came after those that are earlier.
    bool isInOrder = false;
    sql::Expr isRefused = false;
    /// It repeats the key's newest row at the time of the run.
    sql::Expr isRestated = false;
    /// It has the values of a stored version that is yet to resume.
    sql::Expr isCopy = false;
    /// For a row that is as new as any of its key, its place among those; and whether it changes what is overwritten.
    sql::Expr newestTurn = sql::null(sql::integerType);
    sql::Expr overwrites = false;
};

/// Of the rows that agree in `same`, the last wins.
struct SqlContest {
    SqlContest(const Translation& node, const sql::Query& given, const sql::Exprs& same, const sql::Expr& number,
               const std::string& what);

    sql::Query rows;
    sql::Expr wins;
    /// The number of the first of them.
    sql::Expr first;
};

/// What late rows do to the stored versions. It has rows only for keys that have such rows.
struct SqlLateRows {
    /// By key and the number of the stored version in force; 0 is before the first.
    struct Spans {
        sql::Query query;
        sql::Exprs key;
        sql::Expr number;
        /// When the next version starts instead, or null.
        sql::Expr advance;
        /// The version's own end is forgotten, since a delete has overtaken it.
        sql::Expr losesEnd;
        sql::Expr isInterrupted;
    };

    /// Otherwise it is known that there are none.
    bool isPossible = true;
    Spans spans;
    sql::Query events;
    /// The number of an event's own row.
    sql::Expr winner;
    sql::Expr isRefused;
    sql::Expr isCopy;

    /// With columns of their own, joined to `rows` by key and number.
    Spans joined(Translation& node, sql::Query& rows, const sql::Exprs& key, const sql::Expr& number, bool matchesNulls,
                 const std::string& what) const;
};

/// All that the parts of a history's SQL share.
struct HistorySql {
    Translation& node;
    const HistoryPlan& plan;
    const StoredSql& stored;
    const SqlInput& input;

    sql::Expr sameKey(const sql::Exprs& left, const sql::Exprs& right) const {
        return keysMatch(left, right, plan.change.keys.rules.matchNulls);
    }
    sql::Expr sameHistory(const sql::Exprs& left, const sql::Exprs& right) const {
        return !differ(slice(left, 0, plan.history), slice(right, 0, plan.history));
    }
    sql::Expr runTime() const;

    /// `rows` has the input's columns.
    SqlEvents eventsOf(const sql::Query& rows) const;
    SqlEvents settled(SqlEvents events, const std::string& what) const;
    SqlLateRows lateRows(const sql::Query& rows) const;
    /// Adds the deletes of absent keys, and restates the rows that the table would not agree with.
    SqlEvents withSnapshot(const SqlEvents& given, const SqlLateRows& late, const AbsenceRule& rule) const;
    SqlEvents withOverwrites(SqlEvents events) const;
};

/// Above the number of any row.
inline constexpr std::int64_t pastAllRows = std::int64_t{1} << 36;

} // namespace mw
