// table_source: the rows of a table, a view or a query.
#include "core/base/text.h"
#include "core/nodes/shared/pairs.h"
#include "core/nodes/shared/settings.h"
#include "core/nodes/sources/table_reader.h"
#include "core/nodes/sources/table_sql.h"

#include <fmt/core.h>

namespace mw {
namespace {

enum Port { Out, Rejected };

Table findTable(Binder& binder, Database& database) {
    Table table = tableOf(binder, database);
    if (!table.exists) {
        const auto names = database.tableNames();
        const auto meant = closest(table.name, names);
        binder.fault("table",
                     fmt::format("{} has no table {}. {}", quote(binder.text("connection")), quote(table.name),
                                 suggestion(table.name, names)),
                     meant ? std::optional(Fix{"Use " + *meant, {}, {{"table", *meant}}}) : std::nullopt);
    }
    return table;
}

std::vector<TableColumn> describeQuery(Database& database, const Statement& query) {
    try {
        return database.describe(query);
    } catch (const Failure& failure) {
        if (!failure.fault().setting.empty() || failure.fault().kind != Fault::Kind::Run) {
            throw;
        }
        failJob(failure.what(), "query");
    }
}

void bindTableSource(Binder& binder) {
    const bool isQuery = !trimmed(binder.setting("query").text()).empty();
    if (isQuery == !binder.setting("table").text().empty()) {
        binder.fault(isQuery ? "query" : "table",
                     isQuery ? "Give a table or a query, not both." : "Give a table, or else a query.");
    }
    Database& database = *binder.connection().database;
    const std::optional<Table>& standIn = binder.session().standIn(binder.node().id).table;
    if (!standIn) {
        database.failIfMissing();
    }
    binder.stopIfFaulty();
    Statement query;
    Table table;
    if (isQuery && standIn) {
        table.columns = standIn->columns;
    } else if (isQuery) {
        query = binder.blaming(
            "query", [&] { return binder.session().connections().usersSql(database, binder.setting("query").text()); });
        table.columns = binder.blaming("query", [&] { return describeQuery(database, query); });
    } else {
        table = findTable(binder, database);
    }
    Schema own{.ordered = false};
    for (const Field& field : table.schema().fields) {
        if (isQuery && own.find(field.name)) {
            binder.fault("query",
                         fmt::format("The query gives two columns named {}. Rename one with AS.", quote(field.name)));
        }
        own.fields.push_back(field);
    }
    binder.stopIfFaulty();
    binder.outline().sides[Side::Own] = own;
    TableReadPlan plan = planTableRead(binder, table, query, bindDeclaredTypes(binder));
    plan.increment = bindIncrement(binder, plan, table.columns);
    Schema rejected = rejectedSchema({plan.raw, false});
    if (plan.increment) {
        plan.schema.incremental = rejected.incremental = true;
        binder.planned().increment = std::make_shared<Increment>(*plan.increment);
    }
    binder.stopIfFaulty();
    binder.output(Out, plan.schema);
    binder.output(Rejected, rejected);
    binder.planned().weight = plan.weight();
    binder.planned().database = &database;
    binder.planned().table = std::make_shared<Table>(table);
    // A preview keeps what it has read from a database anyway.
    binder.planned().isQuickToReread = true;
    binder.planned().stamp = [table = plan.table, query] { return table + query.subject(); };
    binder.planned().translate = [plan](Translation& node) { translateTableSource(node, plan); };
    binder.planned().start = tableReader(std::move(plan));
}

std::string caption(const Node& node) {
    return node.settings["query"].text().empty() ? captionOfTable(node)
                                                 : "Query on " + node.settings["connection"].text();
}

} // namespace

NodeType tableSource() {
    SettingSpec types = typesSetting();
    types.group = "Column types";
    return {
        .name = "table_source",
        .title = "Table or query",
        .summary = "Reads a table, a view or a query",
        .category = Category::Source,
        .icon = "table",
        .aliases = {"OLE DB Source", "ADO NET Source", "ODBC Source", "Source Qualifier", "SQL", "select", "view"},
        .outputs = {{defaultPort}, {rejectedPort}},
        .settings =
            {
                connectionSetting(),
                {.name = "table", .label = "Table", .kind = SettingKind::Table, .help = "The table or view to read."},
                {.name = "query",
                 .label = "Or a query",
                 .kind = SettingKind::Query,
                 .help = "A SELECT, in place of a table. A parameter is written :name."},
                {.name = "incremental",
                 .label = "Only rows changed by",
                 .kind = SettingKind::Increment,
                 .help = "Reads the rows whose column is null, or has reached the mark of the last good run less the "
                         "look-back.",
                 .from = Side::Own},
                types,
            },
        .caption = caption,
        .bind = bindTableSource,
    };
}

} // namespace mw
