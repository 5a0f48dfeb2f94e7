// Runs a keyed operator on one part, on one thread, and keeps what it makes on tapes.
#pragma once

#include "core/nodes/parts/dealer.h"

#include <map>

namespace mw {

struct PartResult {
    /// By port. A record's key is its ordinal.
    std::vector<Tape> ports;
    /// The rows for each spool, and their places.
    std::map<Spool*, Tape> spools;
    const AbsenceRule* absenceRule = nullptr;
    Absences absences;
    std::vector<Fault> foreseen;
    /// From a survey: what the part needs, and a record for each key with its place and the part's number.
    const std::optional<KeySequence>* sequence = nullptr;
    std::int64_t greatest = 0;
    std::optional<Tape> newKeys;
};

/// A fault of some row, which is that one or soon after it.
struct PartFailure : Failure {
    PartFailure(const Failure& failure, std::int64_t row) : Failure(failure), ordinal(row) {}

    std::int64_t ordinal;
};

/// What the operator needs of each input.
std::vector<Demand> demandsOf(NodeContext& context, const PartsPlan& plan);
PartResult surveyPart(NodeContext& context, const PartsPlan& plan, const PartTapes& part, std::int64_t number);
/// The keys of `numbers` are the part's new surrogate keys.
PartResult runPart(NodeContext& context, const PartsPlan& plan, const PartTapes& part, const Tape& numbers);

} // namespace mw
