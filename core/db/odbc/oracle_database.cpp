#include "core/db/odbc/oracle_database.h"

#include "core/base/text.h"
#include "core/db/odbc/odbc_database.h"
#include "core/db/odbc/oracle_link.h"
#include "core/db/odbc/oracle_types.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace mw {
namespace {

using Fill = TableColumn::Fill;

/// Any DDL commits here, so rows are changed by arrays of values, without a staging table.
class OracleDatabase : public OdbcDatabase {
public:
    using OdbcDatabase::OdbcDatabase;

    ~OracleDatabase() override {
        if (undos_.empty()) {
            return;
        }
        try {
            odbc().session().ignoreStop();
            odbc().session().rollBack();
            std::for_each(undos_.rbegin(), undos_.rend(), [&](const std::string& undo) { link().execute(undo); });
        } catch (const Failure& failure) {
            qWarning("An empty table or column that the load added is still there. %s", failure.what());
        }
    }

    TableColumn columnFor(const Field& field, bool isKey) override {
        return oracleColumn(oracleTypeFor(field, isKey), {.isUnicode = isUnicode_});
    }

    /// TRUNCATE changes only the data_object_id.
    std::string incarnation(const Table& table, bool /*forWriting*/) override {
        const auto [schema, bare] = splitTableName(table.sql);
        const auto found =
            about("SELECT object_id FROM all_objects WHERE object_type = 'TABLE' AND", "object_name", {schema, bare});
        return found.empty() ? "" : *found[0][0];
    }

    std::int64_t peek(const std::string& sequence) override { return findSequence(sequence).second; }

    std::vector<std::int64_t> draw(const std::string& sequence, std::size_t count) override {
        std::vector<std::int64_t> numbers;
        // CONNECT BY gives one row at least.
        for (const auto& row : rowsOf(fmt::format("SELECT {}.NEXTVAL FROM dual WHERE {} > 0 CONNECT BY LEVEL <= {}",
                                                  findSequence(sequence).first, count, count))) {
            numbers.push_back(std::stoll(*row[0]));
        }
        return numbers;
    }

    /// A transaction that is read-only stays so. Other runs still wait, since turns outlast it.
    void beginWrites() override {
        odbc().session().rollBack();
        lockTables();
    }

    void define(const std::string& sql, const std::string& undo) override {
        if (hasWritten_) {
            throw Failure("Oracle would commit the load in creating or altering a table now. Create it beforehand.");
        }
        OdbcDatabase::define(sql, undo);
        if (!undo.empty()) {
            undos_.push_back(undo);
        }
        lockTables();
    }

    std::int64_t execute(const Statement& statement) override {
        const std::vector<std::string> tokens = codeTokens(statement.pieces[0], syntax());
        if (tokens.empty() || !hasAny({tokens.data(), 1}, {"insert", "update", "delete", "merge", "call", "lock"})) {
            failJob("In Oracle, a statement of this kind could commit the load halfway. Use INSERT, UPDATE, DELETE, "
                    "MERGE, CALL or LOCK.");
        }
        hasWritten_ = true;
        return link().execute(statement);
    }

    void insert(const Table& table, const RowSet& rows, const Progress& progress) override {
        std::vector<std::string> marks;
        for (const std::size_t column : rows.columns) {
            marks.push_back(oracleMark(table.columns[column]));
        }
        forEach(
            fmt::format("INSERT INTO {} ({}) VALUES ({})", table.sql, columnList(table, rows.columns), joined(marks)),
            places(0, rows.columns.size()), table, rows, progress);
        for (const std::size_t column : rows.columns) {
            if (table.columns[column].fill == Fill::Counter) {
                advanceCounter(table, table.columns[column].name);
            }
        }
    }

