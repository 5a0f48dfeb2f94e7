// Compares what a job gives locally with what it gives inside the workspace's database.
#pragma once

#include "tests/support/loading.h"

namespace mw::test {

class SameAsSqlTest : public LoadingTest {
protected:
    struct Both {
        std::string local;
        std::string pushed;
    };

    Both previewBoth(const std::string& port);
    /// The column v of each row of the node `in`, or the reason for which the expression rejects it, beside its k.
    Both valuesOf(const Words& source, const std::string& expression);
    /// Prints the rows that differ. Returns whether none does.
    static bool agree(const std::string& subject, const Both& both);
    /// Returns how many of the expressions the database runs. `mayDiffer` excuses a result.
    int compareRandomExpressions(int count, const std::function<bool(const Both&)>& mayDiffer);
};

} // namespace mw::test
