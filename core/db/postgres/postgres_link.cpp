#include "core/db/postgres/postgres_link.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/db/postgres/postgres_session.h"
#include "core/db/postgres/postgres_types.h"
#include "core/values/print.h"

#include <fmt/core.h>
#include <libpq-fe.h>

#include <algorithm>
#include <charconv>

namespace mw {
namespace {

constexpr Oid paddedCharacterOid = 1042;
/// The letters after a backslash in COPY's text, and the characters that they stand for.
constexpr std::string_view escapeLetters = "\\tnrbfv";
constexpr std::string_view escapedCharacters = "\\\t\n\r\b\f\v";

/// In place.
Value unescaped(char* start, char* end) {
    if (end - start == 2 && start[1] == 'N' && start[0] == '\\') {
        return {};
    }
    char* to = start;
    for (const char* from = start; from != end; ++from) {
        *to++ = *from == '\\' ? escapedCharacters[escapeLetters.find(*++from)] : *from;
    }
    return Value::text(start, to - start);
}

class PostgresCursor : public Cursor {
public:
    PostgresCursor(PostgresSession& session, const Statement& query)
        : session_(session), copies_(query.isBulk && query.values.empty() && !query.isUsers) {
        if (copies_) {
            learnColumns(session_.describe(query).get());
            session_.send("COPY (" + query.pieces[0] + ") TO STDOUT");
            session_.next();
        } else {
            session_.send(query);
            PQsetSingleRowMode(session_.handle());
        }
    }

    Batch fetch(std::size_t mostRows) override {
        Batch batch;
        Arena& arena = batch.newArena();
        cells_ = nullptr;
        for (std::size_t bytes = 0; batch.rows < mostRows && bytes < limits::megabyte && !atEnd_;) {
            bytes += copies_ ? takeCopied(batch.rows, mostRows, arena) : takeSingle(batch.rows, mostRows, arena);
            batch.rows += atEnd_ ? 0 : 1;
        }
        for (std::size_t column = 0; batch.rows > 0 && column < isPadded_.size(); ++column) {
            Value* const values = cells_ + column * mostRows;
            if (isPadded_[column]) {
                std::transform(values, values + batch.rows, values, withoutPadding);
            }
            batch.columns.push_back(values);
        }
        return batch;
    }

private:
    void learnColumns(const PGresult* result) {
        for (int column = static_cast<int>(isPadded_.size()); column < PQnfields(result); ++column) {
            isPadded_.push_back(PQftype(result, column) == paddedCharacterOid);
        }
    }

    Value* rowAt(std::size_t row, std::size_t stride, Arena& arena) {
        cells_ = cells_ != nullptr ? cells_ : arena.column(isPadded_.size() * stride);
        return cells_ + row;
    }

    std::size_t takeCopied(std::size_t row, std::size_t stride, Arena& arena) {
        char* line = nullptr;
        int size = 0;
        while ((size = PQgetCopyData(session_.handle(), &line, 1)) == 0) {
            session_.awaitInput();
        }
        if (size < 0) {
            atEnd_ = true;
            session_.finish();
            return 0;
        }
        char* const text = arena.bytes(size);
        std::copy_n(line, size, text);
        PQfreemem(line);
        char* const end = text + size - 1;
        Value* cell = rowAt(row, stride, arena);
        for (char* start = text; start <= end; cell += stride) {
            char* const next = static_cast<char*>(std::memchr(start, '\t', end - start));
            char* const stop = next != nullptr ? next : end;
            *cell = std::memchr(start, '\\', stop - start) != nullptr ? unescaped(start, stop)
                                                                      : Value::text(start, stop - start);
            start = stop + 1;
        }
        return size;
    }

    std::size_t takeSingle(std::size_t row, std::size_t stride, Arena& arena) {
        const PostgresResult result = session_.next();
        if (!result || PQresultStatus(result.get()) != PGRES_SINGLE_TUPLE) {
            atEnd_ = true;
            session_.finish();
            return 0;
        }
        learnColumns(result.get());
        std::size_t bytes = 0;
        Value* cell = rowAt(row, stride, arena);
        for (int column = 0; column < PQnfields(result.get()); ++column, cell += stride) {
            const std::string_view text(PQgetvalue(result.get(), 0, column), PQgetlength(result.get(), 0, column));
            *cell = PQgetisnull(result.get(), 0, column) != 0 ? Value() : arena.text(text);
            bytes += text.size();
        }
        return bytes;
    }

