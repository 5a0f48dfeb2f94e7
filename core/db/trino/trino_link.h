// Moves statements and rows to and from Trino.
#pragma once

#include "core/db/link.h"
#include "core/db/trino/trino_client.h"

namespace mw {

/// It keeps no session: each statement stands alone, so several may run at once, from any thread.
class TrinoLink : public Link {
public:
    TrinoLink(const ConnectionSettings& settings, std::stop_token stop) : client_(settings), stop_(std::move(stop)) {}

    std::int64_t execute(const Statement& statement) override { return execute(statement, {}); }
    std::int64_t execute(const Statement& statement, const TrinoQuery::OnAccepted& onAccepted);
    std::vector<TableColumn> describe(const Statement& query) override;
    std::unique_ptr<Cursor> read(const Statement& query) override;
    void insert(const std::string& target, const Table& table, const RowSet& rows,
                const Database::Progress& progress) override;

private:
    TrinoClient client_;
    std::stop_token stop_;
};

/// With its parameters bound, as it is sent.
std::string trinoText(const Statement& statement);

} // namespace mw
