#include "core/db/trino/trino_database.h"

#include "core/base/text.h"
#include "core/db/trino/trino_link.h"
#include "core/db/trino/trino_types.h"

#include <QRegularExpression>
#include <QUuid>

#include <fmt/core.h>

namespace mw {
namespace {

std::string lowerCase(std::string_view name) {
    return QString::fromUtf8(name).toLower().toStdString();
}

/// In lower case, as Trino has all names.
struct FullName {
    std::string catalog;
    std::string schema;
    std::string table;
};

class TrinoDatabase : public Database {
public:
    TrinoDatabase(ConnectionSettings settings, const Patience& patience)
        : settings_(std::move(settings)), stop_(patience.stop) {
        std::tie(catalog_, schema_) = splitTableName(lowerCase(settings_.database));
        if (catalog_.empty()) {
            std::swap(catalog_, schema_);
        }
    }

    std::string version() override { return "Trino " + rowsOf("SELECT version()").at(0).at(0).value_or(""); }
    SqlSyntax syntax() override { return {}; }
    std::string quoted(std::string_view name) override { return quotedWith('"', name); }
    TableColumn columnFor(const Field& field, bool /*isKey*/) override {
        return trinoColumn(field.name, trinoTypeFor(field));
    }
    bool interleavesCursors() const override { return true; }

    std::vector<std::string> tableNames() override {
        std::vector<std::string> names;
        if (catalog_.empty()) {
            return names;
        }
        for (const auto& row : rowsOf("SELECT table_schema, table_name FROM " + quoted(catalog_) +
                                      ".information_schema.tables WHERE table_schema <> 'information_schema' "
                                      "AND NOT regexp_like(table_name, '^mw_[0-9]{14}_') ORDER BY 1, 2")) {
            const auto spelt = [&](const std::string& part) {
                return part.find_first_of(".\"") == std::string::npos ? part : quoted(part);
            };
            names.push_back((row[0] == schema_ ? "" : spelt(*row[0]) + '.') + spelt(*row[1]));
        }
        return names;
    }

    Table table(const std::string& name) override {
        const FullName full = resolve(name);
        Table table{.name = name};
        table.schemaPrefix = (full.catalog == catalog_ ? "" : quoted(full.catalog) + '.') + quoted(full.schema) + '.';
        table.sql = table.schemaPrefix + quoted(full.table);
        const auto rowsAbout = [&](const char* view) {
            return Statement(
                       fmt::format(" FROM {}.information_schema.{} WHERE table_schema = ", quoted(full.catalog), view))
                   << textValue(full.schema) << " AND table_name = " << textValue(full.table);
        };
        Statement query = "SELECT column_name, data_type, is_nullable, ordinal_position";
        query.append(rowsAbout("columns")) << " UNION ALL SELECT NULL, NULL, NULL, 0";
        for (const auto& row : rowsOf(query.append(rowsAbout("views")) << " ORDER BY 4")) {
            if (row[0]) {
                table.columns.emplace_back(trinoColumn(*row[0], row[1].value_or(""))).notNull = row[2] == "NO";
            } else {
                table.whyUnwritable = viewIsUnwritable;
            }
        }
        table.exists = !table.columns.empty();
        return table;
    }

    std::vector<TableColumn> describe(const Statement& query) override { return link().describe(query); }
    std::unique_ptr<Cursor> read(const Statement& query) override { return link().read(query); }

    /// Trino shows no identity of a table, so one is put at the end of its comment.
    std::string incarnation(const Table& table, bool forWriting) override {
        const FullName full = resolve(table.name);
        const auto rows = rowsOf(Statement("SELECT comment FROM system.metadata.table_comments WHERE catalog_name = ")
                                 << textValue(full.catalog) << " AND schema_name = " << textValue(full.schema)
                                 << " AND table_name = " << textValue(full.table));
        const std::string comment = rows.empty() ? "" : rows[0][0].value_or("");
        static const QRegularExpression tag(R"(\[mapwright \w+\])");
        std::string found = tag.match(QString::fromStdString(comment)).captured().toStdString();
        if (found.empty() && forWriting) {
            found = "[mapwright " + QUuid::createUuid().toString(QUuid::Id128).left(12).toStdString() + ']';
            execute(fmt::format("COMMENT ON TABLE {} IS {}", table.sql,
                                quotedWith('\'', comment.empty() ? found : comment + ' ' + found)));
        }
        return found;
    }

    void claim(const std::vector<std::string>& /*tables*/) override {}
    void beginWrites() override { failOnRowByRow(); }
    std::int64_t execute(const Statement& statement) override {
        const std::string word = statement.opening.substr(0, statement.opening.find(' '));
        if (word == "start" || word == "commit" || word == "rollback") {
            failOnTransactionControl();
        }
        return link().execute(statement);
    }
    void insert(const Table& table, const RowSet& rows, const Progress& progress) override {
        link().insert(fmt::format("{} ({})", table.sql, columnList(table, rows.columns)), table, rows, progress);
    }
    std::int64_t update(const Table& /*table*/, const RowSet& /*rows*/, const Progress& /*progress*/) override {
        failOnRowByRow();
    }
    void remove(const Table& /*table*/, const RowSet& /*rows*/, const Progress& /*progress*/) override {
        failOnRowByRow();
    }
    void commit() override {}

private:
    Link& link() {
        if (!link_) {
            link_ = linkToTrino(settings_, stop_);
        }
        return *link_;
    }

    [[noreturn]] static void failOnRowByRow() {
        failJob("A table on Trino must change in one statement, which takes running the job inside Trino. Run it with "
                "--pushdown.",
                "connection");
    }

    FullName resolve(const std::string& name) const {
        static const QRegularExpression threeParts(R"(\A((?:"[^"]*")+|[^."]+)\.((?:(?:"[^"]*")+|[^."]+)\..+)\z)");
        const auto match = threeParts.match(QString::fromStdString(name).toLower());
        const auto [schema, table] =
            splitTableName(match.hasMatch() ? match.captured(2).toStdString() : lowerCase(name));
        FullName full{match.hasMatch() ? splitTableName(match.captured(1).toStdString()).second : catalog_,
                      schema.empty() ? schema_ : schema, table};
        if (full.catalog.empty() || full.schema.empty()) {
            failJob(fmt::format("Nothing says in which catalog and schema {} is. Set the database of {} to "
                                "catalog.schema, or write catalog.schema.table.",
                                quote(name), quote(settings_.name)));
        }
        return full;
    }

    ConnectionSettings settings_;
    std::stop_token stop_;
    std::string catalog_;
    std::string schema_;
    std::unique_ptr<Link> link_;
};

} // namespace

std::unique_ptr<Database> openTrino(const ConnectionSettings& settings, const Patience& patience) {
    return std::make_unique<TrinoDatabase>(settings, patience);
}

} // namespace mw
