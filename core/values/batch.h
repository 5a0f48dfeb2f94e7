// Rows in columns. A copy is cheap, and shares the cells and the text that they view.
#pragma once

#include "core/values/arena.h"
#include "core/values/origin.h"

#include <array>
#include <functional>
#include <span>

namespace mw {

using Column = const Value*;
using Columns = std::vector<Column>;
/// Row numbers in a batch.
using Selection = std::vector<std::uint32_t>;

/// A value that a flagged row replaces, for a preview to show.
struct OldValue {
    std::size_t row = 0;
    std::size_t column = 0;
    std::optional<std::string> text;

    static OldValue of(std::size_t row, std::size_t column, Value value, Type type);
};

class Batch {
public:
    std::size_t rows = 0;
    Columns columns;
    /// For messages; absent for rows that no source read.
    Column origins = nullptr;
    /// The order in which a lookup applied the rows; see Schema::ranks.
    Column ranks = nullptr;
    /// Only within a node that works in parts: each row's place among all that the node has been given.
    Column ordinals = nullptr;

    static constexpr std::array hiddenColumns{&Batch::origins, &Batch::ranks, &Batch::ordinals};

    /// Memory that lives as long as this batch and all that is made from it.
    Arena& newArena();
    void keepAlive(std::shared_ptr<const void> owner);

    Origin origin(std::size_t row) const { return origins != nullptr ? origins[row] : Value(); }
    Batch take(std::span<const std::uint32_t> selection) const;
    /// These columns, in this order.
    Batch pick(std::span<const std::size_t> places) const;
    Batch slice(std::size_t first, std::size_t count) const;

    /// In row order. They belong to the port that set them, and do not follow the rows downstream.
    std::vector<OldValue> oldValues;

private:
    std::vector<std::shared_ptr<const void>> owners_;
};

/// The rows of a batch that a node cannot take, each with the first reason found.
class Refusals {
public:
    void add(std::size_t row, std::string reason);
    bool empty() const { return entries_.empty(); }

    /// The rows that were not refused.
    Selection others(std::size_t rows);
    /// Takes the refused ones out of rows that are in order.
    void removeFrom(Selection& rows);
    /// The refused rows of `batch` as they came, with the reason as a last column.
    Batch rejected(const Batch& batch);
    void forEach(const std::function<void(std::size_t row, const std::string& reason)>& visit);
    /// For rows that have no port to go to. Throws a Failure for the first, if any.
    void failOnAny(const Batch& batch, std::string_view wayOut);

private:
    void settle();

    std::vector<std::pair<std::uint32_t, std::string>> entries_;
};

inline constexpr const char* rejectReasonName = "reject_reason";

} // namespace mw
