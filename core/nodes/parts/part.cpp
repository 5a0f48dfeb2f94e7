#include "core/nodes/parts/part.h"

#include "core/keyed/keys.h"

#include <numeric>

namespace mw {
namespace {

class SpoolSink : public RowSink {
public:
    SpoolSink(Spool& spool, std::size_t pageRows) : filler_(spool, pageRows) {}

    void add(Int128 /*place*/, std::string_view row) override { filler_.add(row); }
    void finish() override { filler_.finish(); }

private:
    SpoolFiller filler_;
};

} // namespace

std::vector<std::int64_t> NewKeys::take(std::size_t given, std::size_t wanted, bool writes) const {
    if (wanted == 0) {
        return {};
    }
    if (sequence && writes) {
        return sequence->database->draw(sequence->name, wanted);
    }
    // A run that writes nothing leaves the sequence alone, and guesses.
    const std::int64_t last = sequence ? sequence->likelyNext - 1 : greatest;
    checkRoomForKeys(last, given + wanted);
    std::vector<std::int64_t> numbers(wanted);
    std::iota(numbers.begin(), numbers.end(), last + static_cast<std::int64_t>(given) + 1);
    return numbers;
}

Part& Part::whole() {
    static Part part;
    return part;
}

std::vector<std::int64_t> Part::newKeys(const NodeContext& context, const NewKeys& keys) {
    return keys.take(0, keys.count, context.mode().writes);
}

std::unique_ptr<RowSink> Part::sinkFor(const NodeContext& context, Spool& spool) {
    return std::make_unique<SpoolSink>(spool, context.mode().batchRows);
}

void Part::checkAbsence(const NodeContext& context, const AbsenceRule& rule, Absences found) {
    rule.check(context, found.inputRows, found.absent, found.live);
}

} // namespace mw
