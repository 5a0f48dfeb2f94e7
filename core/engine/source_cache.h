// Keeps the rows that previews have read from databases, so that an edit does not ask the server again.
#pragma once

#include "core/engine/port_cache.h"

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace mw {

class Spool;

/// Safe to use from several threads.
class SourceCache {
public:
    static constexpr std::int64_t defaultRowCap = 1'000'000;

    struct Entry {
        std::shared_ptr<const Spool> rows;
        bool capped = false;
    };

    /// What nodes have made of these rows.
    PortCache& ports() { return ports_; }
    /// The `run_time` of its previews, which stands still while they share their rows.
    const std::string& runTime() const { return runTime_; }

    /// Forgets everything: to refresh, and after a run.
    void clear();
    /// The most rows read from one source; none for all of them. Forgets what an earlier cap cut short.
    void setRowCap(std::optional<std::int64_t> rows);
    std::optional<std::int64_t> rowCap() const;

    /// `what` tells this node's read from any other that it might make.
    std::optional<Entry> find(const std::string& node, const std::string& what) const;
    /// Null if it has read nothing.
    std::shared_ptr<const Spool> latest(const std::string& node) const;
    /// Replaces what the node read before.
    void keep(const std::string& node, const std::string& what, Entry entry);

private:
    static std::string now();

    const std::string runTime_ = now();
    PortCache ports_;
    mutable std::mutex mutex_;
    std::optional<std::int64_t> rowCap_ = defaultRowCap;
    std::map<std::string, std::pair<std::string, Entry>> entries_;
};

} // namespace mw
