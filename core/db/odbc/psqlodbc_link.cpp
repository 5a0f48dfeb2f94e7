#include "core/db/odbc/psqlodbc_link.h"

#include "core/base/text.h"
#include "core/db/odbc/odbc_link.h"
#include "core/db/postgres/postgres_types.h"

#include <fmt/core.h>

namespace mw {
namespace {

/// These win over the data source's. Protocol=7.4-0 leaves rolling back to the program, and UnknownSizes=0 keeps the
/// size of a column from depending on its rows.
constexpr std::string_view attributes =
    ";UseDeclareFetch=1;Fetch=1000;Protocol=7.4-0;UseServerSidePrepare=1;Parse=0;UnknownSizes=0;NumericAs=2;"
    "LFConversion=0;CvtNullDate=0;UpdatableCursors=0;CommLog=0;Debug=0;KeepaliveTime=30;KeepaliveInterval=10";
/// The driver's SQL_ATTR_PGOPT_USE_DECLAREFETCH.
constexpr SQLINTEGER declareFetchAttribute = 65539;

/// The query as the table q, whose columns are c0, c1 and so on.
Statement asTable(const Statement& query, std::size_t columns) {
    std::vector<std::string> names;
    for (std::size_t column = 0; column < columns; ++column) {
        names.push_back(fmt::format("c{}", column));
    }
    return Statement("(").append(query) << fmt::format(") q({})", joined(names));
}

class PsqlOdbcLink : public OdbcLink {
public:
    explicit PsqlOdbcLink(std::unique_ptr<OdbcSession> opened) : OdbcLink(std::move(opened), {.dollarQuotes = true}) {
        if (session().info(SQL_DRIVER_NAME).starts_with("psqlodbca")) {
            failJob("The ANSI build of psqlODBC garbles text. Use the driver PostgreSQL Unicode.", "connection");
        }
    }

    std::int64_t execute(const Statement& statement) override {
        setStreaming(false);
        const std::string_view own = statement.isUsers ? std::string_view() : statement.pieces[0];
        if (own == "COMMIT") {
            // A commit of a transaction that has failed is no error to the server, but any query is.
            OdbcLink::execute("SELECT 1");
            session().commit();
            return 0;
        }
        // In autocommit, the driver commits whenever it closes a cursor.
        if (own.starts_with("BEGIN")) {
            session().begin();
        }
        return OdbcLink::execute(statement);
    }

    /// The driver knows few types by name, so the server is asked, about a row of nulls.
    std::vector<TableColumn> describe(const Statement& query) override {
        setStreaming(false);
        const std::vector<OdbcColumn> described = columnsOf(query);
        if (described.empty()) {
            return {};
        }
        std::vector<std::string> types;
        for (std::size_t column = 0; column < described.size(); ++column) {
            // coalesce turns a domain into the type that it is built on.
            types.push_back(fmt::format("({0}, CAST(pg_typeof(coalesce(c{0}, NULL)) AS oid))", column));
        }
        const Batch names =
            start(Statement("SELECT format_type(id, -1), CAST(id < 16384 AS text) FROM (SELECT) one LEFT JOIN "
                            "(SELECT * FROM ")
                      .append(asTable(query, described.size()))
                  << fmt::format(" LIMIT 0) q ON true, LATERAL (VALUES {}) t(place, id) ORDER BY place", joined(types)))
                ->fetch(described.size());
        std::vector<TableColumn> columns;
        for (std::size_t at = 0; at < names.rows; ++at) {
            std::string type(names.columns[0][at].text());
            // The driver gives (28,6) also for a numeric of any size.
            if (const std::string size = fmt::format("({},{})", described[at].size, described[at].scale);
                type == "numeric" && size != "(28,6)") {
                type += size;
            }
            columns.push_back(postgresColumn(described[at].name, type, names.columns[1][at].text() == "true"));
        }
        return columns;
    }

