// What a keyed operator cannot settle alone if it has only a part of its node's keys. This class is for one that has
// all.
#pragma once

#include "core/nodes/shared/absence.h"
#include "core/nodes/shared/key_sequence.h"
#include "core/store/spool.h"

namespace mw {

struct NewKeys {
    /// Otherwise they are counted on from the greatest that is stored.
    const std::optional<KeySequence>& sequence;
    std::int64_t greatest = 0;
    std::size_t count = 0;
    /// Rises, and gives each key's turn among those of other parts.
    std::function<Int128(std::size_t)> placeOf;

    /// The next `wanted` numbers, after so many have been `given`.
    std::vector<std::int64_t> take(std::size_t given, std::size_t wanted, bool writes) const;
};

struct Absences {
    std::int64_t inputRows = 0;
    std::int64_t absent = 0;
    std::int64_t live = 0;
};

/// Takes packed rows for a spool.
class RowSink {
public:
    virtual ~RowSink() = default;

    /// `place` never falls, and gives the row's turn among those of other parts.
    virtual void add(Int128 place, std::string_view row) = 0;
    virtual void finish() = 0;
};

class Part {
public:
    static Part& whole();
    virtual ~Part() = default;

    virtual bool isWhole() const { return true; }
    /// The operator runs only to say what `newKeys` it needs. It gets none, and must then stop; it will run again.
    virtual bool isSurvey() const { return false; }
    virtual std::vector<std::int64_t> newKeys(const NodeContext& context, const NewKeys& keys);
    virtual std::unique_ptr<RowSink> sinkFor(const NodeContext& context, Spool& spool);
    virtual void checkAbsence(const NodeContext& context, const AbsenceRule& rule, Absences found);
};

} // namespace mw
