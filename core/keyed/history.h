// Splices a load's rows into the stored versions of their keys, and says what becomes of each row and each version.
#pragma once

#include "core/keyed/stored_history.h"

namespace mw {

/// One thread at a time: the stored rows, then the keys to infer, then the input, and then `apply`.
class History {
public:
    enum class Refusal : std::uint8_t { None, FixedChanges, AtStart, UnknownMember };

    struct Verdict {
        Flag flag;
        Refusal refusal;
        /// `version` counts the inserts; otherwise it is the surrogate key itself.
        bool isNew;
        bool hasVersion;
        std::int64_t version;
    };

    /// A row to write.
    struct Change {
        VersionRow row;
        KeyId key;
        /// For `valuesOf`. An update lacks them if only its end, its current flag and its last seen change.
        RowNumber values;
        /// For an update, the stored position; for an insert, its first input row.
        RowNumber source;
    };

    /// What an input row met, for whoever asks why.
    struct Step {
        Origin origin;
        /// Its own time, and the one at which it applied.
        std::int64_t arrival;
        std::int64_t time;
        /// Of the version that it belongs to, just then.
        std::int64_t end;
        /// Of the version in force: its start and values, its stored position and the input row that made it.
        std::int64_t metStart;
        std::string_view metHistory;
        RowNumber metStored;
        /// For a row that yields, the one that wins.
        RowNumber metRow;
        /// The key's newest values to overwrite, before the row.
        std::string_view overwritten;
        KeyId key;
        Timeline::Cause cause;
        bool hasMet : 1;
        /// The key had no version.
        bool isFirst : 1;
        bool overwrites : 1;
        bool isRestated : 1;
    };

    History(const HistoryPlan& plan, bool keepsBefore);

    /// Before any rows.
    void keepTrail() { keepsTrail_ = true; }
    const Step& stepOf(RowNumber row) const { return trail_[row]; }
    const KeyIndex& keys() const { return index_; }

    void load(const StoredVersions& stored);
    void finishLoading() { stored_.finish(index_.size()); }
    void learn(const StoredFacts& whole) { stored_.learn(whole); }
    /// For an unknown member that is not in the table yet.
    void addFixture(const Keys& keys, std::int64_t surrogate, std::string_view values);
    /// Those that have no version in the end get a placeholder.
    void infer(const KeyedRows& rows);
    void hold(const KeyedRows& rows);
    void apply();
    /// Gives the inserts these surrogate keys, in the order of `insertOrder`.
    void number(const std::vector<std::int64_t>& numbers);

    const StoredHistory& stored() const { return stored_; }
    /// Whether `apply` could refuse a row. It is known once the stored rows are loaded.
    bool mayRefuse() const {
        return plan_.change.flagColumn || plan_.fixed > 0 || plan_.rules.isInsertOnly || stored_.hasFixtures();
    }
    std::size_t rowCount() const { return heldValues_.size(); }
    const Verdict& verdictOf(RowNumber row) const { return verdicts_[row]; }
    Value surrogateOf(RowNumber row) const;
    /// The row's packed values.
    std::string_view valuesOfRow(RowNumber row) const { return heldValues_[row]; }
    /// For a row that would change them: the key's fixed values.
    std::string_view fixedValuesFor(RowNumber row) const { return fixedValues_.at(row); }
    /// What it was compared with, where that was asked for; null if nothing.
    Value beforeOf(RowNumber row) const { return before_.empty() ? Value() : before_[row]; }

    const LargeArray<Change>& updates() const { return updates_; }
    const LargeArray<Change>& inserts() const { return inserts_; }
    /// By first appearance.
    const std::vector<RowNumber>& insertOrder() const { return insertOrder_; }
    /// A number that gives that order among the inserts of other parts too.
    Int128 placeOf(const Change& insert) const;
    std::string_view valuesOf(const Change& change) const { return changedValues_[change.values]; }
    void prefetch(const Change& change) const {
        changedValues_.prefetchEntry(change.values == noRow ? 0 : change.values);
        index_.prefetch(change.key);
    }
    std::string_view keyOf(KeyId key) const { return index_.spelling(key); }

    /// For a snapshot: the keys that were live, and how many of them it lacks.
    std::int64_t liveKeys() const { return liveKeys_; }
    std::int64_t absentKeys() const { return absentKeys_; }

private:
    struct Held {
        std::int64_t time;
        Origin origin;
        std::uint64_t identity : 63;
        bool isDelete : 1;
    };

    void applyKey(KeyId key, std::span<RowNumber> rows);
    void judgeUnknown(const StoredHistory::Fixture& fixture, std::span<const RowNumber> rows);
    std::span<RowNumber> withoutFixedChanges(std::span<RowNumber> rows);
    void splice(KeyId key, std::span<const RowNumber> rows);
    void note(RowNumber row, const Timeline::Outcome& outcome);
    /// `firstRow` is the first of the key's rows with that time.
    Timeline::Outcome put(RowNumber row, std::int64_t time, RowNumber firstRow);
    void trace(RowNumber row, std::int64_t time, const Timeline::Outcome& outcome);
    void restate(RowNumber newest);
    void closeAbsent(KeyId key);
    void collect(KeyId key, std::span<const RowNumber> rows);
    VersionRow rowOf(const Timeline::Version& version, bool isFirst) const;
    void addUpdate(KeyId key, const Timeline::Version& version, bool isFirst, VersionRow row);
    RowNumber keep(const VersionValues& values);
    void addPlaceholder(KeyId key, RowNumber order);
    [[noreturn]] void failOnKey(KeyId key, std::string_view trouble) const;

    const HistoryPlan& plan_;
    const bool keepsBefore_;
    KeyIndex index_;
    StoredHistory stored_;
    Timeline timeline_;
    /// By input row.
    LargeArray<Held> held_;
    LargeArray<KeyId> heldKeys_;
    RowStore heldValues_;
    LargeArray<Verdict> verdicts_;
    std::vector<Value> before_;
    std::map<RowNumber, std::string_view> fixedValues_;
    /// By key: one more than its place among the keys to infer, or 0.
    LargeArray<RowNumber> inferOrder_;
    RowNumber inferCount_ = 0;
    Ordinals rowOrdinals_;
    Ordinals inferOrdinals_;
    LargeArray<Change> updates_;
    LargeArray<Change> inserts_;
    std::vector<RowNumber> insertOrder_;
    RowStore changedValues_;
    /// For the key at hand: each version's place among the inserts.
    std::vector<RowNumber> insertOf_;
    std::string scratch_;
    Arena memory_;
    std::int64_t liveKeys_ = 0;
    std::int64_t absentKeys_ = 0;
    bool keepsTrail_ = false;
    /// By input row.
    LargeArray<Step> trail_;
    /// For the key at hand: the input row that gave each version its values.
    std::vector<RowNumber> madeBy_;
};

} // namespace mw
