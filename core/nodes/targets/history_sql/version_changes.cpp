#include "core/nodes/targets/history_sql/version_changes.h"

#include "core/store/packed.h"

namespace mw {

using namespace sql;

namespace {

/// Rows to write, as VersionRow has them.
struct VersionRows {
    Query query;
    Exprs key;
    Exprs values;
    /// By VersionPart.
    Exprs parts;
    /// For a stored row, its start in the table, and as the fourth whether it is displaced; for a new one, its run and
    /// its order.
    Exprs extras;
};

class VersionChanges {
public:
    VersionChanges(const HistorySql& history, const HistoryLoadPlan& plan, const SqlTimeline& timeline)
        : history_(history), node_(history.node), plan_(plan), table_(plan.target.change.table), timeline_(timeline),
          type_(plan.history.change.timeType()), firstFrom_(constantOf(plan.history.firstFrom, type_)),
          openEnd_(history.stored.openEnd()) {}

    SqlVersionChanges all(const Query& members, const Exprs& memberKey) {
        if (plan_.inferKeys) {
            readInferred();
        }
        VersionRows added =
            plan_.inferKeys ? united({inserts(), placeholders(members, memberKey)}, "new_versions") : inserts();
        const Exprs order = slice(added.extras, 1, 2) + added.key;
        if (plan_.parts[SurrogatePart]) {
            std::tie(added.query, added.parts[SurrogatePart]) =
                withNewKeys(node_, added.query, ascending(order), history_.stored.reference(), plan_.sequence);
        }
        SqlVersionChanges changes{.change = changeOf(updates(), spelt(added)),
                                  .numbers = node_.unionOf({timeline_.query, added.query}, "surrogates")};
        for (std::size_t at = 0; at < added.key.size(); ++at) {
            changes.key.push_back(changes.numbers.unite("version_key", {timeline_.key[at], added.key[at]}));
        }
        changes.run = changes.numbers.unite("version_run", {iif(timeline_.isStored, timeline_.run), added.extras[0]});
        changes.surrogate =
            changes.numbers.unite("version_surrogate", {timeline_.base.surrogate, added.parts[SurrogatePart]});
        return changes;
    }

private:
    Exprs partsOfTimeline() const {
        const SqlTimeline& all = timeline_;
        return {iif(plan_.history.rules.hasFirstFrom && all.isFirst && firstFrom_ < all.start, firstFrom_, all.start),
                coalesce({all.end, openEnd_}),
                all.start,
                all.lastSeen,
                isNull(all.end),
                false,
                null(integerType)};
    }

    VersionRows inserts() const {
        return {node_.from(timeline_.query, "inserted").where(!timeline_.isStored), timeline_.key, timeline_.values,
                partsOfTimeline(), Exprs{timeline_.run} + timeline_.order};
    }

