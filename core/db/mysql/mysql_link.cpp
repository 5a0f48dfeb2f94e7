#include "core/db/mysql/mysql_link.h"

#include "core/base/limits.h"
#include "core/db/mysql/mysql_cursor.h"
#include "core/values/print.h"

#include <mysql.h>

namespace mw {
namespace {

void appendNumber(std::string& sql, Value value, Type type) {
    std::array<char, longestNumber> buffer{};
    const std::string_view text(buffer.data(), printNumber(buffer.data(), value, type));
    if (type.isTime()) {
        sql.append(1, '\'').append(text.substr(0, text.find('+'))) += '\'';
    } else {
        // Without an exponent it would be read as a decimal, of which only 65 digits count.
        const bool needsExponent = type.kind == Kind::Float && text.find_first_of("eE") == std::string_view::npos;
        sql.append(text).append(needsExponent ? "e0" : "");
    }
}

class MysqlLink : public Link {
public:
    MysqlLink(const ConnectionSettings& settings, const std::stop_token& stop) : session_(settings, stop) {}

    std::int64_t execute(const Statement& statement) override {
        if (statement.values.empty()) {
            return session_.run(statement.pieces[0]);
        }
        const MysqlStatement started = session_.start(statement);
        const auto matched = static_cast<std::int64_t>(mysql_stmt_affected_rows(started.get()));
        session_.finish(started.get());
        return matched;
    }

    std::vector<TableColumn> describe(const Statement& query) override { return describeMysqlQuery(session_, query); }
    std::unique_ptr<Cursor> read(const Statement& query) override { return readMysqlQuery(session_, query); }

    void insert(const std::string& target, const Table& table, const RowSet& rows,
                const Database::Progress& progress) override {
        const std::string opening = "INSERT INTO " + target + " VALUES ";
        const std::size_t largest = largestStatement();
        std::vector<bool> isBytes(rows.columns.size());
        for (std::size_t at = 0; at < isBytes.size(); ++at) {
            isBytes[at] = isBinary(table.columns[rows.columns[at]].native);
        }
        for (std::size_t page = 0; page < rows.rows->pages(); ++page) {
            const Batch batch = rows.rows->read(page);
            const auto tupleOf = [&](std::size_t row) { return tuple(batch, row, rows.rows->types(), isBytes); };
            for (std::size_t first = 0, end = 0; first < batch.rows; first = end) {
                std::string sql = opening + tupleOf(end++);
                if (sql.size() > largest) {
                    failOnRow(table, rows, batch, first, "It is larger than the server's max_allowed_packet.");
                }
                for (; end < batch.rows; ++end) {
                    const std::string next = tupleOf(end);
                    if (sql.size() + next.size() >= std::min(largest, limits::megabyte)) {
                        break;
                    }
                    sql.append(1, ',').append(next);
                }
                if (const auto reason = refusalOf(sql)) {
                    // The server has taken the statement back, and seldom says which row it minded.
                    for (std::size_t row = first; row < end; ++row) {
                        if (const auto own = refusalOf(opening + tupleOf(row))) {
                            failOnRow(table, rows, batch, row, *own);
                        }
                    }
                    throw Failure(*reason);
                }
            }
            progress(batch.rows);
        }
    }

private:
    std::size_t largestStatement() {
        constexpr std::size_t framing = 16;
        return std::stoull(std::string(read("SELECT @@max_allowed_packet")->fetch(2).columns[0][0].text())) - framing;
    }

    /// What the server has against these rows, if anything. Any other fault is thrown.
    std::optional<std::string> refusalOf(const std::string& sql) {
        try {
            session_.run(sql);
            return std::nullopt;
        } catch (const Failure& failure) {
            if (!failure.fault().setting.empty()) {
                throw;
            }
            return failure.what();
        }
    }

    void appendText(std::string& sql, std::string_view text) const {
        const std::size_t start = sql.size() + 1;
        sql.resize(start + 2 * text.size() + 1, '\'');
        sql.resize(start + mysql_real_escape_string(session_.handle(), &sql[start], text.data(), text.size()));
        sql += '\'';
    }

    std::string tuple(const Batch& batch, std::size_t row, std::span<const Type> types,
                      const std::vector<bool>& isBytes) const {
        std::string sql;
        for (std::size_t column = 0; column < types.size(); ++column) {
            const Value value = batch.columns[column][row];
            sql += column == 0 ? '(' : ',';
            if (value.isNull()) {
                sql += "NULL";
            } else if (!types[column].isHeldAsText()) {
                appendNumber(sql, value, types[column]);
            } else if (isBytes[column] && fromHexSpelling(value.text())) {
                sql.append("X'").append(value.text().substr(2)) += '\'';
            } else {
                appendText(sql, value.text());
            }
        }
        return sql += ')';
    }

    MysqlSession session_;
};

} // namespace

std::unique_ptr<Link> connectMysql(const ConnectionSettings& settings, const std::stop_token& stop) {
    return std::make_unique<MysqlLink>(settings, stop);
}

} // namespace mw
