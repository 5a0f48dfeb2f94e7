#include "core/nodes/why/explain.h"

#include "core/base/text.h"
#include "core/engine/inquiry.h"
#include "core/nodes/why/flaggers.h"
#include "core/nodes/why/wording.h"
#include "core/store/large_array.h"
#include "core/values/batch.h"
#include "core/values/print.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace mw {
namespace {

/// Previews a port, and hands over each batch with its witness.
class Hearing {
public:
    using Listener = std::function<bool(const Batch&, const Witness&)>;

    Hearing(const Request& request, PreviewOptions options) : request_(request), options_(std::move(options)) {}

    Report hold(bool wantsEveryKey, const Listener& listen) {
        PreviewOptions options = options_;
        const Node* node = request_.job.find(options.port->node);
        if (node == nullptr) {
            return preview(request_, options);
        }
        Inquiry inquiry(request_.job, *node, wantsEveryKey);
        options.inquiry = &inquiry;
        options.wholeJob = false;
        options.oldValues = options.oldValues || options.port->port == "changes";
        options.onColumns = [&](const Schema& schema) {
            schema_ = schema;
            const auto flag = schema.find(flagColumnName);
            flagColumn_ = flag && schema[*flag].type.isTextual() ? flag : std::nullopt;
            if (options_.onColumns) {
                options_.onColumns(schema);
            }
        };
        options.onRows = [&](const Batch& batch) { return listen(batch, inquiry.hear(batch)); };
        Report report = preview(request_, options);
        sawFewKeys_ = inquiry.sawFewKeys;
        return report;
    }

    bool sawFewKeys() const { return sawFewKeys_; }
    std::optional<Flag> flagOf(const Batch& batch, std::size_t row) const {
        return flagColumn_ ? readFlag(batch.columns[*flagColumn_][row]) : std::nullopt;
    }

    /// What the port's own node has to say.
    Reason reasonOf(const Batch& batch, const Witness& witness, std::size_t row) const {
        if (witness.reason) {
            return witness.reason(row);
        }
        const std::string& port = options_.port->port;
        if (port == rejectedPort) {
            return {"Why rejected?",
                    {batch.origin(row).prefix() + std::string(batch.columns.back()[row].text()) + '.'}};
        }
        if (const auto flag = flagOf(batch, row); flag && port == "changes") {
            return whyWritten(batch, row, *flag);
        }
        return {};
    }

private:
    Reason whyWritten(const Batch& batch, std::size_t row, Flag flag) const {
        std::vector<std::string> changes;
        for (const OldValue& old : std::ranges::equal_range(batch.oldValues, row, {}, &OldValue::row)) {
            const Value now = batch.columns[old.column][row];
            changes.push_back(fmt::format("{} {} → {}", printable(schema_[old.column].name),
                                          old.text ? quote(*old.text) : "null",
                                          now.isNull() ? "null" : quote(print(now, schema_[old.column].type))));
        }
        return {questionOf(flag),
                {fmt::format("The load {}s this row of the table{}{}.", flagName(flag), changes.empty() ? "" : ": ",
                             joined(changes))}};
    }

    const Request& request_;
    const PreviewOptions options_;
    Schema schema_;
    std::optional<std::size_t> flagColumn_;
    bool sawFewKeys_ = false;
};

/// Rows keep their origin on the way downstream, so it finds the row that a node upstream flagged.
class UpstreamFlags {
public:
    UpstreamFlags(const Request& request, const PreviewOptions& options)
        : request_(request), options_{.tuning = options.tuning, .cache = options.cache} {
        const Node* own = request.job.find(options.port->node);
        if (own != nullptr && !flagsRows(*own, *request.types) && options.port->port != rejectedPort) {
            flagger_ = flaggerBehind(request.job, *own, *request.types);
        }
    }

    /// Of the rows with that origin, or of all.
    void gather(std::optional<std::int64_t> origin) {
        if (flagger_ == nullptr) {
            return;
        }
        options_.port = Wire{flagger_->id};
        Hearing hearing(request_, options_);
        hearing.hold(true, [&](const Batch& batch, const Witness& witness) {
            for (std::size_t row = 0; batch.origins != nullptr && row < batch.rows; ++row) {
                if (const std::int64_t own = originOf(batch, row); own != 0 && own == origin.value_or(own)) {
                    const Reason reason = hearing.reasonOf(batch, witness, row);
                    const auto flag = hearing.flagOf(batch, row);
                    const std::string text = joined(reason.sentences, " ");
                    const auto [entry, isNew] = found_.try_emplace(own, texts_.text(text).text(), flag);
                    // Several rows may be made from one.
                    if (!isNew && entry->second.first != text) {
                        entry->second = {};
                    }
                }
            }
            return true;
        });
    }

    void addTo(Reason& reason, std::int64_t origin, std::optional<Flag> flag) const {
        if (flagger_ == nullptr || !flag) {
            return;
        }
        reason.question = reason.question.empty() ? questionOf(*flag) : reason.question;
        const auto found = found_.find(origin);
        const std::string name = quote(flagger_->label());
        if (found == found_.end() || !found->second.second) {
            reason.sentences.push_back(fmt::format("The node {} flags these rows; preview it to see why.", name));
            return;
        }
        const auto& [text, given] = found->second;
        reason.sentences.push_back(fmt::format("The node {} flagged it {}{}.", name, flagName(*given),
                                               given == flag ? "" : ", and a later node changed that"));
        reason.sentences.emplace_back(text);
    }

