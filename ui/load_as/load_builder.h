// Builds the nodes that load a source as a dimension or as a Data Vault.
#pragma once

#include "core/job/job.h"

namespace mw {

enum class LoadShape { Dimension, Vault };

struct LoadOrder {
    LoadShape shape = LoadShape::Dimension;
    std::string source;
    /// All of the source's.
    std::vector<std::string> columns;
    std::vector<std::string> keys;
    /// Empty for the time of the run.
    std::string changedAt;
    /// What the rows are of, such as "customer". The tables are named after it.
    std::string subject;
    /// Empty for a new SQLite file.
    std::string connection;
    /// In a vault, the keys are the parts of one business key, and not one each.
    bool isOneKey = false;
};

/// Returns the id of the last node.
std::string buildLoad(Job& job, const LoadOrder& order);

/// From the source's file or table, or else from its key.
std::string proposeSubject(const Node& source, const std::vector<std::string>& keys);
/// One that the job writes to, or else one that it does not read from. Empty if there is none.
std::string proposeConnection(const Job& job);

} // namespace mw
