#include "core/db/odbc/sqlserver_database.h"

#include "core/base/text.h"
#include "core/db/odbc/odbc_database.h"
#include "core/db/odbc/sqlserver_types.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

using Fill = TableColumn::Fill;

class SqlServerLink : public OdbcLink {
public:
    explicit SqlServerLink(std::unique_ptr<OdbcSession> opened) : OdbcLink(std::move(opened), {.brackets = true}) {}

    TableColumn columnOf(const OdbcColumn& described) const override {
        OdbcColumn bare = described;
        // The driver calls a counter's type "int identity" or "numeric() identity".
        bare.typeName = described.typeName.substr(0, described.typeName.find_first_of(" ("));
        return sqlServerColumn(bare);
    }

private:
    std::string markFor(const Parameter& value) const override {
        if (value.type.isTextual()) {
            return "?";
        }
        OdbcColumn type = sqlServerTypeFor({.type = value.type}, false);
        if (value.type.isFreeDecimal() && value.text) {
            const std::size_t point = value.text->find('.');
            type.scale = point == std::string::npos ? 0 : static_cast<int>(value.text->size() - point - 1);
        }
        return fmt::format("CAST(? AS {})", sqlServerColumn(type).declared);
    }

    /// There is no read-only transaction, and a second statement needs no semicolon. These words are all reserved, so
    /// no query has them as names.
    void checkQuery(const std::vector<std::string>& tokens) const override {
        OdbcLink::checkQuery(tokens);
        if (hasAny(tokens,
                   {"alter",    "backup",     "begin",       "checkpoint", "commit",   "create", "dbcc",    "declare",
                    "deny",     "drop",       "exec",        "execute",    "grant",    "if",     "kill",    "restore",
                    "revert",   "revoke",     "reconfigure", "rollback",   "save",     "set",    "setuser", "shutdown",
                    "truncate", "updatetext", "use",         "while",      "writetext"})) {
            failOnWritingQuery();
        }
    }
};

class SqlServerDatabase : public OdbcDatabase {
public:
    using OdbcDatabase::OdbcDatabase;

    TableColumn columnFor(const Field& field, bool isKey) override {
        TableColumn column = sqlServerColumn(sqlServerTypeFor(field, isKey));
        if (column.declared.starts_with("nvarchar")) {
            // The usual collations would take two keys that differ in letter case for one.
            column.declared += " COLLATE Latin1_General_100_BIN2";
        }
        return column;
    }

    Statement atOrAfter(const std::string& columnSql, const TableColumn& column, const Parameter& since) override {
        // A datetime that shows as .007 is compared as .00667.
        return column.declared == "datetime" && since.type.kind == Kind::Timestamp
                   ? Statement(columnSql + " >= DATEADD(millisecond, -1, ") << since << ")"
                   : OdbcDatabase::atOrAfter(columnSql, column, since);
    }

    std::string incarnation(const Table& table, bool /*forWriting*/) override {
        const auto found = about("SELECT CONCAT(object_id, ' ', CONVERT(varchar(30), create_date, 126)) FROM "
                                 "sys.objects WHERE",
                                 table.sql);
        return found.empty() ? "" : *found[0][0];
    }

    std::int64_t peek(const std::string& sequence) override {
        const auto found = about("SELECT CAST(current_value AS bigint) + IIF(last_used_value IS NULL, 0, "
                                 "CAST(increment AS bigint)) FROM sys.sequences WHERE",
                                 sequenceSql(sequence));
        if (found.empty()) {
            failOnMissingSequence(sequence);
        }
        return std::stoll(*found[0][0]);
    }

    std::vector<std::int64_t> draw(const std::string& sequence, std::size_t count) override {
        std::vector<std::int64_t> numbers;
        if (count == 0) {
            return numbers;
        }
        const auto range = rowsOf(
            Statement(
                "SET NOCOUNT ON; DECLARE @first sql_variant, @step sql_variant, @cycles int, @name nvarchar(776) = ")
            << textValue(sequenceSql(sequence))
            << fmt::format("; EXEC sys.sp_sequence_get_range @sequence_name = @name, @range_size = {}, "
                           "@range_first_value = @first OUTPUT, @range_cycle_count = @cycles OUTPUT, "
                           "@sequence_increment = @step OUTPUT; "
                           "SELECT CAST(@first AS bigint), CAST(@step AS bigint), @cycles",
                           count))[0];
        if (range[2] != "0") {
            throw Failure(fmt::format("The sequence {} has started over. Raise its limit.", quote(sequence)),
                          "sequence");
        }
        while (numbers.size() < count) {
            numbers.push_back(numbers.empty() ? std::stoll(*range[0]) : numbers.back() + std::stoll(*range[1]));
        }
        return numbers;
    }

