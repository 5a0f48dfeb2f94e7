#include "core/db/trino/trino_journal.h"

#include "core/base/text.h"
#include "core/db/journal.h"
#include "core/db/trino/trino_types.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

using namespace std::chrono_literals;

constexpr const char* stepsName = "steps";

/// Another job may be writing its own marks at the same moment.
bool isConflict(const TrinoFailure& failure) {
    return failure.errorName() == "ICEBERG_COMMIT_ERROR" || failure.errorName() == "TRANSACTION_CONFLICT";
}

} // namespace

void TrinoJournal::store(const TrinoName& name, const std::vector<Step>& steps) {
    const Table table{.sql = name.sql(),
                      .columns = {trinoColumn("step", "bigint"), trinoColumn("statement", "varchar"),
                                  trinoColumn("changes", "varchar")}};
    const RowSet rows{.columns = {0, 1, 2}, .rows = std::make_shared<Spool>(table.schema().types())};
    for (const Step& step : steps) {
        Batch row;
        Arena& arena = row.newArena();
        row.rows = 1;
        row.columns = {arena.filled(1, Value::number(rows.size())), arena.filled(1, arena.text(step.sql)),
                       arena.filled(1, arena.text(step.table))};
        rows.rows->add(row);
    }
    worker_.link().execute("CREATE TABLE " + table.sql + " (step bigint, statement varchar, changes varchar)");
    worker_.insert(table, rows, [](std::size_t /*rows*/) {});
}

void TrinoJournal::work(const std::vector<Step>& steps, const Recorder& record) {
    constexpr int mostAttempts = 5;
    for (int attempts = 1; done_ < steps.size(); ++attempts) {
        query_.clear();
        try {
            worker_.link().execute(steps[done_].sql, [&](const std::string& id) {
                record([&](TrinoRun& run) { std::tie(run.step, run.query) = std::tie(done_, id); });
                query_ = id;
            });
            ++done_;
            attempts = 0;
        } catch (const TrinoFailure& failure) {
            if (!isConflict(failure) || !steps[done_].table.empty() || attempts == mostAttempts) {
                throw;
            }
        }
    }
    query_.clear();
    record([](TrinoRun& run) { run.isDone = true; });
}

/// Iceberg notes with each commit which query made it. Absent for other tables, or if that commit may have expired.
std::optional<bool> TrinoJournal::isInSnapshots(const Step& step) {
    if (step.table.empty()) {
        return std::nullopt;
    }
    const TrinoName table = keeper_.resolve(step.table);
    try {
        const auto found =
            keeper_
                .rowsOf(Statement("SELECT bool_or(element_at(summary, 'trino_query_id') = ")
                        << textValue(query_) << "), min_by(parent_id, committed_at) IS NOT NULL AND "
                        << "date_format(min(committed_at) AT TIME ZONE 'UTC', '%Y%m%d_%H%i%s') > " << textValue(query_)
                        << " FROM " << table.beside(table.table + "$snapshots").sql())
                .at(0);
        return found[0] != "true" && found[1] == "true" ? std::nullopt : std::optional(found[0] == "true");
    } catch (const TrinoFailure&) {
        return std::nullopt;
    }
}

/// A query goes on when its client is gone, so this may have to wait for it.
bool TrinoJournal::hasLanded(const Step& step) {
    bool landed = false;
    auto nextLook = std::chrono::steady_clock::now();
    Patience{patience_.stop.stop_requested() ? std::stop_token() : patience_.stop, patience_.onWait}.waitFor(
        "the query " + query_ + " to end", [&] {
            if (std::chrono::steady_clock::now() < nextLook) {
                return false;
            }
            // A query that is cancelled while it commits may still get through.
            const auto known = keeper_.rowsOf(
                Statement(
                    "SELECT state, error_code IN ('USER_CANCELED', 'ADMINISTRATIVELY_KILLED', 'ABANDONED_QUERY'), "
                    R"("end" < now() - INTERVAL '3' SECOND FROM system.runtime.queries WHERE query_id = )")
                << textValue(query_));
            const std::string state = known.empty() ? "" : known[0][0].value_or("");
            const bool wasCancelled = state == "FAILED" && known[0][1] == "true";
            const auto isStored = isInSnapshots(step);
            landed = isStored == true || state == "FINISHED" || state == "FINISHING";
            if (!landed && !isStored && !step.table.empty() && (state.empty() || wasCancelled)) {
                throw Failure(fmt::format("Trino cannot tell whether the query {} changed {}.", printable(query_),
                                          printable(step.table)));
            }
            nextLook = std::chrono::steady_clock::now() + 1s;
            return landed || state.empty() || (state == "FAILED" && (!wasCancelled || known[0][2] == "true"));
        });
    return landed;
}

void TrinoJournal::failCutShort(const TrinoRun& run, const std::vector<Step>& steps, const std::string& start) const {
    std::string reason;
    try {
        throw;
    } catch (const Stopped&) {
        reason = "It was stopped.";
    } catch (const Failure& failure) {
        reason = failure.what();
    }
    std::vector<std::string> written;
    for (const Step& step : std::span(steps).first(std::min(done_, steps.size()))) {
        if (!step.table.empty()) {
            written.push_back(printable(keeper_.resolve(step.table).table));
        }
    }
    const std::string next = done_ >= steps.size() ? "its end"
                             : steps[done_].table.empty()
                                 ? quote(steps[done_].sql)
                                 : "the table " + quote(keeper_.resolve(steps[done_].table).table);
    throw CutShort(fmt::format("{} at {}. {} {}Run the job again to complete it; or to give it up, DROP TABLE {}.",
                               start, next, reason, written.empty() ? "" : "Written already: " + joined(written) + ". ",
                               TrinoRun{run.home, true}.record().sql()));
}

void TrinoJournal::write(TrinoTurn& turn, const std::vector<Step>& steps) {
    store(turn.run().table(stepsName), steps);
    try {
        work(steps, [&](const auto& change) { turn.record(change); });
    } catch (const std::exception&) {
        bool isUntouched = false;
        try {
            done_ += !query_.empty() && hasLanded(steps[done_]) ? 1 : 0;
            if (done_ == 0) {
                turn.record([](TrinoRun& run) { run.step.reset(); });
                isUntouched = true;
            }
        } catch (const Failure&) {
            // The server is lost. The next run will find out, if there is anything to.
            isUntouched = done_ == 0 && query_.empty();
        }
        if (isUntouched) {
            throw;
        }
        failCutShort(turn.run(), steps, "The run was cut short");
    }
}

void TrinoJournal::complete(TrinoRun& run) {
    std::vector<Step> steps;
    done_ = *run.step;
    query_ = run.query;
    try {
        for (const auto& row :
             worker_.rowsOf("SELECT statement, changes FROM " + run.table(stepsName).sql() + " ORDER BY step")) {
            steps.push_back({row[0].value_or(""), row[1].value_or("")});
        }
        done_ += done_ < steps.size() && hasLanded(steps[done_]) ? 1 : 0;
        work(steps, [&](const auto& change) {
            change(run);
            run.save(keeper_);
        });
    } catch (const std::exception&) {
        failCutShort(run, steps, "The run of " + run.time() + " UTC still cannot be completed, and stands");
    }
}

} // namespace mw
