// When a key's absence from the input may be taken to mean that it is gone.
#pragma once

#include "core/engine/binder.h"
#include "core/engine/operator.h"

namespace mw {

struct AbsenceRule {
    /// The setting that gives absence a meaning.
    std::string setting;
    Limit most;

    /// Throws a Failure if the input was empty or partly rejected, or lacks too many of the live keys.
    void check(const NodeContext& context, std::int64_t inputRows, std::int64_t absent, std::int64_t live) const;
};

/// Absent unless the setting is on.
std::optional<AbsenceRule> bindAbsence(Binder& binder, const std::string& setting);

} // namespace mw