    std::int64_t update(const Table& table, const RowSet& rows, const Progress& progress) override {
        std::vector<std::size_t> bound = places(rows.keyCount, rows.columns.size());
        std::vector<std::string> assignments;
        for (const std::size_t at : bound) {
            const TableColumn& column = table.columns[rows.columns[at]];
            assignments.push_back(quoted(column.name) + " = " + oracleMark(column));
        }
        const std::string match = matchKeys(table, rows, bound);
        checkMatches(table, rows.size(),
                     forEach(fmt::format("UPDATE {} SET {} WHERE {}", table.sql, joined(assignments), match), bound,
                             table, rows, progress));
        return rows.size();
    }

    void remove(const Table& table, const RowSet& rows, const Progress& progress) override {
        std::vector<std::size_t> bound;
        const std::string match = matchKeys(table, rows, bound);
        checkMatches(table, rows.size(),
                     forEach(fmt::format("DELETE FROM {} WHERE {}", table.sql, match), bound, table, rows, progress));
    }

    void prepareCommit() override { link().execute("SET CONSTRAINTS ALL IMMEDIATE"); }

    void commit() override {
        // A commit that seems to fail may have happened, and its tables must then not be dropped.
        undos_.clear();
        odbc().session().commit();
    }

private:
    static std::vector<std::size_t> places(std::size_t first, std::size_t end) {
        std::vector<std::size_t> all(end - first);
        std::iota(all.begin(), all.end(), first);
        return all;
    }

    std::int64_t forEach(const std::string& sql, const std::vector<std::size_t>& bound, const Table& table,
                         const RowSet& rows, const Progress& progress) {
        hasWritten_ = true;
        return odbc().executeForEach(sql, bound, table, rows, progress);
    }

    /// Adds the places of its parameters to `bound`.
    std::string matchKeys(const Table& table, const RowSet& rows, std::vector<std::size_t>& bound) {
        std::vector<std::string> conditions;
        for (std::size_t at = 0; at < rows.keyCount; ++at) {
            const TableColumn& column = table.columns[rows.columns[at]];
            const std::string name = quoted(column.name);
            const std::string equal = name + " = " + oracleMark(column);
            const bool allowsNull = !column.notNull && hasNull(*rows.rows, at);
            conditions.push_back(allowsNull ? fmt::format("({} OR {} IS NULL AND ? IS NULL)", equal, name) : equal);
            bound.insert(bound.end(), allowsNull ? 2 : 1, at);
        }
        return joined(conditions, " AND ");
    }

    /// `query` ends where conditions on `owner` and on the column `nameColumn` can follow.
    std::vector<std::vector<std::optional<std::string>>> about(const char* query, const char* nameColumn,
                                                               const Object& object) {
        return rowsOf(Statement(query) << " owner = " << textValue(object.schema)
                                       << fmt::format(" AND {} = ", nameColumn) << textValue(object.name));
    }

    /// Its SQL, and the first number that it has not cached.
    std::pair<std::string, std::int64_t> findSequence(const std::string& sequence) {
        const auto [schema, bare] = splitTableName(sequence);
        const auto found =
            rowsOf(Statement("SELECT sequence_owner, sequence_name, last_number FROM all_sequences WHERE "
                             "UPPER(sequence_owner) = UPPER(")
                   << textValue(schema.empty() ? defaultSchema() : schema) << ") AND UPPER(sequence_name) = UPPER("
                   << textValue(bare) << ") ORDER BY DECODE(sequence_name, " << textValue(bare) << ", 0, 1)");
        if (found.empty()) {
            failOnMissingSequence(sequence);
        }
        return {sqlFor({*found[0][0], *found[0][1]}), std::stoll(*found[0][2])};
    }

    /// Restarting it would be DDL, so its numbers are drawn until it is ahead.
    void advanceCounter(const Table& table, const std::string& column) {
        const auto [schema, bare] = splitTableName(table.sql);
        for (const auto& row : about("SELECT sequence_name FROM all_tab_identity_cols WHERE identity_options NOT LIKE "
                                     "'%INCREMENT BY: -%' AND identity_options LIKE '%CYCLE_FLAG: N%' AND",
                                     "table_name", {schema, bare})) {
            link().execute(fmt::format("DECLARE top NUMBER; BEGIN SELECT MAX({}) INTO top FROM {}; "
                                       "WHILE {}.NEXTVAL < top LOOP NULL; END LOOP; END;",
                                       quoted(column), table.sql, sqlFor({schema, *row[0]})));
        }
    }

