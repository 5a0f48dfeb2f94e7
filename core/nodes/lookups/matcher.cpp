// The operator of the static and the range lookup: indexes the reference, then finds each row's matches in it.
#include "core/base/text.h"
#include "core/engine/operator.h"
#include "core/keyed/change_plan.h"
#include "core/keyed/troubles.h"
#include "core/nodes/lookups/match_plan.h"
#include "core/nodes/parts/partitioning.h"
#include "core/nodes/shared/pairs.h"
#include "core/nodes/why/match_reasons.h"
#include "core/store/packed.h"
#include "core/values/read_time.h"

#include <fmt/core.h>

namespace mw {
namespace {

using Match = VersionIndex::Match;
using OnMultiple = MatchPlan::OnMultiple;
using OnNoMatch = MatchPlan::OnNoMatch;

struct ReferenceRows {
    Arena memory;
    Keys keys;
    Columns bounds;
    Column returned = nullptr;
};

/// An included end that is a date covers that whole day.
Column throughWholeDays(const Batch& batch, const ColumnUse& use, Column ends, Arena& arena) {
    const Spelling& spelling = use.from.spelling ? *use.from.spelling : Spelling::standard();
    Value* extended = arena.column(batch.rows);
    for (std::size_t row = 0; row < batch.rows; ++row) {
        const bool isDate = !ends[row].isNull() &&
                            (use.from.type.isTextual() ? isSpeltAsDate(batch.columns[*use.column][row].text(), spelling)
                                                       : use.from.type.kind == Kind::Date);
        extended[row] = isDate ? Value::number(ends[row].integer() + microsPerDay - 1) : ends[row];
    }
    return extended;
}

class Matcher : public Operator {
public:
    Matcher(NodeContext& context, const MatchPlan& plan)
        : context_(context), plan_(plan), versions_(plan.range ? std::optional(plan.range->rules) : std::nullopt) {
        context_.report([](NodeReport& report) { report.unmatched = report.unmatched.value_or(0); });
    }

    Demand demand(std::size_t input) const override {
        const Projection none;
        if (input != referenceInput) {
            return {};
        }
        return {.columns =
                    columnsReadBy({&plan_.keys.reference, &plan_.returns, plan_.range ? &plan_.range->bounds : &none}),
                .keys = &plan_.keys,
                .inquiry = inquiry_};
    }

    std::vector<Step> steps(std::size_t input) override {
        if (input == referenceInput) {
            return {Step::parallel([this](Work& work) { work.keep(prepare(*work.input)); }),
                    Step::ordered([this](Work& work) { load(*work.input, work.kept<ReferenceRows>()); })};
        }
        if (plan_.onMultiple != OnMultiple::All) {
            return {Step::parallel([this](Work& work) { passOne(probe(*work.input, work.outputs), work.outputs); })};
        }
        return {Step::parallel([this](Work& work) { work.keep(probe(*work.input, work.outputs)); }),
                Step::ordered([this](Work& work) { passAll(work.kept<Probe>(), work.outputs); })};
    }

    void finishInput(std::size_t input) override {
        if (input != referenceInput) {
            return;
        }
        versions_.finish(keys_.size());
        const bool picksByOrder = plan_.onMultiple == OnMultiple::First || plan_.onMultiple == OnMultiple::Last;
        if (picksByOrder && !plan_.isReferenceOrdered) {
            findDisputes();
        }
        if (inquiry_ != nullptr) {
            reasons_ = std::make_unique<MatchReasons>(
                plan_, MatchReasons::Reference{keys_, versions_, returned_, origins_}, *inquiry_);
        }
        if (context_.mode().foresees && plan_.onMultiple == OnMultiple::Fail) {
            warnOfDuplicates();
        }
        Batch one;
        one.rows = 1;
        Arena arena;
        Refusals none;
        defaultsRow_ =
            returned_.add(packRows(plan_.defaults.apply(one, arena, none), plan_.defaults.types(), 1, arena)[0].text());
    }

private:
    static constexpr std::size_t referenceInput = 0;

    ReferenceRows prepare(const Batch& batch) const {
        ReferenceRows rows;
        Refusals refusals;
        rows.keys = makeKeys(batch, plan_.keys.reference, plan_.keys.rules, rows.memory, refusals);
        if (plan_.range) {
            const auto& [rules, at, bounds] = *plan_.range;
            rows.bounds = bounds.apply(batch, rows.memory, refusals);
            if (rules.hasTo && rules.includesTo && rules.type.kind == Kind::Timestamp) {
                rows.bounds[1] = throughWholeDays(batch, bounds[1], rows.bounds[1], rows.memory);
            }
        }
        rows.bounds.resize(2);
        rows.returned =
            packRows(plan_.returns.apply(batch, rows.memory, refusals), plan_.returns.types(), batch.rows, rows.memory);
        refusals.failOnAny(batch, badReferenceWayOut);
        return rows;
    }

    void load(const Batch& batch, const ReferenceRows& rows) {
        versions_.add(keys_.add(rows.keys), rows.bounds[0], rows.bounds[1]);
        for (std::size_t row = 0; row < batch.rows; ++row) {
            returned_.add(rows.returned[row].text());
            origins_.add(batch.origin(row));
        }
    }

