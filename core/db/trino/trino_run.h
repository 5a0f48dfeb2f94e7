// What a run has on the server. Trino has neither temporary tables nor locks, so all are ordinary tables whose names
// start alike. One of them, the record, has no rows: its comment says what the run is and how far it has come.
#pragma once

#include "core/db/trino/trino_names.h"

namespace mw {

struct TrinoRun {
    /// The schema of its tables, and the start of their names.
    TrinoName home;
    /// Its process is gone. The record has then been renamed, so that a process that was only asleep cannot go on.
    bool isLeft = false;
    /// Digests of the names of the tables that it writes.
    std::vector<std::string> targets;
    /// When it last showed that it is alive, in seconds since 1970.
    std::int64_t beat = 0;
    /// As Journal::introduce.
    std::string job;
    std::string input;
    /// The statement of its journal that was started last, and the id of that query. Absent until it begins to write.
    std::optional<std::size_t> step;
    std::string query;
    bool isDone = false;

    static TrinoRun starting(const TrinoName& schema, const std::vector<TrinoName>& written);
    /// Reads the record of the run whose tables start as `place` says. Absent if it has none, or has just ended.
    static std::optional<TrinoRun> find(Database& trino, const TrinoName& place);

    TrinoName table(const std::string& name) const { return home.beside(home.table + name); }
    TrinoName record() const { return table(isLeft ? "left" : "run"); }
    /// Its start, in UTC.
    std::string time() const;
    bool isCutShort() const { return step && !isDone; }
    bool sharesTargetWith(const TrinoRun& other) const;

    /// Creates the record; or in another schema a table that leads to it.
    void announce(Database& trino, const TrinoName& schema) const;
    void save(Database& trino) const;
    void leave(Database& trino);
};

/// The runs that have tables in this schema, each as the start of their names.
std::vector<TrinoName> runsIn(Database& trino, const TrinoName& schema);
/// Those whose names start so. The record goes last, or stays.
void dropTablesOf(Database& trino, const TrinoName& place, bool keepsRecord = false);

} // namespace mw
