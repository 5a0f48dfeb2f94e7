#include "core/engine/threads.h"

#include "core/base/limits.h"
#include "core/store/memory.h"

#include <malloc.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <mutex>
#include <optional>
#include <span>

namespace mw {
namespace {

using Item = std::shared_ptr<void>;

/// Batches come and go by the thousand. Given back to the system each time, their pages would be faulted in anew.
void keepFreedMemory() {
    constexpr int megabyte = 1 << 20;
    mallopt(M_MMAP_THRESHOLD, 16 * megabyte);
    mallopt(M_TRIM_THRESHOLD, 32 * megabyte);
}

} // namespace

void withThreads(int threads, const std::function<void()>& work) {
    static std::once_flag once;
    std::call_once(once, keepFreedMemory);
    std::optional<tbb::global_control> beyondCores;
    if (threads > tbb::info::default_concurrency()) {
        beyondCores.emplace(tbb::global_control::max_allowed_parallelism, threads);
    }
    // Each thread has batches on their way.
    constexpr std::size_t memoryPerThread = 64 * limits::megabyte;
    const auto affordable = static_cast<int>(std::max<std::size_t>(memory::limit() / memoryPerThread, 2));
    tbb::task_arena(threads > 0 ? threads : std::min(tbb::info::default_concurrency(), affordable)).execute(work);
}

std::size_t threadCount() {
    return static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
}

void runPipeline(const std::function<Item()>& next, const std::vector<Stage>& stages) {
    auto chain = tbb::make_filter<void, Item>(tbb::filter_mode::serial_in_order, [&](tbb::flow_control& control) {
        Item item = next();
        if (!item) {
            control.stop();
        }
        return item;
    });
    // Neighbours of one kind share a filter, which saves a hand-over.
    for (auto first = stages.begin(); first != stages.end();) {
        const auto last =
            std::find_if(first, stages.end(), [&](const Stage& stage) { return stage.isOrdered != first->isOrdered; });
        const auto mode = first->isOrdered ? tbb::filter_mode::serial_in_order : tbb::filter_mode::parallel;
        chain = chain & tbb::make_filter<Item, Item>(mode, [group = std::span(first, last)](Item item) {
                    for (const Stage& stage : group) {
                        stage.run(item.get());
                    }
                    return item;
                });
        first = last;
    }
    const auto release = tbb::make_filter<Item, void>(tbb::filter_mode::parallel, [](Item item) { item.reset(); });
    const std::size_t itemsAtOnce = 2 * threadCount();
    tbb::this_task_arena::isolate([&] { tbb::parallel_pipeline(itemsAtOnce, chain & release); });
}

} // namespace mw
