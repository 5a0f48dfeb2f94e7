// The steps that tests of dimensions and vault tables share.
#pragma once

#include "tests/support/loading.h"

namespace mw::test {

/// A node of the type KIND_target, which writes the table ID unless another is named.
std::string target(const std::string& kind, const std::string& id, const std::string& input,
                   const std::string& settings, const std::string& table = {});
/// Rows as every database would spell them alike: midnight is left out, and booleans are 1 and 0.
std::string plain(const std::string& rows);

class HistoryTest : public LoadingTest {
protected:
    /// A dimension of each id's city, which changes on the day `at`.
    static inline const std::string cities =
        R"("keys": ["id"], "surrogate_key": "sk", "history": ["city"], "effective": "at")";
    /// The same as a satellite.
    static inline const std::string citySatellite =
        R"("keys": ["id"], "columns": ["city"], "load_time": {"from": "at", "to": "load_dttm"})";

    /// Writes a job that loads in.csv into the table t. If `columns` has `at`, that is of the type `timeType`.
    void setTarget(const std::string& kind, const std::string& columns, const std::string& settings,
                   const Words& moreNodes = {});
    /// Writes in.csv, under the header that `setTarget` was given.
    void feed(const std::string& rows);
    /// Runs the job on these rows. An empty `runTime` leaves it as it was.
    std::string night(const std::string& rows, const std::string& runTime = {});
    std::string stored(const std::string& query) const { return plain(sql(query)); }
    /// The versions in the table of `cities`.
    std::string versions() const { return stored("SELECT sk, id, city, valid_from, valid_to FROM t ORDER BY sk"); }
    /// The name of a column type for times of whole seconds.
    std::string wholeSeconds() const;

    std::string timeType = "date";

private:
    std::string header_;
};

} // namespace mw::test
