// The keys of a batch, in the form in which they are matched.
#pragma once

#include "core/values/projection.h"

namespace mw {

struct KeyRules {
    bool ignoreCase = false;
    bool trim = false;
    bool matchNulls = false;

    /// Different spellings can be one key.
    bool isLoose() const { return ignoreCase || trim; }
};

/// How the two sides of a keyed node give their keys. Both have the same types.
struct KeyPlan {
    Projection input;
    Projection reference;
    KeyRules rules;
};

struct Keys {
    /// The key's columns, converted but otherwise as they came.
    Columns columns;
    /// Null for a key that can match nothing, because part of it is null.
    Column packed = nullptr;
    std::vector<std::uint32_t> hashes;
    /// The batch's.
    Column ordinals = nullptr;

    std::size_t size() const { return hashes.size(); }
};

Keys makeKeys(Columns columns, std::span<const Type> types, std::size_t rows, KeyRules rules, Arena& arena);
inline Keys makeKeys(const Batch& batch, const Projection& projection, KeyRules rules, Arena& arena,
                     Refusals& refusals) {
    Keys keys = makeKeys(projection.apply(batch, arena, refusals), projection.types(), batch.rows, rules, arena);
    keys.ordinals = batch.ordinals;
    return keys;
}

void refuseNullKeys(const Projection& keys, std::span<const Column> columns, std::size_t rows, Refusals& refusals);
/// A packed key, for a message.
std::string describeKey(const Projection& keys, std::string_view key);
/// Throws a Failure if that many surrogate keys cannot be counted on from `greatest`.
void checkRoomForKeys(std::int64_t greatest, std::size_t count);
std::uint64_t hashBytes(std::string_view bytes);

} // namespace mw
