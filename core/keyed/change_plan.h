// What the classifier compares, and rows made ready for it. Any thread may make rows ready.
#pragma once

#include "core/base/fault.h"
#include "core/keyed/keys.h"
#include "core/values/flag.h"

namespace mw {

struct ChangePlan {
    KeyPlan keys;
    /// First those that are compared, then those that are only carried along. Both sides have the same types.
    Projection values;
    Projection storedValues;
    std::size_t compared = 0;
    /// Places in `values` where only a delete may have a null.
    std::vector<std::size_t> required;
    /// So many of the first values are what a hashed key is made of, and may no more be null than a key may.
    std::size_t keyParts = 0;

    /// At most one column: a key's rows apply in its order.
    Projection time;
    /// Unless null, every row's time must be before this.
    Value timesEndAt;
    /// A key keeps the values of its earliest row, and never changes once it is stored. This is the time's place in
    /// `values`, and the rows then apply as they come.
    std::optional<std::size_t> earliestBy;
    /// Without a time, rows apply in the order of their ranks.
    bool followsRanks = false;
    /// Where in `values` the time is stored, so that an older row can be told from a newer.
    std::optional<std::size_t> storedTime;
    /// The table keeps that time in a text column.
    bool storedTimeIsText = false;
    /// For input that has no order: what makes two rows of a key different.
    std::optional<Projection> identity;

    /// Each at most one column of the reference.
    Projection storedSurrogate;
    Projection storedDeleted;
    bool numbersKeys = false;

    std::optional<std::size_t> flagColumn;
    /// Takes the incoming flags as orders, where otherwise only a delete is.
    bool obeysFlags = false;
    /// The way out when a key comes flagged insert twice.
    std::optional<Fix> ifInsertedTwice;
    bool refusesDeletes = false;
    bool ignoresNulls = false;
    bool isSnapshot = false;
    /// Each key's state at the end will be compared with its state in the reference.
    bool needsNet = false;
    std::int64_t runTime = 0;

    bool isTimed() const { return (!time.empty() && !earliestBy) || followsRanks; }
    Type timeType() const { return time.empty() ? Type{Kind::Integer} : time.types()[0]; }
    /// The run's time as a value of `timeType`; null if that is not a time.
    Value runTimeValue() const;
};

struct KeyedRows {
    /// Keeps alive all that the rest views.
    Batch batch;
    Keys keys;
    /// Packed as they came, where that differs from how they are matched.
    Column spelledKeys = nullptr;
    Column values = nullptr;
    Column times = nullptr;
    Column surrogates = nullptr;
    Column deleted = nullptr;
    /// Empty where the input has no flags.
    std::vector<std::optional<Flag>> flags;
    /// Hashes of `identity`.
    std::vector<std::uint64_t> identities;
    /// The rows that were left out of `batch`, by their places in the batch that came.
    Refusals refusals;

    std::optional<Flag> flagOf(std::size_t row) const { return flags.empty() ? std::nullopt : flags[row]; }
    std::uint64_t identityOf(std::size_t row) const { return identities.empty() ? 0 : identities[row]; }
};

/// Throws a Failure for a value that cannot be compared.
KeyedRows prepareReference(const ChangePlan& plan, const Batch& batch);
KeyedRows prepareInput(const ChangePlan& plan, const Batch& batch);
/// Only the keys. One that cannot be read matches nothing.
KeyedRows prepareKeys(const Projection& keys, KeyRules rules, const Batch& batch);

/// Each finishes the sentence "The key ...".
inline constexpr const char* updateOfMissingKey =
    "is flagged update, but is not in the table. Check that the lookup's reference is this table, with the same keys.";
inline constexpr const char* secondInsert =
    "is flagged insert, but an earlier row of this load has that key. A static lookup flags every row of a new key "
    "insert; a dynamic lookup remembers the first, so use one.";
inline constexpr const char* insertOfStoredKey = "is flagged insert, but is in the table already. Flag the rows with a "
                                                 "dynamic lookup whose reference is this table.";

inline constexpr const char* badReferenceWayOut =
    "Correct that row; or, if a source reads it, give the column a type there and wire its rejected port.";

} // namespace mw
