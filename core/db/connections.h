// The connections of one job, each opened when it is first needed.
#pragma once

#include "core/db/access.h"
#include "core/db/database.h"

#include <filesystem>
#include <map>

namespace mw {

class Connections {
public:
    struct Entry {
        /// The same for two connections to the same database, which then share one transaction.
        std::string identity;
        /// The identity as marks know it: without the user, and with a file's path as the job gives it.
        std::string origin;
        std::unique_ptr<Database> database;
        bool isClaimed = false;
    };

    Connections(Setting declared, std::filesystem::path folder, const Parameters& parameters, Access access,
                Patience patience);

    /// What is wrong with their settings.
    std::vector<Fault> faults() const;
    /// Throws a Failure for an unknown name, wrong settings, or a server that may not be contacted.
    Entry& operator[](const std::string& name);
    /// An analyst's SQL, ready for that database. Throws a Failure unless the job is trusted.
    Statement usersSql(Database& database, std::string_view sql) const;
    /// Whether one of them keeps its data in this file, whose path is canonical.
    bool isDatabase(const std::filesystem::path& file) const;
    /// Entry::origin of one that is open.
    const std::string& originOf(const Database& database) const;
    std::vector<Server> servers() const;

    /// From connection to the tables that a run will write. Locks them in an order that all runs share.
    void claim(const std::multimap<std::string, std::string>& tables);
    /// Ends the transactions that only read, so that they hold nobody up while this run writes.
    void closeReaders();

private:
    Setting filledIn(const std::string& name) const;
    ConnectionSettings resolve(const std::string& name) const;
    std::optional<std::string> passwordFor(const ConnectionSettings& settings) const;

    Setting declared_;
    std::filesystem::path folder_;
    const Parameters& parameters_;
    Access access_;
    Patience patience_;
    std::map<std::string, Entry> open_;
};

} // namespace mw
