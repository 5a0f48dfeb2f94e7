#include "core/nodes/targets/version_writer.h"

#include "core/base/text.h"
#include "core/store/packed.h"
#include "core/values/convert.h"
#include "core/values/print.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace mw {
namespace {

/// Writes one set of rows, all with the same columns.
class VersionWriter {
public:
    /// `findsStored`: the rows start with what finds the stored row.
    VersionWriter(const HistoryLoadPlan& plan, const History& history, bool findsStored, bool hasValues,
                  std::initializer_list<VersionPart> parts)
        : plan_(plan), history_(history), findsStored_(findsStored), hasValues_(hasValues) {
        const bool bySurrogate = findsStored && plan.parts[SurrogatePart];
        columns_ = bySurrogate ? std::vector{*plan.parts[SurrogatePart]} : plan.keys;
        if (findsStored && !bySurrogate) {
            columns_.push_back(*plan.parts[FromPart]);
        }
        keyCount_ = findsStored ? columns_.size() : 0;
        if (hasValues) {
            columns_.insert(columns_.end(), plan.values.begin(), plan.values.end());
        }
        for (const VersionPart part : parts) {
            if (plan.parts[part]) {
                parts_.push_back(part);
                columns_.push_back(*plan.parts[part]);
            }
        }
    }

    const std::vector<std::size_t>& columns() const { return columns_; }
    std::size_t keyCount() const { return keyCount_; }

    std::string_view encode(const History::Change& change) {
        row_.clear();
        if (findsStored_ && plan_.parts[SurrogatePart]) {
            append(SurrogatePart, change.row);
        } else {
            row_ += history_.keyOf(change.key);
            if (findsStored_) {
                append(FromPart, history_.stored().rowAt(change.source));
            }
        }
        row_ += hasValues_ ? history_.valuesOf(change) : "";
        for (const VersionPart part : parts_) {
            append(part, change.row);
        }
        return row_;
    }

private:
    void append(VersionPart part, const VersionRow& version) {
        if (part == CurrentPart) {
            row_ += version.isCurrent ? plan_.history.currentCell : plan_.notCurrentCell;
        } else if (part == InferredPart || part == SurrogatePart) {
            packed::appendCell(
                row_, part == InferredPart ? Value::number(version.isInferred ? 1 : 0) : Value(version.surrogate),
                {Kind::Integer});
        } else {
            appendTime(std::array{version.from, version.to, version.firstSeen, version.lastSeen}[part],
                       plan_.target.change.table.columns[*plan_.parts[part]]);
        }
    }

    void appendTime(Value time, const TableColumn& column) {
        const Type type = plan_.history.change.timeType();
        Arena arena;
        const Reading stored = column.type == type ? time : convertValue(time, {{}, type}, column.type, arena);
        const char* why =
            stored.fault == nullptr && column.refusal && !time.isNull() ? column.refusal(stored.value) : stored.fault;
        if (why != nullptr) {
            throw Failure(fmt::format("The table's {} is {}, and {} {}. Give all its columns of times one type.",
                                      quote(column.name), column.declared, quote(print(time, type)), why));
        }
        packed::appendCell(row_, stored.value, column.type);
    }

    const HistoryLoadPlan& plan_;
    const History& history_;
    bool findsStored_;
    bool hasValues_;
    std::vector<VersionPart> parts_;
    std::vector<std::size_t> columns_;
    std::size_t keyCount_ = 0;
    std::string row_;
};

/// Changes by their numbers, each with its place as a RowSink takes it.
using Turns = std::vector<std::pair<Int128, RowNumber>>;

/// By how their keys start.
Turns inKeyOrder(const History& history, const LargeArray<History::Change>& changes, Type firstType) {
    Turns order;
    order.reserve(changes.size());
    for (const History::Change& change : changes) {
        const Value first = packed::cell(history.keyOf(change.key), 0);
        Int128 start = first.number();
        if (firstType.isHeldAsText() && !first.isNull()) {
            start = 0;
            for (std::size_t at = 0; at < sizeof start - 1; ++at) {
                start = start << 8 | (at < first.text().size() ? static_cast<unsigned char>(first.text()[at]) : 0);
            }
        }
        order.emplace_back(start, order.size());
    }
    std::ranges::sort(order);
    return order;
}

Turns asTheyCame(const History& history) {
    Turns order;
    order.reserve(history.inserts().size());
    for (const RowNumber insert : history.insertOrder()) {
        order.emplace_back(history.placeOf(history.inserts()[insert]), insert);
    }
    return order;
}

void visit(const History& history, const LargeArray<History::Change>& changes, const Turns& order,
           const std::function<void(Int128 place, const History::Change&)>& write) {
    for (std::size_t at = 0; at < order.size(); ++at) {
        if (at + 2 * prefetchDistance < order.size()) {
            changes.prefetch(order[at + 2 * prefetchDistance].second);
            history.prefetch(changes[order[at + prefetchDistance].second]);
            if (const History::Change& soon = changes[order[at + prefetchDistance / 2].second]; soon.values != noRow) {
                prefetchAt(history.valuesOf(soon).data());
            }
        }
        write(order[at].first, changes[order[at].second]);
    }
}

} // namespace

void collectVersions(const HistoryLoadPlan& plan, const History& history, TargetOutput& output,
                     const std::function<std::unique_ptr<RowSink>(Spool&)>& sinkFor) {
    // Most updates only close a version, and those need not send its values again.
    VersionWriter closing(plan, history, true, false, {ToPart, LastSeenPart, CurrentPart});
    VersionWriter rewriting(plan, history, true, true,
                            {FromPart, ToPart, FirstSeenPart, LastSeenPart, CurrentPart, InferredPart});
    VersionWriter inserting(plan, history, false, true,
                            {FromPart, ToPart, FirstSeenPart, LastSeenPart, CurrentPart, InferredPart, SurrogatePart});
    std::vector<std::unique_ptr<RowSink>> sinks;
    const auto addSet = [&](const VersionWriter& writer) {
        sinks.push_back(sinkFor(output.updates(sinks.size(), writer.columns(), writer.keyCount(), true)));
    };
    addSet(closing);
    addSet(rewriting);
    const Type firstKey = plan.history.change.keys.input.types()[0];
    // A version that moves to where the one before it started must wait, in a later set, until that has moved away.
    std::map<RowNumber, std::size_t> laterSets;
    visit(history, history.updates(), inKeyOrder(history, history.updates(), firstKey),
          [&](Int128 place, const History::Change& update) {
              std::size_t set = update.values == noRow ? 0 : 1;
              const History::Change* earlier = &update == &history.updates()[0] ? nullptr : &update - 1;
              if (set == 1 && earlier != nullptr && earlier->key == update.key &&
                  history.stored().rowAt(earlier->source).from == update.row.from) {
                  set = laterSets[update.source] =
                      laterSets.contains(earlier->source) ? laterSets[earlier->source] + 1 : 2;
              }
              if (set == sinks.size()) {
                  addSet(rewriting);
              }
              sinks[set]->add(place, (set == 0 ? closing : rewriting).encode(update));
          });
    std::ranges::for_each(sinks, &RowSink::finish);

    const auto inserted = sinkFor(output.inserts(inserting.columns()));
    visit(history, history.inserts(),
          plan.target.database->storesInHeaps() ? inKeyOrder(history, history.inserts(), firstKey)
                                                : asTheyCame(history),
          [&](Int128 place, const History::Change& insert) { inserted->add(place, inserting.encode(insert)); });
    inserted->finish();
}

} // namespace mw