    /// What has not moved keeps its stored value, so that a load changes no more than it must.
    VersionRows updates() const {
        const SqlTimeline& all = timeline_;
        const SqlVersions& old = all.base;
        const Exprs fresh = partsOfTimeline();
        const Expr isFilled = isTrue(old.isPlaceholder);
        const Expr startStays = all.start == old.start && !isFilled;
        Query rows = node_.from(all.query, "revised").where(all.isStored);
        Exprs parts{
            iif(startStays && (!plan_.history.rules.hasFirstFrom || iif(all.isFirst, old.number == 1, old.number > 1)),
                old.marks[StoredVersions::From], fresh[FromPart]),
            iif(differ(all.end, old.end), fresh[ToPart], old.marks[StoredVersions::To]),
            iif(startStays, old.marks[StoredVersions::FirstSeen], fresh[FirstSeenPart]),
            iif(all.lastSeen == old.lastSeen && !isFilled, old.marks[StoredVersions::LastSeen], fresh[LastSeenPart]),
            fresh[CurrentPart]};
        Exprs moves{isFilled, differ(all.values, old.values)};
        for (const VersionPart part : {FromPart, ToPart, FirstSeenPart, LastSeenPart, CurrentPart}) {
            if (plan_.parts[part]) {
                parts[part] = rows.add(table_.columns[*plan_.parts[part]].name, parts[part]);
                moves.push_back(differ(parts[part], old.marks[part]));
            }
        }
        return {node_.from(rows, "updated")
                    .where(!plan_.history.rules.isInsertOnly || plan_.parts[LastSeenPart].has_value())
                    .where(anyOf(moves)),
                old.spelling,
                all.values,
                parts + Exprs{false, old.surrogate},
                {old.marks[StoredVersions::From], null(integerType), null(integerType), all.isDisplaced}};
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

    VersionRows placeholders(const Query& members, const Exprs& memberKey) const {
        Query named = node_.from(facts_.query, "fact_keys");
        VersionRows rows{node_.from(named, "placeholders"),
                         named.groupBy(loosened(facts_.columns, plan_.history.change.keys.rules))};
        rows.query.join(Join::NotExists, history_.stored.everyVersion(),
                        history_.sameKey(rows.key, history_.stored.reference().matched));
        rows.query.join(Join::NotExists, timeline_.query, history_.sameKey(rows.key, timeline_.key));
        rows.query.join(Join::NotExists, members, history_.sameKey(rows.key, memberKey));
        for (const Expr& value : timeline_.values) {
            rows.values.push_back(null(value.type()));
        }
        rows.parts = {firstFrom_, openEnd_, null(type_), null(type_), true, true, null(integerType)};
        rows.extras = {null(integerType), number(pastAllRows), named.add("mw_first_row", minOf(facts_.order[0].value))};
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
        rows.key = all.columns;
        return rows;
    }

    VersionRows united(const std::vector<VersionRows>& branches, const std::string& what) const {
        std::vector<Query> queries;
        std::ranges::transform(branches, std::back_inserter(queries), &VersionRows::query);
        VersionRows all{node_.unionOf(queries, what)};
        for (Exprs VersionRows::* member :
             {&VersionRows::key, &VersionRows::values, &VersionRows::parts, &VersionRows::extras}) {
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
        VersionRows member = others;
        for (Exprs* values : {&member.key, &member.values, &member.parts, &member.extras}) {
            std::ranges::transform(*values, values->begin(), [](const Expr& value) { return null(value.type()); });
        }
        const SqlReference& stored = history_.stored.reference();
        member.query = node_.from(node_.oneRow("one"), "unknown_member");
        member.query.join(Join::NotExists, stored.rows.query, stored.surrogate == number(plan_.unknown->surrogate));
        return member;
    }

    SqlChange changeOf(VersionRows changed, VersionRows added) const {
        added.extras[0] = null(type_);
        changed.extras.emplace_back("update");
        added.extras.insert(added.extras.end(), {false, "insert"});
        std::vector<VersionRows> branches{changed, added};
        if (plan_.unknown) {
            branches.emplace_back(memberLike(added)).extras.back() = "member";
        }
        const VersionRows all = united(branches, "changed_versions");
        const auto does = [&](const char* action) { return neverNull(all.extras.back() == action); };
        SqlChange change{.rows = all.query,
                         .order = ascending(slice(all.extras, 1, 2)),
                         .byKey = all.key,
                         .matchesNulls = plan_.history.change.keys.rules.matchNulls,
                         .isUpdate = !changed.query->isEmpty && does("update"),
                         .isOrdered = true};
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
        change.inserts = {{does("insert"), SqlChange::of(plan_.keys, all.key) + values + parts}};
        if (plan_.parts[SurrogatePart]) {
            change.match = {parts.back()};
            change.matchesNulls = false;
            parts.pop_back();
        } else {
            change.match = SqlChange::of(plan_.keys + std::vector{*plan_.parts[FromPart]},
                                         all.key + Exprs{asStored(FromPart, all.extras[0], refusals)});
        }
        const std::string& from = table_.columns[*plan_.parts[FromPart]].name;
        if (std::ranges::any_of(table_.indexes, [&](const TableIndex& index) {
                return index.isUnique && std::ranges::count(index.columns, from) > 0;
            })) {
            constexpr int thousandYears = 365'000;
            SqlRefusals none;
            change.isParked = isTrue(all.extras[3]);
            change.parked = {
                {*plan_.parts[FromPart],
                 iif(change.isParked,
                     asStored(FromPart, call("days later", type_, {all.extras[0], -thousandYears}), none))}};
        }
        change.updated =
            plan_.history.rules.isInsertOnly ? SqlChange::Values(parts.begin() + 1, parts.end()) : values + parts;
        if (plan_.unknown) {
            change.inserts.push_back(
                {does("member"),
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
                            const Query& members, const Exprs& memberKey) {
    return VersionChanges(history, plan, timeline).all(members, memberKey);
}

} // namespace mw