    /// A table has no first or last, so a choice between versions that start together must make no difference.
    void findDisputes() {
        isDisputed_.growTo(returned_.size());
        versions_.forEachTie([&](RowNumber begin, RowNumber end) {
            for (RowNumber position = begin + 1; position < end; ++position) {
                if (areRivals(position - 1, position)) {
                    std::fill(&isDisputed_[begin], &isDisputed_[end], true);
                    return;
                }
            }
        });
    }

    /// They fail the run only when a row meets them, which may be any night.
    void warnOfDuplicates() {
        Troubles duplicates;
        for (KeyId key = 0; key < keys_.size() && keys_.size() < origins_.size(); ++key) {
            const auto [begin, end] = versions_.positionsOf(key);
            for (RowNumber position = begin + 1; position < end; ++position) {
                if (plan_.range && !versions_.isOverlapped(position)) {
                    continue;
                }
                const auto brief = [&] {
                    return origins_[versions_.rowAt(position)].prefix() +
                           (plan_.keys.reference.empty() ? "this row"
                                                         : describeKey(plan_.keys.reference, keys_.key(key)));
                };
                const auto whole = [&, first = begin] {
                    const std::string trouble = plan_.range ? "overlaps an earlier version"
                                                            : "is also in " + origins_[versions_.rowAt(first)].text();
                    return Fault{.kind = Fault::Kind::Warning,
                                 .message = fmt::format(
                                     "{} {}, so a row that meets both fails the run. Remove one, or set on_multiple.",
                                     brief(), trouble),
                                 .setting = "on_multiple"};
                };
                duplicates.add(whole, brief);
            }
        }
        if (const auto fault = duplicates.fault()) {
            context_.foresee(*fault);
        }
    }

    void testify(MatchPlan::Port port, const Outputs& outputs, const Probe& found, const Selection& inputs,
                 const std::vector<RowNumber>& rows) const {
        if (context_.inquiry(port) != nullptr) {
            inquiry_->testify(outputs[port], reasons_->of(found, inputs, rows));
        }
    }

    bool areRivals(RowNumber position, RowNumber otherPosition) const {
        const RowNumber row = versions_.rowAt(position);
        const RowNumber other = versions_.rowAt(otherPosition);
        return returned_[row] != returned_[other] && origins_[row].isTiedWith(origins_[other]);
    }

    Probe probe(const Batch& input, Outputs& outputs) const {
        Probe found{input};
        Arena& arena = found.batch.newArena();
        Refusals refusals;
        found.keys = makeKeys(input, plan_.keys.input, plan_.keys.rules, arena, refusals);
        found.at = plan_.range ? plan_.range->at.apply(input, arena, refusals)[0] : nullptr;
        if (!refusals.empty()) {
            outputs[MatchPlan::Rejected] = refusals.rejected(input);
            return probe(input.take(refusals.others(input.rows)), outputs);
        }
        found.matches = versions_.match(keys_.find(found.keys), found.at);
        return found;
    }

    std::string describe(const Probe& found, std::size_t row) const {
        std::vector<std::string> parts{plan_.keys.input.describe(found.keys.columns, row),
                                       plan_.range ? plan_.range->at.describe({found.at}, row) : ""};
        std::erase(parts, "");
        return found.batch.origin(row).prefix() +
               (parts.empty() ? "The row" : "The row with " + joined(parts, " and "));
    }

    [[noreturn]] void failOnMultiple(const Probe& found, std::size_t row, Match match, std::string_view wayOut) const {
        const auto placeOf = [&](RowNumber position) { return origins_[versions_.rowAt(position)].text(); };
        throw Failure(fmt::format("{} matches more than one reference row: {} and {}. {}", describe(found, row),
                                  placeOf(match.first), placeOf(match.last), wayOut),
                      "on_multiple");
    }

    RowNumber choose(const Probe& found, std::size_t row) const {
        const Match match = found.matches[row];
        if (plan_.onMultiple == OnMultiple::Fail) {
            failOnMultiple(found, row, match, removeOneMatch);
        }
        const RowNumber chosen = plan_.onMultiple == OnMultiple::First ? match.first : match.last;
        if (!isDisputed_.empty() && isDisputed_[chosen]) {
            for (RowNumber other = match.first;; other = versions_.next(other, match, found.atOf(row))) {
                if (versions_.startTogether(other, chosen) && areRivals(other, chosen)) {
                    failOnMultiple(found, row, {other, chosen}, sortTheMatches);
                }
                if (other == match.last) {
                    break;
                }
            }
        }
        return chosen;
    }

