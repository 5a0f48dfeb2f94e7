#include "core/nodes/targets/history_sql/version_changes.h"

#include "core/store/packed.h"

#include <algorithm>
#include <array>

namespace mw {

using namespace sql;

namespace {

/// In VersionRows::extras. The flags' counts follow.
enum Extra { Action, OldStart, IsDisplaced, Run, FirstRow, MadeAt, Extras };

/// Rows to write, as VersionRow has them.
struct VersionRows {
    Query query;
    /// As it is matched, and as a stored row spells it.
    Exprs key;
    Exprs spelling;
    Exprs values;
    /// By VersionPart.
    Exprs parts;
    Exprs extras;

    Expr does(const char* action) const { return neverNull(extras[Action] == action); }
};

constexpr std::array everyList{&VersionRows::key, &VersionRows::spelling, &VersionRows::values, &VersionRows::parts,
                               &VersionRows::extras};

class VersionChanges {
public:
    VersionChanges(const HistorySql& history, const HistoryLoadPlan& plan, const SqlTimeline& timeline)
        : history_(history), node_(history.node), plan_(plan), table_(plan.target.change.table), timeline_(timeline),
          type_(plan.history.change.timeType()), firstFrom_(constantOf(plan.history.firstFrom, type_)),
          openEnd_(history.stored.openEnd()) {}

    SqlVersionChanges all(const Query& members, const Exprs& memberKey, bool countsFlags) {
        VersionRows rows = revised(countsFlags ? timeline_.flagCounts : Exprs());
        if (plan_.inferKeys) {
            readInferred();
            rows = united({rows, placeholders(rows, members, memberKey)}, "all_versions");
        }
        if (plan_.parts[SurrogatePart]) {
            numberInserts(rows);
        }
        const Query added = node_.from(rows.query, "added").where(rows.does("insert"));
        SqlVersionChanges changes{.numbers = node_.unionOf({timeline_.query, added}, "surrogates")};
        for (std::size_t at = 0; at < rows.key.size(); ++at) {
            changes.key.push_back(changes.numbers.unite("version_key", {timeline_.key[at], rows.key[at]}));
        }
        changes.run = changes.numbers.unite("version_run", {iif(timeline_.isStored, timeline_.run), rows.extras[Run]});
        changes.surrogate =
            changes.numbers.unite("version_surrogate", {timeline_.base.surrogate, rows.parts[SurrogatePart]});
        rows = spelt(rows);
        if (plan_.unknown) {
            rows = united({rows, memberLike(rows)}, "with_member");
        }
        changes.change = changeOf(rows);
        changes.flagCounts = slice(rows.extras, Extras, rows.extras.size() - Extras);
        return changes;
    }

private:
    bool mayUpdate() const { return !plan_.history.rules.isInsertOnly || plan_.parts[LastSeenPart].has_value(); }

    /// The new versions, the stored ones that change, and those that have something to count. What has not moved keeps
    /// its stored value, so that a load changes no more than it must.
    VersionRows revised(const Exprs& counts) const {
        const SqlTimeline& all = timeline_;
        const SqlVersions& old = all.base;
        const bool hasFirstFrom = plan_.history.rules.hasFirstFrom;
        const Expr isFilled = isTrue(old.isPlaceholder);
        const Expr startStays = all.isStored && !differ(all.start, old.start) && !isFilled;
        Query rows = node_.from(all.query, "revised");
        Exprs parts{cases({startStays && (!hasFirstFrom || iif(all.isFirst, old.number == 1, old.number > 1)),
                           old.marks[StoredVersions::From], hasFirstFrom && all.isFirst && firstFrom_ < all.start,
                           firstFrom_, all.start}),
                    iif(!all.isStored || differ(all.end, old.end), coalesce({all.end, openEnd_}),
                        old.marks[StoredVersions::To]),
                    iif(startStays, old.marks[StoredVersions::FirstSeen], all.start),
                    iif(all.isStored && all.lastSeen == old.lastSeen && !isFilled, old.marks[StoredVersions::LastSeen],
                        all.lastSeen),
                    isNull(all.end),
                    false,
                    iif(all.isStored, old.surrogate)};
        Exprs moves{isFilled, differ(all.values, old.values)};
        for (const VersionPart part : {FromPart, ToPart, FirstSeenPart, LastSeenPart, CurrentPart}) {
            if (plan_.parts[part]) {
                parts[part] = rows.add(table_.columns[*plan_.parts[part]].name, parts[part]);
                moves.push_back(differ(parts[part], old.marks[part]));
            }
        }
        const Expr action =
            rows.add("mw_action", cases({!all.isStored, "insert", mayUpdate() && anyOf(moves), "update", "keep"}));
        Exprs matters{action != "keep"};
        for (const Expr& count : counts) {
            matters.push_back(count != 0);
        }
        return {node_.from(rows, "changed").where(anyOf(matters)),
                all.key,
                old.spelling,
                all.values,
                parts,
                Exprs{action, old.marks[StoredVersions::From], all.isStored && all.isDisplaced, all.run, all.order[0],
                      all.order[1]} +
                    counts};
    }

