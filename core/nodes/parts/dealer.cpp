#include "core/nodes/parts/dealer.h"

#include <numeric>

namespace mw {

std::vector<std::size_t> PartsPlan::passedTo(std::size_t port) const {
    if (!partitioning.passing || port == 0) {
        return partitioning.passing.value_or(Passing()).passed;
    }
    std::vector<std::size_t> all(types.back().size());
    std::iota(all.begin(), all.end(), 0);
    return all;
}

std::size_t PartsPlan::weightOf(const PartTapes& part) const {
    constexpr std::size_t bytesPerRow = 48;
    std::size_t halves = 0;
    for (const Tape& tape : part) {
        using Holds = Partitioning::Holds;
        const Holds holds = partitioning.holds;
        const std::size_t times = &tape != &part.back() ? 3 : holds == Holds::Rows ? 5 : holds == Holds::Keys ? 2 : 0;
        halves += times * (tape.bytes() + bytesPerRow * tape.rows());
    }
    return halves / 2;
}

void PartsPlan::read(const PartTapes& part, std::size_t input, bool isLastTime,
                     const std::function<void(const Batch&)>& take) const {
    const Tape& tape = part[input];
    for (std::size_t page = 0; page < tape.pages(); ++page) {
        throwIfStopped(mode.stop);
        const Records records = tape.read(page);
        if (isLastTime) {
            tape.release(page);
        }
        for (std::size_t first = 0; first < records.list.size(); first += mode.batchRows) {
            Batch batch =
                unpackWhole(records, first, std::min(mode.batchRows, records.list.size() - first), types[input].size());
            Value* ordinals = batch.newArena().column(batch.rows);
            for (std::size_t row = 0; row < batch.rows; ++row) {
                ordinals[row] = Value::number(NumberKey<std::int64_t>::read(records.list[first + row].key));
            }
            batch.ordinals = ordinals;
            take(batch);
        }
    }
}

Dealer::Dealer(const PartsPlan& plan, std::size_t partCount, int round)
    : plan_(plan), round_(round), parts_(partCount) {
    for (PartTapes& part : parts_) {
        std::generate_n(std::back_inserter(part), plan.types.size(), [&] { return Tape(plan.file); });
    }
}

Dealer::Hand Dealer::prepare(std::size_t input, const Batch& batch) const {
    Hand hand;
    // The operator will find the same faults.
    Refusals ignored;
    const Keys keys = makeKeys(batch, *plan_.partitioning.keys[input], plan_.partitioning.rules, hand.memory, ignored);
    hand.parts.resize(batch.rows);
    std::ranges::transform(keys.hashes, hand.parts.begin(), [this](std::uint32_t hash) {
        // An index goes by the hash's first bits, which must not be alike within a part.
        constexpr std::uint32_t goldenRatio = 0x9E3779B1;
        return static_cast<std::uint8_t>(std::rotl(hash * goldenRatio, 8 * (round_ + 1)) & (parts_.size() - 1));
    });
    hand.rows = packWhole(batch, plan_.types[input], hand.memory);
    return hand;
}

void Dealer::deal(std::size_t input, const Hand& hand, Column ordinals) {
    for (std::size_t row = 0; row < hand.parts.size(); ++row) {
        const NumberKey ordinal(ordinals != nullptr ? ordinals[row].integer() : dealt_++);
        parts_[hand.parts[row]][input].add({ordinal, hand.rows[row].text()});
    }
}

void Dealer::finishInput(std::size_t input) {
    for (PartTapes& part : parts_) {
        part[input].finish();
    }
}

std::vector<PartTapes> Dealer::takeParts(std::size_t most) {
    constexpr int lastRound = 2;
    std::vector<PartTapes> taken;
    for (PartTapes& part : std::exchange(parts_, {})) {
        const std::size_t weight = plan_.weightOf(part);
        if (weight <= most || round_ == lastRound) {
            if (std::ranges::any_of(part, &Tape::rows)) {
                taken.push_back(std::move(part));
            }
            continue;
        }
        Dealer finer(plan_, std::min(std::bit_ceil(2 * weight / most), Tape::mostAtOnce), round_ + 1);
        for (std::size_t input = 0; input < part.size(); ++input) {
            plan_.read(part, input, true,
                       [&](const Batch& batch) { finer.deal(input, finer.prepare(input, batch), batch.ordinals); });
            finer.finishInput(input);
        }
        std::ranges::move(finer.takeParts(most), std::back_inserter(taken));
    }
    return taken;
}

} // namespace mw
