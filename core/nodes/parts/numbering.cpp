#include "core/nodes/parts/numbering.h"

#include "core/store/merge.h"

namespace mw {

std::vector<Tape> numberNewKeys(const PartsPlan& plan, std::size_t parts, std::vector<PartResult> surveys) {
    // All are written at once, and there may be thousands.
    constexpr std::size_t smallPage = 4096;
    std::vector<Tape> numbers;
    std::generate_n(std::back_inserter(numbers), parts, [&] { return Tape(plan.file, smallPage); });
    if (surveys.empty() || !surveys[0].newKeys) {
        return numbers;
    }
    const NewKeys keys{*surveys[0].sequence, std::ranges::max_element(surveys, {}, &PartResult::greatest)->greatest};
    std::vector<Tape> places;
    std::ranges::transform(surveys, std::back_inserter(places),
                           [](PartResult& part) { return std::move(*part.newKeys); });
    Merge merge(std::move(places), plan.mode.batchRows, plan.mode.stop);
    for (std::size_t given = 0; const Piece piece = merge.next();) {
        const Records records = piece();
        const auto taken = keys.take(given, records.list.size(), plan.mode.writes);
        for (std::size_t at = 0; at < taken.size(); ++at) {
            numbers[NumberKey<std::int64_t>::read(records.list[at].row)].add({NumberKey(taken[at]), NumberKey('\0')});
        }
        given += taken.size();
    }
    std::ranges::for_each(numbers, &Tape::finish);
    return numbers;
}

} // namespace mw
