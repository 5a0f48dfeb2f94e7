#include "core/db/sqlite/sqlite_database.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/db/sqlite/sqlite_session.h"
#include "core/db/sqlite/sqlite_types.h"
#include "core/values/print.h"

#include <QRandomGenerator>

#include <fmt/core.h>
#include <sqlite3.h>

#include <algorithm>

namespace mw {
namespace {

std::vector<TableColumn> columnsOf(sqlite3_stmt* query) {
    std::vector<TableColumn> columns;
    for (int column = 0; column < sqlite3_column_count(query); ++column) {
        const char* declared = sqlite3_column_decltype(query, column);
        columns.push_back(sqliteColumn(sqlite3_column_name(query, column), declared != nullptr ? declared : ""));
    }
    return columns;
}

class SqliteCursor : public Cursor {
public:
    SqliteCursor(SqliteSession& session, SqliteStatement query)
        : session_(session), query_(std::move(query)), columns_(columnsOf(query_.get())) {}
    ~SqliteCursor() override {
        const std::scoped_lock lock(session_.mutex());
        query_.reset();
    }

    Batch fetch(std::size_t mostRows) override {
        const std::scoped_lock lock(session_.mutex());
        Batch batch;
        Arena& arena = batch.newArena();
        Value* const cells = arena.column(columns_.size() * mostRows);
        for (std::size_t bytes = 0; batch.rows < mostRows && bytes < limits::megabyte && !atEnd_;) {
            atEnd_ = !session_.step(query_.get());
            for (std::size_t column = 0; !atEnd_ && column < columns_.size(); ++column) {
                const Value cell = cells[column * mostRows + batch.rows] = read(column, arena);
                bytes += cell.isNull() ? 0 : cell.text().size();
            }
            batch.rows += atEnd_ ? 0 : 1;
        }
        for (std::size_t column = 0; column < columns_.size(); ++column) {
            batch.columns.push_back(cells + column * mostRows);
        }
        return batch;
    }

private:
    static Value spell(Value value, Kind kind, Arena& arena) {
        std::array<char, longestNumber> buffer{};
        return arena.text({buffer.data(), printNumber(buffer.data(), value, {kind})});
    }

    Value read(std::size_t column, Arena& arena) const {
        sqlite3_value* value = sqlite3_column_value(query_.get(), static_cast<int>(column));
        const int storage = sqlite3_value_type(value);
        if (storage == SQLITE_NULL) {
            return {};
        }
        if (storage == SQLITE_INTEGER) {
            return spell(Value::number(sqlite3_value_int64(value)), Kind::Integer, arena);
        }
        // A decimal is its 15 digits, which SQLite's own text gives; the rest is the noise of a double.
        if (storage == SQLITE_FLOAT && columns_[column].type.kind != Kind::Decimal) {
            return spell(Value::real(sqlite3_value_double(value)), Kind::Float, arena);
        }
        const auto* bytes = storage == SQLITE_BLOB ? static_cast<const char*>(sqlite3_value_blob(value))
                                                   : reinterpret_cast<const char*>(sqlite3_value_text(value));
        const int size = sqlite3_value_bytes(value);
        if (storage == SQLITE_BLOB) {
            return arena.text("\\x" + QByteArray::fromRawData(bytes, size).toHex().toStdString());
        }
        const Value text = arena.text({bytes, static_cast<std::size_t>(size)});
        return columns_[column].paddedTo > 0 ? withoutPadding(text) : text;
    }

    SqliteSession& session_;
    SqliteStatement query_;
    std::vector<TableColumn> columns_;
    bool atEnd_ = false;
};

class SqliteDatabase : public Database {
public:
    SqliteDatabase(const ConnectionSettings& settings, Patience patience)
        : session_(settings.database, settings.lockTimeout, std::move(patience)) {}

