// Compares each row with what its key last held, and remembers it for the next.
#pragma once

#include "core/keyed/change_plan.h"
#include "core/keyed/change_trail.h"
#include "core/keyed/troubles.h"

namespace mw {

struct Verdicts {
    struct Verdict {
        KeyId key;
        /// Of one key's rows, the later applied has the greater.
        RowNumber rank;
        Flag flag;
    };

    /// Sized as the rows are.
    std::vector<Verdict> rows;
    /// Each of these is empty unless it was asked for. The last two are packed values, or null.
    std::vector<Value> surrogates;
    std::vector<Value> before;
    std::vector<Value> after;
    Arena memory;
};

/// One thread at a time. The reference is loaded first.
class Classifier {
public:
    /// A key as the input leaves it, flagged against the reference. The views last until the next change.
    struct Net {
        Flag flag;
        /// The reference has a row for it, if only one that is marked as deleted.
        bool isStored;
        /// The input had it.
        bool isSeen;
        std::string_view key;
        std::string_view values;
        Value surrogate;
    };

    /// `keepsBefore`: verdicts carry the values that each row was compared with.
    Classifier(const ChangePlan& plan, bool keepsBefore);

    /// Before any rows. All verdicts must then go into one Verdicts.
    void keepTrail() { trail_ = std::make_unique<ChangeTrail>(); }
    const ChangeTrail& trail() const { return *trail_; }
    const KeyIndex& keys() const { return index_; }
    /// Goes on past a key that is in the reference twice, or a flag that cannot be obeyed, until `checkTroubles`.
    void gatherTroubles() { gathersTroubles_ = true; }
    void checkTroubles() const { troubles_.throwIfAny(); }

    void load(const KeyedRows& rows);
    /// Applies the rows now, and adds to `verdicts`. Not for a timed plan.
    void apply(const KeyedRows& rows, Verdicts& verdicts);
    /// Keeps the rows of a timed plan, for `applyHeld` to apply in their order.
    void hold(const KeyedRows& rows);
    void applyHeld(Verdicts& verdicts);
    /// Leaves only each key's last row, flagged against the reference. The others get the key `noKey`.
    void keepLast(Verdicts& verdicts);
    /// How many new keys have been given a surrogate.
    std::size_t numbered() const { return numbered_; }
    std::int64_t greatestStored() const { return greatestSurrogate_ - static_cast<std::int64_t>(numbered_); }
    /// The ordinal of the row that one of them was numbered for.
    std::int64_t numberedFor(std::size_t number) const { return numberedFor_[number]; }
    /// Gives them these instead, in the same order.
    void renumber(const std::vector<std::int64_t>& numbers, Verdicts& verdicts);
    /// Throws a Failure if some key's last row is left to chance.
    void checkOrder() const;

    std::size_t keyCount() const { return states_.size(); }
    /// The reference's keys come first.
    KeyId storedKeyCount() const { return storedKeys_; }
    std::int64_t liveInReference() const { return liveInReference_; }
    /// The live keys of the reference that no input row had.
    KeyIds absentKeys() const;
    /// Deletes them at the time of the run, and adds to `verdicts`.
    void remove(std::span<const KeyId> keys, Verdicts& verdicts);
    Net net(KeyId key) const;

private:
    struct State {
        std::int64_t surrogate;
        /// One more than its row in `originals_`; 0 while its values are as the reference gave them.
        RowNumber original;
        bool isStored : 1;
        bool wasLive : 1;
        bool isLive : 1;
        bool isSeen : 1;
        bool hasSurrogate : 1;
        bool isInDoubt : 1;
    };
    struct Row {
        KeyId key;
        std::string_view values;
        Value time;
        std::optional<Flag> flag;
        std::uint64_t identity;
        Origin origin;
    };
    struct Held {
        Value time;
        Origin origin;
        std::uint64_t identity;
        std::optional<Flag> flag;
    };
    struct LastSeen {
        Value time;
        std::uint64_t identity;
        Origin origin;
    };

    KeyIds addKeys(const KeyedRows& rows);
    void makeRoom(Verdicts& verdicts, std::size_t rows) const;
    void prefetch(std::span<const KeyId> keys, std::size_t at) const;
    void judge(const Row& row, Verdicts& verdicts, std::size_t place);
    Flag flag(const Row& row);
    Flag flagWithTrail(const Row& row, std::size_t place);
    void complain(Origin origin, KeyId key, const char* trouble, const Fault& kind);
    Flag compare(const Row& row);
    Flag obey(const Row& row);
    Flag keepEarliest(const Row& row);
    Flag erase(KeyId key, Value time);
    void store(KeyId key, std::string_view values);
    void number(State& state);
    void noteOrder(const Row& row);
    bool isStale(const Row& row) const;
    bool differ(std::string_view left, std::string_view right) const;
    std::string_view withNullsFilled(const Row& row);
    std::string_view originalOf(KeyId key) const;
    std::string describe(KeyId key) const { return describeKey(plan_.keys.input, index_.spelling(key)); }
    [[noreturn]] void failOnOrder(KeyId key) const;

    const ChangePlan& plan_;
    const bool keepsBefore_;
    const Ordering timeOrder_;
    KeyIndex index_;
    /// These three go by key.
    LargeArray<State> states_;
    RowStore values_;
    LargeArray<LastSeen> lastSeen_;
    RowStore originals_;
    LargeArray<Held> held_;
    LargeArray<KeyId> heldKeys_;
    RowStore heldValues_;
    Arena heldText_;
    std::string scratch_;
    std::int64_t greatestSurrogate_ = 0;
    std::int64_t liveInReference_ = 0;
    std::size_t numbered_ = 0;
    Ordinals numberedFor_;
    KeyId storedKeys_ = 0;
    RowNumber applied_ = 0;
    std::unique_ptr<ChangeTrail> trail_;
    Troubles troubles_;
    bool gathersTroubles_ = false;
};

} // namespace mw
