#include "core/db/postgres/postgres_database.h"

#include "core/base/text.h"
#include "core/db/postgres/postgres_catalogue.h"
#include "core/db/postgres/postgres_link.h"
#include "core/db/postgres/postgres_types.h"
#include "core/db/workshop.h"
#include "core/sql/dialects/dialects.h"
#include "core/sql/names.h"

#include <QRandomGenerator>

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace mw {
namespace {

bool endsTransaction(const Statement& statement) {
    static constexpr std::array<std::string_view, 8> words{"begin",    "start", "commit",    "end",
                                                           "rollback", "abort", "savepoint", "release"};
    return std::ranges::count(words, statement.opening.substr(0, statement.opening.find(' '))) > 0 ||
           statement.opening == "prepare transaction";
}

/// Whether the server may store a value that differs from its text as the same value.
bool isRespelt(const TableColumn& column) {
    return !column.native.empty() && !column.normalise;
}

class PostgresDatabase : public ServerDatabase, Workshop {
public:
    PostgresDatabase(const ConnectionSettings& settings, const Patience& patience, Connect connect,
                     bool overridesIdentity)
        : ServerDatabase(settings, patience, std::move(connect)), overridesIdentity_(overridesIdentity) {}

    std::string version() override { return "PostgreSQL " + *rowsOf("SELECT current_setting('server_version')")[0][0]; }
    SqlSyntax syntax() override { return {.dollarQuotes = true}; }
    std::string quoted(std::string_view name) override { return quotedWith('"', name); }
    TableColumn columnFor(const Field& field, bool /*isKey*/) override {
        checkPostgresName(field.name);
        return postgresColumn(field.name, postgresTypeFor(field));
    }

    bool storesInHeaps() const override { return true; }

    std::vector<std::string> tableNames() override { return postgresTableNames(*this); }
    Table table(const std::string& name) override {
        Table table = findPostgresTable(*this, name);
        if (table.exists) {
            describePostgresTable(*this, table);
        }
        return table;
    }
    std::vector<IndexRebuild> rebuildableIndexes(const Table& table) override {
        return postgresIndexRebuilds(*this, table);
    }
    std::string incarnation(const Table& table, bool /*forWriting*/) override {
        return *rowsOf(Statement("SELECT CAST(CAST(").append(regclass(table)) << " AS oid) AS bigint)")[0][0];
    }

    std::vector<TableColumn> describe(const Statement& query) override {
        recover();
        const bool isQuery = !endsTransaction(query);
        std::vector<TableColumn> columns =
            guarded([&] { return isQuery ? link().describe(query) : std::vector<TableColumn>(); });
        static constexpr std::array<std::string_view, 5> writes{"insert", "update", "delete", "merge", "call"};
        if (columns.empty() || std::ranges::count(writes, query.opening.substr(0, query.opening.find(' '))) > 0) {
            failOnWritingQuery();
        }
        return columns;
    }

    std::unique_ptr<Cursor> read(const Statement& query) override {
        recover();
        return guarded([&] { return std::make_unique<WatchedCursor>(link().read(query), needsRecovery_); });
    }

    std::int64_t peek(const std::string& sequence) override {
        const auto found = rowsOf(
            Statement("SELECT coalesce(pg_sequence_last_value(seqrelid) + seqincrement, seqstart) FROM pg_sequence "
                      "WHERE seqrelid = ")
                .append(sequenceNamed(sequence)));
        if (found.empty()) {
            failOnMissingSequence(sequence);
        }
        return std::stoll(*found[0][0]);
    }

    std::vector<std::int64_t> draw(const std::string& sequence, std::size_t count) override {
        beginWrites();
        std::vector<std::int64_t> numbers;
        for (const auto& row : rowsOf(Statement("SELECT nextval(s) FROM (SELECT ").append(sequenceNamed(sequence))
                                      << fmt::format(" s OFFSET 0) named, generate_series(1, {})", count))) {
            numbers.push_back(std::stoll(*row[0]));
        }
        beginReads();
        return numbers;
    }

    void beginWrites() override {
        if (!isReading_) {
            return;
        }
        link().execute("ROLLBACK TO reading");
        link().execute("RELEASE reading");
        isReading_ = needsRecovery_ = false;
    }

    void defineShared(const std::string& tableSql, const std::string& definition) override {
        takeTurn(tableSql, [&] { return tryLock("pg_try_advisory_xact_lock", folded(tableSql)); });
        link().execute(fmt::format("CREATE TABLE IF NOT EXISTS {} ({})", tableSql, definition));
    }

    std::int64_t execute(const Statement& statement) override {
        if (endsTransaction(statement)) {
            failOnTransactionControl();
        }
        return link().execute(statement);
    }

    void insert(const Table& table, const RowSet& rows, const Progress& progress) override {
        link().insert(fmt::format("{} ({}){}", table.sql, columnList(table, rows.columns),
                                  overridesIdentity_ ? "" : " OVERRIDING SYSTEM VALUE"),
                      table, rows, progress);
        for (const std::size_t column : rows.columns) {
            if (table.columns[column].fill == TableColumn::Fill::Counter) {
                advanceCounter(table, table.columns[column].name);
            }
        }
    }

    std::int64_t applyStep(const Table& table, const PushedChange::Step& step) override {
        allowJoinsOutOfOrder(step.findsBy.empty() || !fitsInMemory(table, step.findsBy));
        const std::int64_t matched = link().execute(step.sql);
        allowJoinsOutOfOrder(true);
        return matched;
    }

    void prepareCommit() override {
        link().execute("SET CONSTRAINTS ALL IMMEDIATE");
        for (const auto& [name, table] : std::exchange(sharedStages_, {})) {
            link().execute("DROP TABLE IF EXISTS " + table);
        }
    }

    Workshop* workshop() override {
        if (!std::exchange(hasWorkshop_, true)) {
            link();
            beginWrites();
            std::ranges::for_each(dialect().prepareSession(), [this](const std::string& sql) { run(sql); });
            // Windows run in the leader, which is left free for them while the workers merge their small sorted runs. A
            // parallel hash would need more shared memory than a container has.
            run("SELECT set_config(name, value, true) FROM (VALUES ('parallel_tuple_cost', '0'), "
                "('parallel_leader_participation', 'off'), ('enable_parallel_hash', 'off'), ('work_mem', '16MB'), "
                "('hash_mem_multiplier', '32')) t(name, value)");
            stageSchema_ = rowsOf("SELECT CASE WHEN has_schema_privilege(current_schema(), 'CREATE') THEN "
                                  "quote_ident(current_schema()) END")[0][0];
        }
        return this;
    }

private:
    const sql::Dialect& dialect() const override { return sql::postgresql(); }

    /// Parallel workers cannot read a temporary table. No other session sees this one, which no commit outlives.
    std::string workTable(const std::string& name) override {
        if (!stageSchema_ || !name.starts_with(sql::stagePrefix)) {
            return dialect().workTable(name);
        }
        const std::uint64_t token = QRandomGenerator::system()->generate64();
        return sharedStages_.try_emplace(name, fmt::format("{}.{}_{:x}", *stageSchema_, name, token)).first->second;
    }

    void run(const std::string& sql) override { link().execute(sql); }

    /// A read-only transaction may still fill a temporary table.
    void keepUsers(const std::string& table, const sql::Printed& query) override {
        run(dialect().keep(table, query)[0] + " WITH NO DATA");
        run("SAVEPOINT users");
        run("SET LOCAL transaction_read_only = on");
        run("INSERT INTO " + table + ' ' + query.whole());
        run("RELEASE users");
    }

    void fill(const Table& table, const RowSet& rows) override {
        link().insert(table.sql, table, rows, [](std::size_t /*rows*/) {});
    }

    /// Notes a query that fails or is left unfinished, since either spoils the transaction for the next.
    class WatchedCursor : public Cursor {
    public:
        WatchedCursor(std::unique_ptr<Cursor> cursor, bool& needsRecovery)
            : cursor_(std::move(cursor)), needsRecovery_(needsRecovery) {}
        ~WatchedCursor() override { needsRecovery_ = needsRecovery_ || !atEnd_; }

        Batch fetch(std::size_t mostRows) override {
            Batch batch = cursor_->fetch(mostRows);
            atEnd_ = batch.rows == 0;
            return batch;
        }

    private:
        std::unique_ptr<Cursor> cursor_;
        bool& needsRecovery_;
        bool atEnd_ = false;
    };

    template <typename Action>
    std::invoke_result_t<Action> guarded(const Action& action) {
        try {
            return action();
        } catch (const Failure&) {
            needsRecovery_ = true;
            throw;
        }
    }

    void recover() {
        if (std::exchange(needsRecovery_, false) && isReading_) {
            beginWrites();
            beginReads();
        }
    }

    void configure() override {
        // A timeout of 0 would mean none.
        link().execute(fmt::format(
            "SELECT set_config(name, value, false) FROM (VALUES ('TimeZone', 'UTC'), ('DateStyle', 'ISO, YMD'), "
            "('IntervalStyle', 'postgres'), ('extra_float_digits', '3'), ('bytea_output', 'hex'), ('jit', 'off'), "
            "('standard_conforming_strings', 'on'), ('lock_timeout', '{}')) t(name, value)",
            std::clamp<std::int64_t>(settings().lockTimeout.count(), 0, 2'000'000) * 1000 + 1));
    }

    bool tryLock(const char* function, const std::string& name) {
        return rowsOf(Statement(fmt::format("SELECT CAST({}(hashtextextended(CAST(", function))
                      << textValue("mapwright " + name) << " AS text), 0)) AS int)")[0][0] == "1";
    }

    /// The turn is taken outside the transaction, whose first query would fix its snapshot before the wait.
    void begin(const std::vector<std::string>& claimed) override {
        std::map<std::string, std::string> names;
        for (const std::string& name : claimed) {
            names[folded(findPostgresTable(*this, name).sql)] = name;
        }
        for (const auto& entry : names) {
            takeTurn(entry.second, [&] { return tryLock("pg_try_advisory_lock", entry.first); });
        }
        std::vector<std::string> existing;
        for (const std::string& name : claimed) {
            if (const Table table = findPostgresTable(*this, name); table.exists && table.whyUnwritable.empty()) {
                existing.push_back(table.sql);
            }
        }
        std::ranges::sort(existing);
        link().execute("BEGIN ISOLATION LEVEL REPEATABLE READ");
        if (!existing.empty()) {
            link().execute("LOCK TABLE " + joined(existing) + " IN SHARE ROW EXCLUSIVE MODE");
        }
        beginReads();
    }

    /// Inside a savepoint, read-only is something that a query cannot undo and the run can.
    void beginReads() {
        link().execute("SAVEPOINT reading");
        link().execute("SET LOCAL transaction_read_only = on");
        isReading_ = true;
    }

    Statement sequenceNamed(const std::string& sequence) {
        const auto [schema, bare] = splitTableName(sequence);
        const std::string exact = (schema.empty() ? "" : quoted(schema) + '.') + quoted(bare);
        return Statement("coalesce(to_regclass(CAST(")
               << textValue(exact) << " AS text)), to_regclass(CAST(" << textValue(folded(exact)) << " AS text)))";
    }

    /// Only ever forward, since a rollback does not take it back.
    void advanceCounter(const Table& table, const std::string& column) {
        link().execute(
            Statement("SELECT setval(s, greatest) FROM CAST(pg_get_serial_sequence(CAST(")
            << textValue(table.sql) << " AS text), CAST(" << textValue(column)
            << fmt::format(
                   " AS text)) AS regclass) s JOIN pg_sequence ON seqrelid = s, (SELECT max({}) AS greatest FROM {}) t "
                   "WHERE seqincrement > 0 AND greatest > coalesce(pg_sequence_last_value(s), seqstart - 1)",
                   quoted(column), table.sql));
    }

    std::string createStage(const Table& table, const RowSet& /*rows*/, const std::string& columns) override {
        std::string name = "pg_temp." + stageName();
        link().execute(fmt::format("CREATE TEMP TABLE {} ON COMMIT DROP AS SELECT {} FROM {} WITH NO DATA", name,
                                   columns, table.sql));
        return name;
    }

    /// The planner needs to know how few the staged rows are, to go by an index; a small sample tells it that.
    void analyse(const Staged& staged) {
        link().execute(
            "SELECT set_config('default_statistics_target', '10', true), set_config('work_mem', '128MB', true)");
        link().execute("ANALYZE " + staged.name);
    }

    /// Whether rows can be found one by one, through an index, without going to the disk for each.
    bool fitsInMemory(const Table& table, const std::vector<std::string>& keys) {
        return table.isUniqueBy(keys) && !rowsOf(Statement("SELECT 1 WHERE pg_table_size(").append(regclass(table))
                                                 << ") BETWEEN 1 AND pg_size_bytes(current_setting('shared_buffers'))")
                                              .empty();
    }

    /// An update adds to every index of its table, which is a third faster in the order of their keys.
    void allowJoinsOutOfOrder(bool isAllowed) {
        for (const char* join : {"hashjoin", "mergejoin"}) {
            link().execute(fmt::format("SET LOCAL enable_{} TO {}", join, isAllowed ? "DEFAULT" : "off"));
        }
    }

    std::pair<std::int64_t, std::int64_t> updateFrom(const Table& table, const RowSet& rows,
                                                     const Staged& staged) override {
        analyse(staged);
        std::vector<std::string> assignments;
        std::vector<std::string> differences;
        for (const auto& [column, value] : staged.assignments) {
            assignments.push_back(fmt::format("{} = {}", column, value));
            differences.push_back(fmt::format("CAST(t.{} AS text) IS DISTINCT FROM CAST({} AS text)", column, value));
        }
        const std::string update = fmt::format("UPDATE {} t SET {} FROM {} s WHERE {}", table.sql, joined(assignments),
                                               staged.name, staged.match);
        if (std::ranges::none_of(rows.columns, [&](std::size_t column) { return isRespelt(table.columns[column]); })) {
            PushedChange::Step step{update};
            for (const std::size_t column : std::span(rows.columns).first(rows.isInKeyOrder ? rows.keyCount : 0)) {
                step.findsBy.push_back(table.columns[column].name);
            }
            const std::int64_t matched = applyStep(table, step);
            return {matched, matched};
        }
        const auto matched =
            rowsOf(fmt::format("SELECT count(*) FROM {} t, {} s WHERE {}", table.sql, staged.name, staged.match));
        return {std::stoll(*matched[0][0]),
                link().execute(fmt::format("{} AND ({})", update, joined(differences, " OR ")))};
    }

    std::int64_t deleteBy(const Table& table, const Staged& staged) override {
        analyse(staged);
        return link().execute(
            fmt::format("DELETE FROM {} t USING {} s WHERE {}", table.sql, staged.name, staged.match));
    }

    const bool overridesIdentity_;
    bool isReading_ = false;
    bool needsRecovery_ = false;
    bool hasWorkshop_ = false;
    std::optional<std::string> stageSchema_;
    std::map<std::string, std::string> sharedStages_;
};

} // namespace

std::unique_ptr<Database> openPostgres(const ConnectionSettings& settings, const Patience& patience) {
    return openPostgres(
        settings, patience, [settings, stop = patience.stop] { return connectPostgres(settings, stop); }, true);
}

std::unique_ptr<Database> openPostgres(const ConnectionSettings& settings, const Patience& patience,
                                       ServerDatabase::Connect connect, bool overridesIdentity) {
    return std::make_unique<PostgresDatabase>(settings, patience, std::move(connect), overridesIdentity);
}

} // namespace mw
