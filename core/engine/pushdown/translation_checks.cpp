// The part of Translation that checks and counts rows.
#include "core/base/text.h"
#include "core/db/workshop.h"
#include "core/engine/pushdown/translation.h"
#include "core/job/job.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {

using namespace sql;

namespace {

/// All the rows, and then those of each flag.
Exprs totalsByFlag(const Expr& flag) {
    Exprs totals{countRows()};
    for (const Flag each : flag.isGiven() ? std::span(allFlags) : std::span<const Flag>()) {
        totals.push_back(countWhere(flag == std::string(flagName(each))));
    }
    return totals;
}

auto moveFromUnchanged(const std::string& port) {
    return [port](SqlOutcome& outcome, const SqlProgram::Values& values) {
        PortReport& counts = outcome.report.ports[port];
        counts.flags = counts.flags.value_or(FlagCounts{});
        counts.rows -= countIn(values[0]);
        (*counts.flags)[static_cast<std::size_t>(Flag::Unchanged)] -= countIn(values[0]);
        for (std::size_t at = 1; at < values.size(); ++at) {
            counts.rows += countIn(values[at]);
            (*counts.flags)[at - 1] += countIn(values[at]);
        }
    };
}

} // namespace

std::int64_t countIn(const std::optional<std::string>& value) {
    return value ? std::stoll(*value) : 0;
}

void Translation::failWhere(const SqlRows& rows, const Expr& condition, const Expr& message,
                            const std::string& setting) {
    Query found = from(rows.query, "check").where(condition);
    if (!found->isEmpty) {
        found.give("mw_origin", rows.origin);
        found.give("mw_message", message);
        // Sorting also keeps a planner from betting that a row will turn up early, when as a rule there is none.
        found->order = rows.order.empty() ? SortKeys{{message}} : rows.order;
        std::erase_if(found->order, [](const SortKey& key) { return key.value.isLiteral(); });
        state_.program.steps.push_back({index_, found, setting, rows.place});
    }
}

void Translation::failWhere(const Query& rows, const Expr& condition, const Expr& message, const std::string& setting) {
    failWhere(SqlRows{rows}, condition, message, setting);
}

void Translation::failOnRejects(const std::function<std::string(const std::string&)>& message,
                                const std::string& setting) {
    std::vector<std::size_t> suspects = state_.plan.behind(node().inputs.back().node);
    suspects.push_back(index_);
    for (const std::size_t suspect : suspects) {
        const PlanNode& other = state_.plan.nodes[suspect];
        // Without a wire, a rejected row has failed the run already.
        if (const auto port = state_.plan.find(Wire{other.id, rejectedPort});
            port && !other.isHidden && (other.ports[port->port].isWired || suspect == index_)) {
            failWhere(rowsAt(*port).query, true, message(other.id), setting);
        }
    }
}

bool Translation::hasNoRows(const Query& rows) const {
    if (rows->isEmpty || !mode().isDue) {
        return rows->isEmpty;
    }
    const Query any = from(rows, "any");
    const auto isPlain = [&](const Relation* step) {
        return step->node == node().id || (step->sources.size() <= 1 && !step->groups);
    };
    const Dialect& dialect = mode().home->workshop()->dialect();
    Printer printer(dialect, {any}, {}, {[](const std::string& name) { return name; }});
    if (!std::ranges::all_of(
            Usage({{any.relation().get(), {}}}, [](const Relation& /*step*/) { return false; }).relations(), isPlain) ||
        !printer.toPrepareFor(any).empty()) {
        return false;
    }
    const std::string sql = dialect.firstRow(printer.print(*any.relation()));
    return dialect.routinesFor(sql).empty() && mode().home->rowsOf(sql).empty();
}

Expr Translation::countOf(const Query& rows, const Expr& condition) const {
    Query total = from(rows, "count").where(condition);
    if (total->isEmpty) {
        return 0;
    }
    total.groupBy({});
    return neverNull(scalar(total, total.add("mw_count", countRows())));
}

Expr Translation::allows(const Limit& limit, const Expr& count, const Expr& all) {
    return count <= number(limit.count()) ||
           (limit.percent() > 0 &&
            test("{0} * 100 <= {1} * {2}", {count, literal(fmt::format("{}", limit.percent()), {Kind::Float}), all}));
}

