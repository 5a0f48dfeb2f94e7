#include "core/nodes/targets/target_sql.h"

#include "core/nodes/sources/table_sql.h"

#include <algorithm>

namespace mw {

using namespace sql;

namespace {

/// Text that stands for a type of the database's own goes back to that type, without a size that a cast would cut to.
Expr asWritten(const Expr& value, const TableColumn& column) {
    if (!column.sqlWriting.empty()) {
        return call(column.sqlWriting, column.type, {value});
    }
    if (column.native.empty()) {
        return value;
    }
    std::string type = column.declared.starts_with("bit") ? "varbit" : column.declared;
    if (const std::size_t open = type.find('('); open != std::string::npos && type.find('"') == std::string::npos) {
        type.erase(open, type.find(')') + 1 - open);
    }
    return call("as native", textType, {value, verbatim(type)});
}

Expr valueOf(const SqlChange::Values& values, std::size_t column) {
    const auto found = std::ranges::find(values, column, &SqlChange::Values::value_type::first);
    return found == values.end() ? Expr() : found->second;
}

Expr isInsert(const SqlChange& change) {
    Exprs conditions;
    std::ranges::transform(change.inserts, std::back_inserter(conditions), &SqlChange::Insert::when);
    return anyOf(conditions);
}

bool wantsImage(const Translation& node) {
    return std::ranges::any_of(std::array{TablePort, ChangesPort, ComparedPort, WholeTablePort},
                               [&](auto port) { return node.wants(port); });
}

/// To know the numbers that the database would give, the load gives them out itself.
void numberInserts(Translation& node, const TargetPlan& plan, const SqlRows& stored, SqlChange& change) {
    Query greatest = node.from(stored.query, "counter").where(!plan.change.empties);
    greatest.groupBy({});
    const Expr given = number(plan.change.table.counter);
    const Expr last =
        scalar(greatest,
               greatest.add("mw_greatest", greater(coalesce({maxOf(stored.columns[*plan.image.counter]), 0}), given)));
    change.rows = node.from(change.rows, "counted");
    const Expr next = change.rows.add("mw_counter", last + over(countWhere(isInsert(change)), {{}, change.order}));
    for (SqlChange::Insert& insert : change.inserts) {
        insert.values.emplace_back(*plan.image.counter, next);
    }
}

/// One work table has all that the writes need, so that they do not see each other's effects.
void keep(Translation& node, const TargetPlan& plan, SqlChange& change) {
    Query kept = node.from(change.rows, "changes");
    kept->isKept = true;
    const SortKeys byKey = ascending(change.comesByKey ? Exprs() : change.byKey);
    std::ranges::copy_if(plan.image.counter || change.match.empty() ? change.order : byKey,
                         std::back_inserter(kept->order), [](const SortKey& key) { return !key.value.isLiteral(); });
    std::map<const ExprNode*, std::pair<Expr, Expr>> named;
    const auto name = [&](const std::string& wanted, Expr& value) {
        auto& [given, column] = named[value.id()];
        if (!given.isGiven()) {
            given = value;
            column = kept.add(wanted, value);
        }
        value = column;
    };
    const auto nameAll = [&](SqlChange::Values& values) {
        for (auto& [column, value] : values) {
            name(plan.change.table.columns[column].name, value);
        }
    };
    name("mw_deletes", change.isDelete);
    name("mw_updates", change.isUpdate);
    nameAll(change.updated);
    for (SqlChange::Insert& insert : change.inserts) {
        name("mw_inserts", insert.when);
        nameAll(insert.values);
    }
    nameAll(change.match);
    name("mw_is_parked", change.isParked);
    nameAll(change.parked);
    change.rows = kept;
}

Expr meets(const Exprs& columns, const SqlChange& change, const Table* written) {
    Exprs parts;
    for (const auto& [column, value] : change.match) {
        const Expr parked = written != nullptr ? valueOf(change.parked, column) : Expr();
        parts.push_back(keysMatch({columns[column]},
                                  {written != nullptr ? asWritten(value, written->columns[column]) : value},
                                  change.matchesNulls) ||
                        (parked.isGiven() ? change.isParked && columns[column] == parked : false));
    }
    return allOf(parts) && (change.isDelete || change.isUpdate);
}

/// A type of the database's own may store different texts as one value, and such an update changes nothing.
void dropRespellings(Translation& node, const Table& table, const SqlRows& stored, SqlChange& change) {
    const auto isRespelt = [&](const auto& updated) {
        return !table.columns[updated.first].native.empty() && !table.columns[updated.first].normalise;
    };
    if (std::ranges::none_of(change.updated, isRespelt)) {
        return;
    }
    Query current = node.from(stored.query, "current");
    const Exprs now = current.offer("current_", stored.columns);
    Exprs changes{!change.isUpdate};
    for (const auto& updated : change.updated) {
        const auto& [column, value] = updated;
        changes.push_back(differ(
            isRespelt(updated) ? call("stored as text", textType, {asWritten(value, table.columns[column])}) : value,
            now[column]));
    }
    change.rows =
        node.from(change.rows, "real").join(Join::LeftOne, current, meets(now, change, nullptr)).where(anyOf(changes));
}

void write(Translation& node, const TargetPlan& plan, const SqlChange& change) {
    const Table& table = plan.change.table;
    const Query raw = tableAsItIs(node, table);
    SqlProgram::Load load{.write = {.pairing = node.from(raw, "write"), .empties = plan.change.empties}};
    load.write.pairing.join(Join::Inner, change.rows, meets(raw->columns, change, &table));
    const auto add = [&](PrintedWrite::Kind kind, const Expr& when, const SqlChange::Values& values) {
        if (when.isAlways(false) || (values.empty() && kind != PrintedWrite::Delete)) {
            return;
        }
        Write::Action& action = load.write.actions.emplace_back(Write::Action{kind, when});
        load.write.pairing.give("when", when);
        for (const auto& [column, value] : values) {
            const TableColumn& stored = table.columns[column];
            action.columns.push_back(stored.name);
            load.write.pairing.give("value", action.values.emplace_back(asWritten(value, stored)));
            if (kind == PrintedWrite::Insert && stored.fill == TableColumn::Fill::Counter &&
                std::ranges::count(load.write.counters, stored.name) == 0) {
                load.write.counters.push_back(stored.name);
            }
        }
    };
    add(PrintedWrite::Delete, change.isDelete, {});
    add(PrintedWrite::Park, change.isParked, change.parked);
    add(PrintedWrite::Update, change.isUpdate, change.updated);
    for (const SqlChange::Insert& insert : change.inserts) {
        add(PrintedWrite::Insert, insert.when, insert.values);
    }
    const auto guardsUpdated = [&](const TableIndex& index) {
        return index.isUnique &&
               (index.columns.empty() || std::ranges::any_of(change.updated, [&](const auto& updated) {
                    return std::ranges::count(index.columns, table.columns[updated.first].name) > 0;
                }));
    };
    load.isOrdered = change.isOrdered || change.match.empty() || std::ranges::any_of(table.indexes, guardsUpdated);
    for (const auto& [column, value] :
         change.byKey.empty() || change.matchesNulls ? SqlChange::Values() : change.match) {
        load.findsBy.push_back(table.columns[column].name);
    }
    node.load(std::move(load));
}

/// The stored rows and the inserted, each with its flag as a last column.
SqlRows imageOf(Translation& node, const TargetPlan& plan, const SqlRows& stored, const SqlChange& change) {
    const Table& table = plan.change.table;
    Query own = node.from(change.rows, "changed");
    SqlChange far = change;
    far.isDelete = own.offer("mw_deletes", iif(change.isDelete, 1));
    far.isUpdate = own.offer("mw_updates", iif(change.isUpdate, 1));
    far.isDelete = isKnown(far.isDelete);
    far.isUpdate = isKnown(far.isUpdate);
    for (SqlChange::Values* values : {&far.match, &far.updated}) {
        std::ranges::for_each(*values, [&](auto& each) {
            each.second = own.offer("new_" + table.columns[each.first].name, each.second);
        });
    }
    Query old = node.from(stored.query, "old_rows").join(Join::LeftOne, own, meets(stored.columns, far, nullptr));
    std::vector<SqlRows> parts{{old, stored.columns}};
    for (const auto& [column, value] : far.updated) {
        parts[0].columns[column] =
            old.add(table.columns[column].name, iif(far.isUpdate, value, stored.columns[column]));
    }
    parts[0].columns.push_back(old.add(
        flagColumnName, cases({plan.change.empties || far.isDelete, "delete", far.isUpdate, "update", "unchanged"})));
    for (const SqlChange::Insert& insert : change.inserts) {
        SqlRows& part =
            parts.emplace_back(SqlRows{node.from(change.rows, "new_rows").where(insert.when), {}, change.order});
        for (std::size_t column = 0; column < table.columns.size(); ++column) {
            const Expr value = valueOf(insert.values, column);
            part.columns.push_back(
                value.isGiven() ? value : constantOf(plan.image.defaults[column], table.columns[column].type));
        }
        part.columns.emplace_back("insert");
    }
    const Schema inOrder;
    SqlRows image = node.appended(parts, std::vector(parts.size(), &inOrder),
                                  table.schema().names() + std::vector<std::string>{flagColumnName}, "image");
    SortKeys byKey;
    for (const std::size_t column : plan.image.order) {
        byKey.push_back({image.columns[column], false, SortKey::Nulls::First});
    }
    image.order = byKey + image.order;
    image.ties.clear();
    return image;
}

void showTable(Translation& node, const TargetPlan& plan, const SqlRows& image) {
    const Expr& flag = image.columns.back();
    const Exprs shown = pick(image.columns, plan.image.shown);
    const Query left = node.from(image.query, "after").where(flag != "delete");
    const auto give = [&](TargetPort port, const Query& rows, const Exprs& columns) {
        if (node.wants(port)) {
            node.output(port, image.in(rows, columns));
        }
    };
    give(TablePort, left, shown);
    give(WholeTablePort, left, {image.columns.begin(), image.columns.end() - 1});
    give(ChangesPort, node.from(image.query, "differences").where(flag != "unchanged"), shown + Exprs{flag});
    // A replaced table's rows would have to be paired by key.
    if (!plan.change.empties || plan.image.order.empty()) {
        give(ComparedPort, image.query, shown + Exprs{flag});
    }
}

void countWritten(Translation& node, const TargetPlan& plan, const SqlRows& stored, const SqlChange& change) {
    const auto add = [](SqlOutcome& outcome, const SqlProgram::Values& values) {
        Written& written = outcome.report.written ? *outcome.report.written : outcome.report.written.emplace();
        written = {written.inserted + countIn(values[0]), written.updated + countIn(values[1]),
                   written.deleted + countIn(values[2])};
        outcome.parked += countIn(values[3]);
    };
    node.count(change.rows,
               {countWhere(isInsert(change)), countWhere(change.isUpdate), countWhere(change.isDelete),
                countWhere(change.isParked)},
               add);
    if (plan.change.empties) {
        node.count(stored.query, {0, 0, countRows(), 0}, add);
    }
}

} // namespace

SqlChange::Values SqlChange::of(const std::vector<std::size_t>& columns, const Exprs& values) {
    Values pairs;
    for (std::size_t at = 0; at < columns.size(); ++at) {
        pairs.emplace_back(columns[at], values[at]);
    }
    return pairs;
}

Expr asFlagColumn(const Expr& condition, const TableColumn& column) {
    return column.type == booleanType ? condition
                                      : iif(condition, literal("1", column.type), literal("0", column.type));
}

SqlRows storedRows(Translation& node, const TargetPlan& plan) {
    const Table& table = plan.change.table;
    if (!plan.followsWriter) {
        return readTable(node, table, node.mode().isScript ? table.columns.size() : plan.storedTypes.size());
    }
    SqlRows rows = node.input(0);
    while (rows.columns.size() < table.columns.size()) {
        rows.columns.push_back(null(table.columns[rows.columns.size()].type));
    }
    return rows;
}

Projection readingAll(const Projection& stored, const Table& table) {
    const Schema schema = table.schema();
    Projection all;
    for (ColumnUse use : stored.uses()) {
        use.column = use.column || use.from.name.empty() ? use.column : schema.find(use.from.name);
        all.add(std::move(use));
    }
    return all;
}

ChangePlan readingAll(ChangePlan plan, const Table& table) {
    for (Projection* stored : {&plan.keys.reference, &plan.storedValues, &plan.storedSurrogate, &plan.storedDeleted}) {
        *stored = readingAll(*stored, table);
    }
    return plan;
}

Query finishTarget(Translation& node, const TargetPlan& plan, const SqlRows& stored, SqlChange change) {
    const Query given = change.rows;
    dropRespellings(node, plan.change.table, stored, change);
    const bool hasAll = change.rows.relation() == given.relation();
    if (plan.image.counter && wantsImage(node)) {
        numberInserts(node, plan, stored, change);
    }
    if (!change.rows->isStaged) {
        keep(node, plan, change);
    }
    countWritten(node, plan, stored, change);
    write(node, plan, change);
    if (wantsImage(node)) {
        showTable(node, plan, imageOf(node, plan, stored, change));
    }
    return hasAll ? change.rows : given;
}

} // namespace mw
