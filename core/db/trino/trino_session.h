// Trino as it is: its catalogue, and statements that each commit and each have a snapshot of their own.
#pragma once

#include "core/db/trino/trino_link.h"
#include "core/db/trino/trino_names.h"

#include <map>

namespace mw {

/// How the name of a work table starts, as a regular expression. The digits are its run's start in UTC.
inline constexpr const char* trinoWorkPrefix = "^mw_[0-9]{14}_[0-9a-f]{8}_";

class TrinoSession : public Database {
public:
    TrinoSession(ConnectionSettings settings, std::stop_token stop);

    std::string version() override;
    SqlSyntax syntax() override { return {}; }
    std::string quoted(std::string_view name) override { return quotedWith('"', name); }
    TableColumn columnFor(const Field& field, bool isKey) override;
    bool interleavesCursors() const override { return true; }
    bool hasUniqueKeys() const override { return false; }

    std::vector<std::string> tableNames() override;
    Table table(const std::string& name) override;
    std::vector<TableColumn> describe(const Statement& query) override { return link().describe(query); }
    std::unique_ptr<Cursor> read(const Statement& query) override { return link().read(query); }
    std::string incarnation(const Table& table, bool forWriting) override;

    void claim(const std::vector<std::string>& /*tables*/) override {}
    std::int64_t execute(const Statement& statement) override { return link().execute(statement); }
    void insert(const Table& table, const RowSet& rows, const Progress& progress) override;
    std::int64_t update(const Table& table, const RowSet& rows, const Progress& progress) override;
    void remove(const Table& table, const RowSet& rows, const Progress& progress) override;
    void commit() override {}

    TrinoLink& link();
    const ConnectionSettings& settings() const { return settings_; }
    /// Throws a Failure if neither the name nor the connection gives its catalog and schema.
    TrinoName resolve(const std::string& name) const;

private:
    ConnectionSettings settings_;
    std::stop_token stop_;
    TrinoName defaults_;
    std::unique_ptr<TrinoLink> link_;
    /// By Table::sql: those given out, which may not be stored yet.
    std::map<std::string, std::string> incarnations_;
};

} // namespace mw
