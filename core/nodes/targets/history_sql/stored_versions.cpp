#include "core/nodes/targets/history_sql/stored_versions.h"

#include "core/nodes/targets/target_sql.h"
#include "core/store/packed.h"

namespace mw {

using namespace sql;

Exprs slice(const Exprs& values, std::size_t first, std::size_t count) {
    const auto part = std::span(values).subspan(first, count);
    return {part.begin(), part.end()};
}

StoredSql::StoredSql(Translation& node, const HistoryLoadPlan& plan, const ChangePlan& change, const SqlRows& table,
                     const SqlInput& input)
    : node_(node), plan_(plan.history), change_(change),
      estimatedRows_(plan.target.change.table.rowEstimate.value_or(0)),
      reference_(prepareReference(node, change, table)) {
    SqlRefusals refusals;
    const Projection stored = readingAll(plan_.storedMarks, plan.target.change.table);
    Exprs marks = sqlOf(node, table, stored, refusals);
    failOnAny(node, table, refusals, "Correct that row of the table.");
    Expr& current = marks[StoredVersions::Current];
    current = !plan_.currentCell.empty() &&
              isTrue(current == constantOf(plan_.currentCell.empty() ? Value() : packed::cell(plan_.currentCell, 0),
                                           current.type()));
    marks[StoredVersions::Inferred] = isTrue(marks[StoredVersions::Inferred] != 0);
    versions_.marks = reference_.rows.query.add("stored_", marks, stored.names());
    precedesInput_ = precedes(input);
    number(input);
}

/// Other tools end the current version on some far day, such as 2099-12-31 or 9999-12-31.
Expr StoredSql::isFar() const {
    constexpr int tenYears = 3653;
    const Expr& to = versions_.marks[StoredVersions::To];
    const Type type = change_.timeType();
    return (!plan_.openEnd.isNull() && to >= constantOf(plan_.openEnd, type)) ||
           (to > call("days later", type, {node_.runTime(type), tenYears}) &&
            (versions_.marks[StoredVersions::Current] || to >= constantOf("2099-01-01", type)));
}

/// Some tools leave versions that were never in force. They stay as they are.
Expr StoredSql::isEmpty() const {
    return plan_.hasEnd &&
           isTrue(versions_.marks[StoredVersions::From] >= versions_.marks[StoredVersions::To] && !isTrue(isFar()));
}

Query StoredSql::everyVersion() const {
    return node_.from(reference_.rows.query, "every_version").where(!isUnknownMember() && !isEmpty());
}

bool StoredSql::precedes(const SqlInput& input) const {
    // A few rows find their versions by an index, sooner than the table could be read through.
    constexpr int rowsPerLookup = 20;
    if (estimatedRows_ > rowsPerLookup * node_.stagedRows()) {
        return false;
    }
    Query earliest = node_.from(input.rows.query, "earliest");
    earliest.groupBy({});
    const Expr first = earliest.add("mw_first_time", minOf(input.time));
    const Exprs& marks = versions_.marks;
    Query latest = node_.from(reference_.rows.query, "latest");
    latest.groupBy({});
    Exprs isAfter;
    for (const Expr& time : {coalesce({marks[StoredVersions::From], constantOf("0001-01-01", first.type())}),
                             marks[StoredVersions::FirstSeen], marks[StoredVersions::LastSeen],
                             iif(!isTrue(isFar()), marks[StoredVersions::To])}) {
        isAfter.push_back(latest.add("mw_latest", maxOf(time)) >= first);
    }
    return reference_.rows.query->isEmpty ||
           node_.hasNoRows(node_.from(latest, "later").join(Join::Inner, earliest).where(anyOf(isAfter)));
}

/// Whether the database has shown that each key has one row, which is open.
bool StoredSql::hasNoHistory() const {
    Query keys = node_.from(reference_.rows.query, "key_counts");
    keys.groupBy(reference_.matched);
    const Expr isClosed = plan_.hasEnd && isKnown(versions_.marks[StoredVersions::To]) && !isTrue(isFar());
    return node_.hasNoRows(node_.from(reference_.rows.query, "closed").where(isClosed)) &&
           node_.hasNoRows(node_.from(keys, "repeated").where(keys.add("mw_rows", countRows()) > 1));
}

Expr StoredSql::openEnd() const {
    if (!plan_.openEnd.isNull() || !plan_.hasEnd) {
        return constantOf(plan_.openEnd, change_.timeType());
    }
    const Expr& to = versions_.marks[StoredVersions::To];
    Query far = node_.from(reference_.rows.query, "open_end").where(!isUnknownMember() && isFar());
    far.join(Join::NotExists, node_.from(reference_.rows.query, "endless").where(!isUnknownMember() && isNull(to)));
    if (far->isEmpty) {
        return null(to.type());
    }
    far.groupBy({});
    return scalar(far, far.add("mw_open_end", maxOf(to)));
}

void StoredSql::number(const SqlInput& input) {
    SqlVersions& all = versions_;
    const Exprs& marks = all.marks;
    const Type type = change_.timeType();
    Query keys = node_.from(input.rows.query, "keys");
    const bool asksWhen = change_.isSnapshot || !precedesInput_;
    const Exprs came = asksWhen ? keys.groupBy(input.matched) : keys.offer("", input.matched);
    all.firstTime = asksWhen ? keys.offer("mw_first_time", minOf(input.time)) : null(type);
    Query rows = node_.from(reference_.rows.query, "stored_versions").where(!isUnknownMember());
    rows.join(change_.isSnapshot ? Join::Left
              : asksWhen         ? Join::Inner
                                 : Join::Exists,
              keys, keysMatch(reference_.matched, came, change_.keys.rules.matchNulls));
    for (const Expr& key : change_.isSnapshot && !change_.keys.rules.matchNulls ? reference_.matched : Exprs()) {
        rows.where(isKnown(key));
    }
    const Expr from = coalesce({marks[StoredVersions::From], constantOf("0001-01-01", type)});
    const bool isFlat = precedesInput_ && hasNoHistory();
    const Expr isVoid = rows.add("mw_is_empty", !isFlat && isEmpty());
    const Expr endsFar = rows.add("mw_ends_far", isTrue(isFar()));
    rows = node_.from(rows, "stored_order");
    const Window byStart{reference_.matched, {{iif(isVoid, 1, 0)}, {from}}};
    all.number = isFlat ? rows.offer("mw_version", 1) : rows.add("mw_version", rowNumber(byStart));
    all.nextStart = rows.add("mw_next_start", lead(iif(!isFlat && !isVoid, from), byStart));
    const Expr& to = marks[StoredVersions::To];
    const Expr looksCurrent = marks[StoredVersions::Current] || (plan_.hasEnd && isNull(to));
    const Expr currents = rows.add("mw_currents", over(countWhere(looksCurrent), byStart));

    rows = node_.from(rows, "stored_spans");
    all.end = plan_.hasEnd && !isFlat ? rows.add("mw_end", iif(endsFar && differ(all.nextStart, to), null(type), to))
                                      : all.nextStart;
    const Expr& firstSeen = marks[StoredVersions::FirstSeen];
    all.start = rows.add("mw_start", iif(plan_.rules.hasFirstFrom && all.number == 1 && firstSeen > from &&
                                             (isNull(all.end) || firstSeen < all.end),
                                         firstSeen, from));
    all.lastSeen = rows.add(
        "mw_last_seen", iif(marks[StoredVersions::LastSeen] > all.start, marks[StoredVersions::LastSeen], all.start));
    all.resumesAt = !plan_.hasLastSeen
                        ? all.start
                        : rows.add("mw_resumes_at", iif(all.lastSeen >= all.end, all.start, all.lastSeen));
    all.isPlaceholder = marks[StoredVersions::Inferred];
    const Expr trouble = rows.add(
        "mw_trouble",
        cases({currents > 1 && plan_.hasEnd && !isFlat, "has more than one current row", isVoid, null(textType),
               plan_.hasEnd ? isKnown(all.nextStart) && (isNull(all.end) || all.nextStart < all.end)
                            : all.nextStart == from,
               "has versions that overlap", all.isPlaceholder && (all.number > 1 || isKnown(all.end)),
               "has a placeholder that is closed or follows a version"}));
    Query concerned = node_.from(rows, "concerned");
    const Expr isLive = !change_.isSnapshot
                            ? false
                            : concerned.add("mw_is_live", over(countWhere(isNull(all.end) && !all.isPlaceholder),
                                                               {reference_.matched, {}, true}) > 0);
    node_.failWhere(concerned, isKnown(trouble) && (!change_.isSnapshot || isKnown(all.firstTime) || isLive),
                    concat({"The key ", describeValues(change_.keys.input.names(), reference_.keys), " ", trouble,
                            " in the table already, so its history cannot be trusted. Correct its rows first."}));

    all.query = node_.from(rows, "versions").where(!isVoid);
    all.newest = all.query.add("mw_newest", over(maxOf(all.lastSeen), {reference_.matched, {{all.number}}}));
    all.query = node_.from(all.query, "history");
    all.key = reference_.matched;
    all.values = reference_.values;
    all.spelling = reference_.keys;
    all.surrogate = reference_.surrogate;
}

SqlVersions StoredSql::apart(const std::string& what, const Expr& condition) const {
    Query far = node_.from(versions_.query, what).where(condition);
    return versions_.in(far, [&](const Expr& value) { return far.offer(what + '_' + nameOf(value), value); });
}

SqlVersions SqlVersions::in(const Query& step, const std::function<Expr(const Expr&)>& name) const {
    SqlVersions moved = *this;
    moved.query = step;
    std::map<const ExprNode*, Expr> named;
    const auto move = [&](Expr& value) {
        if (!value.isLiteral()) {
            Expr& known = named[value.id()];
            value = known = known.isGiven() ? known : name(value);
        }
    };
    for (Expr* value : {&moved.number, &moved.start, &moved.end, &moved.nextStart, &moved.lastSeen, &moved.resumesAt,
                        &moved.newest, &moved.isPlaceholder, &moved.firstTime, &moved.surrogate}) {
        move(*value);
    }
    for (Exprs* list : {&moved.key, &moved.values, &moved.spelling, &moved.marks}) {
        std::ranges::for_each(*list, move);
    }
    return moved;
}

} // namespace mw
