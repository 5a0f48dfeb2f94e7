#include "core/nodes/why/version_reasons.h"

#include "core/nodes/why/wording.h"

#include <fmt/core.h>

namespace mw {

using Cause = Timeline::Cause;

std::string VersionReasons::time(std::int64_t micros) const {
    return moment(Value::number(micros), plan_.change.timeType());
}

std::string VersionReasons::versionMet(const Step& step) const {
    const std::string since = step.metStart == Timeline::always ? "" : " from " + time(step.metStart);
    if (step.metRow != noRow) {
        return fmt::format("the version{} that the earlier row ({}) made", since,
                           history_.stepOf(step.metRow).origin.text());
    }
    if (step.metStored == noRow) {
        return "the version that resumes" + since;
    }
    const VersionRow stored = history_.stored().rowAt(step.metStored);
    // With first_from, the table shows an earlier start than the one that rows are spliced by.
    const bool startsEarlier = !stored.from.isNull() && stored.from.integer() < step.metStart;
    return "the stored version" + (stored.surrogate.isNull() ? "" : ' ' + std::to_string(stored.surrogate.integer())) +
           (startsEarlier ? " from " + time(stored.from.integer()) : since);
}

std::string VersionReasons::effect(const Step& step, const VersionValues& given) const {
    const std::string at = time(step.time);
    const auto change = [&] {
        return fmt::format("At {} it differs from {}: {}.", at, versionMet(step),
                           differences(plan_.change.values, step.metHistory, given.history));
    };
    const auto opening = [&] { return step.hasMet ? change() : fmt::format("No version is in force at {}.", at); };
    switch (step.cause) {
    case Cause::Repeats:
        return fmt::format("It {} {}, which is in force at {}.",
                           plan_.overwrite > 0 ? "has the same history columns as" : "is the same as", versionMet(step),
                           at);
    case Cause::Corrects:
        return change() + " It is at that version's very start, so it corrects it in place.";
    case Cause::Starts:
        return opening() +
               (step.end == Timeline::forever
                    ? " It starts a new version."
                    : fmt::format(" It came late, so it is spliced in as a version up to {}.", time(step.end)));
    case Cause::Advances:
        return opening() + " It equals the next version, so that one starts earlier instead.";
    case Cause::Fills:
        return "It is the first real row of an inferred member, and fills its placeholder in place.";
    case Cause::Ends:
        return fmt::format("It came flagged delete, and ends {} at {}.", versionMet(step), at);
    case Cause::EndsNothing:
        return fmt::format("It came flagged delete, and no version is in force at {}.", at);
    case Cause::Yields:
        return fmt::format("A later row ({}) has the same key and time, {}, and the last wins.",
                           history_.stepOf(step.metRow).origin.text(), at);
    default:
        return "Its key is that of the unknown member, whose row never changes.";
    }
}

Reason VersionReasons::reasonFor(RowNumber row) {
    const Step& step = history_.stepOf(row);
    const VersionValues given = plan_.split(history_.valuesOfRow(row));
    Reason reason{questionOf(history_.verdictOf(row).flag)};
    auto& says = reason.sentences;
    if (step.isRestated) {
        says.emplace_back("The input is a full snapshot, so the key's newest row is the truth at the time of the run.");
    }
    if (step.isFirst && step.cause == Cause::Starts) {
        says.push_back(fmt::format("{} is not in the table, and no earlier row brought it.",
                                   theKey(plan_.change.keys.input, history_.keyOf(step.key))));
        says.push_back(fmt::format("This row starts its first version, seen at {}.", time(step.time)));
        const auto holderOf = [this](KeyId near) {
            return near < history_.stored().keyCount() ? "the table" : "an earlier row";
        };
        if (!plan_.change.keys.input.empty()) {
            nearMisses_.tell(history_.keys().key(step.key), step.key, holderOf, reason);
        }
        return reason;
    }
    says.push_back(effect(step, given));
    if (const std::string changes = differences(plan_.change.values, step.overwritten, given.overwrite, plan_.history);
        !changes.empty()) {
        says.push_back(step.overwrites
                           ? "It overwrites " + changes + '.'
                           : "It is older than the key's newest row, so it does not overwrite " + changes + '.');
    }
    return reason;
}

KeyTimeline::Bar VersionReasons::bar(const VersionRow& row, std::string_view values) const {
    const Type type = plan_.change.timeType();
    const std::string name = row.surrogate.isNull() ? "Version " : fmt::format("Version {}, ", row.surrogate.integer());
    KeyTimeline::Bar made = barOf(name + period(row.from, row.to, type), plan_.change.values, values,
                                  plan_.history > 0 ? plan_.history : plan_.overwrite);
    made.label = row.isInferred ? "placeholder" : made.label;
    made.from = positionOf(row.from, type, -endless);
    made.to = positionOf(row.to, type, endless);
    return made;
}

KeyTimeline VersionReasons::timelineOf(KeyId key) const {
    KeyTimeline timeline{describeKey(plan_.change.keys.input, history_.keyOf(key)),
                         KeyTimeline::Axis::Time,
                         {"Stored"},
                         KeyTimeline::Lane{"Loaded"}};
    auto& written = timeline.written->bars;
    const StoredHistory& stored = history_.stored();
    std::map<RowNumber, const History::Change*> updates;
    for (const History::Change& change : history_.updates()) {
        if (change.key == key) {
            updates[change.source] = &change;
        }
    }
    Timeline before(plan_.rules);
    stored.fill(key, before);
    for (const Timeline::Version& version : before.versions()) {
        const std::string values = std::string(version.values.history).append(version.values.overwrite);
        timeline.stored.bars.push_back(bar(stored.rowAt(version.stored), values));
        const auto update = updates.find(version.stored);
        if (update == updates.end()) {
            written.emplace_back(timeline.stored.bars.back()).flag = Flag::Unchanged;
        } else {
            const History::Change& change = *update->second;
            written.emplace_back(bar(change.row, change.values == noRow ? values : history_.valuesOf(change))).flag =
                Flag::Update;
        }
    }
    for (const History::Change& change : history_.inserts()) {
        if (change.key == key) {
            written.emplace_back(bar(change.row, history_.valuesOf(change))).flag = Flag::Insert;
        }
    }
    // A table without ends keeps each version until the next starts.
    std::ranges::stable_sort(written, {}, &KeyTimeline::Bar::from);
    for (std::size_t at = 1; !plan_.hasEnd && at < written.size(); ++at) {
        written[at - 1].to = written[at].from;
    }
    findFlaws(timeline.stored);
    findFlaws(*timeline.written);
    return timeline;
}

Witness VersionReasons::of(std::vector<RowNumber> rows) {
    const auto kept = std::make_shared<const std::vector<RowNumber>>(std::move(rows));
    return {[this, kept](std::size_t at) { return reasonFor((*kept)[at]); },
            [this, kept](std::size_t at) {
                const Step& step = history_.stepOf((*kept)[at]);
                return Sighting{positionOf(Value::number(step.arrival), plan_.change.timeType()), step.key,
                                history_.verdictOf((*kept)[at]).flag};
            },
            [this, kept](std::size_t at) { return timelineOf(history_.stepOf((*kept)[at]).key); }};
}

} // namespace mw
