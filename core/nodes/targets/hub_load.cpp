#include "core/nodes/targets/hub_load.h"

#include "core/store/packed.h"
#include "core/values/convert.h"

namespace mw {
namespace {

class HubLoader : public FlaggingLoad {
public:
    HubLoader(NodeContext& context, Part& part, const HubPlan& plan, TargetOutput& output)
        : FlaggingLoad(context, part, plan, output), plan_(plan), types_(plan.flagging.change.values.types()) {
        for (const auto& stamp : {plan.lastSeen, plan.lastMissed}) {
            if (stamp) {
                runTimes_.push_back(readConstant(stamp->runTime, types_[stamp->value], memory_).value);
            }
        }
    }

    Demand demand(std::size_t input) const override {
        Demand demand = FlaggingLoad::demand(input);
        demand.keys = plan_.absence ? nullptr : demand.keys;
        return demand;
    }

private:
    void collect(TargetOutput& output) override {
        std::vector<std::size_t> stamped = plan_.keys;
        stamped.insert(stamped.end(), plan_.values.end() - static_cast<long>(runTimes_.size()), plan_.values.end());
        const auto updates = sinkFor(output.updates(0, stamped, plan_.keys.size()));
        const auto inserts = sinkFor(output.inserts(plan_.inserted()));
        std::string row;
        for (KeyId key = runTimes_.empty() ? classifier().storedKeyCount() : 0; key < classifier().keyCount(); ++key) {
            const Classifier::Net net = classifier().net(key);
            row = net.key;
            if (!net.isStored) {
                row += net.values;
                if (plan_.surrogate) {
                    packed::appendCell(row, net.surrogate, {Kind::Integer});
                }
                inserts->add(classifier().keys().ordinalOf(key), row);
            } else if (appendStamps(net, row); !net.values.ends_with(std::string_view(row).substr(net.key.size()))) {
                updates->add(classifier().keys().ordinalOf(key), row);
            }
        }
        updates->finish();
        inserts->finish();
        if (plan_.absence) {
            part().checkAbsence(context(), *plan_.absence, {rowCount(), newlyMissed_, live_});
        }
    }

    /// A load that is older than what the stamps show changes neither.
    void appendStamps(const Classifier::Net& net, std::string& row) {
        const auto isAfterRun = [&](std::size_t value, Value runTime) {
            return Ordering(types_[value]).less(runTime, packed::cell(net.values, value));
        };
        const auto& seen = plan_.lastSeen;
        const bool wasSeenLater = seen && isAfterRun(seen->value, runTimes_.front());
        if (seen) {
            packed::appendCell(row,
                               net.isSeen && !wasSeenLater ? runTimes_.front() : packed::cell(net.values, seen->value),
                               types_[seen->value]);
        }
        if (const auto& missed = plan_.lastMissed) {
            const ChangePlan& change = plan_.flagging.change;
            const Value loaded = packed::cell(net.values, *change.earliestBy);
            const Value stored = packed::cell(net.values, missed->value);
            const bool wasLive = stored.isNull() || Ordering(types_[missed->value]).equal(stored, loaded);
            const bool wasLoadedLater = !change.time[0].column && isAfterRun(*change.earliestBy, runTimes_.back());
            // A ghost row, which stands for no key at all, is in no feed.
            const bool isGhost = !net.surrogate.isNull() && net.surrogate.integer() <= 0;
            const bool stays =
                isGhost || wasSeenLater || wasLoadedLater || (!wasLive && isAfterRun(missed->value, runTimes_.back()));
            live_ += wasLive && !isGhost ? 1 : 0;
            newlyMissed_ += wasLive && !net.isSeen && !stays ? 1 : 0;
            packed::appendCell(row, stays ? stored : net.isSeen ? loaded : runTimes_.back(), types_[missed->value]);
        }
    }

    const HubPlan& plan_;
    const std::vector<Type>& types_;
    Arena memory_;
    /// For each stamp that the table has.
    std::vector<Value> runTimes_;
    std::int64_t live_ = 0;
    std::int64_t newlyMissed_ = 0;
};

} // namespace

void planHub(Binder& binder, HubPlan plan) {
    planKeyed(binder, std::move(plan), FlaggingTarget<HubLoader, HubPlan>::make, translateHub);
}

} // namespace mw
