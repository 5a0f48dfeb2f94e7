// A run's presence on Trino. It keeps the run's record fresh, has the run wait for others that write the same tables,
// clears away what dead runs have left, and in the end drops the run's own tables.
#pragma once

#include "core/db/trino/trino_run.h"
#include "core/db/trino/trino_session.h"

#include <QLockFile>

#include <mutex>
#include <thread>

namespace mw {

class TrinoTurn {
public:
    /// The work tables go into `home`. Contacts nothing yet.
    TrinoTurn(const ConnectionSettings& settings, Patience patience, const TrinoName& home,
              std::vector<TrinoName> written);
    ~TrinoTurn();

    /// Returns the dead runs that had begun to write any of these tables. Does nothing the second time.
    std::vector<TrinoRun> take();
    TrinoRun run() const;
    /// Changes the record. Throws a Failure if another run has taken this one for dead.
    void record(const std::function<void(TrinoRun&)>& change);
    /// It heeds no stop, so that it can still clear up.
    TrinoSession& keeper() { return keeper_; }

private:
    struct Survey {
        /// The start of a live run that writes one of the same tables.
        std::optional<std::string> rival;
        std::vector<TrinoRun> left;
    };

    void takeNewName(const TrinoName& home);
    Survey survey();
    void look(const TrinoName& place, Survey& found);
    bool isDead(const TrinoRun& other);
    void withdraw();
    void keepAlive(const std::stop_token& stop);

    TrinoSession keeper_;
    Patience patience_;
    std::vector<TrinoName> written_;
    mutable std::mutex mutex_;
    TrinoRun run_;
    /// Its home, and then each other schema that it writes in.
    std::vector<TrinoName> schemas_;
    /// Shows a run on the same machine at once that this one has died.
    std::optional<QLockFile> lifeSign_;
    /// By run: its beat, and since when that has been the same.
    std::map<std::string, std::pair<std::int64_t, std::chrono::steady_clock::time_point>> beats_;
    bool isAnnounced_ = false;
    std::jthread heart_;
};

} // namespace mw
