#include "core/nodes/shared/flagging.h"

#include "core/base/text.h"
#include "core/nodes/shared/flagged_rows.h"
#include "core/nodes/shared/pairs.h"
#include "core/nodes/why/flag_reasons.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

namespace mw {
namespace {

struct InFlight {
    KeyedRows rows;
    Verdicts verdicts;
    Spool::Page page;
};

/// Where stored values come into the output, its columns must be wide enough for them.
void widen(FlaggingPlan& plan, const Projection& projection) {
    for (const ColumnUse& use : projection.uses()) {
        const auto place = std::ranges::find(plan.passed, use.column);
        if (place != plan.passed.end() && !use.from.type.isTextual()) {
            Type& type = plan.out.fields[place - plan.passed.begin()].type;
            type = use.to.isTextual() ? type : commonType(type, use.to).value_or(type);
        }
    }
}

} // namespace

void bindFlagging(Binder& binder, FlaggingPlan& plan) {
    ChangePlan& change = plan.change;
    plan.input = binder.side(Side::Input);
    plan.passed = columnsBesidesFlag(plan.input);
    plan.out = pick(plan.input, plan.passed);
    plan.snapshot = bindAbsence(binder, "full_snapshot");
    change.flagColumn = flagColumnOf(binder);
    change.ignoresNulls = binder.isOn("ignore_nulls");
    change.isSnapshot = binder.isOn("full_snapshot");
    change.runTime = binder.session().parameters().runTime();
    if (binder.has("keys") && binder.setting("keys").items().empty()) {
        binder.fault("keys", "At least one column must be a key. Choose those that tell the rows apart.");
    }
    if (auto time = bindOrder(binder, "order_by", change.values)) {
        for (std::size_t at = 0; at < change.values.size(); ++at) {
            const Type stored = change.values[at].to;
            if (change.values[at].column == time->column && !change.obeysFlags) {
                change.storedTime = at;
                change.storedTimeIsText = stored.isTextual() && !time->to.isTextual();
                time->to = change.storedTimeIsText ? time->to : stored;
            }
        }
        change.time.add(*time);
    }
    change.followsRanks = change.obeysFlags && change.time.empty() && plan.input.ranks > 0;
    plan.out.ranks = change.isTimed() ? pastAllRanks : 0;
    plan.out.isFlaggedInOrder = true;
    if (change.ignoresNulls || change.isSnapshot) {
        widen(plan, change.values);
    }
    if (change.isSnapshot) {
        widen(plan, change.keys.input);
    }
}

Partitioning partitioningOf(const FlaggingPlan& plan, bool hasStoredRows) {
    const ChangePlan& change = plan.change;
    const bool holdsRows = change.isTimed() || plan.passesLastOnly || change.numbersKeys;
    Partitioning partitioning{.keys = {&change.keys.input},
                              .rules = change.keys.rules,
                              .holds = holdsRows ? Partitioning::Holds::Rows : Partitioning::Holds::Keys,
                              .needsSurvey = change.numbersKeys};
    if (hasStoredRows) {
        partitioning.keys.insert(partitioning.keys.begin(), &change.keys.reference);
    }
    return partitioning;
}

FlaggingOperator::FlaggingOperator(NodeContext& context, Part& part, const FlaggingPlan& plan, bool hasStoredRows)
    : context_(context), part_(part), plan_(plan), hasStoredRows_(hasStoredRows),
      wantsOut_(context.wants(plan.outPort)), wantsOldValues_(context.wantsOldValues(plan.outPort)),
      classifier_(plan.change, plan.showsOld || wantsOldValues_), waiting_(plan.input.types()),
      inquiry_(context.inquiry(plan.outPort)) {
    if (inquiry_ != nullptr) {
        classifier_.keepTrail();
        reasons_ = std::make_unique<FlagReasons>(plan.change, classifier_, *inquiry_);
    }
    if (context.mode().foresees) {
        classifier_.gatherTroubles();
    }
}

FlaggingOperator::~FlaggingOperator() = default;

Demand FlaggingOperator::demand(std::size_t input) const {
    const ChangePlan& change = plan_.change;
    if (!isStoredInput(input)) {
        return {};
    }
    return {.columns = columnsReadBy(
                {&change.keys.reference, &change.storedValues, &change.storedSurrogate, &change.storedDeleted}),
            .keys = change.isSnapshot ? nullptr : &change.keys,
            .needsUniqueKeys = true,
            .greatestOf = change.storedSurrogate.empty() ? std::nullopt : change.storedSurrogate[0].column,
            .inquiry = inquiry_};
}

std::vector<Step> FlaggingOperator::steps(std::size_t input) {
    if (isStoredInput(input)) {
        return {Step::parallel([this](Work& work) { work.keep(prepareReference(plan_.change, *work.input)); }),
                Step::ordered([this](Work& work) { classifier_.load(work.kept<KeyedRows>()); })};
    }
    std::vector steps{Step::parallel([this](Work& work) {
                          InFlight& flight = work.keep(InFlight{prepareInput(plan_.change, *work.input)});
                          if (!flight.rows.refusals.empty()) {
                              work.outputs[plan_.rejectedPort] = flight.rows.refusals.rejected(*work.input);
                          }
                          if (!streams() && wantsOut_) {
                              flight.page = waiting_.pack(flight.rows.batch);
                          }
                      }),
                      Step::ordered([this](Work& work) {
                          auto& flight = work.kept<InFlight>();
                          rows_ += static_cast<std::int64_t>(flight.rows.batch.rows);
                          if (plan_.change.isTimed()) {
                              classifier_.hold(flight.rows);
                          } else {
                              classifier_.apply(flight.rows, streams() ? flight.verdicts : verdicts_);
                          }
                          waiting_.add(std::move(flight.page));
                      })};
    if (streams()) {
        steps.push_back(Step::parallel([this](Work& work) {
            const auto& flight = work.kept<InFlight>();
            Batch& out = work.outputs[plan_.outPort] =
                flaggedRows(plan_, classifier_, flight.rows.batch, flight.verdicts, 0, wantsOldValues_);
            if (plan_.showsKey) {
                out.columns.insert(out.columns.end() - 1, flight.rows.keys.columns[0]);
            }
        }));
    }
    return steps;
}

void FlaggingOperator::finish() {
    const NewKeys newKeys{plan_.sequence, classifier_.greatestStored(), classifier_.numbered(),
                          [this](std::size_t number) { return classifier_.numberedFor(number); }};
    if (part_.isSurvey()) {
        part_.newKeys(context_, newKeys);
        return;
    }
    if (plan_.change.isTimed()) {
        classifier_.applyHeld(verdicts_);
    }
    classifier_.checkTroubles();
    classifier_.checkOrder();
    if (renumbers()) {
        classifier_.renumber(part_.newKeys(context_, newKeys), verdicts_);
    }
    if (plan_.passesLastOnly) {
        classifier_.keepLast(verdicts_);
    }
    if (!streams()) {
        replay();
    }
    if (plan_.change.isSnapshot) {
        flagAbsentKeys();
    }
}

void FlaggingOperator::replay() {
    if (!wantsOut_) {
        context_.report([&](NodeReport& report) {
            PortReport& port = report.ports[defaultPort];
            for (const auto& verdict : verdicts_.rows) {
                if (verdict.key != noKey) {
                    port.add(verdict.flag);
                }
            }
        });
        return;
    }
    context_.emit([this, page = std::size_t{0}, next = std::size_t{0}]() mutable -> Task {
        if (page == waiting_.pages()) {
            return {};
        }
        const std::size_t first = std::exchange(next, next + waiting_.rowsOn(page));
        return [this, first, at = page++](Outputs& outputs) {
            const Batch input = waiting_.read(at);
            Batch& out = outputs[plan_.outPort] =
                flaggedRows(plan_, classifier_, input, verdicts_, first, wantsOldValues_);
            if (plan_.showsKey) {
                Refusals none;
                out.columns.insert(out.columns.end() - 1,
                                   plan_.change.keys.input.apply(input, out.newArena(), none)[0]);
            }
            if (reasons_) {
                inquiry_->testify(out, reasons_->ofRows(verdicts_, first, input.rows));
            }
        };
    });
}

void FlaggingOperator::flagAbsentKeys() {
    const KeyIds absent = classifier_.absentKeys();
    part_.checkAbsence(context_, *plan_.snapshot,
                       {rows_, static_cast<std::int64_t>(absent.size()), classifier_.liveInReference()});
    std::deque<Verdicts> batches;
    for (std::size_t first = 0; first < absent.size(); first += context_.mode().batchRows) {
        classifier_.remove(std::span(absent).subspan(first, std::min(context_.mode().batchRows, absent.size() - first)),
                           batches.emplace_back());
    }
    context_.emit([&, next = batches.begin()]() mutable -> Task {
        if (next == batches.end()) {
            return {};
        }
        return [this, &verdicts = *next++](Outputs& outputs) {
            outputs[plan_.outPort] = absentRows(plan_, classifier_, verdicts, part_.isWhole());
            if (reasons_) {
                inquiry_->testify(outputs[plan_.outPort], reasons_->ofAbsentKeys(verdicts));
            }
        };
    });
}

} // namespace mw
