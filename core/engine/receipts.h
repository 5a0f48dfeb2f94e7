// Lets a job that writes to several places be completed after it has committed to some.
//
// Each database commits a receipt, the same in all, with its rows. Before the first commit, the files are on the disk
// and the rows for the other databases are in the state folder. So a run that finds a receipt in the first database
// and not in another, or finds a file that the receipt names, has all that it needs to write the rest.
#pragma once

#include "core/engine/scheduler.h"

namespace mw {

class Session;
struct Request;

class Receipts {
public:
    Receipts(const Plan& plan, Session& session, Reporter& reporter);

    /// Absent if there is nothing to complete. Running if it is completed, and the input has changed since.
    std::optional<Report::Status> completeEarlierRun() const;
    /// As the writer does, with receipts where simply running again would not be right.
    Report::Status write(std::vector<Delivery> deliveries) const;

private:
    /// The two ways of `completeEarlierRun`: in a database's journal, and by receipts.
    std::optional<Report::Status> acknowledgeJournal() const;
    std::optional<Report::Status> completeReceipts() const;
    bool areNeeded() const;
    std::string inputStamp() const;
    /// The one for the database of that target.
    Delivery receiptFor(const PlanNode& target, const std::string& receipt) const;
    std::optional<std::string> receiptIn(const PlanNode& target) const;
    /// The targets outside the first database.
    std::vector<const PlanNode*> laterTargets() const;
    std::vector<Delivery> outstanding(const std::string& receipt) const;

    const Plan& plan_;
    const Request& request_;
    Reporter& reporter_;
    std::stop_token stop_;
    /// The first target of each database, in the order of their commits.
    std::vector<const PlanNode*> firstTargets_;
    bool writesFiles_ = false;
    /// Stands for the job's table targets.
    std::string key_;
};

} // namespace mw