    /// Only what tells them apart is sorted, and so the rows stay in the order of their keys.
    void numberInserts(VersionRows& rows) const {
        const Exprs order = slice(rows.extras, FirstRow, 2);
        const Exprs place = timeline_.isOrderUnique ? order : Exprs{coalesce({rows.extras[Run], 0})};
        const Exprs key = timeline_.isOrderUnique ? Exprs() : rows.key;
        Query added = node_.from(rows.query, "unnumbered").where(rows.does("insert"));
        const Expr isMeant = keysMatch(place, added.offer("numbered_", place), false) &&
                             history_.sameKey(key, added.offer("numbered_", key));
        const auto [numbers, next] =
            withNewKeys(node_, added, ascending(order + key), history_.stored.reference(), plan_.sequence);
        rows.query = node_.from(rows.query, "numbered").join(Join::LeftOne, numbers, isMeant && rows.does("insert"));
        rows.parts[SurrogatePart] = coalesce({next, rows.parts[SurrogatePart]});
    }

    /// Rows of nulls that count for nothing.
    static VersionRows blankLike(VersionRows rows, const Query& query, const char* action) {
        for (const auto list : everyList) {
            std::ranges::transform(rows.*list, (rows.*list).begin(),
                                   [](const Expr& value) { return null(value.type()); });
        }
        std::fill(rows.extras.begin() + Extras, rows.extras.end(), 0);
        rows.extras[Action] = action;
        rows.extras[IsDisplaced] = false;
        rows.query = query;
        return rows;
    }

    void readInferred() {
        const KeyRules rules = plan_.history.change.keys.rules;
        facts_ = node_.numbered(node_.input(node_.inputCount() - 2));
        SqlRefusals unreadable;
        const Exprs keys = sqlOf(node_, facts_, *plan_.inferKeys, unreadable);
        if (!rules.matchNulls) {
            refuseNullKeys(*plan_.inferKeys, keys, unreadable);
        }
        facts_.query = node_.from(facts_.query, "facts").where(!unreadable.any());
        facts_.columns = facts_.query.add("fact_", keys);
    }

    VersionRows placeholders(const VersionRows& others, const Query& members, const Exprs& memberKey) const {
        Query named = node_.from(facts_.query, "fact_keys");
        VersionRows rows = blankLike(others, node_.from(named, "placeholders"), "insert");
        rows.key = named.groupBy(loosened(facts_.columns, plan_.history.change.keys.rules));
        rows.query.join(Join::NotExists, history_.stored.everyVersion(),
                        history_.sameKey(rows.key, history_.stored.reference().matched));
        rows.query.join(Join::NotExists, timeline_.query, history_.sameKey(rows.key, timeline_.key));
        rows.query.join(Join::NotExists, members, history_.sameKey(rows.key, memberKey));
        rows.parts = {firstFrom_, openEnd_, null(type_), null(type_), true, true, null(integerType)};
        rows.extras[FirstRow] = number(pastAllRows);
        rows.extras[MadeAt] = named.add("mw_first_row", minOf(facts_.order[0].value));
        return rows;
    }

    /// A loose key is stored as it was first spelt: in the table, among the facts, or in the input.
    VersionRows spelt(VersionRows rows) const {
        const KeyRules rules = plan_.history.change.keys.rules;
        if (!rules.isLoose()) {
            return rows;
        }
        const Schema inOrder;
        std::vector<SqlRows> parts{{history_.stored.reference().rows.query, history_.stored.reference().keys},
                                   facts_,
                                   history_.input.rows.in(history_.input.rows.query, history_.input.keys)};
        std::erase_if(parts, [](const SqlRows& part) { return !part.query; });
        const SqlRows all = node_.appended(parts, std::vector(parts.size(), &inOrder),
                                           plan_.history.change.keys.input.names(), "spellings");
        Query ranked = node_.from(all.query, "spellings_ranked");
        const Exprs matched = loosened(all.columns, rules);
        const Expr place = ranked.add("mw_place", rowNumber({matched, all.order}));
        rows.query = node_.from(rows.query, "spelt");
        rows.query.join(Join::Inner, node_.from(ranked, "first_spellings").where(place == 1),
                        history_.sameKey(rows.key, matched));
        for (std::size_t at = 0; at < rows.key.size(); ++at) {
            rows.key[at] = iif(rows.does("insert"), all.columns[at], rows.spelling[at]);
        }
        return rows;
    }

