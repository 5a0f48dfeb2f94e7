#include "core/engine/pipeline.h"

#include "core/engine/threads.h"

#include <algorithm>

namespace mw {
namespace {

/// One batch, and all that is made from it.
struct Parcel {
    Task task;
    std::vector<LegResult> results;
};

template <typename Action>
void attempt(LegResult& result, const Action& action) {
    try {
        if (!result.error) {
            action();
        }
    } catch (...) {
        result.error = std::current_exception();
        std::ranges::fill(result.work.outputs, Batch());
    }
}

void take(const Step& step, const Leg& leg, LegResult& result, const Parcel& parcel) {
    result.work.input = &parcel.results[leg.from.node].work.outputs[leg.from.port];
    if (result.work.input->rows == 0 || result.error || result.isSkipped) {
        return;
    }
    if (leg.health->hasFailed || (step.isOrdered && leg.health->isBroken)) {
        result.isSkipped = true;
        return;
    }
    attempt(result, [&] { step.run(result.work); });
    if (result.error && step.isOrdered) {
        leg.health->isBroken = true;
    }
}

std::shared_ptr<Parcel> nextParcel(const Pipeline& pipeline, const Feed& feed, std::atomic<bool>& isOver) {
    auto parcel = std::make_shared<Parcel>();
    for (const Leg& leg : pipeline.legs) {
        parcel->results.emplace_back().work.outputs.resize(leg.ports);
    }
    attempt(parcel->results[0], [&] {
        throwIfStopped(pipeline.stop);
        parcel->task = feed();
    });
    if (parcel->results[0].error) {
        isOver = true;
        return parcel;
    }
    return parcel->task ? parcel : nullptr;
}

} // namespace

void Pipeline::pump(const Feed& feed) const {
    std::vector<Stage> stages;
    const auto addStage = [&](bool isOrdered, auto run) {
        stages.push_back({isOrdered, [run](void* parcel) { run(*static_cast<Parcel*>(parcel)); }});
    };
    addStage(false,
             [](Parcel& parcel) { attempt(parcel.results[0], [&] { parcel.task(parcel.results[0].work.outputs); }); });
    for (std::size_t leg = 1; leg < legs.size(); ++leg) {
        for (const Step& step : legs[leg].steps) {
            addStage(step.isOrdered, [&, leg](Parcel& parcel) { take(step, legs[leg], parcel.results[leg], parcel); });
        }
    }
    addStage(false, [&](Parcel& parcel) {
        for (std::size_t leg = 0; leg < legs.size(); ++leg) {
            if (legs[leg].isCounted) {
                parcel.results[leg].counts = count(legs[leg].node, parcel.results[leg].work.outputs);
            }
        }
    });
    std::exception_ptr fatal;
    std::atomic<bool> isOver = false;
    addStage(true, [&](const Parcel& parcel) {
        try {
            if (!fatal) {
                settle(parcel.results);
            }
        } catch (...) {
            fatal = std::current_exception();
            isOver = true;
        }
    });
    runPipeline([&] { return isOver || legs[0].health->hasFailed ? nullptr : nextParcel(*this, feed, isOver); },
                stages);
    if (fatal) {
        std::rethrow_exception(fatal);
    }
}

} // namespace mw
