#include "core/nodes/targets/unique_check.h"

#include "core/nodes/why/flaggers.h"

#include <fmt/core.h>

namespace mw {

std::vector<UniquePlan> planUniqueChecks(Binder& binder, const TargetTable& table, const Projection& values,
                                         const std::vector<std::size_t>& columns) {
    const auto pairAt = [&](std::size_t at) {
        const auto& constant = values[at].constant;
        return Pair{values[at].from.name, table.table().columns[columns[at]].name,
                    constant ? std::optional<Setting>(*constant) : std::nullopt};
    };
    std::vector<Pair> written;
    for (std::size_t at = 0; at < columns.size(); ++at) {
        written.push_back(pairAt(at));
    }
    // Without a node between to hold them back, the updates of a dynamic lookup would fail an append too.
    const Node* before = binder.session().request().job.find(binder.node().wires("input")[0].node);
    const auto dynamic = before->type == "static_lookup" ? std::nullopt : dynamicLookupFix(binder, written);
    std::vector<UniquePlan> plans;
    for (const TableIndex& index : table.table().indexes) {
        UniquePlan plan;
        std::vector<Pair> keys;
        for (const std::string& name : index.columns) {
            if (const auto pair = std::ranges::find(written, name, &Pair::to); pair != written.end()) {
                const std::size_t at = plan.places.emplace_back(pair - written.begin());
                plan.keys.input.add(values[at]);
                plan.keys.reference.add(table.stored(columns[at]));
                keys.push_back(*pair);
            }
        }
        const auto isSame = [&](const UniquePlan& other) { return other.places == plan.places; };
        if (!index.isUnique || keys.empty() || keys.size() < index.columns.size() ||
            std::ranges::any_of(plans, isSame)) {
            continue;
        }
        if (binder.setting("mode") == "append") {
            plan.ifStored =
                Fix{"Use the mode upsert", binder.node().id, {{"mode", "upsert"}, {"keys", writePairs(keys)}}};
        }
        plan.ifRepeated = dynamic ? dynamic : plan.ifStored;
        plans.push_back(std::move(plan));
    }
    return plans;
}

void UniqueCheck::load(const Batch& stored) {
    Arena arena;
    Refusals none;
    keys_.add(makeKeys(stored, plan_.keys.reference, {}, arena, none));
    storedKeys_ = keys_.size();
}

void UniqueCheck::add(const Batch& inserts) {
    Arena arena;
    const KeyIds ids =
        keys_.add(makeKeys(inserts.pick(plan_.places).columns, plan_.keys.input.types(), inserts.rows, {}, arena));
    for (std::size_t row = 0; row < ids.size(); ++row) {
        const KeyId id = ids[row];
        if (id == storedKeys_ + origins_.size()) {
            origins_.add(inserts.origin(row));
        } else if (id != noKey) {
            const bool isStored = id < storedKeys_;
            const auto brief = [&] {
                return inserts.origin(row).prefix() + describeKey(plan_.keys.reference, keys_.key(id));
            };
            const auto whole = [&] {
                const auto& fix = isStored ? plan_.ifStored : plan_.ifRepeated;
                return Fault{.message = fmt::format("{} is in {} already, and a unique index of the table would refuse "
                                                    "it. {}.",
                                                    brief(), isStored ? "the table" : origins_[id - storedKeys_].text(),
                                                    fix ? fix->label : "Deduplicate the rows first"),
                             .setting = "mode",
                             .fix = fix};
            };
            (isStored ? stored_ : repeated_).add(whole, brief);
        }
    }
}

void UniqueCheck::report(NodeContext& context) const {
    for (const auto& fault : {repeated_.fault(), stored_.fault()}) {
        if (fault) {
            context.foresee(*fault);
        }
    }
}

} // namespace mw