    std::string defaultSchema() override {
        return *rowsOf("SELECT SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA') FROM dual")[0][0];
    }

    void complete(Table& table, const Object& object) override {
        for (const auto& row :
             about("SELECT column_name, LOWER(data_type), CASE WHEN data_type IN ('NUMBER', 'FLOAT') THEN "
                   "NVL(data_precision, NVL2(data_scale, 38, 0)) WHEN char_length > 0 THEN char_length ELSE "
                   "data_length END, NVL(data_scale, 0), char_used, virtual_column FROM all_tab_cols WHERE",
                   "table_name", object)) {
            const OdbcColumn described{
                .name = *row[0], .typeName = *row[1], .size = std::stoll(*row[2]), .scale = std::stoi(*row[3])};
            if (TableColumn* column = retype(table, oracleColumn(described, {row[4] == "B", isUnicode_}))) {
                // A default cannot be asked for by a SELECT without FROM.
                column->fill = row[5] == "YES" ? Fill::Computed : column->fill == Fill::Null ? Fill::Null : Fill::Other;
            }
        }
        for (const auto& row :
             about("SELECT column_name, generation_type FROM all_tab_identity_cols WHERE", "table_name", object)) {
            if (const auto column = std::ranges::find(table.columns, *row[0], &TableColumn::name);
                column != table.columns.end()) {
                column->refusal = column->type.kind == Kind::Integer ? column->refusal : nullptr;
                column->type = {Kind::Integer};
                column->fill = row[1] == "ALWAYS" ? Fill::Computed : Fill::Counter;
            }
        }
        for (const auto& row :
             about("SELECT index_name FROM all_constraints WHERE constraint_type = 'P' AND", "table_name", object)) {
            for (TableIndex& index : table.indexes) {
                index.isPrimary = index.name == row[0];
            }
        }
    }

    void configure() override {
        link().execute("ALTER SESSION DISABLE COMMIT IN PROCEDURE");
        isUnicode_ = rowsOf("SELECT value FROM nls_database_parameters WHERE parameter = 'NLS_CHARACTERSET'")[0][0] ==
                     "AL32UTF8";
    }

    /// A lock of DBMS_LOCK outlasts a commit, and needs no table. 6 is exclusive.
    bool tryLock(const std::string& key) {
        const std::string status = *rowsOf(Statement("SELECT DBMS_LOCK.REQUEST(ORA_HASH(")
                                           << textValue(key) << ", 1073741823), 6, 0) FROM dual")[0][0];
        if (status != "0" && status != "1" && status != "4") {
            throw Failure(fmt::format("DBMS_LOCK.REQUEST failed with {}. Run the job again.", status), "connection");
        }
        return status != "1";
    }

    void begin(const std::vector<std::string>& claimed) override {
        locked_ = takeTurns(claimed, [&](const std::string& key) { return tryLock(key); });
        odbc().session().begin();
        link().execute("SET TRANSACTION READ ONLY");
        lockTables();
    }

    void lockTables() {
        if (!locked_.empty()) {
            link().execute(fmt::format("LOCK TABLE {} IN EXCLUSIVE MODE WAIT {}", joined(locked_),
                                       std::clamp<std::int64_t>(settings().lockTimeout.count(), 0, 1'000'000)));
        }
    }

    std::vector<std::string> locked_;
    std::vector<std::string> undos_;
    bool isUnicode_ = true;
    bool hasWritten_ = false;
};

} // namespace

std::unique_ptr<Database> openOracle(const ConnectionSettings& settings, const Patience& patience,
                                     std::unique_ptr<OdbcSession> session) {
    return std::make_unique<OracleDatabase>(settings, patience,
                                            handOver(std::make_unique<OracleLink>(std::move(session))));
}

} // namespace mw
