// A dimension or a satellite as SQL: sets aside the rows that cannot be spliced, splices the others, and gives the
// ports.
#include "core/base/text.h"
#include "core/nodes/targets/history_sql/version_changes.h"

namespace mw {

using namespace sql;

namespace {

class HistoryLoadSql {
public:
    HistoryLoadSql(Translation& node, const HistoryLoadPlan& plan)
        : node_(node), plan_(plan), change_(readingAll(plan.history.change, plan.target.change.table)),
          table_(storedRows(node, plan.target)), input_(prepareInput(node, change_, RejectedPort)),
          stored_(node, plan, change_, table_, input_), history_{node, plan.history, stored_, input_},
          rows_(input_.rows.query) {
        setMembersAside();
        refuseFixedChanges();
        if (change_.identity) {
            checkOrder(node, change_, input_, rows_, {input_.matched + Exprs{input_.time}, reversed(input_.rows.order)},
                       input_.values + Exprs{input_.isDelete}, std::string(" ") + tiedInTime, {});
        }
        // The unknown member has no versions, so its rows are never late.
        const SqlLateRows late = history_.lateRows(plan.history.fixed > 0 ? rows_ : input_.rows.query);
        refuseAtStarts(late);
        giveRejected();
        SqlEvents events = history_.eventsOf(
            node.from(rows_, "taken").join(Join::LeftOne, late.events, input_.number() == late.winner));
        events.isRefused = events.query.add("mw_is_refused", isKnown(late.winner) && late.isRefused);
        events.isSettled = events.isInOrder =
            node.risesWith(input_.time, input_.number()) && events.isRefused.isAlways(false);
        events.isCopy = events.query.add("mw_is_copy", isTrue(late.isCopy));
        const SqlTimeline timeline = splice(
            history_,
            history_.withOverwrites(plan.absence ? history_.withSnapshot(events, late, *plan.absence) : events), late);
        // Unless the rows' outcomes are worked out anyway, they are counted by version.
        const bool countsByVersion = node.mode().counts && !plan.absence && !node.wants(OutPort);
        const SqlVersionChanges changes = changesOf(history_, plan, timeline, members_, memberKey_, countsByVersion);
        giveRows(late, timeline, changes);
        const Query written = finishTarget(node, plan.target, table_, changes.change);
        if (countsByVersion) {
            node.recount(OutPort, written, changes.flagCounts);
        } else {
            const SqlTimeline::Outcomes& outcomes = timeline.outcomes;
            node.recount(OutPort, node.from(outcomes.query, "outcomes").where(outcomes.isLast), outcomes.flag);
        }
    }

private:
    void refuse(const Query& rows, const Expr& reason) {
        Query refused = node_.from(rows, "refused");
        refused_.push_back(input_.rows.in(refused, input_.rows.columns + Exprs{refused.add(rejectReasonName, reason)}));
    }

    /// The stored rows with a surrogate key of 0 or less, and the one that the load would add.
    SqlRows everyMember() const {
        const SqlReference& stored = stored_.reference();
        const Schema inOrder;
        SqlRows all{node_.from(stored.rows.query, "members").where(stored.surrogate <= 0),
                    stored.matched + stored.values + Exprs{stored.surrogate}};
        all.query.where(!node_.hasNoRows(all.query));
        if (!plan_.unknown) {
            return all;
        }
        SqlRefusals none;
        const SqlRows own{node_.oneRow("member"),
                          loosened(sqlOf(node_, {}, plan_.unknown->keys, none), change_.keys.rules) +
                              sqlOf(node_, {}, plan_.unknown->described, none) +
                              Exprs{number(plan_.unknown->surrogate)}};
        std::vector<std::string> names;
        std::ranges::transform(all.columns, std::back_inserter(names), nameOf);
        return node_.appended({all, own}, {&inOrder, &inOrder}, names, "all_members");
    }

    /// A row with the key of the unknown member changes nothing, unless that key has versions of its own.
    void setMembersAside() {
        const SqlRows all = everyMember();
        const Exprs key = slice(all.columns, 0, input_.matched.size());
        Query ranked = node_.from(all.query, "members_ranked");
        const Expr place = ranked.add("mw_place", rowNumber({key, all.order}));
        Query chosen = node_.from(ranked, "members_chosen").where(place == 1);
        const Exprs columns = chosen.offer("member_", all.columns);
        memberKey_ = slice(columns, 0, key.size());
        memberSurrogate_ = columns.back();
        members_ = node_.from(chosen, "unknown")
                       .join(Join::NotExists, stored_.everyVersion(),
                             history_.sameKey(memberKey_, stored_.reference().matched));
        const Query theirs =
            node_.from(rows_, "member_rows").join(Join::Inner, members_, history_.sameKey(input_.matched, memberKey_));
        const std::size_t compared = plan_.history.history + plan_.history.overwrite;
        const Expr agrees =
            !input_.isDelete && !differ(slice(input_.values, 0, compared), slice(columns, key.size(), compared));
        refuse(node_.from(theirs, "member_changes").where(!agrees), changesUnknownMember);
        memberRows_ = node_.from(theirs, "member_repeats").where(agrees);
        rows_ = node_.from(rows_, "versioned")
                    .join(Join::NotExists, members_, history_.sameKey(input_.matched, memberKey_));
    }

