#include "core/keyed/classifier.h"

#include "core/base/fault.h"
#include "core/base/text.h"
#include "core/keyed/key_groups.h"
#include "core/store/packed.h"
#include "core/values/convert.h"
#include "core/values/print.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {

Classifier::Classifier(const ChangePlan& plan, bool keepsBefore)
    : plan_(plan), keepsBefore_(keepsBefore), timeOrder_(plan.timeType()) {}

KeyIds Classifier::addKeys(const KeyedRows& rows) {
    KeyIds keys = index_.add(rows.keys, rows.spelledKeys);
    states_.growTo(index_.size());
    if (plan_.identity || plan_.earliestBy) {
        lastSeen_.growTo(index_.size());
    }
    return keys;
}

void Classifier::load(const KeyedRows& rows) {
    const KeyIds keys = addKeys(rows);
    for (std::size_t row = 0; row < keys.size(); ++row) {
        const Value surrogate = rows.surrogates != nullptr ? rows.surrogates[row] : Value();
        greatestSurrogate_ = std::max(greatestSurrogate_, surrogate.isNull() ? 0 : surrogate.integer());
        if (keys[row] == noKey) {
            continue;
        }
        if (keys[row] < values_.size()) {
            complain(rows.batch.origin(row), keys[row],
                     "is there twice, so it is not clear what to compare with. Remove one of the rows, or add to the "
                     "keys what tells them apart.",
                     {.setting = "keys"});
            continue;
        }
        values_.add(rows.values[row].text());
        const bool isLive = rows.deleted == nullptr || rows.deleted[row].isNull() || rows.deleted[row].integer() == 0;
        states_[keys[row]] = {.surrogate = surrogate.integer(),
                              .isStored = true,
                              .wasLive = isLive,
                              .isLive = isLive,
                              .hasSurrogate = !surrogate.isNull()};
        liveInReference_ += isLive ? 1 : 0;
        ++storedKeys_;
        if (trail_) {
            trail_->hold({rows.batch.origin(row), {}, keys[row], Flag::Unchanged, true, isLive}, values_[keys[row]]);
        }
    }
}

void Classifier::complain(Origin origin, KeyId key, const char* trouble, const Fault& kind) {
    troubles_.add(
        [&] {
            Fault fault = kind;
            fault.message = fmt::format("{}The key {} {}", origin.prefix(), describe(key), trouble);
            return fault;
        },
        [&] { return origin.prefix() + describe(key); });
    if (!gathersTroubles_) {
        checkTroubles();
    }
}

void Classifier::makeRoom(Verdicts& verdicts, std::size_t rows) const {
    rows += verdicts.rows.size();
    verdicts.rows.resize(rows);
    verdicts.surrogates.resize(plan_.numbersKeys ? rows : 0);
    verdicts.before.resize(keepsBefore_ ? rows : 0);
    verdicts.after.resize(plan_.ignoresNulls ? rows : 0);
}

void Classifier::prefetch(std::span<const KeyId> keys, std::size_t at) const {
    values_.prefetch(keys, at);
    if (at + prefetchDistance < keys.size()) {
        states_.prefetch(keys[at + prefetchDistance]);
    }
}

void Classifier::apply(const KeyedRows& rows, Verdicts& verdicts) {
    const KeyIds keys = addKeys(rows);
    values_.growTo(keyCount());
    const std::size_t first = verdicts.rows.size();
    makeRoom(verdicts, keys.size());
    for (std::size_t row = 0; row < keys.size(); ++row) {
        prefetch(keys, row);
        const std::size_t next = numbered_;
        judge({keys[row], rows.values[row].text(), plan_.earliestBy ? rows.times[row] : Value(), rows.flagOf(row),
               rows.identityOf(row), rows.batch.origin(row)},
              verdicts, first + row);
        numberedFor_.set(next, numbered_ > next ? rows.batch.ordinals : nullptr, row);
    }
}

