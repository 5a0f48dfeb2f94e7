#include "core/engine/writer.h"

#include "core/base/text.h"
#include "core/db/table_writer.h"
#include "core/files/pending_file.h"

#include <algorithm>

namespace mw {
namespace {

template <typename Action>
void onBehalfOf(const Delivery& delivery, const Action& action) {
    try {
        action();
    } catch (...) {
        Fault fault = faultFrom(std::current_exception());
        fault.node = delivery.node->id;
        throw Failure(std::move(fault));
    }
}

void apply(const std::vector<Delivery>& deliveries, Reporter& reporter, const std::stop_token& stop) {
    double all = 0;
    for (const auto& [node, change, file] : deliveries) {
        all +=
            change ? static_cast<double>(change->deletes.size() + change->updates.size() + change->inserts.size()) : 0;
    }
    double done = 0;
    const auto progress = [&](std::size_t rows) {
        throwIfStopped(stop);
        done += static_cast<double>(rows);
        reporter.progress(done / all);
    };
    for (const Delivery& delivery : deliveries) {
        onBehalfOf(delivery, [&] {
            if (delivery.file) {
                delivery.file->finish();
                return;
            }
            const std::int64_t emptied = applyChange(*delivery.node->database, *delivery.change, progress);
            if (delivery.change->empties) {
                reporter.with([&](Report& report) {
                    std::ranges::find(report.nodes, delivery.node->id, &NodeReport::id)->written->deleted = emptied;
                });
            }
        });
    }
}

} // namespace

Report::Status write(const std::vector<Delivery>& deliveries, Reporter& reporter, const std::stop_token& stop) {
    reporter.beginPhase(Report::Phase::Writing);
    apply(deliveries, reporter, stop);
    throwIfStopped(stop);

    // Databases go first: a commit is far more likely to be refused than a rename.
    std::vector<Delivery> inOrder = deliveries;
    std::ranges::stable_partition(inOrder, [](const Delivery& delivery) { return delivery.change != nullptr; });
    std::vector<const Database*> committed;
    std::vector<std::string> written;
    try {
        for (const Delivery& delivery : inOrder) {
            Database* database = delivery.node->database;
            onBehalfOf(delivery, [&] {
                if (delivery.file) {
                    delivery.file->commit();
                } else if (std::ranges::find(committed, database) == committed.end()) {
                    database->commit();
                    committed.push_back(database);
                }
            });
            written.push_back(delivery.node->destination);
        }
    } catch (...) {
        if (written.empty()) {
            throw;
        }
        Fault fault =
            stop.stop_requested() ? Fault{.message = "The run was stopped."} : faultFrom(std::current_exception());
        for (const Delivery& delivery : std::span(inOrder).subspan(written.size())) {
            if (std::ranges::find(committed, delivery.node->database) != committed.end()) {
                written.push_back(delivery.node->destination);
            }
        }
        fault.message += " Written already: " + joined(written) + ". Run the job again to complete it.";
        reporter.add(std::move(fault));
        return Report::Status::Partial;
    }
    return Report::Status::Done;
}

} // namespace mw
