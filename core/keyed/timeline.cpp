#include "core/keyed/timeline.h"

#include "core/store/packed.h"

#include <algorithm>

namespace mw {
namespace {

std::string_view cellBytes(std::string_view row, std::size_t index) {
    return packed::prefix(row.substr(packed::prefix(row, index).size()), 1);
}

} // namespace

Timeline::Timeline(const TimelineRules& rules) : rules_(rules), noPrevious_(rules.previousOf.size(), packed::Null) {}

void Timeline::clear() {
    versions_.clear();
    started_.clear();
    ahead_.clear();
    newest_ = always;
    latest_ = {.previous = noPrevious_};
    spreadsOverwrite_ = false;
    if (std::exchange(spreadsPrevious_, false)) {
        memory_ = {};
    }
}

RowNumber Timeline::add(const Version& version) {
    versions_.push_back(version);
    return static_cast<RowNumber>(versions_.size() - 1);
}

void Timeline::addStored(const Version& version) {
    started_.push_back(add(version));
    latest_ = version.values;
    newest_ = std::max(newest_, version.lastSeen);
}

RowNumber Timeline::first() const {
    return !started_.empty() ? started_.front() : !ahead_.empty() ? ahead_.back() : none;
}

RowNumber Timeline::last() const {
    return !ahead_.empty() ? ahead_.front() : !started_.empty() ? started_.back() : none;
}

const Timeline::Version* Timeline::current() const {
    return last() != none && versions_[last()].end == forever ? &versions_[last()] : nullptr;
}

RowNumber Timeline::inForceAt(std::int64_t time) {
    for (; !started_.empty() && versions_[started_.back()].start > time; started_.pop_back()) {
        ahead_.push_back(started_.back());
    }
    for (; !ahead_.empty() && versions_[ahead_.back()].start <= time; ahead_.pop_back()) {
        started_.push_back(ahead_.back());
    }
    return !started_.empty() && versions_[started_.back()].end > time ? started_.back() : none;
}

/// Returns how long what interrupts the version lasts. If the version was seen again later, it resumes then.
std::int64_t Timeline::interrupt(RowNumber version, std::int64_t time, RowNumber row) {
    const Version old = versions_[version];
    if (old.lastSeen <= time || old.lastSeen >= old.end) {
        return old.end;
    }
    ahead_.push_back(
        add({.start = old.lastSeen, .end = old.end, .lastSeen = old.lastSeen, .values = old.values, .firstRow = row}));
    return old.lastSeen;
}

void Timeline::close(RowNumber version, std::int64_t time) {
    Version& closed = versions_[version];
    closed.end = time;
    // When else it was seen before that time is not stored, unless this load says.
    if (closed.lastSeen >= time) {
        closed.lastSeen = closed.confirmed < time ? std::max(closed.start, closed.confirmed) : closed.start;
    }
}

void Timeline::confirm(RowNumber version, std::int64_t time, RowNumber row) {
    Version& seen = versions_[version];
    seen.lastSeen = std::max(seen.lastSeen, time);
    seen.confirmed = time;
    seen.firstRow = std::min(seen.firstRow, row);
}

std::string_view Timeline::shiftedPrevious(std::string_view overwrite) {
    std::string previous;
    for (std::size_t at = 0; at < rules_.previousOf.size(); ++at) {
        const std::string_view old = cellBytes(latest_.overwrite, rules_.previousOf[at]);
        previous += old != cellBytes(overwrite, rules_.previousOf[at]) ? old : cellBytes(latest_.previous, at);
    }
    spreadsPrevious_ = true;
    return memory_.text(previous).text();
}

/// Gives `values` what a version made from them is to have, and returns whether the key's newest values changed.
bool Timeline::takeOverwrites(std::int64_t time, VersionValues& values) {
    const bool isNewest = time >= newest_;
    const bool changes = isNewest && !versions_.empty() && values.overwrite != latest_.overwrite;
    if (changes && !rules_.previousOf.empty()) {
        latest_.previous = shiftedPrevious(values.overwrite);
    }
    if (isNewest) {
        newest_ = time;
        latest_.overwrite = values.overwrite;
        spreadsOverwrite_ = rules_.overwritesAll;
    }
    const bool takesLatest = isNewest || rules_.overwritesAll;
    values.overwrite = takesLatest ? latest_.overwrite : values.overwrite;
    values.previous = takesLatest ? latest_.previous : noPrevious_;
    return changes;
}

Timeline::Outcome Timeline::fillPlaceholder(std::int64_t time, const VersionValues& values, RowNumber row) {
    Version& version = versions_[0];
    const Outcome outcome{.flag = Flag::Update, .version = 0, .before = version.values, .cause = Cause::Fills};
    version.values = values;
    version.values.previous = noPrevious_;
    version.start = rules_.hasFirstFrom ? time : std::min(version.start, time);
    version.lastSeen = newest_ = time;
    version.isPlaceholder = false;
    latest_ = version.values;
    confirm(0, time, row);
    return outcome;
}

Timeline::Outcome Timeline::put(std::int64_t time, VersionValues values, RowNumber row) {
    if (versions_.size() == 1 && versions_[0].isPlaceholder && versions_[0].end == forever) {
        return fillPlaceholder(time, values, row);
    }
    const RowNumber now = inForceAt(time);
    Outcome outcome{Flag::Update, now, now == none ? std::nullopt : std::optional(versions_[now].values)};
    const bool isSame = now != none && packed::equal(versions_[now].values.history, values.history);
    const bool isCorrection = now != none && !isSame && versions_[now].start == time;
    if (isCorrection && rules_.isInsertOnly) {
        return {.isRefused = true};
    }
    const bool overwrites = takeOverwrites(time, values);
    outcome.overwrites = overwrites;
    outcome.met = now;
    outcome.cause = isSame ? Cause::Repeats : isCorrection ? Cause::Corrects : Cause::Starts;
    if (isSame) {
        if (time == newest_) {
            versions_[now].values.overwrite = values.overwrite;
            versions_[now].values.previous = overwrites ? values.previous : versions_[now].values.previous;
        }
        outcome.flag = overwrites ? Flag::Update : Flag::Unchanged;
    } else if (isCorrection) {
        const std::int64_t end = interrupt(now, time, row);
        versions_[now].end = end;
        versions_[now].lastSeen = time;
        versions_[now].values = values;
    } else {
        const std::int64_t end = now != none      ? interrupt(now, time, row)
                                 : ahead_.empty() ? forever
                                                  : versions_[ahead_.back()].start;
        if (now != none) {
            close(now, time);
        }
        Version* next = ahead_.empty() || rules_.isInsertOnly ? nullptr : &versions_[ahead_.back()];
        if (next != nullptr && next->start == end && next->values.history == values.history) {
            next->start = time;
            outcome.cause = Cause::Advances;
            outcome.version = ahead_.back();
        } else {
            outcome.version = add({time, end, time, values});
            outcome.flag = now == none ? Flag::Insert : Flag::Update;
            started_.push_back(outcome.version);
        }
    }
    confirm(outcome.version, time, row);
    return outcome;
}

Timeline::Outcome Timeline::end(std::int64_t time, RowNumber row) {
    const RowNumber now = inForceAt(time);
    if (now == none || versions_[now].isPlaceholder) {
        return {.cause = Cause::EndsNothing};
    }
    if (versions_[now].start == time) {
        return {.isRefused = true};
    }
    interrupt(now, time, row);
    close(now, time);
    return {.flag = Flag::Delete, .version = now, .cause = Cause::Ends, .met = now};
}

void Timeline::finish() {
    for (Version& version : spreadsOverwrite_ ? std::span(versions_) : std::span<Version>()) {
        version.values.overwrite = latest_.overwrite;
        version.values.previous = spreadsPrevious_ ? latest_.previous : version.values.previous;
    }
}

} // namespace mw