    PostgresSession& session_;
    /// COPY is several times faster, but takes no parameters.
    bool copies_;
    std::vector<bool> isPadded_;
    Value* cells_ = nullptr;
    bool atEnd_ = false;
};

void appendCopyText(std::string& lines, const Batch& batch, std::span<const Type> types) {
    std::array<char, longestNumber> number{};
    for (std::size_t row = 0; row < batch.rows; ++row) {
        for (std::size_t column = 0; column < types.size(); ++column) {
            const Value value = batch.columns[column][row];
            if (value.isNull()) {
                lines += "\\N";
            } else if (!types[column].isHeldAsText()) {
                lines.append(number.data(), printNumber(number.data(), value, types[column]));
            } else if (std::ranges::none_of(value.text(),
                                            [](unsigned char byte) { return byte == '\\' || byte <= '\r'; })) {
                lines += value.text();
            } else {
                for (const char byte : value.text()) {
                    const std::size_t escape = escapedCharacters.find(byte);
                    lines += escape == std::string_view::npos ? std::string(1, byte)
                                                              : std::string{'\\', escapeLetters[escape]};
                }
            }
            lines += column + 1 == types.size() ? '\n' : '\t';
        }
    }
}

class PostgresLink : public Link {
public:
    PostgresLink(const ConnectionSettings& settings, const std::stop_token& stop) : session_(settings, stop) {}

    std::int64_t execute(const Statement& statement) override {
        session_.send(statement);
        const PostgresResult result = session_.finish();
        const std::string_view count = PQcmdTuples(result.get());
        // A commit of a transaction that has failed is no error to the server, but a rollback.
        if (statement.pieces[0] == "COMMIT" && std::string_view(PQcmdStatus(result.get())) != "COMMIT") {
            throw Failure("PostgreSQL rolled the load back. Look in the server's log, and run the job again.");
        }
        return count.empty() ? 0 : std::stoll(std::string(count));
    }

    std::vector<TableColumn> describe(const Statement& query) override {
        const PostgresResult result = session_.describe(query);
        std::vector<std::string> types;
        for (int column = 0; column < PQnfields(result.get()); ++column) {
            types.push_back(
                fmt::format("({}, {}::oid, {})", column, PQftype(result.get(), column), PQfmod(result.get(), column)));
        }
        if (types.empty()) {
            return {};
        }
        session_.send(fmt::format(
            "SELECT format_type(id, modifier), id < 16384 FROM (VALUES {}) t(place, id, modifier) ORDER BY place",
            joined(types)));
        const PostgresResult names = session_.finish();
        std::vector<TableColumn> columns;
        for (int column = 0; column < PQntuples(names.get()); ++column) {
            columns.push_back(postgresColumn(PQfname(result.get(), column), PQgetvalue(names.get(), column, 0),
                                             *PQgetvalue(names.get(), column, 1) == 't'));
        }
        return columns;
    }

    std::unique_ptr<Cursor> read(const Statement& query) override {
        return std::make_unique<PostgresCursor>(session_, query);
    }

    void insert(const std::string& target, const Table& table, const RowSet& rows,
                const Database::Progress& progress) override {
        session_.send("COPY " + target + " FROM STDIN");
        session_.next();
        std::string lines;
        for (std::size_t page = 0; page < rows.rows->pages(); ++page) {
            const Batch batch = rows.rows->read(page);
            lines.clear();
            appendCopyText(lines, batch, rows.rows->types());
            session_.putCopyData(lines);
            progress(batch.rows);
        }
        session_.endCopy();
        try {
            session_.finish();
        } catch (const Failure& failure) {
            failOnLine(table, rows, failure);
        }
    }

private:
    /// The server says which line of the COPY it refused.
    [[noreturn]] void failOnLine(const Table& table, const RowSet& rows, const Failure& failure) const {
        constexpr std::string_view before = ", line ";
        const std::string& context = session_.errorContext();
        const std::size_t at = context.find(before, context.find("COPY "));
        std::size_t line = 0;
        if (at != std::string::npos && failure.fault().setting.empty()) {
            std::from_chars(context.data() + at + before.size(), context.data() + context.size(), line);
        }
        for (std::size_t page = 0; line > 0 && page < rows.rows->pages(); line -= rows.rows->rowsOn(page++)) {
            if (line <= rows.rows->rowsOn(page)) {
                failOnRow(table, rows, rows.rows->read(page), line - 1, failure.what());
            }
        }
        throw Failure(failure.fault());
    }

    PostgresSession session_;
};

} // namespace

std::unique_ptr<Link> connectPostgres(const ConnectionSettings& settings, const std::stop_token& stop) {
    return std::make_unique<PostgresLink>(settings, stop);
}

} // namespace mw