void Classifier::hold(const KeyedRows& rows) {
    const KeyIds keys = addKeys(rows);
    for (std::size_t row = 0; row < keys.size(); ++row) {
        heldValues_.add(rows.values[row].text());
        heldKeys_.add(keys[row]);
        held_.add({heldText_.copy(rows.times[row], plan_.timeType()), rows.batch.origin(row), rows.identityOf(row),
                   rows.flagOf(row)});
        // Keys are numbered as they first appear, which need not be the order in which they apply.
        if (const std::size_t next = numbered_; plan_.numbersKeys && rows.flagOf(row) != Flag::Delete) {
            states_.prefetch(keys[std::min(row + prefetchDistance, keys.size() - 1)]);
            number(states_[keys[row]]);
            numberedFor_.set(next, numbered_ > next ? rows.batch.ordinals : nullptr, row);
        }
    }
}

void Classifier::applyHeld(Verdicts& verdicts) {
    values_.growTo(keyCount());
    KeyGroups groups(heldKeys_, keyCount());
    const std::span<const RowNumber> order = groups.rows();
    makeRoom(verdicts, order.size());
    for (KeyId key = 0; key < keyCount(); ++key) {
        const std::span<RowNumber> rows = groups.rowsOf(key);
        for (std::size_t at = groups.start(key); at < groups.start(key + 1); ++at) {
            heldValues_.prefetch(order, at);
            if (at + 2 * prefetchDistance < order.size()) {
                held_.prefetch(order[at + 2 * prefetchDistance]);
                prefetchAt(&verdicts.rows[order[at + 2 * prefetchDistance]]);
            }
        }
        sortRows(rows, timeOrder_, [&](RowNumber row) { return held_[row].time; });
        for (const RowNumber place : rows) {
            const Held& row = held_[place];
            judge({key, heldValues_[place], row.time, row.flag, row.identity, row.origin}, verdicts, place);
        }
    }
    heldKeys_ = {};
    held_ = {};
    heldValues_ = {};
}

inline void Classifier::judge(const Row& row, Verdicts& verdicts, std::size_t place) {
    State& state = states_[row.key];
    if (plan_.identity && !plan_.earliestBy && !(plan_.obeysFlags && row.flag == Flag::Unchanged)) {
        noteOrder(row);
    }
    if (keepsBefore_ && state.isLive) {
        verdicts.before[place] = verdicts.memory.text(values_[row.key]);
    }
    verdicts.rows[place] = {row.key, applied_++, trail_ ? flagWithTrail(row, place) : flag(row)};
    if (plan_.numbersKeys && state.hasSurrogate) {
        verdicts.surrogates[place] = Value::number(state.surrogate);
    }
    if (plan_.ignoresNulls && state.isLive) {
        verdicts.after[place] = verdicts.memory.text(values_[row.key]);
    }
}

inline Flag Classifier::flag(const Row& row) {
    return plan_.earliestBy ? keepEarliest(row) : plan_.obeysFlags ? obey(row) : compare(row);
}

Flag Classifier::flagWithTrail(const Row& row, std::size_t place) {
    ChangeTrail::Step step{.time = plan_.isTimed() ? row.time : Value::number(place + 1),
                           .before = trail_->heldBy(row.key),
                           .isStale = !plan_.earliestBy && plan_.storedTime && isStale(row),
                           .isDelete = row.flag == Flag::Delete};
    const Flag verdict = flag(row);
    if (verdict != Flag::Unchanged || (step.before != noRow && trail_->values[step.before] != values_[row.key])) {
        trail_->hold({row.origin, step.time, row.key, verdict, false, states_[row.key].isLive}, values_[row.key]);
    }
    step.after = trail_->heldBy(row.key);
    trail_->steps.growTo(place + 1);
    trail_->steps[place] = step;
    return verdict;
}

inline Flag Classifier::compare(const Row& row) {
    State& state = states_[row.key];
    state.isSeen = true;
    if (plan_.storedTime && isStale(row)) {
        return Flag::Unchanged;
    }
    if (row.flag == Flag::Delete) {
        return erase(row.key, row.time);
    }
    if (!state.isLive) {
        store(row.key, row.values);
        return Flag::Insert;
    }
    const std::string_view values = plan_.ignoresNulls ? withNullsFilled(row) : row.values;
    if (!differ(values, values_[row.key])) {
        return Flag::Unchanged;
    }
    store(row.key, values);
    return Flag::Update;
}

