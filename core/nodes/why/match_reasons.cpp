#include "core/nodes/why/match_reasons.h"

#include "core/base/text.h"
#include "core/nodes/why/wording.h"

#include <fmt/core.h>

namespace mw {

MatchReasons::MatchReasons(const MatchPlan& plan, Reference reference, const Inquiry& inquiry)
    : plan_(plan), reference_(reference), inquiry_(inquiry), nearMisses_(plan.keys, reference.keys, inquiry) {
    if (!plan.range) {
        return;
    }
    const VersionIndex& versions = reference.versions;
    const Ordering order(plan.range->rules.type);
    lastEnding_.resize(versions.size());
    positions_.resize(reference.origins.size());
    for (KeyId key = 0; key < reference.keys.size(); ++key) {
        const auto [begin, end] = versions.positionsOf(key);
        for (RowNumber at = begin, last = begin; at < end; ++at) {
            hasSharedEnds_ = hasSharedEnds_ || (at > begin && order.equal(versions.toAt(last), versions.fromAt(at)));
            last = lastEnding_[at] = versions.endsLater(versions.toAt(at), versions.toAt(last)) ? at : last;
            positions_[versions.rowAt(at)] = at;
        }
    }
}

std::string MatchReasons::placeOf(RowNumber position) const {
    return reference_.origins[reference_.versions.rowAt(position)].text();
}

std::string MatchReasons::version(RowNumber position) const {
    const VersionIndex& versions = reference_.versions;
    return fmt::format("{} ({})", period(versions.fromAt(position), versions.toAt(position), plan_.range->rules.type),
                       placeOf(position));
}

Reason MatchReasons::whyMatched(const Probe& found, std::size_t row, RowNumber met) const {
    Reason reason{plan_.flags ? questionOf(Flag::Update) : "Why this match?"};
    if (plan_.range) {
        reason.sentences.push_back(fmt::format("{} {} lies in the version {}.", printable(plan_.range->at.names()[0]),
                                               moment(found.at[row], plan_.range->rules.type),
                                               version(positions_[met])));
    } else {
        reason.sentences.push_back(
            plan_.keys.input.empty()
                ? fmt::format("Without keys it meets every reference row, here {}.", reference_.origins[met].text())
                : fmt::format("The key {} is in {}.", plan_.keys.input.describe(found.keys.columns, row),
                              reference_.origins[met].text()));
    }
    if (const auto match = found.matches[row]; match.first != match.last) {
        reason.sentences.push_back(fmt::format("Several match, from {} to {}, and on_multiple is {}.",
                                               placeOf(match.first), placeOf(match.last),
                                               inquiry_.node.settings["on_multiple"].text()));
    }
    if (plan_.flags) {
        reason.sentences.emplace_back("This lookup flags every match update, and compares no columns.");
    }
    return reason;
}

void MatchReasons::whyOutOfRange(KeyId key, Value at, Reason& reason) const {
    const VersionIndex& versions = reference_.versions;
    const RangeRules& rules = plan_.range->rules;
    const Ordering order(rules.type);
    const auto [begin, end] = versions.positionsOf(key);
    RowNumber next = begin;
    for (RowNumber high = end; next < high;) {
        const RowNumber middle = next + (high - next) / 2;
        if (versions.hasStarted(versions.fromAt(middle), at)) {
            next = middle + 1;
        } else {
            high = middle;
        }
    }
    const RowNumber before = next == begin ? noRow : lastEnding_[next - 1];
    const bool isOnEnd = before != noRow && order.equal(versions.toAt(before), at);
    const bool isOnStart = next != end && order.equal(versions.fromAt(next), at);
    std::string where;
    if (isOnEnd || isOnStart) {
        where = fmt::format("on the excluded {} of the version {}", isOnEnd ? "end" : "start",
                            version(isOnEnd ? before : next));
        const bool includesFrom = rules.includesFrom || !isOnEnd;
        const bool includesTo = rules.includesTo || isOnEnd;
        if (!(includesFrom && includesTo && hasSharedEnds_ && rules.hasTo)) {
            reason.fix = Fix{isOnEnd ? "Include the end" : "Include the start",
                             inquiry_.node.id,
                             {{"bounds", std::string{includesFrom ? '[' : '(', includesTo ? ']' : ')'}}}};
        }
    } else if (before == noRow) {
        where = "before the first version, " + version(next);
    } else if (next == end) {
        where = "after the last version, " + version(before);
    } else {
        where = fmt::format("in a gap between the versions {} and {}", version(before), version(next));
    }
    reason.sentences.push_back(
        fmt::format("{} {} is {}.", printable(plan_.range->at.names()[0]), moment(at, rules.type), where));
}

Reason MatchReasons::whyNone(const Probe& found, std::size_t row, KeyId key) {
    Reason reason{plan_.flags && plan_.onNoMatch == MatchPlan::OnNoMatch::Keep ? questionOf(Flag::Insert)
                                                                               : "Why no match?"};
    const std::string described = plan_.keys.input.describe(found.keys.columns, row);
    if (found.keys.packed[row].isNull()) {
        reason.sentences.push_back(
            fmt::format("The key {} has a null, which matches nothing unless match_nulls is set.", described));
    } else if (key == noKey) {
        reason.sentences.push_back(described.empty() ? "The reference has no rows."
                                                     : fmt::format("The key {} is not in the reference.", described));
        const auto holderOf = [this](KeyId near) { return placeOf(reference_.versions.firstOf(near)); };
        nearMisses_.tell(found.keys.packed[row].text(), noKey, holderOf, reason);
    } else if (found.at[row].isNull()) {
        reason.sentences.push_back(printable(plan_.range->at.names()[0]) + " is null, which lies in no range.");
    } else {
        whyOutOfRange(key, found.at[row], reason);
    }
    if (reason.question == questionOf(Flag::Insert)) {
        reason.sentences.emplace_back("This lookup does not remember earlier rows of the input.");
    }
    return reason;
}

KeyTimeline MatchReasons::timelineOf(KeyId key) const {
    const RangeRules& rules = plan_.range->rules;
    const VersionIndex& versions = reference_.versions;
    KeyTimeline timeline{
        describeKey(plan_.keys.input, reference_.keys.spelling(key)), *axisOf(rules.type), {"Versions"}};
    // Where values come in steps, 1 to 9 and 10 to 19 leave no gap.
    const auto edge = [&](Value bound, bool isPast, double open) {
        const bool steps = isPast && rules.hasTo && !bound.isNull() && !rules.type.isHeldAsText();
        return positionOf(steps ? Value::number(bound.number() + 1) : bound, rules.type, open);
    };
    const auto [begin, end] = versions.positionsOf(key);
    for (RowNumber at = begin; at < end; ++at) {
        auto& bar = timeline.stored.bars.emplace_back(
            barOf(version(at), plan_.returns, reference_.returned[versions.rowAt(at)], plan_.returns.size()));
        bar.from = edge(versions.fromAt(at), !rules.includesFrom, -endless);
        bar.to = edge(versions.toAt(at), rules.includesTo, endless);
    }
    findFlaws(timeline.stored);
    return timeline;
}

Witness MatchReasons::of(const Probe& found, Selection rows, std::vector<RowNumber> met) {
    struct Evidence {
        Probe found;
        KeyIds keys;
        Selection rows;
        std::vector<RowNumber> met;
    };
    const auto kept = std::make_shared<const Evidence>(
        Evidence{found, reference_.keys.find(found.keys), std::move(rows), std::move(met)});
    Witness witness{[this, kept](std::size_t at) {
        const std::size_t row = kept->rows[at];
        const bool isMatched = kept->found.matches[row].first != noRow;
        const bool leavesFlagged = isMatched || plan_.onNoMatch == MatchPlan::OnNoMatch::Keep;
        Reason reason =
            isMatched ? whyMatched(kept->found, row, kept->met[at]) : whyNone(kept->found, row, kept->keys[row]);
        if (leavesFlagged && plan_.incomingFlag &&
            readFlag(kept->found.batch.columns[*plan_.incomingFlag][row]) == Flag::Delete) {
            reason.question = questionOf(Flag::Delete);
            reason.sentences = {"The row came flagged delete, and this lookup keeps that.", reason.sentences[0]};
        }
        return reason;
    }};
    if (plan_.range && axisOf(plan_.range->rules.type)) {
        witness.sighting = [this, kept](std::size_t at) {
            const std::size_t row = kept->rows[at];
            return Sighting{positionOf(kept->found.at[row], plan_.range->rules.type, endless),
                            kept->keys[row] == noKey ? std::nullopt : std::optional(kept->keys[row]),
                            kept->found.matches[row].first == noRow ? std::nullopt : std::optional(Flag::Unchanged)};
        };
        witness.timeline = [this, kept](std::size_t at) { return timelineOf(kept->keys[kept->rows[at]]); };
    }
    return witness;
}

} // namespace mw
