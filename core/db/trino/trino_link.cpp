#include "core/db/trino/trino_link.h"

#include "core/base/text.h"
#include "core/db/trino/trino_types.h"
#include "core/values/print.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace mw {
namespace {

/// Trino takes a million characters in a statement, unless its query.max-length says otherwise.
constexpr std::size_t statementBytes = 950'000;

/// Trino has no read-only mode without a transaction, but no statement that starts so can write.
void checkIsQuery(const Statement& query) {
    const std::string word = query.opening.substr(0, query.opening.find(' '));
    if (query.isUsers && word != "select" && word != "with" && word != "values" && word != "table") {
        failOnWritingQuery();
    }
}

class TrinoCursor : public Cursor {
public:
    TrinoCursor(TrinoClient& client, const Statement& query, const std::stop_token& stop)
        : query_(client, trinoText(query), stop) {}

    Batch fetch(std::size_t mostRows) override {
        while (taken_ == rows_.rows) {
            const auto page = query_.next();
            if (!page) {
                return {};
            }
            rows_ = batchOf(*page);
            taken_ = 0;
        }
        const std::size_t count = std::min(mostRows, rows_.rows - taken_);
        return rows_.slice(std::exchange(taken_, taken_ + count), count);
    }

private:
    static Batch batchOf(const TrinoPage& page) {
        Batch batch;
        batch.rows = page.cells.empty() ? 0 : page.rows;
        batch.keepAlive(page.arena);
        for (std::size_t column = 0; column < page.columns.size(); ++column) {
            const Respelling respell = trinoRespelling(page.columns[column].type);
            Value* values = page.arena->column(batch.rows);
            for (std::size_t row = 0; row < batch.rows; ++row) {
                const Value value = page.cells[row * page.columns.size() + column];
                values[row] = respell == nullptr || value.isNull() ? value : respell(value, *page.arena);
            }
            batch.columns.push_back(values);
        }
        return batch;
    }

    TrinoQuery query_;
    Batch rows_;
    std::size_t taken_ = 0;
};

/// As a JSON list of texts, ready to stand between single quotes.
std::string listOf(const Batch& batch, std::size_t row, const std::vector<Type>& types) {
    auto list = nlohmann::json::array();
    for (std::size_t at = 0; at < types.size(); ++at) {
        const Value value = batch.columns[at][row];
        list.push_back(value.isNull() ? nlohmann::json() : nlohmann::json(print(value, types[at])));
    }
    const std::string text = quotedWith('\'', list.dump());
    return text.substr(1, text.size() - 2);
}

} // namespace

std::string trinoText(const Statement& statement) {
    if (statement.values.empty()) {
        return statement.pieces[0];
    }
    std::vector<std::string> values;
    std::ranges::transform(statement.values, std::back_inserter(values), trinoLiteral);
    return fmt::format("EXECUTE IMMEDIATE {} USING {}", quotedWith('\'', statement.text("?", false)), joined(values));
}

std::int64_t TrinoLink::execute(const Statement& statement, const TrinoQuery::OnAccepted& onAccepted) {
    std::int64_t count = 0;
    for (TrinoQuery query(client_, trinoText(statement), stop_, onAccepted); const auto page = query.next();) {
        count = std::max(count, page->updateCount);
    }
    return count;
}

std::vector<TableColumn> TrinoLink::describe(const Statement& query) {
    checkIsQuery(query);
    std::vector<TableColumn> columns;
    const std::string sql = trinoText(Statement("SELECT * FROM (").append(query) << "\n) LIMIT 0");
    for (TrinoQuery empty(client_, sql, stop_); const auto page = empty.next();) {
        for (std::size_t at = columns.size(); at < page->columns.size(); ++at) {
            columns.push_back(trinoColumn(page->columns[at].name, page->columns[at].type));
        }
    }
    return columns;
}

std::unique_ptr<Cursor> TrinoLink::read(const Statement& query) {
    checkIsQuery(query);
    return std::make_unique<TrinoCursor>(client_, query, stop_);
}

/// The protocol has no way in for rows but a statement's text. Trino plans one long text far sooner than a long
/// VALUES. Each statement commits.
void TrinoLink::insert(const std::string& target, const Table& table, const RowSet& rows,
                       const Database::Progress& progress) {
    std::vector<Type> types;
    std::vector<std::string> values;
    for (const std::size_t column : rows.columns) {
        types.push_back(table.columns[column].type);
        values.push_back(trinoValueOfText(fmt::format("r[{}]", types.size()), table.columns[column]));
    }
    const std::string start = fmt::format("INSERT INTO {} SELECT {} FROM (SELECT CAST(json_parse(line) AS "
                                          "array(varchar)) r FROM UNNEST(split('",
                                          target, joined(values));
    std::string sql = start;
    std::size_t count = 0;
    const auto send = [&] {
        execute(std::exchange(sql, start) + "', chr(10))) t (line))");
        progress(std::exchange(count, 0));
    };
    for (std::size_t page = 0; page < rows.rows->pages(); ++page) {
        const Batch batch = rows.rows->read(page);
        for (std::size_t row = 0; row < batch.rows; ++row) {
            const std::string list = listOf(batch, row, types);
            if (count > 0 && sql.size() + list.size() > statementBytes) {
                send();
            }
            sql.append(count++ == 0 ? "" : "\n").append(list);
        }
    }
    if (count > 0) {
        send();
    }
}

} // namespace mw