    VersionRows united(const std::vector<VersionRows>& branches, const std::string& what) const {
        std::vector<Query> queries;
        std::ranges::transform(branches, std::back_inserter(queries), &VersionRows::query);
        VersionRows all{node_.unionOf(queries, what)};
        for (const auto member : everyList) {
            for (std::size_t at = 0; at < (branches[0].*member).size(); ++at) {
                Exprs values;
                std::ranges::transform(branches, std::back_inserter(values),
                                       [&](const VersionRows& each) { return (each.*member)[at]; });
                (all.*member).push_back(all.query.unite(nameOf(values[0]), values));
            }
        }
        return all;
    }

    Expr asStored(VersionPart part, const Expr& value, SqlRefusals& refusals) const {
        const TableColumn& column = table_.columns[*plan_.parts[part]];
        if (part == CurrentPart) {
            return iif(value, constantOf(packed::cell(plan_.history.currentCell, 0), column.type),
                       constantOf(packed::cell(plan_.notCurrentCell, 0), column.type));
        }
        if (part == InferredPart || part == SurrogatePart) {
            return part == InferredPart ? asFlagColumn(value, column) : value;
        }
        return withinLimits(convert(node_, value, {column.name, type_}, column.type, refusals), *limitsOf(column),
                            refusals);
    }

    /// The unknown member's row, if the table lacks it. Its values are written as constants.
    VersionRows memberLike(const VersionRows& others) const {
        VersionRows member = blankLike(others, node_.from(node_.oneRow("one"), "unknown_member"), "member");
        const SqlReference& stored = history_.stored.reference();
        member.query.join(Join::NotExists, stored.rows.query, stored.surrogate == number(plan_.unknown->surrogate));
        return member;
    }

    SqlChange changeOf(const VersionRows& all) const {
        SqlChange change{.rows = all.query,
                         .order = ascending(slice(all.extras, FirstRow, 2)),
                         .byKey = all.key,
                         .matchesNulls = plan_.history.change.keys.rules.matchNulls,
                         .isUpdate = !timeline_.isStored.isAlways(false) && mayUpdate() && all.does("update"),
                         .isOrdered = true,
                         .comesByKey = timeline_.isOrderUnique};
        SqlRefusals refusals;
        SqlChange::Values parts;
        for (std::size_t part = 0; part < VersionParts; ++part) {
            if (plan_.parts[part]) {
                parts.emplace_back(*plan_.parts[part],
                                   asStored(static_cast<VersionPart>(part), all.parts[part], refusals));
            }
        }
        failOnAny(node_, {all.query}, refusals, "Give all the table's columns of times one type.");
        const SqlChange::Values values = SqlChange::of(plan_.values, all.values);
        change.inserts = {{all.does("insert"), SqlChange::of(plan_.keys, all.key) + values + parts}};
        if (plan_.parts[SurrogatePart]) {
            change.match = {parts.back()};
            change.matchesNulls = false;
            parts.pop_back();
        } else {
            change.match = SqlChange::of(plan_.keys + std::vector{*plan_.parts[FromPart]},
                                         all.key + Exprs{asStored(FromPart, all.extras[OldStart], refusals)});
        }
        const std::string& from = table_.columns[*plan_.parts[FromPart]].name;
        if (std::ranges::any_of(table_.indexes, [&](const TableIndex& index) {
                return index.isUnique && std::ranges::count(index.columns, from) > 0;
            })) {
            constexpr int thousandYears = 365'000;
            SqlRefusals none;
            change.isParked = isTrue(all.extras[IsDisplaced]) && change.isUpdate;
            change.parked = {
                {*plan_.parts[FromPart],
                 iif(change.isParked,
                     asStored(FromPart, call("days later", type_, {all.extras[OldStart], -thousandYears}), none))}};
        }
        change.updated =
            plan_.history.rules.isInsertOnly ? SqlChange::Values(parts.begin() + 1, parts.end()) : values + parts;
        if (plan_.unknown) {
            change.inserts.push_back(
                {all.does("member"),
                 SqlChange::of(plan_.unknown->columns, sqlOf(node_, {}, plan_.unknown->values, refusals))});
        }
        return change;
    }

    const HistorySql& history_;
    Translation& node_;
    const HistoryLoadPlan& plan_;
    const Table& table_;
    const SqlTimeline& timeline_;
    const Type type_;
    const Expr firstFrom_;
    const Expr openEnd_;
    /// The keys at the input infer.
    SqlRows facts_;
};

} // namespace

SqlVersionChanges changesOf(const HistorySql& history, const HistoryLoadPlan& plan, const SqlTimeline& timeline,
                            const Query& members, const Exprs& memberKey, bool countsFlags) {
    return VersionChanges(history, plan, timeline).all(members, memberKey, countsFlags);
}

} // namespace mw
