// The operator of the dimension and the satellite: holds the input, splices it in, and then passes it on with its keys.
#include "core/base/text.h"
#include "core/nodes/shared/pairs.h"
#include "core/nodes/targets/keyed_target.h"
#include "core/nodes/targets/version_writer.h"
#include "core/nodes/why/version_reasons.h"
#include "core/store/packed.h"
#include "core/values/print.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

/// Of all the parts that have been loaded, which after a survey is the whole table.
struct TableFacts {
    std::mutex mutex;
    StoredFacts facts;
};

class HistoryLoader : public Operator {
public:
    HistoryLoader(NodeContext& context, Part& part, const HistoryLoadPlan& plan, TargetOutput& output,
                  TableFacts& table)
        : context_(context), part_(part), plan_(plan), change_(plan.history.change), output_(output), table_(table),
          history_(plan.history, context.wantsOldValues(OutPort)), waiting_(plan.input.types()) {
        if (inquiry_ != nullptr) {
            history_.keepTrail();
            reasons_.emplace(plan.history, history_, *inquiry_);
        }
        if (!plan.target.readsStored) {
            finishLoading();
        }
    }

    Demand demand(std::size_t input) const override {
        if (!output_.isStoredInput(input)) {
            return isInferInput(input) ? Demand{columnsReadBy({&*plan_.inferKeys})} : Demand();
        }
        return {.columns = columnsReadBy({&change_.keys.reference, &change_.storedValues, &change_.storedSurrogate,
                                          &plan_.history.storedMarks}),
                .keys = plan_.absence || plan_.inferKeys ? nullptr : &change_.keys,
                .greatestOf = change_.storedSurrogate.empty() ? std::nullopt : change_.storedSurrogate[0].column,
                .inquiry = inquiry_};
    }

    std::vector<Step> steps(std::size_t input) override {
        if (output_.isStoredInput(input)) {
            return {Step::parallel([this](Work& work) { work.keep(prepareVersions(plan_.history, *work.input)); }),
                    Step::ordered([this](Work& work) { history_.load(work.kept<StoredVersions>()); })};
        }
        if (isInferInput(input)) {
            return {Step::parallel([this](Work& work) {
                        work.keep(prepareKeys(*plan_.inferKeys, change_.keys.rules, *work.input));
                    }),
                    Step::ordered([this](Work& work) { history_.infer(work.kept<KeyedRows>()); })};
        }
        if (!keepsRows()) {
            return {Step::parallel([this](Work& work) {
                        if (KeyedRows& rows = work.keep(prepareInput(change_, *work.input)); !rows.refusals.empty()) {
                            work.outputs[RejectedPort] = rows.refusals.rejected(*work.input);
                        }
                    }),
                    Step::ordered([this](Work& work) { history_.hold(work.kept<KeyedRows>()); })};
        }
        // Some rows are refused only once they are spliced, so all wait, to leave in the order in which they came.
        return {Step::parallel([this](Work& work) {
                    work.keep(InFlight{prepareInput(change_, *work.input), waiting_.pack(*work.input)});
                }),
                Step::ordered([this](Work& work) {
                    auto& [rows, page] = work.kept<InFlight>();
                    pages_.push_back({static_cast<RowNumber>(history_.rowCount()), std::move(rows.refusals)});
                    history_.hold(rows);
                    waiting_.add(std::move(page));
                })};
    }

    void finishInput(std::size_t input) override {
        if (output_.isStoredInput(input)) {
            finishLoading();
        }
    }