Flag Classifier::keepEarliest(const Row& row) {
    State& state = states_[row.key];
    state.isSeen = true;
    if (state.isStored) {
        return Flag::Unchanged;
    }
    const bool isFirst = !state.isLive;
    LastSeen& earliest = lastSeen_[row.key];
    if (isFirst || timeOrder_.less(row.time, earliest.time)) {
        earliest = {row.time, row.identity, row.origin};
        state.isInDoubt = false;
        store(row.key, row.values);
    } else if (row.identity != earliest.identity && timeOrder_.equal(row.time, earliest.time) &&
               row.origin.isTiedWith(earliest.origin)) {
        state.isInDoubt = true;
    }
    return isFirst ? Flag::Insert : Flag::Unchanged;
}

Flag Classifier::obey(const Row& row) {
    const Flag flag = *row.flag;
    State& state = states_[row.key];
    if (flag == Flag::Unchanged) {
        return flag;
    }
    const bool cameBefore = state.isSeen;
    state.isSeen = true;
    if (flag == Flag::Delete) {
        return erase(row.key, row.time);
    }
    if (state.isLive == (flag == Flag::Insert)) {
        const char* trouble = !state.isLive ? updateOfMissingKey : cameBefore ? secondInsert : insertOfStoredKey;
        complain(row.origin, row.key, trouble,
                 {.fix = state.isLive && cameBefore ? plan_.ifInsertedTwice : std::nullopt});
    }
    store(row.key, row.values);
    return flag;
}

bool Classifier::isStale(const Row& row) const {
    const State& state = states_[row.key];
    // A snapshot is the truth, so a key that is in it comes back however old its row is.
    if (!state.isLive && (!state.isStored || plan_.isSnapshot)) {
        return false;
    }
    Value stored = packed::cell(values_[row.key], *plan_.storedTime);
    Arena arena;
    if (plan_.storedTimeIsText && !stored.isNull()) {
        const Reading reading = readConstant(stored.text(), plan_.timeType(), arena);
        if (reading.fault != nullptr) {
            throw Failure(fmt::format("The stored {} of the key {} is {}, which {}. Correct that row of the table.",
                                      plan_.time.names()[0], describe(row.key), quote(stored.text()), reading.fault));
        }
        stored = reading.value;
    }
    return timeOrder_.less(row.time, stored);
}

inline bool Classifier::differ(std::string_view left, std::string_view right) const {
    return plan_.compared == plan_.values.size() ? !packed::equal(left, right)
                                                 : !right.starts_with(packed::prefix(left, plan_.compared));
}

std::string_view Classifier::withNullsFilled(const Row& row) {
    scratch_.clear();
    const char* given = row.values.data();
    const char* cached = values_[row.key].data();
    for (std::size_t column = 0; column < plan_.values.size(); ++column) {
        const char* const givenStart = given;
        const char* const cachedStart = cached;
        packed::takeCell(cached);
        const bool isNull = packed::takeCell(given).isNull();
        scratch_.append(isNull ? cachedStart : givenStart, isNull ? cached : given);
    }
    return scratch_;
}

inline void Classifier::store(KeyId key, std::string_view values) {
    State& state = states_[key];
    if (plan_.needsNet && state.isStored && state.original == 0) {
        state.original = originals_.add(values_[key]) + 1;
    }
    values_.replace(key, values);
    state.isLive = true;
    if (plan_.numbersKeys) {
        number(state);
    }
}

void Classifier::number(State& state) {
    if (!state.isStored && !state.hasSurrogate) {
        checkRoomForKeys(greatestSurrogate_, 1);
        state.surrogate = ++greatestSurrogate_;
        state.hasSurrogate = true;
        ++numbered_;
    }
}

void Classifier::renumber(const std::vector<std::int64_t>& numbers, Verdicts& verdicts) {
    if (numbers.empty()) {
        return;
    }
    const std::int64_t first = greatestStored() + 1;
    for (State& state : states_) {
        state.surrogate = state.hasSurrogate && !state.isStored ? numbers[state.surrogate - first] : state.surrogate;
    }
    for (Value& surrogate : verdicts.surrogates) {
        surrogate = !surrogate.isNull() && surrogate.integer() >= first
                        ? Value::number(numbers[surrogate.integer() - first])
                        : surrogate;
    }
}

