#include "core/nodes/sources/table_sql.h"

#include "core/base/text.h"
#include "core/db/table_names.h"
#include "core/db/workshop.h"
#include "core/engine/pushdown/conversions.h"
#include "core/nodes/sources/table_read_plan.h"

#include <algorithm>

namespace mw {

using namespace sql;

namespace {

enum Port { Out, Rejected };

Expr asRead(const Expr& raw, const TableColumn& column, bool isOfQuery) {
    const bool isText = column.type.isTextual();
    const char* pattern = column.limits.isPadded ? "stored padded"
                          : isText && (!column.native.empty() || column.hasLooseCollation || isOfQuery)
                              ? "stored as text"
                          : column.limits.isSingle      ? "stored single"
                          : column.type.isFreeDecimal() ? "shortest"
                                                        : "stored";
    const Expr value = call(column.sqlReading.empty() ? pattern : column.sqlReading, column.type, {raw});
    return raw.isNeverNull() ? neverNull(value) : value;
}

/// A database may hold what Mapwright's type of the same name cannot, such as a day before the year 1.
void refuseForeignValues(const Expr& value, const TableColumn& column, SqlRefusals& refusals) {
    if (column.type.isTime() || column.type.kind == Kind::Decimal) {
        const char* why = column.type.isTime() ? " is not in the years 1 to 9999" : " is not a number";
        refusals.add(
            test("is foreign", {value}),
            concat({printable(column.name) + " is read as " + column.type.name() + ", and ", quotedValue(value), why}));
    }
}

SqlRows readQuery(const Translation& node, const TableReadPlan& plan) {
    Query given(Relation::Form::Text, node.node().id, node.node().id);
    given->pieces = plan.query.pieces;
    for (const Parameter& value : plan.query.values) {
        given->parameters.push_back(node.parameter(value));
    }
    SqlRows rows{.query = node.from(given, "query"), .isNumbered = true};
    rows.query->isKept = true;
    // It has no order that a load may go by, but a file or a preview keeps the one that it comes in.
    rows.order = {{rows.query.add("mw_row", rowNumber({}))}};
    for (const TableColumn& column : plan.stored.columns) {
        rows.columns.push_back(
            rows.query.add(column.name, asRead(given.declare(column.name, column.type), column, true)));
    }
    return rows;
}

void keepNewRows(Translation& node, const TableReadPlan& plan, SqlRows& rows, bool isCopied) {
    const Increment& increment = *plan.increment;
    if (node.mode().isScript && !node.mode().isSelfContained) {
        failJob("Only the script for PostgreSQL keeps marks. Read a query that takes the mark as a parameter, or let "
                "Mapwright run the job.",
                "incremental");
    }
    SqlRefusals later;
    const TableColumn& column = plan.stored.columns[increment.column];
    const Expr value = convert(node, rows.columns[increment.column],
                               {column.name, column.type, plan.raw[increment.column].spelling}, increment.type, later);
    if (node.mode().isScript) {
        const Expr since = sinceOf(node.index(), increment);
        rows.query = node.from(rows.query, "new").where(isNull(since) || isNull(value) || value >= since);
        node.total(rows.query, {maxOf(value)}, [](SqlOutcome& /*outcome*/, const SqlProgram::Values& /*values*/) {});
        return;
    }
    if (!increment.since.isNull()) {
        rows.query =
            node.from(rows.query, "new").where(isNull(value) || value >= constantOf(increment.since, increment.type));
    }
    rows.query->isKept = rows.query->isKept || isCopied;
    node.count(rows.query, {maxOf(value)}, [&increment](SqlOutcome& outcome, const SqlProgram::Values& values) {
        outcome.marks = increment.marksAfter(values[0] ? increment.read(*values[0]) : Value());
    });
}

} // namespace

Query tableAsItIs(const Translation& node, const Table& table) {
    Query raw(Relation::Form::Table, node.node().id, table.name);
    raw->table = nameAsGiven(table);
    raw->table.sql = node.mode().isScript ? raw->table.sql : table.sql;
    for (const TableColumn& column : table.columns) {
        raw.declare(column.name, column.type, column.notNull);
    }
    return raw;
}

SqlRows readTable(const Translation& node, const Table& table, std::size_t width) {
    const Query raw = tableAsItIs(node, table);
    SqlRows rows{width == 0 ? node.oneRow("table").where(false) : node.from(raw, node.node().change ? "table" : "")};
    for (const TableColumn& column : table.columns) {
        const std::size_t at = rows.columns.size();
        rows.columns.push_back(at < width ? rows.query.add(column.name, asRead(raw->columns[at], column, false))
                                          : null(column.type));
    }
    const Schema schema = table.schema();
    for (const TableIndex& index : table.indexes) {
        if (index.isUnique && !index.columns.empty()) {
            std::ranges::transform(index.columns, std::back_inserter(rows.uniqueBy.emplace_back()),
                                   [&](const std::string& name) { return *schema.find(name); });
        }
    }
    return rows;
}

void translateTableSource(Translation& node, const TableReadPlan& plan) {
    Table table = plan.stored;
    const auto unchanging =
        plan.table.empty() || node.mode().isScript ? table.sql : node.mode().home->workshop()->unchanging(table);
    table.sql = unchanging.value_or(table.sql);
    SqlRows rows = plan.table.empty() ? readQuery(node, plan) : readTable(node, table, table.columns.size());
    if (plan.increment) {
        keepNewRows(node, plan, rows, !unchanging);
    } else if (!unchanging) {
        rows.query->isKept = true;
    }
    SqlRefusals refusals;
    Exprs typed;
    Exprs texts;
    bool isAsStored = true;
    for (const TableColumn& column : plan.stored.columns) {
        const std::size_t at = typed.size();
        if (!node.mode().isScript || node.mode().isSelfContained) {
            refuseForeignValues(rows.columns[at], column, refusals);
        }
        typed.push_back(convert(node, rows.columns[at], {column.name, column.type, plan.raw[at].spelling},
                                plan.schema[at].type, refusals));
        texts.push_back(asText(rows.columns[at]));
        isAsStored = isAsStored && typed.back().id() == rows.columns[at].id();
    }
    const Query accepted = node.accept(rows.in(rows.query, texts), refusals, Rejected);
    Query out = node.from(accepted, "typed");
    node.output(Out, isAsStored ? rows.in(accepted) : rows.in(out, out.add("", typed, plan.schema.names())));
}

} // namespace mw
