// The columns of the rows on a wire.
#pragma once

#include "core/values/value.h"

#include <cstdint>
#include <memory>

namespace mw {

class Spelling;

struct Field {
    std::string name;
    Type type;
    /// How the source of an untyped column spells dates and numbers.
    std::shared_ptr<const Spelling> spelling;
    /// For text that stands for a type that Mapwright lacks, the dialect and its name there: "postgresql:uuid".
    std::string native;
};

/// No node is given so many rows. Rows that it adds of its own are placed after this.
inline constexpr std::int64_t pastAllOrdinals = std::int64_t{1} << 48;
/// What Schema::ranks is for the rows of one node.
inline constexpr Int128 pastAllRanks = Int128{pastAllOrdinals} << 33;

struct Schema {
    std::vector<Field> fields;
    /// The rows' order says which is later. It does not if they come from a table.
    bool ordered = true;
    /// Unless 0, each row carries the place at which a lookup applied it, which is below this.
    Int128 ranks = 0;
    /// A lookup flagged them in the order in which they come, so a sort must give them ranks.
    bool isFlaggedInOrder = false;
    /// They come from an incremental source: they are not all the rows, and some will come again.
    bool incremental = false;
    /// They have left some node by its port `rejected`.
    bool rejects = false;

    std::size_t size() const { return fields.size(); }
    const Field& operator[](std::size_t column) const { return fields[column]; }
    /// Letter case and surrounding spaces count only to tell two columns apart.
    std::optional<std::size_t> find(std::string_view name) const;
    std::vector<std::string> names() const;
    std::vector<Type> types() const;
};

} // namespace mw
