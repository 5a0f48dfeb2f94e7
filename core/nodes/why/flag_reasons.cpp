#include "core/nodes/why/flag_reasons.h"

#include "core/base/text.h"
#include "core/nodes/why/wording.h"
#include "core/store/packed.h"

#include <fmt/core.h>

namespace mw {

FlagReasons::FlagReasons(const ChangePlan& plan, const Classifier& classifier, const Inquiry& inquiry)
    : plan_(plan), classifier_(classifier), trail_(classifier.trail()),
      stored_(inquiry.node.settings.has("reference") ? "the reference" : "the table"),
      passesLastOnly_(inquiry.node.settings["pass"] == "last"), nearMisses_(plan.keys, classifier.keys(), inquiry) {}

std::string FlagReasons::keyText(KeyId key) const {
    return theKey(plan_.keys.input, classifier_.keys().spelling(key));
}

std::string FlagReasons::holder(RowNumber holding) const {
    const auto& held = trail_.holdings[holding];
    return fmt::format("the {} row ({})", held.isStored ? "stored" : "earlier", held.origin.text());
}

std::string FlagReasons::whyNew(const Step& step, KeyId key) const {
    if (step.before == noRow) {
        return fmt::format("{} is not in {}{}.", keyText(key), stored_,
                           passesLastOnly_ ? "" : ", and no earlier row brought it");
    }
    return fmt::format("{} {} {}.", keyText(key),
                       trail_.holdings[step.before].isStored ? "is marked as deleted in" : "was deleted by",
                       holder(step.before));
}

std::string FlagReasons::comparison(const Step& step, Flag flag) const {
    if (flag == Flag::Delete) {
        return "This row came flagged delete, so it removes the key.";
    }
    if (plan_.earliestBy) {
        return step.before == step.after
                   ? "A key gets one row only."
                   : "This row has an earlier load time, so the key's one row gets its load time and record source.";
    }
    const std::string changes = differences(plan_.values, packed::prefix(trail_.values[step.before], plan_.compared),
                                            trail_.values[step.after]);
    if (!changes.empty()) {
        return "This row differs: " + changes + '.';
    }
    return plan_.ignoresNulls ? "No compared column differs; a null means as before." : "No compared column differs.";
}

Reason FlagReasons::reasonFor(const Step& step, KeyId key, Flag flag) {
    Reason reason{questionOf(flag)};
    auto& says = reason.sentences;
    if (plan_.obeysFlags && !step.isDelete) {
        says.push_back(fmt::format("The row came flagged {}, and this target obeys.", flagName(flag)));
        if (flag == Flag::Unchanged) {
            return reason;
        }
    }
    if (passesLastOnly_) {
        says.emplace_back("This is its key's last row, and is flagged against the reference.");
    }
    if (step.isStale) {
        const Value stored = packed::cell(trail_.values[step.before], *plan_.storedTime);
        says.push_back(
            fmt::format("This row is older than {}: its {} is {}, before {}. A row never undoes a newer one.",
                        holder(step.before), printable(plan_.time.names()[0]), moment(step.time, plan_.timeType()),
                        moment(stored, plan_.values.types()[*plan_.storedTime])));
        return reason;
    }
    if (step.before == noRow || !trail_.holdings[step.before].isLive) {
        says.push_back(whyNew(step, key));
        if (step.isDelete) {
            says.emplace_back("This row came flagged delete, and there is nothing to delete.");
        }
        if (step.before == noRow && !plan_.obeysFlags && !plan_.keys.input[0].compute) {
            const auto holderOf = [this](KeyId near) {
                const RowNumber holding = near < classifier_.storedKeyCount() ? near : trail_.heldBy(near);
                return holding == noRow ? "an earlier row" : trail_.holdings[holding].origin.text();
            };
            nearMisses_.tell(classifier_.keys().key(key), key, holderOf, reason);
        }
    } else {
        const auto& before = trail_.holdings[step.before];
        if (before.isStored) {
            says.push_back(fmt::format("{} is in {}.", keyText(key), holder(step.before)));
        } else if (key >= classifier_.storedKeyCount()) {
            says.push_back(fmt::format("{} is not in {}, but {} {} it.", keyText(key), stored_, holder(step.before),
                                       before.flag == Flag::Update ? "updated" : "inserted"));
        } else {
            says.push_back(fmt::format("{} was last changed by {}.", keyText(key), holder(step.before)));
        }
        says.push_back(comparison(step, flag));
    }
    if (const RowNumber last = trail_.heldBy(key); last != step.after && flag != Flag::Unchanged) {
        says.push_back(fmt::format("The key ends as {} leaves it.", trail_.holdings[last].origin.text()));
    }
    return reason;
}

double FlagReasons::position(Value time) const {
    return positionOf(time, plan_.timeType());
}

KeyTimeline FlagReasons::timelineOf(KeyId key) const {
    KeyTimeline timeline{.key = describeKey(plan_.keys.input, classifier_.keys().spelling(key)),
                         .axis = plan_.time.empty() ? KeyTimeline::Axis::Order : *axisOf(plan_.timeType()),
                         .stored = {"Stored"},
                         .written = KeyTimeline::Lane{stored_ == "the table" ? "Loaded" : "Cache"}};
    auto& bars = timeline.written->bars;
    for (RowNumber at = 0; at < trail_.holdings.size(); ++at) {
        const auto& held = trail_.holdings[at];
        if (held.key != key) {
            continue;
        }
        const bool hasOwnTime = held.isStored && plan_.storedTime && !plan_.storedTimeIsText;
        const Value since = hasOwnTime ? packed::cell(trail_.values[at], *plan_.storedTime) : held.since;
        KeyTimeline::Bar bar = barOf(held.origin.text(), plan_.values, trail_.values[at], plan_.compared);
        bar.from = since.isNull() ? -endless : position(since);
        bar.to = endless;
        if (!bars.empty() && bars.back().to == endless) {
            bars.back().to = bar.from;
        }
        if (held.isLive) {
            if (held.isStored) {
                timeline.stored.bars.push_back(bar);
            }
            bar.flag = held.flag;
            bars.push_back(std::move(bar));
        }
    }
    findFlaws(*timeline.written);
    return timeline;
}

Witness FlagReasons::ofRows(const Verdicts& verdicts, std::size_t first, std::size_t count) {
    const auto places = std::make_shared<std::vector<std::size_t>>();
    for (std::size_t place = first; place < first + count; ++place) {
        if (verdicts.rows[place].key != noKey) {
            places->push_back(place);
        }
    }
    Witness witness{[this, &verdicts, places](std::size_t row) {
        const std::size_t place = (*places)[row];
        return reasonFor(trail_.steps[place], verdicts.rows[place].key, verdicts.rows[place].flag);
    }};
    if (!plan_.earliestBy && axisOf(plan_.timeType())) {
        witness.sighting = [this, &verdicts, places](std::size_t row) {
            const std::size_t place = (*places)[row];
            return Sighting{position(trail_.steps[place].time), verdicts.rows[place].key, verdicts.rows[place].flag};
        };
        witness.timeline = [this, &verdicts, places](std::size_t row) {
            return timelineOf(verdicts.rows[(*places)[row]].key);
        };
    }
    return witness;
}

Witness FlagReasons::ofAbsentKeys(const Verdicts& verdicts) const {
    return {[this, &verdicts](std::size_t row) {
        const KeyId key = verdicts.rows[row].key;
        return Reason{
            questionOf(Flag::Delete),
            {fmt::format("{} is in {}.", keyText(key), holder(key)), "The input is a full snapshot, and lacks it."}};
    }};
}

} // namespace mw
