#include "core/keyed/history_plan.h"

#include "core/store/packed.h"

namespace mw {

VersionValues HistoryPlan::split(std::string_view values) const {
    const auto take = [&values](std::size_t cells) {
        const std::string_view group = packed::prefix(values, cells);
        values.remove_prefix(group.size());
        return group;
    };
    return {take(history), take(overwrite), take(carry), take(fixed), values};
}

StoredVersions prepareVersions(const HistoryPlan& plan, const Batch& batch) {
    StoredVersions stored{prepareReference(plan.change, batch)};
    Arena& arena = stored.rows.batch.newArena();
    Refusals refusals;
    stored.marks = plan.storedMarks.apply(batch, arena, refusals);
    refusals.failOnAny(batch, "Correct that row of the table.");
    Column& current = stored.marks[StoredVersions::Current];
    current =
        packRows({current}, std::span(plan.storedMarks.types()).subspan(StoredVersions::Current), batch.rows, arena);
    return stored;
}

} // namespace mw
