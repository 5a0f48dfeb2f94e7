// What can be known about a job without reading its rows. These calls may block on a file or a database.
#pragma once

#include "core/engine/request.h"
#include "core/values/schema.h"

namespace mw {

/// The columns around one node. What cannot be known, because of a fault here or upstream, is absent.
struct NodeOutline {
    std::map<Side, Schema> sides;
    std::map<std::string, Schema> ports;
    /// What was worked out for settings that the job leaves open, such as a file's `delimiter` or the `columns`.
    Setting implied = Setting::object();
    /// The node's table is not there yet, so its columns are the analyst's to name.
    bool createsTable = false;
};

struct Outline {
    std::map<std::string, NodeOutline> nodes;
    std::vector<Fault> faults;
};

/// Gathers every fault. Throws only Stopped.
Outline check(const Request& request);

/// The tables and views of one of the job's connections, in name order. None if its SQLite file is not there yet.
/// Throws a Failure if the connection cannot be opened.
std::vector<std::string> listTables(const Request& request, const std::string& connection);

struct ColumnEntry {
    std::string name;
    /// As the database spells it.
    std::string type;
    bool isKey = false;
};

/// Throws a Failure if the connection cannot be opened or has no such table.
std::vector<ColumnEntry> listColumns(const Request& request, const std::string& connection, const std::string& table);
/// Opens the connection, and returns the database's name and version. Throws a Failure.
std::string testConnection(const Request& request, const std::string& connection);

/// The servers that the job would contact. This contacts none, and leaves out connections whose settings are wrong.
std::vector<Server> serversOf(const Request& request);
/// The job's own SQL: queries, parameters' queries, pre_sql and post_sql.
std::vector<std::string> sqlOf(const Job& job, const NodeTypes& types);

} // namespace mw
