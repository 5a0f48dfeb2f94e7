#include "core/nodes/parts/partitioning.h"

#include "core/base/limits.h"
#include "core/engine/threads.h"
#include "core/nodes/parts/numbering.h"
#include "core/nodes/parts/rejoiner.h"
#include "core/store/memory.h"
#include "core/store/merge.h"

namespace mw {
namespace {

std::vector<std::vector<Type>> inputTypes(const NodeContext& context, std::size_t inputs) {
    std::vector<std::vector<Type>> types;
    while (types.size() < inputs) {
        types.push_back(context.inputSchema(types.size()).types());
    }
    return types;
}

/// On all threads. Of the faults, the one of the earliest row is thrown.
std::vector<PartResult> forEachPart(std::size_t count, const std::function<PartResult(std::size_t)>& work) {
    std::vector<PartResult> results(count);
    std::vector<std::exception_ptr> errors(count);
    std::vector<std::int64_t> ordinals(count, std::numeric_limits<std::int64_t>::max());
    std::atomic<bool> isOver = false;
    const auto attempt = [&](void* item) {
        const std::size_t part = *static_cast<std::size_t*>(item);
        try {
            results[part] = work(part);
        } catch (const PartFailure& failure) {
            errors[part] = std::current_exception();
            ordinals[part] = failure.ordinal;
        } catch (...) {
            errors[part] = std::current_exception();
            ordinals[part] = pastAllOrdinals;
            isOver = true;
        }
    };
    std::size_t next = 0;
    runPipeline([&] { return next == count || isOver ? nullptr : std::make_shared<std::size_t>(next++); },
                {{false, attempt}});
    if (const auto first = std::ranges::min_element(ordinals); count > 0 && errors[first - ordinals.begin()]) {
        std::rethrow_exception(errors[first - ordinals.begin()]);
    }
    return results;
}

class InParts : public Operator {
public:
    InParts(NodeContext& context, const Partitioning& partitioning)
        : context_(context), plan_{partitioning, inputTypes(context, partitioning.keys.size()),
                                   std::make_shared<SpillFile>(), context.mode()},
          demands_(demandsOf(context, plan_)), dealer_(plan_) {}

    Demand demand(std::size_t input) const override { return demands_[input]; }

    std::vector<Step> steps(std::size_t input) override {
        if (whole_) {
            return whole_->steps(input);
        }
        if (rejoiner_) {
            return rejoiner_->steps();
        }
        return {Step::parallel(
                    [this, input](Work& work) { work.keep(dealer_.prepare(input, needed(input, *work.input))); }),
                Step::ordered([this, input](Work& work) { dealer_.deal(input, work.kept<Dealer::Hand>()); })};
    }

    void finishInput(std::size_t input) override {
        if (whole_) {
            whole_->finishInput(input);
            return;
        }
        dealer_.finishInput(input);
        if (plan_.partitioning.holds == Partitioning::Holds::Nothing && input == 0) {
            loadIfItFits();
        }
        if (input + 1 < demands_.size()) {
            firstOwnOrdinal_ = dealer_.dealt();
            return;
        }
        runParts();
        if (plan_.partitioning.passing) {
            std::vector<Merge> added;
            while (added.size() < results_[0].ports.size()) {
                added.push_back(merged(added.size()));
            }
            rejoiner_.emplace(plan_, context_.outputSchemas(), std::move(added), firstOwnOrdinal_);
        }
    }

    bool wantsInputAgain() const override { return rejoiner_.has_value(); }

    void finish() override {
        if (whole_) {
            whole_->finish();
            return;
        }
        // Rejected rows, which may end the run, are at a later port than the others.
        for (std::size_t port = results_[0].ports.size(); !rejoiner_ && port-- > 0;) {
            emit(port);
        }
        checkAbsence();
        fillSpools();
    }

private:
    void runParts() {
        std::vector<PartTapes> parts =
            dealer_.takeParts(std::max(memory::limit() / 2 / threadCount(), limits::megabyte / 4));
        if (parts.empty()) {
            parts.emplace_back();
            std::generate_n(std::back_inserter(parts[0]), plan_.types.size(), [&] { return Tape(plan_.file); });
        }
        const auto survey = [&](std::size_t part) {
            return surveyPart(context_, plan_, parts[part], static_cast<std::int64_t>(part));
        };
        const std::vector<Tape> numbers =
            numberNewKeys(plan_, parts.size(), forEachPart(plan_.partitioning.needsSurvey ? parts.size() : 0, survey));
        results_ = forEachPart(parts.size(),
                               [&](std::size_t part) { return runPart(context_, plan_, parts[part], numbers[part]); });
        const auto foreseen =
            std::ranges::find_if(results_, [](const PartResult& part) { return !part.foreseen.empty(); });
        for (Fault& fault : foreseen == results_.end() ? std::span<Fault>() : foreseen->foreseen) {
            context_.foresee(std::move(fault));
        }
    }