    void finish() override {
        history_.apply();
        const auto numbers = plan_.parts[SurrogatePart] ? newSurrogates() : std::vector<std::int64_t>();
        if (part_.isSurvey()) {
            return;
        }
        history_.number(numbers);
        context_.emit([this, page = std::size_t{0}]() mutable {
            return page == pages_.size() ? Task() : [this, at = page++](Outputs& outputs) { pass(at, outputs); };
        });
        if (!keepsRows()) {
            context_.report([&](NodeReport& report) {
                PortReport& port = report.ports[defaultPort];
                for (RowNumber row = 0; row < history_.rowCount(); ++row) {
                    port.add(history_.verdictOf(row).flag);
                }
            });
        }
        if (plan_.absence) {
            part_.checkAbsence(
                context_, *plan_.absence,
                {static_cast<std::int64_t>(history_.rowCount()), history_.absentKeys(), history_.liveKeys()});
        }
        collectVersions(plan_, history_, output_, [this](Spool& rows) { return part_.sinkFor(context_, rows); });
    }

private:
    struct InFlight {
        KeyedRows rows;
        Spool::Page page;
    };
    struct Page {
        /// The number that the history has for its first row that was not refused.
        RowNumber first;
        Refusals refusals;
    };

    /// Otherwise the rows need only be counted.
    bool keepsRows() const { return context_.wants(OutPort) || history_.mayRefuse(); }
    bool isInferInput(std::size_t input) const {
        return plan_.inferKeys && input == (plan_.target.readsStored ? 1U : 0U);
    }

    void finishLoading() {
        history_.finishLoading();
        {
            const std::scoped_lock lock(table_.mutex);
            table_.facts.add(history_.stored().facts());
            history_.learn(table_.facts);
        }
        if (plan_.unknown) {
            Batch one;
            one.rows = 1;
            Refusals none;
            Arena arena;
            const auto& [surrogate, values, columns, keys, described] = *plan_.unknown;
            history_.addFixture(makeKeys(one, keys, change_.keys.rules, arena, none), surrogate,
                                packRows(described.apply(one, arena, none), described.types(), 1, arena)[0].text());
        }
    }

    std::vector<std::int64_t> newSurrogates() const {
        return part_.newKeys(context_, {plan_.sequence, history_.stored().facts().greatestSurrogate,
                                        history_.inserts().size(), [this](std::size_t at) {
                                            return history_.placeOf(history_.inserts()[history_.insertOrder()[at]]);
                                        }});
    }

    std::string reasonFor(RowNumber row) const {
        switch (history_.verdictOf(row).refusal) {
        case History::Refusal::UnknownMember:
            return changesUnknownMember;
        case History::Refusal::AtStart:
            return plan_.history.rules.isInsertOnly ? changesStoredRow : deletesAtStart;
        default:
            const auto kept = packed::cells(history_.fixedValuesFor(row));
            const auto given = packed::cells(plan_.history.split(history_.valuesOfRow(row)).fixed);
            const std::size_t first = change_.values.size() - kept.size();
            std::size_t at = 0;
            while (Ordering(change_.values[first + at].to).equal(kept[at], given[at])) {
                ++at;
            }
            const auto shown = [&](Value value) {
                return value.isNull() ? "null" : quote(print(value, change_.values[first + at].to));
            };
            return fmt::format("{} is fixed at {} for this key, and the row has {}",
                               printable(change_.values.names()[first + at]), shown(kept[at]), shown(given[at]));
        }
    }

    void noteOldValues(RowNumber row, std::size_t place, Batch& out) const {
        if (history_.verdictOf(row).flag != Flag::Update || history_.beforeOf(row).isNull()) {
            return;
        }
        const auto before = packed::cells(history_.beforeOf(row).text());
        const auto now = packed::cells(history_.valuesOfRow(row));
        for (std::size_t at = 0; at < before.size(); ++at) {
            const ColumnUse& use = change_.values[at];
            if (const auto column = std::ranges::find(plan_.passed, use.column);
                column != plan_.passed.end() && !Ordering(use.to).equal(before[at], now[at])) {
                out.oldValues.push_back(OldValue::of(place, column - plan_.passed.begin(), before[at], use.to));
            }
        }
    }

