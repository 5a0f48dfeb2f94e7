// A table's stored versions as SQL, for the keys that a load concerns.
#pragma once

#include "core/nodes/shared/keyed_sql.h"
#include "core/nodes/targets/history_load.h"

namespace mw {

/// The versions that were ever in force, numbered from 1 within their key.
struct SqlVersions {
    sql::Query query;
    sql::Exprs key;
    sql::Expr number;
    sql::Expr start;
    /// Null while it is open.
    sql::Expr end;
    /// Null for a key's last.
    sql::Expr nextStart;
    sql::Expr lastSeen;
    /// When it would resume if a late row interrupted it: its last seen, or else its start.
    sql::Expr resumesAt;
    /// In a key's last: the latest time at which the key was seen.
    sql::Expr newest;
    sql::Expr isPlaceholder;
    /// The earliest time that the input has for the key; null if it lacks the key, or no row can be late.
    sql::Expr firstTime;
    sql::Exprs values;
    sql::Exprs spelling;
    sql::Expr surrogate;
    /// As the table has them, by StoredVersions::Mark; the last two as conditions.
    sql::Exprs marks;

    /// The same in another step, where `name` gives the column for each value that is no constant.
    SqlVersions in(const sql::Query& step, const std::function<sql::Expr(const sql::Expr&)>& name) const;
};

class StoredSql {
public:
    StoredSql(Translation& node, const HistoryLoadPlan& plan, const ChangePlan& change, const SqlRows& table,
              const SqlInput& input);

    const SqlReference& reference() const { return reference_; }
    const SqlVersions& versions() const { return versions_; }
    /// With columns of their own, for the far side of a join.
    SqlVersions apart(const std::string& what, const sql::Expr& condition = true) const;
    SqlVersions lastOnes(const std::string& what) const { return apart(what, isNull(versions_.nextStart)); }
    /// Of the reference's rows, whatever their key.
    sql::Expr isUnknownMember() const { return isTrue(reference_.surrogate <= 0); }
    sql::Query everyVersion() const;
    /// Whether the database has shown that the whole input is later than all that the table has.
    bool precedesInput() const { return precedesInput_; }
    /// The setting, or else how the table ends its current versions.
    sql::Expr openEnd() const;

private:
    sql::Expr isFar() const;
    sql::Expr isEmpty() const;
    bool precedes(const SqlInput& input) const;
    bool hasNoHistory() const;
    void number(const SqlInput& input);

    Translation& node_;
    const HistoryPlan& plan_;
    const ChangePlan& change_;
    std::int64_t estimatedRows_;
    SqlReference reference_;
    SqlVersions versions_;
    bool precedesInput_ = false;
};

/// The first `count` of a version's values from `first` on.
sql::Exprs slice(const sql::Exprs& values, std::size_t first, std::size_t count);

} // namespace mw