    void refuseFixedChanges() {
        if (plan_.history.fixed == 0) {
            return;
        }
        const SqlVersions last =
            stored_.apart("last", isNull(stored_.versions().nextStart) && !stored_.versions().isPlaceholder);
        const Window putsFirst{input_.matched,
                               SortKeys{{iif(input_.isDelete, 1, 0)}, {input_.time}} + input_.rows.order};
        Query rows =
            node_.from(rows_, "fixed").join(Join::LeftOne, last.query, history_.sameKey(input_.matched, last.key));
        const auto shown = [](const Expr& value) { return iif(isNull(value), "null", quotedValue(value)); };
        SqlRefusals refusals;
        for (std::size_t at = input_.values.size() - plan_.history.fixed; at < input_.values.size(); ++at) {
            const Expr& given = input_.values[at];
            const Expr kept = rows.add("fixed_" + nameOf(given),
                                       iif(isKnown(last.number), last.values[at], firstValue(given, putsFirst)));
            refusals.add(!input_.isDelete && differ(given, kept),
                         concat({printable(change_.values.names()[at]) + " is fixed at ", shown(kept),
                                 " for this key, and the row has ", shown(given)}));
        }
        refuse(node_.from(rows, "fixed_changes").where(refusals.any()), refusals.reason());
        rows_ = node_.from(rows, "fixed_kept").where(!refusals.any());
    }

    void refuseAtStarts(const SqlLateRows& late) {
        Query refused = node_.from(late.events, "at_start").where(late.isRefused);
        const Expr winner = refused.offer("mw_refused_row", late.winner);
        refuse(node_.from(input_.rows.query, "at_starts").join(Join::Exists, refused, input_.number() == winner),
               plan_.history.rules.isInsertOnly ? changesStoredRow : deletesAtStart);
    }

    /// Rows that were set aside at different steps, in the order in which they came.
    SqlRows merged(const std::vector<SqlRows>& parts, const Schema& schema, const std::string& what) const {
        std::vector<SqlRows> numbered = parts;
        for (SqlRows& part : numbered) {
            part.columns = part.columns + Exprs{input_.number(), input_.rows.origin} + input_.rows.ties;
            part.order = part.ranks = {};
        }
        const Schema inOrder;
        std::vector<std::string> names = schema.names() + std::vector<std::string>{"mw_row", "mw_origin"};
        names.resize(names.size() + input_.rows.ties.size(), "mw_tie");
        const SqlRows all = node_.appended(numbered, std::vector(parts.size(), &inOrder), names, what);
        SqlRows rows = input_.rows.in(all.query, slice(all.columns, 0, schema.size()));
        rows.order = {{all.columns[schema.size()]}};
        rows.origin = all.columns[schema.size() + 1];
        rows.ties = slice(all.columns, schema.size() + 2, rows.ties.size());
        rows.ranks.clear();
        return rows;
    }

    void giveRejected() {
        refused_.push_back(node_.ownOutput(RejectedPort));
        node_.output(RejectedPort, merged(refused_, node_.outputSchema(RejectedPort), rejectedPort));
    }

    void giveRows(const SqlLateRows& late, const SqlTimeline& timeline, const SqlVersionChanges& changes) {
        const SqlTimeline::Outcomes& outcomes = timeline.outcomes;
        const SqlContest contest(node_, rows_, input_.matched + Exprs{input_.time}, input_.number(), "row_");
        Query spliced = node_.from(contest.rows, "spliced");
        spliced.join(Join::NotExists, node_.from(late.events, "at_start").where(late.isRefused),
                     input_.number() == late.winner);
        spliced.join(Join::LeftOne, outcomes.query,
                     contest.first == outcomes.id && iif(contest.wins, outcomes.isLast, outcomes.isFirst));
        spliced.join(Join::LeftOne, changes.numbers,
                     history_.sameKey(outcomes.key, changes.key) && outcomes.run == changes.run);
        const auto ending = [&](const Expr& surrogate, const Expr& flag) {
            return pick(input_.rows.columns, plan_.passed) + (plan_.parts[SurrogatePart] ? Exprs{surrogate} : Exprs()) +
                   Exprs{flag};
        };
        const SqlRows rows =
            merged({{spliced, ending(changes.surrogate, coalesce({iif(contest.wins, outcomes.flag), "unchanged"}))},
                    {memberRows_, ending(memberSurrogate_, "unchanged")}},
                   node_.outputSchema(OutPort), "");
        node_.asFlag(rows.columns.back(), !input_.isDelete.isAlways(false));
        node_.output(OutPort, rows);
        node_.countPort(OutPort, input_.rows.query, "unchanged");
        for (const SqlRows& refused : std::span(refused_).first(refused_.size() - 1)) {
            node_.recount(OutPort, refused.query, null(textType));
        }
    }

    Translation& node_;
    const HistoryLoadPlan& plan_;
    const ChangePlan change_;
    const SqlRows table_;
    const SqlInput input_;
    const StoredSql stored_;
    const HistorySql history_;
    /// The input's rows that have not been set aside.
    Query rows_;
    std::vector<SqlRows> refused_;
    Query members_;
    Exprs memberKey_;
    Expr memberSurrogate_;
    Query memberRows_;
};

} // namespace

void translateHistoryLoad(Translation& node, const HistoryLoadPlan& plan) {
    HistoryLoadSql(node, plan);
}

} // namespace mw