    void pass(std::size_t page, Outputs& outputs) {
        const Batch input = waiting_.read(page);
        auto& [first, refusals] = pages_[page];
        Selection kept;
        std::vector<RowNumber> rows;
        RowNumber next = first;
        for (const std::uint32_t place : refusals.others(input.rows)) {
            if (const RowNumber row = next++; history_.verdictOf(row).refusal != History::Refusal::None) {
                refusals.add(place, reasonFor(row));
            } else {
                kept.push_back(place);
                rows.push_back(row);
            }
        }
        if (!refusals.empty()) {
            outputs[RejectedPort] = refusals.rejected(input);
        }
        Batch& out = outputs[OutPort] = (refusals.empty() ? input : input.take(kept)).pick(plan_.passed);
        Arena& arena = out.newArena();
        const auto addColumn = [&](const auto& valueOf) {
            Value* values = arena.column(rows.size());
            std::ranges::transform(rows, values, valueOf);
            out.columns.push_back(values);
        };
        if (plan_.parts[SurrogatePart]) {
            addColumn([&](RowNumber row) { return history_.surrogateOf(row); });
        }
        addColumn([&](RowNumber row) { return flagValue(history_.verdictOf(row).flag); });
        for (std::size_t place = 0; context_.wantsOldValues(OutPort) && place < rows.size(); ++place) {
            noteOldValues(rows[place], place, out);
        }
        if (reasons_) {
            inquiry_->testify(out, reasons_->of(std::move(rows)));
        }
    }

    NodeContext& context_;
    Part& part_;
    const HistoryLoadPlan& plan_;
    const ChangePlan& change_;
    TargetOutput& output_;
    TableFacts& table_;
    History history_;
    Spool waiting_;
    std::vector<Page> pages_;
    Inquiry* const inquiry_ = context_.inquiry(OutPort);
    std::optional<VersionReasons> reasons_;
};

class HistoryTarget : public KeyedTarget {
public:
    HistoryTarget(NodeContext& context, const HistoryLoadPlan& plan) : KeyedTarget(context, plan.target), plan_(plan) {
        const KeyPlan& keys = plan.history.change.keys;
        Partitioning partitioning{.keys = {plan.target.readsStored ? &keys.reference : nullptr,
                                           plan.inferKeys ? &*plan.inferKeys : nullptr, &keys.input},
                                  .rules = keys.rules,
                                  .needsSurvey = true,
                                  .start = [this](NodeContext& own, Part& part) {
                                      return std::make_unique<HistoryLoader>(own, part, plan_, output(), table_);
                                  }};
        std::erase(partitioning.keys, nullptr);
        start(context, partitioning);
    }

    static std::unique_ptr<Operator> make(NodeContext& context, const HistoryLoadPlan& plan) {
        return std::make_unique<HistoryTarget>(context, plan);
    }

private:
    /// Adds the unknown member, if the table lacks it.
    void complete() override {
        if (!plan_.unknown || table_.facts.unknownSurrogates.contains(plan_.unknown->surrogate)) {
            return;
        }
        // Only some of the stored rows may have been read.
        const TargetPlan& target = plan_.target;
        const Table& table = target.change.table;
        if (target.readsStored && !target.followsWriter && plan_.history.change.storedSurrogate[0].column &&
            !target.database
                 ->rowsOf(fmt::format("SELECT 1 FROM {} WHERE {} = {}", table.sql,
                                      target.database->quoted(table.columns[*plan_.parts[SurrogatePart]].name),
                                      plan_.unknown->surrogate))
                 .empty()) {
            return;
        }
        Batch row;
        row.rows = 1;
        Refusals none;
        row.columns = plan_.unknown->values.apply(row, row.newArena(), none);
        output().change().inserts.emplace_back(output().rowSet(plan_.unknown->columns, 0)).rows->add(row);
    }

    const HistoryLoadPlan& plan_;
    TableFacts table_;
};

} // namespace

void planHistoryLoad(Binder& binder, HistoryLoadPlan plan) {
    planKeyed(binder, std::move(plan), HistoryTarget::make, translateHistoryLoad);
}

} // namespace mw