    Batch needed(std::size_t input, Batch batch) const {
        const auto& passing = plan_.partitioning.passing;
        const auto columns = passing && input + 1 == demands_.size() ? passing->read : demands_[input].columns;
        const Column none = columns ? batch.newArena().filled(batch.rows, {}) : nullptr;
        for (std::size_t column = 0; columns && column < batch.columns.size(); ++column) {
            batch.columns[column] = std::ranges::count(*columns, column) > 0 ? batch.columns[column] : none;
        }
        return batch;
    }

    /// It may have been another node that made the memory short. Then this one's own rows need not go to the disk.
    void loadIfItFits() {
        std::size_t weight = 0;
        for (const PartTapes& part : dealer_.parts()) {
            weight += plan_.weightOf(part);
        }
        if (!memory::staysWithin(memory::tightShare * 2 / 3, weight)) {
            return;
        }
        whole_ = plan_.partitioning.start(context_, Part::whole());
        const std::vector<Step> steps = whole_->steps(0);
        for (const PartTapes& part : dealer_.parts()) {
            plan_.read(part, 0, true, [&](const Batch& batch) {
                Work work{&batch};
                std::ranges::for_each(steps, [&](const Step& step) { step.run(work); });
            });
        }
        whole_->finishInput(0);
    }

    Merge merged(std::vector<Tape> tapes) const { return {std::move(tapes), plan_.mode.batchRows, plan_.mode.stop}; }

    Merge merged(std::size_t port) {
        std::vector<Tape> tapes;
        std::ranges::transform(results_, std::back_inserter(tapes),
                               [port](PartResult& part) { return std::move(part.ports[port]); });
        return merged(std::move(tapes));
    }

    void emit(std::size_t port) {
        Merge merge = merged(port);
        const Schema* schema = context_.outputSchemas()[port];
        const Place* place = port == 0 ? plan_.partitioning.place : nullptr;
        context_.emit([&, given = std::int64_t{0}]() mutable -> Task {
            Piece piece = merge.next();
            if (!piece) {
                return {};
            }
            const std::int64_t before = std::exchange(given, merge.given());
            return [=, piece = std::move(piece)](Outputs& outputs) {
                const Records records = piece();
                Batch& batch = outputs[port] = unpackWhole(records, 0, records.list.size(), schema->size());
                if (place != nullptr) {
                    Value* origins = batch.newArena().column(batch.rows);
                    std::generate_n(origins, batch.rows,
                                    [&, number = before]() mutable { return place->origin(++number); });
                    batch.origins = origins;
                }
            };
        });
    }

    void checkAbsence() const {
        Absences all;
        for (const PartResult& part : results_) {
            all = {all.inputRows + part.absences.inputRows, all.absent + part.absences.absent,
                   all.live + part.absences.live};
        }
        if (const AbsenceRule* rule = results_[0].absenceRule) {
            Part::whole().checkAbsence(context_, *rule, all);
        }
    }

    void fillSpools() {
        std::map<Spool*, std::vector<Tape>> all;
        for (PartResult& part : results_) {
            for (auto& [spool, tape] : part.spools) {
                all[spool].push_back(std::move(tape));
            }
        }
        for (auto& [spool, tapes] : all) {
            SpoolFiller filler(*spool, plan_.mode.batchRows);
            merged(std::move(tapes)).forEach([&](Record record) { filler.add(record.row); });
            filler.finish();
        }
    }

    NodeContext& context_;
    const PartsPlan plan_;
    const std::vector<Demand> demands_;
    Dealer dealer_;
    /// Where the node turns out to fit after all.
    std::unique_ptr<Operator> whole_;
    std::int64_t firstOwnOrdinal_ = 0;
    std::vector<PartResult> results_;
    std::optional<Rejoiner> rejoiner_;
};

} // namespace

std::unique_ptr<Operator> startKeyed(NodeContext& context, const Partitioning& partitioning) {
    const RunMode& mode = context.mode();
    // A check of the rows lists all their troubles, and a part would know only its own.
    bool staysWhole = !mode.spills || partitioning.keys[0]->empty() || (mode.foresees && mode.cache == nullptr);
    // Reasons and old values are views of what the operator holds.
    for (std::size_t port = 0; port < context.outputSchemas().size(); ++port) {
        staysWhole = staysWhole || context.inquiry(port) != nullptr || context.wantsOldValues(port);
    }
    if (staysWhole) {
        return partitioning.start(context, Part::whole());
    }
    Partitioning possible = partitioning;
    possible.passing = context.canReadAgain() ? partitioning.passing : std::nullopt;
    return std::make_unique<InParts>(context, possible);
}

} // namespace mw
