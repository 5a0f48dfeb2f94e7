#include "core/nodes/parts/part_run.h"

#include "core/db/marks.h"

namespace mw {
namespace {

class TapeSink : public RowSink {
public:
    explicit TapeSink(Tape& tape) : tape_(tape) {}

    void add(Int128 place, std::string_view row) override {
        row_.assign(row).append(textSlack, '\0');
        tape_.add({NumberKey(place), {row_.data(), row.size()}});
    }
    void finish() override { tape_.finish(); }

private:
    Tape& tape_;
    std::string row_;
};

class PartRun : NodeContext, Part {
public:
    /// Without `numbers` it is a survey.
    PartRun(NodeContext& node, const PartsPlan& plan, std::int64_t number, const Tape* numbers)
        : node_(node), plan_(plan), number_(number), numbers_(numbers), schemas_(node.outputSchemas()) {
        std::generate_n(std::back_inserter(result_.ports), schemas_.size(), [&] { return Tape(plan.file); });
    }

    std::unique_ptr<Operator> start() { return plan_.partitioning.start(*this, *this); }

    PartResult run(const PartTapes& part) {
        const auto keyed = start();
        for (std::size_t input = 0; input < part.size(); ++input) {
            const std::vector<Step> steps = keyed->steps(input);
            plan_.read(part, input, !isSurvey(), [&](const Batch& batch) {
                Work work{&batch, Outputs(schemas_.size())};
                try {
                    std::ranges::for_each(steps, [&](const Step& step) { step.run(work); });
                } catch (const Failure& failure) {
                    throw PartFailure(failure, batch.ordinals[culprit(steps[0], batch)].integer());
                }
                keep(work.outputs);
            });
            keyed->finishInput(input);
        }
        keyed->finish();
        std::ranges::for_each(result_.ports, &Tape::finish);
        return std::move(result_);
    }

private:
    /// The first row that the step fails on, or else 0. It is a parallel one, and so remembers nothing.
    std::size_t culprit(const Step& step, const Batch& batch) const {
        for (std::size_t row = 0; row < batch.rows; ++row) {
            const Batch one = batch.slice(row, 1);
            Work work{&one, Outputs(schemas_.size())};
            try {
                step.run(work);
            } catch (const Failure&) {
                return row;
            }
        }
        return 0;
    }

    void keep(Outputs& outputs) {
        for (std::size_t port = 0; port < outputs.size() && !isSurvey(); ++port) {
            if (Batch& batch = outputs[port]; batch.rows > 0) {
                const auto passed = std::ssize(plan_.passedTo(port));
                const std::vector<Type> types = schemas_[port]->types();
                batch.columns.erase(batch.columns.begin(), batch.columns.begin() + passed);
                batch.origins = plan_.partitioning.passing ? nullptr : batch.origins;
                Arena arena;
                const Column rows = packWhole(batch, {types.begin() + passed, types.end()}, arena);
                for (std::size_t row = 0; row < batch.rows; ++row) {
                    result_.ports[port].add({NumberKey(batch.ordinals[row].integer()), rows[row].text()});
                }
            }
        }
    }

    bool isWhole() const override { return false; }
    bool isSurvey() const override { return numbers_ == nullptr; }

    std::vector<std::int64_t> newKeys(const NodeContext& /*context*/, const NewKeys& keys) override {
        std::vector<std::int64_t> numbers;
        if (isSurvey()) {
            result_.sequence = &keys.sequence;
            result_.greatest = keys.greatest;
            Tape& places = result_.newKeys.emplace(plan_.file);
            for (std::size_t at = 0; at < keys.count; ++at) {
                places.add({NumberKey(keys.placeOf(at)), NumberKey(number_)});
            }
            places.finish();
        }
        for (std::size_t page = 0; !isSurvey() && page < numbers_->pages(); ++page) {
            const Records records = numbers_->read(page);
            for (const Record record : records.list) {
                numbers.push_back(NumberKey<std::int64_t>::read(record.key));
            }
        }
        return numbers;
    }

    std::unique_ptr<RowSink> sinkFor(const NodeContext& /*context*/, Spool& spool) override {
        return std::make_unique<TapeSink>(result_.spools.try_emplace(&spool, plan_.file).first->second);
    }

    void checkAbsence(const NodeContext& /*context*/, const AbsenceRule& rule, Absences found) override {
        result_.absenceRule = &rule;
        result_.absences = found;
    }

    const RunMode& mode() const override { return node_.mode(); }
    const Schema& inputSchema(std::size_t input) const override { return node_.inputSchema(input); }
    std::vector<const Schema*> outputSchemas() const override { return schemas_; }
    bool wants(std::size_t port) const override { return !isSurvey() && node_.wants(port); }
    bool wantsOldValues(std::size_t /*port*/) const override { return false; }
    Inquiry* inquiry(std::size_t /*port*/) const override { return nullptr; }
    Demand demand(std::size_t port) const override { return node_.demand(port); }
    const Spool* waitingRows(std::size_t port) const override { return node_.waitingRows(port); }
    bool canReadAgain() const override { return false; }
    std::optional<std::string> rejecter() const override { return node_.rejecter(); }

    void emit(const Feed& feed) override {
        while (const Task task = feed()) {
            throwIfStopped(mode().stop);
            Outputs outputs(schemas_.size());
            task(outputs);
            keep(outputs);
        }
    }

    void report(const std::function<void(NodeReport&)>& change) override {
        if (!isSurvey()) {
            node_.report(change);
        }
    }

    void foresee(Fault fault) override { result_.foreseen.push_back(std::move(fault)); }
    void setProgress(double /*share*/) override {}
    void deliver(std::shared_ptr<TableChange> change) override { node_.deliver(std::move(change)); }
    void deliver(std::shared_ptr<PendingFile> file) override { node_.deliver(std::move(file)); }
    void deliver(std::vector<Mark> marks) override { node_.deliver(std::move(marks)); }

    NodeContext& node_;
    const PartsPlan& plan_;
    std::int64_t number_;
    const Tape* numbers_;
    std::vector<const Schema*> schemas_;
    PartResult result_;
};

} // namespace

std::vector<Demand> demandsOf(NodeContext& context, const PartsPlan& plan) {
    PartRun idle(context, plan, 0, nullptr);
    const auto keyed = idle.start();
    std::vector<Demand> demands;
    while (demands.size() < plan.types.size()) {
        demands.push_back(keyed->demand(demands.size()));
    }
    return demands;
}

PartResult surveyPart(NodeContext& context, const PartsPlan& plan, const PartTapes& part, std::int64_t number) {
    return PartRun(context, plan, number, nullptr).run(part);
}

PartResult runPart(NodeContext& context, const PartsPlan& plan, const PartTapes& part, const Tape& numbers) {
    return PartRun(context, plan, 0, &numbers).run(part);
}

} // namespace mw
