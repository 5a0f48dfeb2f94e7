#include "core/engine/replay.h"

#include "core/base/text.h"
#include "core/db/table_change.h"
#include "core/engine/bind.h"
#include "core/engine/scheduler.h"
#include "core/engine/session.h"
#include "core/values/convert.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

using Verdict = ReplayCheck::Verdict;

/// Keeps a table's rows as text.
class Collector : public Operator {
public:
    Collector(Schema schema, std::shared_ptr<Spool> rows) : schema_(std::move(schema)), rows_(std::move(rows)) {}

    std::vector<Step> steps(std::size_t /*input*/) override {
        return {Step::parallel([this](Work& work) {
                    Batch text = *work.input;
                    Arena& arena = text.newArena();
                    Refusals none;
                    for (std::size_t column = 0; column < schema_.size(); ++column) {
                        text.columns[column] = convertColumn(text, column, schema_[column], {Kind::Text}, arena, none);
                    }
                    work.keep(rows_->pack(text));
                }),
                Step::ordered([this](Work& work) { rows_->add(std::move(work.kept<Spool::Page>())); })};
    }

private:
    Schema schema_;
    std::shared_ptr<Spool> rows_;
};

bool isSameTable(const PlanNode& one, const PlanNode& other) {
    return one.table && other.table && one.database == other.database && sameName(one.table->sql, other.table->sql);
}

/// Adds nodes that collect each table as its last writer leaves it, for all that read or write it.
StandIns collectTables(Plan& plan) {
    StandIns standIns;
    for (std::size_t last = plan.nodes.size(); last-- > 0;) {
        if (!plan.nodes[last].change || standIns.contains(plan.nodes[last].id)) {
            continue;
        }
        const PlanNode writer = plan.nodes[last];
        const Schema& schema = *writer.ports.back().schema;
        const auto rows = std::make_shared<Spool>(std::vector<Type>(schema.size()));
        for (const PlanNode& node : plan.nodes) {
            if (isSameTable(node, writer)) {
                standIns[node.id] = {writer.change->table, rows};
                standIns[node.id].table->exists = true;
            }
        }
        plan.nodes.push_back({.inputs = {{last, writer.ports.size() - 1}}, .start = [schema, rows](NodeContext&) {
                                  return std::make_unique<Collector>(schema, rows);
                              }});
    }
    return standIns;
}

void warnOfBlindSpots(const Request& request, const Plan& plan, Reporter& reporter) {
    for (const PlanNode& node : plan.nodes) {
        const auto writesItsDatabase = [&](const PlanNode& other) {
            return other.change && other.database == node.database;
        };
        if (node.change && (!node.change->before.empty() || !node.change->after.empty())) {
            reporter.add({Fault::Kind::Warning,
                          "Its pre_sql and post_sql would run again, and what they do is not taken into account.",
                          node.id});
        } else if (!node.change && node.table && (node.table->sql.empty() || !node.table->whyUnwritable.empty()) &&
                   std::ranges::any_of(plan.nodes, writesItsDatabase)) {
            reporter.add({Fault::Kind::Warning,
                          "This query or view is read as it is now. If it reads a table that the job writes, a second "
                          "run would get other rows.",
                          node.id});
        }
    }
    for (const auto& [name, value] : request.job.parameters.members()) {
        if (value.has("query")) {
            reporter.add({Fault::Kind::Warning,
                          "It is read as it is now, though the first run may change it.",
                          {},
                          "parameter " + name});
        }
    }
}

/// Works one run out. With `after`, it also says how that run leaves the tables and marks.
Report workOut(const Request& request, Tuning tuning, const StandIns& before, StandIns* after) {
    Reporter reporter({});
    return reporter.conclude([&]() -> std::optional<Report::Status> {
        Session session(request, before);
        Plan plan = bindJob(session);
        if (hasError(plan.outline.faults)) {
            reporter.with([&](Report& report) { report.faults = plan.outline.faults; });
            return std::nullopt;
        }
        if (after != nullptr) {
            *after = collectTables(plan);
        } else {
            warnOfBlindSpots(request, plan, reporter);
        }
        for (const Delivery& delivery :
             execute(plan, {{tuning.batchRows, false, nullptr, request.stop}, tuning.threads}, reporter)) {
            if (after != nullptr && !delivery.marks.empty()) {
                (*after)[delivery.node->id].mark = delivery.marks[0].value;
            }
        }
        return std::nullopt;
    });
}

void judge(ReplayCheck::Target& target, const Node& node) {
    const auto [inserted, updated, deleted] = target.second;
    if (node.settings["mode"] == "replace") {
        target.verdict = inserted == deleted ? Verdict::Safe : Verdict::Updates;
        target.outcome =
            inserted == deleted
                ? fmt::format("its {} would be replaced by as many.", counted(deleted, "row"))
                : fmt::format("its {} would be replaced by {}.", counted(deleted, "row"), grouped(inserted));
    } else if (inserted + deleted > 0) {
        target.verdict = Verdict::Unsafe;
        target.outcome = fmt::format("it would get {} more and lose {}.{}", counted(inserted, "row"),
                                     deleted == 0 ? "none" : grouped(deleted),
                                     node.type == "table_target" && node.settings["mode"] != "upsert"
                                         ? " The mode upsert writes a key only once."
                                         : "");
    } else if (updated > 0) {
        target.verdict = Verdict::Updates;
        target.outcome = fmt::format("{} would be updated, as happens where a column takes the time of the run.",
                                     counted(updated, "row"));
    } else {
        target.outcome = "nothing would be written.";
    }
}

} // namespace

std::string ReplayCheck::headline() const {
    switch (verdict) {
    case Verdict::Safe:
        return "Safe to run again: a second run with the same input would change no table.";
    case Verdict::Updates:
        return "A second run with the same input would change some rows, and add none twice.";
    case Verdict::Unsafe:
        return "Not safe to run again: a second run with the same input would add or remove rows.";
    case Verdict::Fails:
        return "A second run with the same input would fail, and write nothing.";
    default:
        return report.status == Report::Status::Stopped ? "The check was stopped."
                                                        : "The first run would fail already.";
    }
}

ReplayCheck checkReplay(const Request& request, Tuning tuning) {
    StandIns after;
    const Report first = workOut(request, tuning, {}, &after);
    if (first.status != Report::Status::Done) {
        return {.report = first};
    }
    ReplayCheck check{Verdict::Safe, {}, workOut(request, tuning, after, nullptr)};
    if (check.report.status != Report::Status::Done) {
        check.verdict = check.report.status == Report::Status::Stopped ? Verdict::Unknown : Verdict::Fails;
        return check;
    }
    for (const NodeReport& node : check.report.nodes) {
        if (node.written) {
            auto& target =
                check.targets.emplace_back(node.id, node.destination, *first.find(node.id)->written, *node.written);
            judge(target, *request.job.find(node.id));
            check.verdict = std::max(check.verdict, target.verdict);
        }
    }
    return check;
}

} // namespace mw