void Translation::count(const Query& rows, const Exprs& totals,
                        std::function<void(SqlOutcome&, const SqlProgram::Values&)> take) {
    if (mode().counts && !rows->isEmpty) {
        total(rows, totals, std::move(take));
    }
}

void Translation::total(const Query& rows, const Exprs& totals,
                        std::function<void(SqlOutcome&, const SqlProgram::Values&)> take) {
    Query counted = from(rows, "count");
    counted.groupBy({});
    for (const Expr& total : totals) {
        counted.give("mw_total", total);
    }
    state_.program.steps.push_back({.node = index_, .query = counted, .count = std::move(take)});
}

void Translation::countPort(std::size_t port, const Query& rows, const Expr& flag) {
    counted_.insert(port);
    const Exprs totals = totalsByFlag(flag);
    count(rows, totals, [planned = node().ports[port]](SqlOutcome& outcome, const SqlProgram::Values& values) {
        PortReport& counts = outcome.report.ports[planned.name];
        const std::int64_t found = countIn(values[0]);
        counts.rows += found;
        for (std::size_t at = 1; at < values.size(); ++at) {
            (counts.flags ? *counts.flags : counts.flags.emplace())[at - 1] += countIn(values[at]);
        }
        outcome.report.rejected += planned.name == rejectedPort ? found : 0;
        outcome.report.dropped += planned.isSiding && !planned.isWired ? found : 0;
    });
}

void Translation::recount(std::size_t port, const Query& rows, const Expr& flag) {
    count(rows, totalsByFlag(flag), moveFromUnchanged(node().ports[port].name));
}

void Translation::recount(std::size_t port, const Query& rows, const Exprs& counts) {
    Exprs totals{0};
    for (const Expr& each : counts) {
        totals.push_back(each.isLiteral() ? each : call("sum({0})", integerType, {each}));
        totals[0] = totals[0] + totals.back();
    }
    count(rows, totals, moveFromUnchanged(node().ports[port].name));
}

void Translation::checkRejects(std::size_t port) {
    const SqlRows& rejected = rowsAt({index_, port});
    if (mode().watched == PortRef{index_, port} || rejected.query->isEmpty) {
        return;
    }
    // They come before the node's other checks, as they do in a local run.
    auto& steps = state_.program.steps;
    const auto first = std::ranges::find(steps, index_, &SqlProgram::Step::node) - steps.begin();
    if (!node().ports[port].isWired) {
        counted_.insert(port);
        failWhere(rejected, true,
                  concat({rejected.columns.back(),
                          fmt::format(". Correct the row, or wire the port {}.rejected to keep such rows aside.",
                                      node().id)}));
    } else {
        Query totals = oneRow("rejects");
        const Expr refused = totals.add("rejected", countOf(rejected.query));
        Expr came = node().inputs.empty() ? refused + countOf(rowsAt({index_, 0}).query) : 0;
        for (std::size_t at = inputCount() - node().ownInputs; at < inputCount(); ++at) {
            came = came + countOf(input(at).query);
        }
        const Expr all = totals.add("came", came);
        failWhere(totals, !allows(node().maxRejects, refused, all),
                  concat({asText(refused), " of ", asText(all),
                          fmt::format(" rows were rejected, which is more than max_rejects ({}) allows. Preview "
                                      "{}.rejected to see why, or raise the limit.",
                                      node().maxRejects.text(), node().id)}),
                  "max_rejects");
    }
    std::rotate(steps.begin() + first, steps.end() - 1, steps.end());
}

void Translation::finish() {
    for (std::size_t port = 0; port < node().ports.size(); ++port) {
        const PlanPort& planned = node().ports[port];
        if (planned.name.empty() || !state_.ports.contains({index_, port})) {
            continue;
        }
        if (planned.name == rejectedPort) {
            checkRejects(port);
        }
        if (const SqlRows& rows = rowsAt({index_, port}); !counted_.contains(port)) {
            const auto flag = planned.name == rejectedPort ? std::nullopt : planned.schema->find(flagColumnName);
            countPort(port, rows.query,
                      flag && (*planned.schema)[*flag].type.isTextual() ? flagIn(rows.columns[*flag]) : Expr());
        }
    }
}

} // namespace mw
