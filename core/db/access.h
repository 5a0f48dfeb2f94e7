// What a job may do with databases, and where its passwords come from.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>

namespace mw {

struct Access {
    /// Otherwise no server is contacted and none of the job's SQL is run. Tables in SQLite files can still be read.
    bool isTrusted = true;
    /// Connections that count as unreachable without being tried.
    std::set<std::string> offline;
    /// The password stored for a Server::key. Called on any thread. Where this is set, passwords that are not tied to
    /// a server (in the environment, or in MySQL's option files) are not used.
    std::function<std::optional<std::string>(const std::string& serverKey)> password;
};

/// One of a job's connections to a server, with its parameters filled in.
struct Server {
    std::string connection;
    /// For a person: "PostgreSQL, etl@db.example.com:5432/dw".
    std::string description;
    /// All that decides where a password would go, and how well it is guarded on the way.
    std::string key;
};

} // namespace mw