    std::string version() override {
        tableNames();
        return std::string("SQLite ") + sqlite3_libversion() +
               (session_.isMissing() ? "; a load will create the file" : "");
    }
    SqlSyntax syntax() override { return {.brackets = true, .backticks = true}; }
    std::string quoted(std::string_view name) override { return quotedWith('"', name); }
    TableColumn columnFor(const Field& field, bool /*isKey*/) override {
        return sqliteColumn(field.name, isBinary(field.native) ? "BLOB" : sqliteTypeFor(field.type));
    }
    bool interleavesCursors() const override { return true; }

    Statement atOrAfter(const std::string& columnSql, const TableColumn& /*column*/, const Parameter& since) override {
        if (since.type.isTime()) {
            // Only text that starts as an ISO date sorts as its time does, and an offset may put it a day out.
            return Statement(fmt::format(
                       "({0} NOT GLOB '[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]*' OR {0} >= coalesce(date(substr(",
                       columnSql))
                   << since << ", 1, 10), '-1 day'), ''))";
        }
        // Text sorts after every number, unless the column's affinity makes the number text too; the + prevents that.
        return since.type.kind == Kind::Integer ? Statement("+" + columnSql + " >= ") << since : Statement("1 = 1");
    }

    /// SQLite gives a table no identity, so it gets an index of no rows, which is dropped with it.
    std::string incarnation(const Table& table, bool forWriting) override {
        const auto found =
            rowsOf(Statement("SELECT name FROM sqlite_schema WHERE name GLOB 'mapwright_table_*' AND tbl_name = ")
                   << textValue(splitTableName(table.sql).second) << " COLLATE NOCASE");
        if (!found.empty() || !forWriting) {
            return found.empty() ? "" : *found[0][0];
        }
        std::string name = fmt::format("mapwright_table_{:016x}", QRandomGenerator::global()->generate64());
        execute(fmt::format("CREATE INDEX {} ON {} ((0)) WHERE 0", name, table.sql));
        return name;
    }

    std::vector<IndexRebuild> rebuildableIndexes(const Table& table) override {
        std::vector<IndexRebuild> found;
        for (const TableIndex& index : table.indexes) {
            // The index of a constraint has no SQL, and cannot be dropped.
            for (const auto& row : rowsOf(Statement("SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL AND name = ")
                                          << textValue(index.name))) {
                found.push_back({index, "DROP INDEX " + quoted(index.name), *row[0]});
            }
        }
        return found;
    }

    void failIfMissing() const override {
        if (session_.isMissing()) {
            throw Failure(fmt::format("The database {} does not exist. Check the connection's path, which is relative "
                                      "to the job file.",
                                      printable(session_.path().string())),
                          "connection");
        }
    }

    std::vector<std::string> tableNames() override {
        std::vector<std::string> names;
        if (!session_.isMissing()) {
            for (const auto& row : rowsOf("SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') "
                                          "AND name NOT GLOB 'sqlite_*' ORDER BY name COLLATE NOCASE")) {
                names.push_back(*row[0]);
            }
        }
        return names;
    }

    Table table(const std::string& name) override {
        constexpr std::string_view mainSchema = "main.";
        const std::string bare = name.starts_with(mainSchema) ? name.substr(mainSchema.size()) : name;
        Table table{.name = name, .sql = quoted(bare), .exists = false};
        if (session_.isMissing()) {
            return table;
        }
        for (const auto& row :
             rowsOf(Statement("SELECT name, type, wr FROM pragma_table_list(") << textValue(bare) << ")")) {
            table.exists = true;
            table.sql = quoted(*row[0]);
            table.whyUnwritable = row[1] == "view" ? viewIsUnwritable : "";
            describeTable(table, *row[0], row[1] == "table" && row[2] == "0");
        }
        return table;
    }

    std::vector<TableColumn> describe(const Statement& query) override { return columnsOf(prepareQuery(query).get()); }
    std::unique_ptr<Cursor> read(const Statement& query) override {
        const std::scoped_lock lock(session_.mutex());
        return std::make_unique<SqliteCursor>(session_, prepareQuery(query));
    }

    void claim(const std::vector<std::string>& /*tables*/) override { session_.beginWriting(); }
    std::int64_t execute(const Statement& statement) override {
        session_.execute(statement);
        return session_.changes();
    }

