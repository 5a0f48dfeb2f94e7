// The connections of one job, each opened when it is first needed.
#pragma once

#include "core/db/database.h"

#include <filesystem>
#include <map>

namespace mw {

class Connections {
public:
    struct Entry {
        /// The same for two connections to the same database, which then share one transaction.
        std::string identity;
        std::unique_ptr<Database> database;
        bool isClaimed = false;
    };

    Connections(Setting declared, std::filesystem::path folder, const Parameters& parameters, Patience patience);

    /// What is wrong with their settings.
    std::vector<Fault> faults() const;
    /// Throws a Failure for an unknown name or wrong settings.
    Entry& operator[](const std::string& name);
    /// Whether one of them keeps its data in this file, whose path is canonical.
    bool isDatabase(const std::filesystem::path& file) const;

    /// From connection to the tables that a run will write. Locks them in an order that all runs share.
    void claim(const std::multimap<std::string, std::string>& tables);
    /// Ends the transactions that only read, so that they hold nobody up while this run writes.
    void closeReaders();

private:
    std::filesystem::path fileOf(const Setting& settings) const;

    Setting declared_;
    std::filesystem::path folder_;
    const Parameters& parameters_;
    Patience patience_;
    std::map<std::string, Entry> open_;
};

} // namespace mw
