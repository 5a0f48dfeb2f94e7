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
    std::string afterRejects(const std::string& rejecter) const;
    std::string onEmptyInput() const;
    /// Finishes the sentence "The input lacks 5 of 7 keys, ...".
    std::string overLimit() const;

    void check(const NodeContext& context, std::int64_t inputRows, std::int64_t absent, std::int64_t live) const;
};

/// Absent unless the setting is on.
std::optional<AbsenceRule> bindAbsence(Binder& binder, const std::string& setting);

} // namespace mw