    void insert(const Table& table, const RowSet& rows, const Progress& progress) override {
        std::vector<std::string> marks;
        for (std::size_t at = 1; at <= rows.columns.size(); ++at) {
            marks.push_back(fmt::format("?{}", at));
        }
        // A table may ask for a conflicting row to be dropped or to replace another, and no row may vanish.
        writeEach(table, rows, progress,
                  fmt::format("INSERT OR ABORT INTO {} ({}) VALUES ({})", table.sql, columnList(table, rows.columns),
                              joined(marks)));
    }

    std::int64_t update(const Table& table, const RowSet& rows, const Progress& progress) override {
        std::vector<std::string> assignments;
        for (std::size_t at = rows.keyCount; at < rows.columns.size(); ++at) {
            assignments.push_back(fmt::format("{} = ?{}", quoted(table.columns[rows.columns[at]].name), at + 1));
        }
        changeEach(table, rows, progress, fmt::format("UPDATE OR ABORT {} SET {}", table.sql, joined(assignments)));
        return rows.size();
    }

    void remove(const Table& table, const RowSet& rows, const Progress& progress) override {
        changeEach(table, rows, progress, "DELETE FROM " + table.sql);
    }

    void prepareCommit() override { session_.flush(); }
    void commit() override { session_.execute("COMMIT"); }

private:
    SqliteStatement prepareQuery(const Statement& query) {
        failIfMissing();
        SqliteStatement prepared = session_.prepare(query);
        if (sqlite3_stmt_readonly(prepared.get()) == 0 || sqlite3_column_count(prepared.get()) == 0) {
            failOnWritingQuery();
        }
        return prepared;
    }

    void describeTable(Table& table, const std::string& name, bool hasRowId) {
        TableIndex primary{.isUnique = true, .isPrimary = true};
        std::map<int, std::string> primaryParts;
        for (const auto& row :
             rowsOf(Statement("SELECT name, type, \"notnull\", dflt_value, pk, hidden FROM pragma_table_xinfo(")
                    << textValue(name) << ") WHERE hidden <> 1")) {
            TableColumn& column = table.columns.emplace_back(sqliteColumn(*row[0], *row[1]));
            column.notNull = row[2] == "1";
            column.defaultSql = row[3].value_or("");
            column.fill = row[5] != "0"                ? TableColumn::Fill::Computed
                          : !row[3]                    ? TableColumn::Fill::Null
                          : isConstantDefault(*row[3]) ? TableColumn::Fill::Constant
                                                       : TableColumn::Fill::Other;
            if (row[4] != "0") {
                primaryParts[std::stoi(*row[4])] = column.name;
            }
        }
        for (const auto& [place, column] : primaryParts) {
            primary.columns.push_back(column);
        }
        if (!primary.columns.empty()) {
            table.indexes.push_back(primary);
        }
        readIndexes(table, name);
        if (hasRowId) {
            readCounter(table, name, primary);
        }
    }

    void readIndexes(Table& table, const std::string& name) {
        for (const auto& row : rowsOf(Statement("SELECT name, \"unique\", partial FROM pragma_index_list(")
                                      << textValue(name) << ") WHERE origin <> 'pk'")) {
            TableIndex index{.name = *row[0], .isUnique = row[1] == "1"};
            bool isPlain = row[2] == "0";
            for (const auto& part :
                 rowsOf(Statement("SELECT name FROM pragma_index_info(") << textValue(index.name) << ")")) {
                isPlain = isPlain && part[0];
                index.columns.push_back(part[0].value_or(""));
            }
            index.columns.resize(isPlain ? index.columns.size() : 0);
            table.indexes.push_back(std::move(index));
        }
    }

