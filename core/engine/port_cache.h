// Keeps what previews have worked out, so that an edit recomputes only what lies downstream of it.
#pragma once

#include "core/engine/report.h"

#include <memory>
#include <mutex>

namespace mw {

class Session;
class Spool;
struct Plan;

/// Safe to use from several threads.
class PortCache {
public:
    struct Rows {
        std::shared_ptr<const Spool> spool;
        std::size_t bytes = 0;
    };

    /// Of a node that has finished without a fault.
    struct Entry {
        /// Stands for the node's settings, and for all that its rows depend on.
        std::string fingerprint;
        /// Which of its ports were wired, on which only the report depends.
        std::string wiring;
        NodeReport report;
        /// By port; only some have them.
        std::map<std::size_t, Rows> rows;
        std::int64_t age = 0;
    };

    static constexpr std::size_t mostBytes = std::size_t{2} << 30;

    /// For each of the plan's nodes, an entry with only its fingerprint and wiring.
    static std::vector<Entry> describe(const Plan& plan, Session& session);

    std::optional<Entry> find(const std::string& node, const std::string& fingerprint) const;
    /// Replaces what the node had under another fingerprint. Past `mostBytes`, the oldest rows go.
    void keep(Entry entry);
    void clear();

private:
    mutable std::mutex mutex_;
    std::map<std::string, Entry> entries_;
    std::int64_t clock_ = 0;
};

} // namespace mw