    /// Deals with the rows that found nothing, and returns those that go on if that is not all of them.
    std::optional<Selection> sortOut(const Probe& found, Outputs& outputs) const {
        Selection unmatched;
        for (std::uint32_t row = 0; row < found.batch.rows; ++row) {
            if (found.matches[row].first == noRow) {
                unmatched.push_back(row);
            }
        }
        if (unmatched.empty()) {
            return std::nullopt;
        }
        if (plan_.onNoMatch == OnNoMatch::Fail) {
            throw Failure(describe(found, unmatched[0]) + matchesNothing, "on_no_match");
        }
        context_.report([&](NodeReport& report) { *report.unmatched += static_cast<std::int64_t>(unmatched.size()); });
        if (plan_.onNoMatch == OnNoMatch::Keep) {
            return std::nullopt;
        }
        outputs[MatchPlan::NoMatch] = found.batch.take(unmatched);
        testify(MatchPlan::NoMatch, outputs, found, unmatched, {});
        Selection matched;
        for (std::uint32_t row = 0; row < found.batch.rows; ++row) {
            if (found.matches[row].first != noRow) {
                matched.push_back(row);
            }
        }
        return matched;
    }

    RowNumber rowAt(RowNumber position) const { return position == noRow ? defaultsRow_ : versions_.rowAt(position); }

    void passOne(const Probe& found, Outputs& outputs) const {
        const auto kept = sortOut(found, outputs);
        std::vector<RowNumber> rows(kept ? kept->size() : found.batch.rows);
        for (std::size_t at = 0; at < rows.size(); ++at) {
            const std::size_t row = kept ? (*kept)[at] : at;
            const Match match = found.matches[row];
            rows[at] = rowAt(match.first == match.last ? match.first : choose(found, row));
        }
        outputs[MatchPlan::Out] = extend(kept ? found.batch.take(*kept) : found.batch, rows);
        if (reasons_) {
            testify(MatchPlan::Out, outputs, found, kept ? *kept : Refusals().others(rows.size()), rows);
        }
    }

    /// One row may meet millions, so the output is made a batch at a time.
    void passAll(const Probe& found, Outputs& outputs) {
        sortOut(found, outputs);
        std::uint32_t row = 0;
        RowNumber position = noRow;
        context_.emit([&]() -> Task {
            Selection inputs;
            std::vector<RowNumber> rows;
            while (row < found.batch.rows && rows.size() < context_.mode().batchRows) {
                const Match match = found.matches[row];
                position = position == noRow ? match.first : versions_.next(position, match, found.atOf(row));
                if (position != noRow || plan_.onNoMatch == OnNoMatch::Keep) {
                    inputs.push_back(row);
                    rows.push_back(rowAt(position));
                }
                if (position == match.last) {
                    position = noRow;
                    ++row;
                }
            }
            if (rows.empty()) {
                return {};
            }
            return [&, inputs = std::move(inputs), rows = std::move(rows)](Outputs& made) {
                made[MatchPlan::Out] = extend(found.batch.take(inputs), rows);
                testify(MatchPlan::Out, made, found, inputs, rows);
            };
        });
    }

    Batch extend(const Batch& input, const std::vector<RowNumber>& rows) const {
        Batch batch = input.pick(plan_.passed);
        Arena& arena = batch.newArena();
        std::ranges::copy(returned_.gather(rows, plan_.returns.size(), arena), std::back_inserter(batch.columns));
        if (plan_.flags) {
            Value* flags = arena.column(batch.rows);
            for (std::size_t row = 0; row < batch.rows; ++row) {
                const bool isDelete =
                    plan_.incomingFlag && readFlag(input.columns[*plan_.incomingFlag][row]) == Flag::Delete;
                flags[row] = flagValue(isDelete                    ? Flag::Delete
                                       : rows[row] == defaultsRow_ ? Flag::Insert
                                                                   : Flag::Update);
            }
            batch.columns.push_back(flags);
        }
        return batch;
    }

    NodeContext& context_;
    const MatchPlan& plan_;
    KeyIndex keys_;
    VersionIndex versions_;
    /// By reference row, and then the defaults.
    RowStore returned_;
    RowNumber defaultsRow_ = noRow;
    LargeArray<Origin> origins_;
    /// By position; empty where the reference has an order.
    LargeArray<bool> isDisputed_;
    /// Both null unless someone asks why.
    Inquiry* const inquiry_ =
        context_.inquiry(context_.inquiry(MatchPlan::Out) != nullptr ? MatchPlan::Out : MatchPlan::NoMatch);
    std::unique_ptr<MatchReasons> reasons_;
};

std::unique_ptr<Operator> startMatch(NodeContext& context, const MatchPlan& plan) {
    const Projection none;
    Passing passing{columnsReadBy({&plan.keys.input, plan.range ? &plan.range->at : &none}), plan.passed};
    if (plan.incomingFlag) {
        passing.read.push_back(*plan.incomingFlag);
    }
    return startKeyed(
        context, {.keys = {&plan.keys.reference, &plan.keys.input},
                  .rules = plan.keys.rules,
                  .holds = Partitioning::Holds::Nothing,
                  .passing = plan.onMultiple == OnMultiple::All ? std::nullopt : std::optional(passing),
                  .start = [&plan](NodeContext& own, Part& /*part*/) { return std::make_unique<Matcher>(own, plan); }});
}

} // namespace

void planMatch(Binder& binder, MatchPlan plan) {
    planKeyed(binder, std::move(plan), startMatch, translateMatch);
}

} // namespace mw