    static std::int64_t originOf(const Batch& batch, std::size_t row) {
        return batch.origins != nullptr ? batch.origins[row].integer() : 0;
    }

private:
    const Request& request_;
    PreviewOptions options_;
    const Node* flagger_ = nullptr;
    Arena texts_;
    std::unordered_map<std::int64_t, std::pair<std::string_view, std::optional<Flag>>> found_;
};

/// The rows of one key, as near to row `number` as there is room for.
void addMarks(const LargeArray<Sighting>& sightings, std::int64_t number, KeyTimeline& timeline) {
    constexpr std::ptrdiff_t mostMarks = 10'000;
    std::vector<KeyTimeline::Mark> marks;
    for (std::size_t row = 0; row < sightings.size(); ++row) {
        if (const Sighting& seen = sightings[row]; seen.key == sightings[number - 1].key && std::isfinite(seen.at)) {
            marks.push_back({seen.at, static_cast<std::int64_t>(row) + 1, seen.flag});
        }
    }
    const std::ptrdiff_t count = std::min(mostMarks, std::ssize(marks));
    const std::ptrdiff_t own = std::ranges::lower_bound(marks, number, {}, &KeyTimeline::Mark::row) - marks.begin();
    const auto first = marks.begin() + std::clamp<std::ptrdiff_t>(own - count / 2, 0, std::ssize(marks) - count);
    timeline.marks.assign(first, first + count);
    timeline.unmarked = std::ssize(marks) - count;
}

} // namespace

bool hasReasons(const Job& job, const Wire& port, const NodeTypes& types) {
    const Node* node = job.find(port.node);
    const NodeType* type = node != nullptr ? findType(types, node->type) : nullptr;
    if (type == nullptr || (carriesTable(port, job, types) && port.port != "changes")) {
        return false;
    }
    return port.port == rejectedPort || flagsRows(*node, types) ||
           std::ranges::any_of(type->outputs, &OutputSpec::isSiding) || flaggerBehind(job, *node, types) != nullptr;
}

Report previewWithReasons(const Request& request, const PreviewOptions& given) {
    PreviewOptions options = given;
    UpstreamFlags upstream(request, options);
    upstream.gather(std::nullopt);
    options.onColumns = [&](Schema schema) {
        std::string name = "reason";
        while (schema.find(name)) {
            name += '_';
        }
        schema.fields.push_back({name, {Kind::Text}});
        given.onColumns(schema);
    };
    Hearing hearing(request, options);
    return hearing.hold(true, [&](const Batch& batch, const Witness& witness) {
        Batch explained = batch;
        Arena& arena = explained.newArena();
        Value* reasons = arena.column(batch.rows);
        for (std::size_t row = 0; row < batch.rows; ++row) {
            Reason reason = hearing.reasonOf(batch, witness, row);
            upstream.addTo(reason, UpstreamFlags::originOf(batch, row), hearing.flagOf(batch, row));
            reasons[row] = reason.sentences.empty() ? Value() : arena.text(joined(reason.sentences, " "));
        }
        explained.columns.push_back(reasons);
        return given.onRows(explained);
    });
}

Report explainRow(const Request& request, PreviewOptions options, std::int64_t number,
                  const std::function<void(const Reason&)>& tell) {
    UpstreamFlags upstream(request, options);
    Hearing hearing(request, std::move(options));
    std::optional<Reason> reason;
    std::int64_t origin = 0;
    std::optional<Flag> flag;
    const auto ask = [&](bool wantsEveryKey) {
        LargeArray<Sighting> sightings;
        std::int64_t passed = 0;
        Report report = hearing.hold(wantsEveryKey, [&](const Batch& batch, const Witness& witness) {
            for (std::size_t row = 0; row < batch.rows; ++row) {
                const Sighting seen = witness.sighting ? witness.sighting(row) : Sighting();
                if (witness.sighting) {
                    sightings.add(seen);
                }
                if (++passed == number) {
                    reason = hearing.reasonOf(batch, witness, row);
                    origin = UpstreamFlags::originOf(batch, row);
                    flag = hearing.flagOf(batch, row);
                    if (!reason->sentences.empty()) {
                        tell(*reason);
                    }
                    reason->timeline = seen.key ? std::optional(witness.timeline(row)) : std::nullopt;
                }
            }
            // Later rows may have the same key.
            return passed < number || reason->timeline;
        });
        if (passed >= number && reason && reason->timeline) {
            addMarks(sightings, number, *reason->timeline);
        }
        return report;
    };
    Report report = ask(false);
    if (reason && reason->lacksKey && hearing.sawFewKeys()) {
        tell(*reason);
        ask(true);
    }
    if (reason && !request.stop.stop_requested()) {
        if (flag) {
            upstream.gather(origin);
        }
        upstream.addTo(*reason, origin, flag);
        tell(*reason);
    }
    return report;
}

} // namespace mw