Flag Classifier::erase(KeyId key, Value time) {
    if (!states_[key].isLive) {
        return Flag::Unchanged;
    }
    if (plan_.storedTime && !plan_.storedDeleted.empty() && !time.isNull()) {
        const std::string_view values = values_[key];
        scratch_ = packed::prefix(values, *plan_.storedTime);
        Arena arena;
        const Type stored = plan_.values.types()[*plan_.storedTime];
        packed::appendCell(scratch_, convertValue(time, {{}, plan_.timeType()}, stored, arena).value, stored);
        scratch_ += values.substr(packed::prefix(values, *plan_.storedTime + 1).size());
        store(key, scratch_);
    }
    states_[key].isLive = false;
    return Flag::Delete;
}

void Classifier::noteOrder(const Row& row) {
    State& state = states_[row.key];
    LastSeen& last = lastSeen_[row.key];
    const bool isTie = state.isSeen && timeOrder_.equal(last.time, row.time) && row.origin.isTiedWith(last.origin);
    const std::uint64_t identity = row.identity + (row.flag == Flag::Delete ? 1 : 0);
    state.isInDoubt = isTie && (state.isInDoubt || last.identity != identity);
    last = {row.time, identity, row.origin};
    // Where only the outcome counts, a later row may yet settle it.
    if (state.isInDoubt && (!plan_.needsNet || plan_.ignoresNulls)) {
        failOnOrder(row.key);
    }
}

void Classifier::checkOrder() const {
    for (KeyId key = 0; plan_.identity && key < keyCount(); ++key) {
        if (states_[key].isInDoubt) {
            failOnOrder(key);
        }
    }
}

void Classifier::failOnOrder(KeyId key) const {
    const char* setting = plan_.earliestBy ? "load_time" : "order_by";
    throw Failure(fmt::format("The key {} has different rows{}, and they come from a table, which has no order. "
                              "Set {} to a column that says which is the later.",
                              describe(key), plan_.time.empty() ? "" : " with the same " + plan_.time.names()[0],
                              setting),
                  setting);
}

void Classifier::keepLast(Verdicts& verdicts) {
    std::vector<RowNumber> lastRank(keyCount());
    for (const auto& verdict : verdicts.rows) {
        lastRank[verdict.key] = std::max(lastRank[verdict.key], verdict.rank);
    }
    for (std::size_t place = 0; place < verdicts.rows.size(); ++place) {
        auto& verdict = verdicts.rows[place];
        if (verdict.rank != lastRank[verdict.key]) {
            verdict.key = noKey;
            continue;
        }
        verdict.flag = net(verdict.key).flag;
        if (trail_) {
            ChangeTrail::Step& step = trail_->steps[place];
            step.before = verdict.key < storedKeys_ ? verdict.key : noRow;
            step.isStale = step.isStale && step.after == step.before;
        }
        if (keepsBefore_) {
            verdicts.before[place] =
                states_[verdict.key].wasLive ? verdicts.memory.text(originalOf(verdict.key)) : Value();
        }
    }
}

KeyIds Classifier::absentKeys() const {
    KeyIds absent;
    for (KeyId key = 0; key < keyCount(); ++key) {
        if (states_[key].isLive && !states_[key].isSeen) {
            absent.push_back(key);
        }
    }
    return absent;
}

void Classifier::remove(std::span<const KeyId> keys, Verdicts& verdicts) {
    std::size_t place = verdicts.rows.size();
    makeRoom(verdicts, keys.size());
    verdicts.after.resize(verdicts.rows.size());
    for (const KeyId key : keys) {
        verdicts.after[place] = verdicts.memory.text(values_[key]);
        if (keepsBefore_) {
            verdicts.before[place] = verdicts.after[place];
        }
        if (plan_.numbersKeys) {
            verdicts.surrogates[place] = net(key).surrogate;
        }
        verdicts.rows[place++] = {key, applied_++, erase(key, plan_.runTimeValue())};
    }
}

std::string_view Classifier::originalOf(KeyId key) const {
    return states_[key].original == 0 ? values_[key] : originals_[states_[key].original - 1];
}

Classifier::Net Classifier::net(KeyId key) const {
    const State& state = states_[key];
    Flag flag = Flag::Unchanged;
    if (state.isLive != state.wasLive) {
        flag = state.isLive ? Flag::Insert : Flag::Delete;
    } else if (state.isLive && state.original != 0 && differ(values_[key], originalOf(key))) {
        flag = Flag::Update;
    }
    return {flag,         state.isStored,
            state.isSeen, index_.spelling(key),
            values_[key], state.hasSurrogate ? Value::number(state.surrogate) : Value()};
}

} // namespace mw