    /// A snapshot does not go with DDL, and the tables are locked by now. XACT_ABORT makes any error undo the load; any
    /// sooner, it would end the transaction when a cursor is closed early.
    void beginWrites() override { link().execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SET XACT_ABORT ON"); }

    std::int64_t execute(const Statement& statement) override {
        if (!statement.isUsers) {
            return link().execute(statement);
        }
        if (hasAny(codeTokens(statement.text(" 0 ", false), syntax()),
                   {"commit", "rollback", "tran", "transaction", "implicit_transactions", "xact_abort", "use"})) {
            failOnTransactionControl();
        }
        const std::string before = transactionId();
        const std::int64_t matched = link().execute(statement);
        if (transactionId() != before) {
            throw Failure("A procedure ended the load's transaction, so some of the load may be committed. Take its "
                          "COMMIT or ROLLBACK out, and run the job again.");
        }
        return matched;
    }

    /// A value that is given for an identity column moves its counter ahead.
    void insert(const Table& table, const RowSet& rows, const Progress& progress) override {
        const bool hasCounter = std::ranges::any_of(
            rows.columns, [&](std::size_t column) { return table.columns[column].fill == Fill::Counter; });
        if (hasCounter) {
            link().execute("SET IDENTITY_INSERT " + table.sql + " ON");
        }
        ServerDatabase::insert(table, rows, progress);
        if (hasCounter) {
            link().execute("SET IDENTITY_INSERT " + table.sql + " OFF");
        }
    }

    void commit() override { odbc().session().commit(); }

private:
    /// `query` ends where a condition on object_id can follow.
    std::vector<std::vector<std::optional<std::string>>> about(const char* query, const std::string& objectSql) {
        return rowsOf(Statement(query) << " object_id = OBJECT_ID(" << textValue(objectSql) << ")");
    }

    /// Reading a table starts the transaction, if it has not started.
    std::string transactionId() { return *rowsOf("SELECT TOP (1) CURRENT_TRANSACTION_ID() FROM sys.schemas")[0][0]; }

    std::string sequenceSql(const std::string& sequence) {
        const auto [schema, bare] = splitTableName(sequence);
        return sqlFor({schema, bare});
    }

    std::string defaultSchema() override { return rowsOf("SELECT SCHEMA_NAME()")[0][0].value_or("dbo"); }

    void complete(Table& table, const Object& /*object*/) override {
        for (const auto& row : about("SELECT name, COALESCE(TYPE_NAME(system_type_id), TYPE_NAME(user_type_id)), "
                                     "IIF([precision] > 0, [precision], COLUMNPROPERTY(object_id, name, 'Precision')), "
                                     "scale, CAST(COLLATIONPROPERTY(collation_name, 'CodePage') AS int), is_identity, "
                                     "IIF(is_computed = 1 OR generated_always_type > 0 OR system_type_id = 189, 1, 0) "
                                     "FROM sys.columns WHERE",
                                     table.sql)) {
            const OdbcColumn described{.name = *row[0],
                                       .typeName = *row[1],
                                       .size = std::stoll(row[2].value_or("0")),
                                       .scale = std::stoi(*row[3])};
            if (TableColumn* column = retype(table, sqlServerColumn(described, std::stoi(row[4].value_or("0"))))) {
                column->type = row[5] == "1" ? Type{Kind::Integer} : column->type;
                column->fill = row[6] == "1" ? Fill::Computed : row[5] == "1" ? Fill::Counter : column->fill;
            }
        }
        for (const auto& row : about("SELECT CAST(last_value AS bigint) FROM sys.identity_columns WHERE", table.sql)) {
            table.counter = std::stoll(row[0].value_or("0"));
        }
        for (const auto& row : about("SELECT name, is_primary_key, ignore_dup_key FROM sys.indexes WHERE", table.sql)) {
            for (TableIndex& index : table.indexes) {
                index.isPrimary = index.isPrimary || (index.name == row[0] && row[1] == "1");
            }
            if (row[2] == "1") {
                table.whyUnwritable = "has an index with IGNORE_DUP_KEY, which drops rows in silence. Turn that off";
            }
        }
    }

    /// ANSI_WARNINGS makes cutting a value an error.
    void configure() override {
        link().execute(fmt::format("SET ANSI_WARNINGS, ANSI_NULLS, ANSI_PADDING, ARITHABORT, QUOTED_IDENTIFIER ON; "
                                   "SET NOCOUNT OFF; SET XACT_ABORT OFF; SET DATEFORMAT ymd; "
                                   "SET TEXTSIZE 2147483647; SET LOCK_TIMEOUT {}",
                                   std::clamp<std::int64_t>(settings().lockTimeout.count(), 0, 2'000'000) * 1000));
    }

    bool tryLock(const std::string& key) {
        const int status = std::stoi(
            *rowsOf(Statement("SET NOCOUNT ON; DECLARE @status int, @key nvarchar(255) = ")
                    << textValue(key)
                    << "; EXEC @status = sys.sp_getapplock @key, 'Exclusive', 'Session', 0; SELECT @status")[0][0]);
        if (status < -1) {
            throw Failure(fmt::format("sp_getapplock failed with {}. Let the user call it.", status), "connection");
        }
        return status >= 0;
    }

    /// Without snapshots, only locks that are kept make sure that no row is missed or read twice.
    void begin(const std::vector<std::string>& claimed) override {
        const auto existing = takeTurns(claimed, [&](const std::string& key) { return tryLock(key); });
        const auto state = rowsOf("SELECT snapshot_isolation_state FROM sys.databases WHERE name = DB_NAME()");
        link().execute(!state.empty() && state[0][0] == "1" ? "SET TRANSACTION ISOLATION LEVEL SNAPSHOT"
                                                            : "SET TRANSACTION ISOLATION LEVEL SERIALIZABLE");
        odbc().session().begin();
        for (const std::string& table : existing) {
            rowsOf("SELECT TOP (1) 1 FROM " + table + " WITH (TABLOCKX, HOLDLOCK)");
        }
    }

    /// The union keeps an identity column from being one in the copy.
    std::string createStage(const Table& table, const RowSet& /*rows*/, const std::string& columns) override {
        std::string name = '#' + stageName();
        link().execute(fmt::format("SELECT {0} INTO {1} FROM {2} WHERE 1 = 0 UNION ALL SELECT {0} FROM {2} WHERE 1 = 0",
                                   columns, name, table.sql));
        return name;
    }

    /// `=` can use an index, but ignores spaces at the end, and letter case in most collations.
    std::string keyEquals(const TableColumn& column, const std::string& stored, const std::string& staged) override {
        return fmt::format(fmt::runtime(column.type.isTextual() && column.native.empty()
                                            ? "{0} = {1} AND DATALENGTH({0}) = DATALENGTH({1}) AND "
                                              "CAST({0} AS varbinary(max)) = CAST({1} AS varbinary(max))"
                                            : "{0} = {1}"),
                           stored, staged);
    }

    std::pair<std::int64_t, std::int64_t> updateFrom(const Table& table, const RowSet& /*rows*/,
                                                     const Staged& staged) override {
        std::vector<std::string> assignments;
        for (const auto& [column, value] : staged.assignments) {
            assignments.push_back(fmt::format("{} = {}", column, value));
        }
        const std::int64_t matched = link().execute(fmt::format(
            "UPDATE t SET {} FROM {} t JOIN {} s ON {}", joined(assignments), table.sql, staged.name, staged.match));
        return {matched, matched};
    }

    std::int64_t deleteBy(const Table& table, const Staged& staged) override {
        return link().execute(fmt::format("DELETE t FROM {} t JOIN {} s ON {}", table.sql, staged.name, staged.match));
    }
};

} // namespace

std::unique_ptr<Database> openSqlServer(const ConnectionSettings& settings, const Patience& patience,
                                        std::unique_ptr<OdbcSession> session) {
    return std::make_unique<SqlServerDatabase>(settings, patience,
                                               handOver(std::make_unique<SqlServerLink>(std::move(session))));
}

} // namespace mw
