// The engine's only use of threads: items that pass through a row of stages.
#pragma once

#include <functional>
#include <memory>
#include <vector>

namespace mw {

struct Stage {
    /// It meets the items one at a time and in order.
    bool isOrdered = false;
    /// Must not throw.
    std::function<void(void* item)> run;
};

/// Runs `work`, whose pipelines may use that many threads; 0 for one per core, as far as the memory allows.
void withThreads(int threads, const std::function<void()>& work);
/// From within that work.
std::size_t threadCount();
/// `next` gives the items in order and then null, and must not throw. A stage may run a pipeline of its own.
void runPipeline(const std::function<std::shared_ptr<void>()>& next, const std::vector<Stage>& stages);

} // namespace mw
