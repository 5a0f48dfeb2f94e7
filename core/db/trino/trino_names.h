// The full names of Trino's tables.
#pragma once

#include "core/db/database.h"

namespace mw {

/// Its parts are in lower case, as Trino has all names.
struct TrinoName {
    std::string catalog;
    std::string schema;
    std::string table;

    /// `name` has up to three parts, and `around` gives those that it lacks.
    static TrinoName parse(const std::string& name, const TrinoName& around);
    /// Of a connection's catalog.schema.
    static TrinoName ofDatabase(const std::string& database);

    /// Another in the same schema.
    TrinoName beside(std::string other) const { return {catalog, schema, std::move(other)}; }
    std::string schemaSql() const { return quotedWith('"', catalog) + '.' + quotedWith('"', schema); }
    std::string sql() const { return schemaSql() + '.' + quotedWith('"', table); }
    bool operator==(const TrinoName&) const = default;
};

/// Absent if there is no such table.
std::optional<std::string> commentOn(Database& trino, const TrinoName& table);
std::string settingComment(const TrinoName& table, const std::string& comment);

} // namespace mw
