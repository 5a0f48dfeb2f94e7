// Makes one order of tapes that are each in the order of their keys. Equal keys go by tape, and then as they were
// added.
#pragma once

#include "core/store/tape.h"

#include <stop_token>

namespace mw {

/// Gives the next records in their order. Any thread may call it, once.
using Piece = std::function<Records()>;

class Merge {
public:
    /// It uses up the tapes. A piece has about `pieceRows` records.
    Merge(std::vector<Tape> tapes, std::size_t pieceRows, std::stop_token stop);

    /// Empty at the end. Most of the work is left to the piece, so that several can be put in order at once.
    Piece next();
    /// Instead, all that is left below that key, however much. Empty if there is none.
    Piece below(std::string_view key);
    /// How many records the pieces have had.
    std::int64_t given() const { return given_; }
    void forEach(const std::function<void(Record)>& visit);

private:
    struct Cursor {
        Tape tape;
        std::size_t nextPage = 0;
        Records page;
        std::size_t at = 0;
        /// How many of its records the piece at hand gets.
        std::size_t taken = 0;

        std::span<const Record> left() const { return std::span(page.list).subspan(at); }
    };

    std::span<const Record> reachOf(const Cursor& cursor) const {
        return cursor.left().first(std::min(cursor.left().size(), reach_));
    }
    class Gathering;

    void refill(Cursor& cursor) const;
    /// Returns how many there are.
    std::size_t chooseRecords();

    std::vector<Cursor> cursors_;
    std::size_t pieceRows_;
    std::stop_token stop_;
    /// The most that a piece takes from one tape.
    std::size_t reach_ = 1;
    std::int64_t given_ = 0;
};

} // namespace mw