    void readCounter(Table& table, const std::string& name, const TableIndex& primary) {
        const auto span = rowsOf(fmt::format("SELECT CAST(min(1e15, 1.0 + (SELECT max(_rowid_) FROM {0}) - "
                                             "(SELECT min(_rowid_) FROM {0})) AS INTEGER)",
                                             table.sql));
        table.rowEstimate = std::stoll(span[0][0].value_or("0"));
        if (primary.columns.size() != 1) {
            return;
        }
        TableColumn& key = table.columns[*table.schema().find(primary.columns[0])];
        if (sameName(key.declared, "integer")) {
            key.fill = TableColumn::Fill::Counter;
            if (!rowsOf("SELECT 1 FROM sqlite_schema WHERE name = 'sqlite_sequence'").empty()) {
                const auto given =
                    rowsOf(Statement("SELECT seq FROM sqlite_sequence WHERE name = ") << textValue(name));
                table.counter = given.empty() ? 0 : std::stoll(*given[0][0]);
            }
        }
    }

    /// Finds each row by its key, through an index made for the purpose if the table has none.
    void changeEach(const Table& table, const RowSet& rows, const Progress& progress, const std::string& action) {
        std::vector<std::string> names;
        std::vector<std::string> conditions;
        for (std::size_t at = 0; at < rows.keyCount; ++at) {
            const TableColumn& key = table.columns[rows.columns[at]];
            names.push_back(key.name);
            conditions.push_back(fmt::format(
                fmt::runtime(key.paddedTo > 0 ? "({0} IS ?{1} OR {0} = printf('%!-{2}s', ?{1}))" : "{0} IS ?{1}"),
                quoted(key.name), at + 1, key.paddedTo));
        }
        constexpr std::int64_t fewRows = 8;
        const bool needsIndex = rows.size() > fewRows && !table.isIndexedBy(names);
        if (needsIndex) {
            execute(fmt::format("CREATE INDEX mapwright_keys ON {} ({})", table.sql,
                                columnList(table, std::span(rows.columns).first(rows.keyCount))));
        }
        writeEach(table, rows, progress, action + " WHERE " + joined(conditions, " AND "));
        if (needsIndex) {
            execute("DROP INDEX mapwright_keys");
        }
    }

    void writeEach(const Table& table, const RowSet& rows, const Progress& progress, const std::string& sql) {
        const SqliteStatement statement = session_.prepare(sql);
        std::vector<std::string> spellings(rows.columns.size());
        std::vector<char> isBlob;
        for (const std::size_t column : rows.columns) {
            isBlob.push_back(table.columns[column].native.empty() ? 0 : 1);
        }
        for (std::size_t page = 0; page < rows.rows->pages(); ++page) {
            const Batch batch = rows.rows->read(page);
            for (std::size_t row = 0; row < batch.rows; ++row) {
                for (std::size_t at = 0; at < rows.columns.size(); ++at) {
                    const Value value = batch.columns[at][row];
                    const int number = static_cast<int>(at) + 1;
                    if (const auto bytes =
                            isBlob[at] != 0 && !value.isNull() ? fromHexSpelling(value.text()) : std::nullopt) {
                        sqlite3_bind_blob64(statement.get(), number, bytes->data(), bytes->size(), SQLITE_TRANSIENT);
                    } else {
                        bindSqlite(statement.get(), number, value, rows.rows->types()[at], spellings[at]);
                    }
                }
                try {
                    session_.step(statement.get());
                } catch (const Failure& failure) {
                    failOnRow(table, rows, batch, row, failure.what());
                }
                if (session_.changes() != 1) {
                    failOnCount(table, rows, batch, row);
                }
                sqlite3_reset(statement.get());
            }
            progress(batch.rows);
        }
    }

    [[noreturn]] void failOnCount(const Table& table, const RowSet& rows, const Batch& batch, std::size_t row) const {
        const auto shown = std::span(rows.columns).first(rows.keyCount > 0 ? rows.keyCount : rows.columns.size());
        throw Failure(fmt::format("Writing {} changed {} of the table {}, not one. Look for a trigger or pre_sql that "
                                  "gets in between, or for a key that the table spells or compares in another way.",
                                  describeRow(table, shown, batch, row), counted(session_.changes(), "row"),
                                  quote(table.name)));
    }

    SqliteSession session_;
};

} // namespace

std::unique_ptr<Database> openSqlite(const ConnectionSettings& settings, Patience patience) {
    return std::make_unique<SqliteDatabase>(settings, std::move(patience));
}

} // namespace mw
