#include "core/engine/receipts.h"

#include "core/base/text.h"
#include "core/db/journal.h"
#include "core/db/saved_changes.h"
#include "core/engine/history.h"
#include "core/engine/session.h"
#include "core/engine/writer.h"
#include "core/files/pending_file.h"
#include "core/job/json.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QFile>
#include <QUuid>

#include <fmt/core.h>

namespace mw {
namespace {

constexpr const char* sourcesNotRead = "The sources were not read again: run the job once more for newer rows.";

std::string digestOf(const std::string& text) {
    return QCryptographicHash::hash(QByteArray::fromStdString(text), QCryptographicHash::Sha256)
        .toHex()
        .left(32)
        .toStdString();
}

std::filesystem::path savedRowsOf(const Setting& receipt) {
    return stateFolder() / "unfinished" / digestOf(receipt["id"].text());
}

std::vector<Mark> marksIn(const std::vector<Delivery>& deliveries, const Database* database) {
    std::vector<Mark> marks;
    for (const Delivery& delivery : deliveries) {
        std::ranges::copy_if(delivery.marks, std::back_inserter(marks),
                             [&](const Mark& mark) { return mark.database == database; });
    }
    return marks;
}

NodeReport reportOf(const Delivery& delivery) {
    const std::int64_t inserted = countRows(delivery.change->inserts);
    return {
        .id = delivery.node->id,
        .ports = {{defaultPort, {inserted + countRows(delivery.change->updates) + delivery.change->deletes.size()}}},
        .finished = true,
        .destination = delivery.node->destination,
        .written = Written{inserted}};
}

} // namespace

Receipts::Receipts(const Plan& plan, Session& session, Reporter& reporter)
    : plan_(plan), request_(session.request()), reporter_(reporter), stop_(session.request().stop) {
    for (const PlanNode& node : plan.nodes) {
        writesFiles_ = writesFiles_ || (!node.change && !node.destination.empty());
        if (!node.change) {
            continue;
        }
        key_ += fmt::format("{}\n{}\n{}\n", node.id, session.connections().originOf(*node.database),
                            folded(node.change->table.sql));
        if (std::ranges::count(firstTargets_, node.database, &PlanNode::database) == 0) {
            firstTargets_.push_back(&node);
        }
    }
    key_ = "receipt " + digestOf(key_);
}

bool Receipts::areNeeded() const {
    // The last place to commit is never written twice, and nothing that it changes can matter to another.
    const auto earlier = std::span(firstTargets_).first(firstTargets_.size() - (writesFiles_ ? 0 : 1));
    const auto commitsEarly = [&](const Database* database) {
        return std::ranges::count(earlier, database, &PlanNode::database) > 0;
    };
    for (std::size_t at = 0; at < plan_.nodes.size(); ++at) {
        const PlanNode& target = plan_.nodes[at];
        const auto changesItsRows = [&](std::size_t place) {
            const PlanNode& other = plan_.nodes[place];
            return other.increment ? !target.change : other.database != target.database && commitsEarly(other.database);
        };
        if (!target.destination.empty() && ((!target.isRepeatable && commitsEarly(target.database)) ||
                                            std::ranges::any_of(plan_.behind(at), changesItsRows))) {
            return true;
        }
    }
    return false;
}

std::string Receipts::inputStamp() const {
    std::string stamps;
    for (const PlanNode& node : plan_.nodes) {
        stamps += node.stamp ? digestOf(node.stamp()) : "";
    }
    return digestOf(stamps);
}

Delivery Receipts::receiptFor(const PlanNode& target, const std::string& receipt) const {
    return {
        .node = &target,
        .marks = {{target.database, target.change->table, key_, "the last run that wrote several places", receipt}}};
}

std::optional<std::string> Receipts::receiptIn(const PlanNode& target) const {
    return readMark(*target.database, target.change->table, key_);
}

std::vector<const PlanNode*> Receipts::laterTargets() const {
    std::vector<const PlanNode*> later;
    for (const PlanNode& node : plan_.nodes) {
        if (node.change && node.database != firstTargets_[0]->database) {
            later.push_back(&node);
        }
    }
    return later;
}

std::vector<Delivery> Receipts::outstanding(const std::string& receipt) const {
    const std::filesystem::path saved = savedRowsOf(parseJson(receipt, key_));
    std::vector<const PlanNode*> behind;
    for (const PlanNode* first : std::span(firstTargets_).subspan(1)) {
        // With neither a receipt nor saved rows, its table has been dropped since.
        if (const auto own = receiptIn(*first); own != receipt && (own || QFile::exists(saved))) {
            behind.push_back(first);
        }
    }
    if (behind.empty()) {
        QFile::remove(saved);
        return {};
    }
    std::vector<Delivery> deliveries;
    std::vector<TableChange*> changes;
    for (const PlanNode* target : laterTargets()) {
        deliveries.push_back({target, std::make_shared<TableChange>(*target->change)});
        changes.push_back(deliveries.back().change.get());
    }
    const auto marks = loadChanges(saved, changes);
    for (std::size_t at = 0; at < marks.size(); ++at) {
        Database* database = deliveries[at].node->database;
        for (const Mark& mark : marks[at]) {
            deliveries[at].marks.push_back(
                {database, database->table(mark.table.name), mark.sourceKey, mark.source, mark.value});
        }
    }
    std::erase_if(deliveries, [&](const Delivery& delivery) {
        return std::ranges::count(behind, delivery.node->database, &PlanNode::database) == 0;
    });
    for (const PlanNode* first : behind) {
        deliveries.push_back(receiptFor(*first, receipt));
    }
    return deliveries;
}

std::optional<Report::Status> Receipts::acknowledgeJournal() const {
    Journal* journal = firstTargets_.empty() ? nullptr : firstTargets_[0]->database->journal();
    if (journal == nullptr) {
        return std::nullopt;
    }
    std::string input = inputStamp();
    for (const auto& [name, value] : request_.parameters) {
        input += name == runTimeName ? "" : digestOf(name) + digestOf(value);
    }
    const auto earlier = journal->introduce(digestOf(key_ + request_.jobFile.filename().string()), digestOf(input));
    if (!earlier) {
        return std::nullopt;
    }
    // A table may have new rows under the same stamp, so it is read again wherever that does no harm.
    bool readsTable = false;
    bool isHarmless = true;
    for (std::size_t at = 0; at < plan_.nodes.size(); ++at) {
        const PlanNode& node = plan_.nodes[at];
        const auto isTarget = [&](std::size_t other) { return other != at && plan_.nodes[other].change; };
        readsTable = readsTable || (node.table && node.inputs.empty() && !node.isHidden);
        isHarmless = isHarmless && node.isRepeatable &&
                     !(node.change && node.change->empties && std::ranges::any_of(plan_.behind(at), isTarget));
    }
    const bool loads = !earlier->hadSameInput || (writesFiles_ ? !areNeeded() : readsTable && isHarmless);
    reporter_.add({Fault::Kind::Warning,
                   fmt::format("The run of {} UTC had been cut short, and is now complete. {}",
                               printable(earlier->time), loads ? "A new load follows it." : sourcesNotRead)});
    return loads ? std::nullopt : std::optional(Report::Status::Done);
}

std::optional<Report::Status> Receipts::completeEarlierRun() const {
    const auto inJournal = acknowledgeJournal();
    const auto byReceipts = completeReceipts();
    return byReceipts ? byReceipts : inJournal;
}

std::optional<Report::Status> Receipts::completeReceipts() const {
    const bool hasSeveralPlaces = firstTargets_.size() > (writesFiles_ ? 0 : 1);
    const auto text = hasSeveralPlaces ? receiptIn(*firstTargets_[0]) : std::nullopt;
    if (!text) {
        return std::nullopt;
    }
    const Setting receipt = parseJson(*text, key_);
    const std::string earlier = "The run of " + printable(receipt["time"].text()) + " UTC";
    std::vector<std::string> places;
    try {
        std::vector<Delivery> deliveries = outstanding(*text);
        for (const Setting& file : receipt["files"].items()) {
            if (auto kept = PendingFile::adopt(file["kept"].text(), file["path"].text())) {
                places.push_back(kept->path().filename().string());
                const auto target = plan_.find(file["node"].text());
                deliveries.push_back({target ? &plan_.nodes[*target] : firstTargets_[0], nullptr, std::move(kept)});
            }
        }
        if (deliveries.empty()) {
            return std::nullopt;
        }
        for (const Delivery& delivery : deliveries) {
            if (delivery.change) {
                places.push_back(delivery.node->destination);
                reporter_.with([&](Report& report) { report.nodes.push_back(reportOf(delivery)); });
            }
        }
        if (mw::write(deliveries, reporter_, stop_) != Report::Status::Done) {
            return Report::Status::Partial;
        }
    } catch (const Failure& failure) {
        Fault fault = failure.fault();
        fault.message = fmt::format("{} wrote {}, and the rest of it still cannot be written. {} To give that run up "
                                    "instead, delete the row whose source_key is {} from mapwright_marks beside {}.",
                                    earlier, firstTargets_[0]->destination, fault.message, quote(key_),
                                    firstTargets_[0]->destination);
        reporter_.add(std::move(fault));
        return Report::Status::Partial;
    }
    QFile::remove(savedRowsOf(receipt));
    const bool isSameInput = receipt["input"] == Setting(inputStamp());
    reporter_.add(
        {Fault::Kind::Warning,
         fmt::format("{} had not written {}, and is now complete. {}", earlier, joined(places),
                     isSameInput ? sourcesNotRead : "The input has changed since, so a new load follows it.")});
    return isSameInput ? Report::Status::Done : Report::Status::Running;
}

Report::Status Receipts::write(std::vector<Delivery> deliveries) const {
    if (firstTargets_.empty() || !areNeeded()) {
        return mw::write(deliveries, reporter_, stop_);
    }
    Setting files = Setting::list();
    for (const Delivery& delivery : deliveries) {
        if (delivery.file) {
            files.append(Setting::object({{"node", delivery.node->id},
                                          {"kept", delivery.file->waitingPath().string()},
                                          {"path", delivery.file->path().string()}}));
        }
    }
    const Setting receipt =
        Setting::object({{"id", QUuid::createUuid().toString(QUuid::Id128).toStdString()},
                         {"time", QDateTime::currentDateTimeUtc().toString("yyyy-MM-dd HH:mm:ss").toStdString()},
                         {"input", inputStamp()},
                         {"files", files}});
    std::vector<const TableChange*> changes;
    std::vector<std::vector<Mark>> marks;
    for (const PlanNode* target : laterTargets()) {
        changes.push_back(std::ranges::find(deliveries, target, &Delivery::node)->change.get());
        marks.push_back(std::ranges::count(firstTargets_, target) > 0 ? marksIn(deliveries, target->database)
                                                                      : std::vector<Mark>());
    }
    for (const PlanNode* first : firstTargets_) {
        deliveries.push_back(receiptFor(*first, printJson(receipt)));
    }
    const Report::Status status = mw::write(deliveries, reporter_, stop_, [&] {
        if (!changes.empty()) {
            saveChanges(savedRowsOf(receipt), changes, marks);
        }
        // Even a commit that reports a failure may have happened.
        for (const Delivery& delivery : deliveries) {
            if (delivery.file) {
                delivery.file->keep();
            }
        }
    });
    if (status == Report::Status::Done) {
        QFile::remove(savedRowsOf(receipt));
    }
    return status;
}

} // namespace mw
