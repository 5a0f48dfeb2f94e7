#include "core/engine/writer.h"

#include "core/base/text.h"
#include "core/db/journal.h"
#include "core/db/marks.h"
#include "core/db/table_writer.h"
#include "core/files/pending_file.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

template <typename Action>
void onBehalfOf(const Delivery& delivery, const Action& action) {
    try {
        action();
    } catch (const CutShort&) {
        throw;
    } catch (...) {
        Fault fault = faultFrom(std::current_exception());
        fault.node = delivery.node->id;
        throw Failure(std::move(fault));
    }
}

/// A server that gave no answer may have committed all the same, so the run must not say that nothing was written.
void commitTables(const PlanNode& target) {
    const auto inDoubt = [&](const std::string& cause) {
        return CutShort(
            Fault{.message = fmt::format("{} It is not known whether the load of {} was committed: it is there "
                                         "in whole or not at all. If the job appends rows or has SQL of its own, "
                                         "look at the table before you run it again.",
                                         cause, target.destination),
                  .node = target.id});
    };
    if (target.database->journal() != nullptr) {
        target.database->commit();
        return;
    }
    try {
        target.database->commit();
    } catch (const Stopped&) {
        throw inDoubt("The run was stopped while it waited for its commit.");
    } catch (const Failure& failure) {
        if (failure.fault().kind == Fault::Kind::Unreachable) {
            throw inDoubt(failure.fault().message);
        }
        throw;
    }
}

class Writer {
public:
    Writer(const std::vector<Delivery>& deliveries, Reporter& reporter, const std::stop_token& stop)
        : deliveries_(deliveries), reporter_(reporter), stop_(stop) {
        for (const Delivery& delivery : deliveries) {
            const auto sharesDatabase = [&](const Delivery* other) {
                return other->node->database == delivery.node->database;
            };
            if (delivery.change && std::ranges::none_of(commits_, sharesDatabase)) {
                commits_.push_back(&delivery);
            }
            if (delivery.change) {
                rows_ += static_cast<double>(delivery.change->deletes.size() + countRows(delivery.change->updates) +
                                             countRows(delivery.change->inserts));
            }
        }
        databases_ = commits_.size();
        // Files go last: a commit is far more likely to be refused than a rename.
        for (const Delivery& delivery : deliveries) {
            if (delivery.file) {
                commits_.push_back(&delivery);
            }
        }
    }

    void apply() {
        forEachDatabase([](Database& database) { database.beginWrites(); });
        forEach([](const Delivery& delivery) {
            if (delivery.change) {
                defineTable(*delivery.node->database, *delivery.change);
            }
        });
        forEach([](const Delivery& delivery) { defineMarks(delivery.marks); });
        forEach([this](const Delivery& delivery) { writeRows(delivery); });
        forEach([](const Delivery& delivery) { std::ranges::for_each(delivery.marks, writeMark); });
        forEachDatabase([](Database& database) { database.prepareCommit(); });
        throwIfStopped(stop_);
    }

    Report::Status commit() {
        std::vector<std::string> written;
        try {
            for (const Delivery* next : commits_) {
                onBehalfOf(*next, [&] { next->file ? next->file->commit() : commitTables(*next->node); });
                for (const Delivery& delivery : deliveries_) {
                    if (&delivery == next || (delivery.change && delivery.node->database == next->node->database)) {
                        written.push_back(delivery.node->destination);
                    }
                }
            }
        } catch (...) {
            if (written.empty()) {
                throw;
            }
            Fault fault =
                stop_.stop_requested() ? Fault{.message = "The run was stopped."} : faultFrom(std::current_exception());
            fault.message += " Written already: " + joined(written) + ". Run the job again to complete it.";
            reporter_.add(std::move(fault));
            return Report::Status::Partial;
        }
        return Report::Status::Done;
    }

private:
    void forEach(const std::function<void(const Delivery&)>& action) const {
        for (const Delivery& delivery : deliveries_) {
            onBehalfOf(delivery, [&] { action(delivery); });
        }
    }

    void forEachDatabase(const std::function<void(Database&)>& action) const {
        for (const Delivery* first : std::span(commits_).first(databases_)) {
            onBehalfOf(*first, [&] { action(*first->node->database); });
        }
    }

    void writeRows(const Delivery& delivery) {
        if (delivery.file) {
            delivery.file->finish();
        }
        if (!delivery.change) {
            return;
        }
        const auto counts = applyChange(*delivery.node->database, *delivery.change, [this](std::size_t rows) {
            throwIfStopped(stop_);
            done_ += static_cast<double>(rows);
            reporter_.progress(done_ / rows_);
        });
        reporter_.with([&](Report& report) {
            Written& written = *std::ranges::find(report.nodes, delivery.node->id, &NodeReport::id)->written;
            std::tie(written.updated, written.deleted) = counts;
        });
    }

    const std::vector<Delivery>& deliveries_;
    Reporter& reporter_;
    const std::stop_token& stop_;
    /// The first change of each of the `databases_`, and then the files.
    std::vector<const Delivery*> commits_;
    std::size_t databases_ = 0;
    double rows_ = 0;
    double done_ = 0;
};

} // namespace

Report::Status write(const std::vector<Delivery>& deliveries, Reporter& reporter, const std::stop_token& stop,
                     const std::function<void()>& beforeCommits) {
    reporter.beginPhase(Report::Phase::Writing);
    Writer writer(deliveries, reporter, stop);
    writer.apply();
    if (beforeCommits) {
        beforeCommits();
    }
    return writer.commit();
}

} // namespace mw