    /// The driver would drop a time's offset and era, and make a date of infinity, so the server spells the values.
    std::unique_ptr<Cursor> read(const Statement& query) override {
        setStreaming(false);
        std::vector<std::string> values;
        for (const OdbcColumn& column : columnsOf(query)) {
            // A cast would add a mask to an address.
            values.push_back(column.typeName == "inet" ? fmt::format("c{}", values.size())
                                                       : fmt::format("CAST(c{} AS text)", values.size()));
        }
        setStreaming(true);
        return start(Statement("SELECT " + joined(values) + " FROM ").append(asTable(query, values.size())));
    }

    /// Many rows to a statement, since the driver makes a statement of each row of an array.
    void insert(const std::string& target, const Table& table, const RowSet& rows,
                const Database::Progress& progress) override {
        execute("SAVEPOINT inserting");
        std::size_t sent = 0;
        try {
            forEachChunk(rows, [&](const Batch& chunk) {
                send(target, rows, chunk);
                progress(chunk.rows);
                ++sent;
            });
        } catch (const Failure& failure) {
            if (failure.fault().setting.empty()) {
                findRefused(target, table, rows, sent);
            }
            throw;
        }
        execute("RELEASE inserting");
    }

private:
    /// With it, the driver declares a cursor even for a WITH that writes.
    void setStreaming(bool streams) { session().setAttribute(declareFetchAttribute, streams ? 1 : 0); }

    /// Text is left for the server to type, as a quoted literal would be.
    std::string markFor(const Parameter& value) const override {
        const Field field{.type = {value.type.kind}};
        return value.type.isTextual() ? "?" : fmt::format("CAST(? AS {})", postgresTypeFor(field));
    }

    std::string spelt(std::string text, Type /*type*/) const override {
        // The driver would end the text there.
        if (text.find('\0') != std::string::npos) {
            throw Failure("PostgreSQL cannot hold text with a zero byte in it.");
        }
        return text;
    }

    /// The read-only transaction refuses what writes.
    void checkQuery(const std::vector<std::string>& /*tokens*/) const override {}

    static void forEachChunk(const RowSet& rows, const std::function<void(const Batch&)>& sendChunk) {
        constexpr std::size_t mostValues = 2000;
        const std::size_t mostRows = std::max<std::size_t>(mostValues / rows.columns.size(), 1);
        for (std::size_t page = 0; page < rows.rows->pages(); ++page) {
            const Batch batch = rows.rows->read(page);
            for (std::size_t first = 0, end = 0; first < batch.rows; first = end) {
                end = chunkEnd(batch, rows.rows->types(), first, mostRows);
                sendChunk(batch.slice(first, end - first));
            }
        }
    }

    void send(const std::string& target, const RowSet& rows, const Batch& chunk) {
        OdbcStatement statement(session());
        for (std::size_t row = 0; row < chunk.rows; ++row) {
            for (std::size_t column = 0; column < rows.columns.size(); ++column) {
                statement.bind({parameterFor(chunk.columns[column][row], rows.rows->types()[column], false)});
            }
        }
        const std::string marks = '(' + joined(std::vector<std::string>(rows.columns.size(), "?")) + ')';
        statement.run(fmt::format("INSERT INTO {} VALUES {}", target, joined(std::vector(chunk.rows, marks))));
    }

    /// The server does not say which row of a statement it refused. So the `good` chunks are sent again, since they may
    /// be the cause, and the next one a row at a time.
    void findRefused(const std::string& target, const Table& table, const RowSet& rows, std::size_t good) {
        execute("ROLLBACK TO inserting");
        std::size_t sent = 0;
        forEachChunk(rows, [&](const Batch& chunk) {
            if (sent < good) {
                send(target, rows, chunk);
            }
            for (std::size_t row = 0; sent == good && row < chunk.rows; ++row) {
                try {
                    send(target, rows, chunk.slice(row, 1));
                } catch (const Failure& failure) {
                    if (failure.fault().setting.empty()) {
                        failOnRow(table, rows, chunk, row, failure.what());
                    }
                    throw;
                }
            }
            ++sent;
        });
    }
};

} // namespace

std::unique_ptr<Link> connectPsqlOdbc(const ConnectionSettings& settings, const std::stop_token& stop) {
    return std::make_unique<PsqlOdbcLink>(std::make_unique<OdbcSession>(settings, stop, attributes));
}

} // namespace mw
