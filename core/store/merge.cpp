#include "core/store/merge.h"

#include "core/base/fault.h"
#include "core/store/large_array.h"

#include <numeric>
#include <optional>

namespace mw {
namespace {

/// What both start with.
std::string_view startOf(std::string_view one, std::string_view other) {
    return {one.begin(), std::ranges::mismatch(one, other).in1};
}

/// The records are first dealt into about as many piles, by the bytes after the `shared` ones that all their keys start
/// with.
std::vector<Record> sorted(const std::vector<Record>& records, std::size_t shared) {
    std::vector<std::uint64_t> piles(records.size());
    std::ranges::transform(records, piles.begin(), [shared](const Record& record) {
        std::uint64_t word = 0;
        std::memcpy(&word, record.key.data() + shared, sizeof word);
        const std::size_t size = record.key.size() - shared;
        return __builtin_bswap64(size < sizeof word ? word & ((std::uint64_t{1} << 8 * size) - 1) : word);
    });
    const auto [least, greatest] = std::ranges::minmax(piles);
    const auto shift = std::bit_width((greatest - least) / (2 * records.size()));
    std::vector<std::uint32_t> ends(2 * records.size() + 1);
    for (std::uint64_t& pile : piles) {
        pile = (pile - least) >> shift;
        ++ends[pile + 1];
    }
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    std::vector<Record> result(records.size());
    for (std::size_t at = 0; at < records.size(); ++at) {
        result[ends[piles[at]]++] = records[at];
    }
    for (std::uint32_t start = 0; const std::uint32_t end : ends) {
        if (end - start > 1) {
            std::ranges::stable_sort(std::span(result).subspan(start, end - start), {}, &Record::key);
        }
        start = end;
    }
    return result;
}

/// Merges neighbours until few enough are left to be read at once.
std::vector<Tape> fewer(std::vector<Tape> tapes, std::size_t pieceRows, const std::stop_token& stop) {
    std::erase_if(tapes, [](const Tape& tape) { return tape.rows() == 0; });
    if (tapes.size() <= Tape::mostAtOnce) {
        return tapes;
    }
    const auto file = std::make_shared<SpillFile>();
    std::vector<Tape> longer;
    for (auto first = tapes.begin(); first != tapes.end();) {
        const auto end = std::ranges::next(first, Tape::mostAtOnce, tapes.end());
        Tape& tape = longer.emplace_back(file);
        Merge({std::move_iterator(first), std::move_iterator(end)}, pieceRows, stop).forEach([&](Record record) {
            tape.add(record);
        });
        tape.finish();
        first = end;
    }
    tapes.clear();
    return fewer(std::move(longer), pieceRows, stop);
}

} // namespace

/// Collects a piece from the tapes, in their order.
class Merge::Gathering {
public:
    explicit Gathering(std::size_t expected) { records_->list.reserve(expected); }

    void take(Cursor& cursor, std::size_t count) {
        if (const auto taken = cursor.left().first(count); !taken.empty()) {
            records_->list.insert(records_->list.end(), taken.begin(), taken.end());
            records_->owners.push_back(cursor.page.owners[0]);
            cursor.at += count;
            shared_ = startOf(startOf(shared_.value_or(taken[0].key), taken[0].key), taken.back().key);
        }
    }

    Piece piece() const {
        return !shared_ ? Piece() : [records = records_, size = shared_->size()] {
            return Records{sorted(records->list, size), std::move(records->owners)};
        };
    }

private:
    std::shared_ptr<Records> records_ = std::make_shared<Records>();
    std::optional<std::string_view> shared_;
};

Merge::Merge(std::vector<Tape> tapes, std::size_t pieceRows, std::stop_token stop)
    : pieceRows_(pieceRows), stop_(std::move(stop)) {
    for (Tape& tape : fewer(std::move(tapes), pieceRows, stop_)) {
        cursors_.push_back({std::move(tape)});
    }
}

/// A tape that is near the end of its page would hold all the others back.
void Merge::refill(Cursor& cursor) const {
    const auto left = cursor.left();
    const auto isLittle = [&] {
        return left.size() < reach_ &&
               static_cast<std::size_t>(left.back().row.end() - left.front().key.begin()) < Tape::pageBytes() / 2;
    };
    if (cursor.nextPage < cursor.tape.pages() && (left.empty() || isLittle())) {
        cursor.page = cursor.tape.read(cursor.nextPage, left);
        cursor.tape.release(cursor.nextPage++);
        cursor.at = 0;
    }
}

std::size_t Merge::chooseRecords() {
    // No record that is out of reach can come before the least of those at the edge.
    const auto first =
        std::ranges::min_element(cursors_, {}, [&](const Cursor& each) { return reachOf(each).back().key; });
    const std::string_view bound = reachOf(*first).back().key;
    std::size_t count = 0;
    for (auto cursor = cursors_.begin(); cursor != cursors_.end(); ++cursor) {
        const auto near = reachOf(*cursor);
        const auto end = cursor <= first ? std::ranges::upper_bound(near, bound, {}, &Record::key)
                                         : std::ranges::lower_bound(near, bound, {}, &Record::key);
        count += cursor->taken = end - near.begin();
    }
    return count;
}

Piece Merge::next() {
    throwIfStopped(stop_);
    for (Cursor& cursor : cursors_) {
        refill(cursor);
        // The pages were read long ago, and all these keys are about to be looked at.
        for (const Record& record : reachOf(cursor)) {
            prefetchAt(record.key.data());
        }
    }
    std::erase_if(cursors_, [](const Cursor& cursor) { return cursor.left().empty(); });
    if (cursors_.empty()) {
        return {};
    }
    std::size_t count = chooseRecords();
    for (; count > pieceRows_ && reach_ > 1; count = chooseRecords()) {
        reach_ = reach_ * 3 / 4;
    }
    reach_ = std::min(count < pieceRows_ / 2 ? reach_ + reach_ / 2 + 1 : reach_, pieceRows_);
    given_ += static_cast<std::int64_t>(count);
    Gathering gathering(count);
    for (Cursor& cursor : cursors_) {
        gathering.take(cursor, cursor.taken);
    }
    return gathering.piece();
}

Piece Merge::below(std::string_view key) {
    Gathering gathering(cursors_.empty() ? 0 : pieceRows_);
    for (Cursor& cursor : cursors_) {
        do {
            refill(cursor);
            const auto left = cursor.left();
            const auto end = std::ranges::find_if(left, [key](const Record& record) { return record.key >= key; });
            gathering.take(cursor, end - left.begin());
        } while (cursor.left().empty() && cursor.nextPage < cursor.tape.pages());
    }
    return gathering.piece();
}

void Merge::forEach(const std::function<void(Record)>& visit) {
    while (const Piece piece = next()) {
        const Records records = piece();
        std::ranges::for_each(records.list, visit);
    }
}

} // namespace mw
