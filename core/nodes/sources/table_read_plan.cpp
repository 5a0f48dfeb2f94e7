#include "core/nodes/sources/table_read_plan.h"

#include "core/base/text.h"
#include "core/engine/session.h"
#include "core/nodes/sources/show_column.h"
#include "core/values/print.h"
#include "core/values/spelling.h"

#include <algorithm>

namespace mw {
namespace {

void survey(Database& database, const Statement& statement, std::size_t column, const Spelling::Visitor& visit) {
    constexpr std::size_t batchRows = 4096;
    const auto cursor = database.read(statement);
    for (Batch batch = cursor->fetch(batchRows); batch.rows > 0 && showColumn(batch, column, visit);) {
        batch = cursor->fetch(batchRows);
    }
}

} // namespace

Statement TableReadPlan::statement(const Demand& demand) const {
    const bool hasMark = increment && !increment->since.isNull();
    Statement statement = table.empty() && hasMark ? Statement("SELECT * FROM (").append(query) << ") given" : query;
    if (!table.empty()) {
        std::vector<std::string> columns;
        for (std::size_t column = 0; column < raw.size(); ++column) {
            const bool isWanted = !demand.columns || std::ranges::count(*demand.columns, column) > 0 ||
                                  (increment && increment->column == column);
            columns.push_back(isWanted ? database->quoted(raw[column].name) : "NULL");
        }
        statement = "SELECT " + joined(columns) + " FROM " + table;
        statement.isBulk = true;
    }
    if (hasMark) {
        const TableColumn& column = stored.columns[increment->column];
        const std::string name = database->quoted(column.name);
        (statement << " WHERE " << name << " IS NULL OR ")
            .append(database->atOrAfter(name, column, {increment->type, print(increment->since, increment->type)}));
    }
    return statement;
}

std::optional<double> TableReadPlan::weight() const {
    // A cell takes about as long to fetch as this many bytes of a file take to read.
    constexpr double bytesPerCell = 40;
    return stored.rowEstimate && (!increment || increment->since.isNull())
               ? std::optional(static_cast<double>(*stored.rowEstimate) * static_cast<double>(raw.size()) *
                               bytesPerCell)
               : std::nullopt;
}

Table tableOf(Binder& binder, Database& database) {
    Table table = binder.blaming("table", [&] { return database.table(binder.text("table")); });
    if (const auto& standIn = binder.session().standIn(binder.node().id).table) {
        table.exists = true;
        table.columns = standIn->columns;
        table.indexes = standIn->indexes;
        table.counter = standIn->counter;
    }
    return table;
}

TableReadPlan planTableRead(Binder& binder, Table table, Statement query, const std::vector<DeclaredType>& types) {
    const Connections::Entry& connection = binder.connection();
    TableReadPlan plan{.database = connection.database.get(),
                       .table = table.sql,
                       .query = std::move(query),
                       .raw = table.schema().fields,
                       .place = table.sql.empty() ? binder.node().id : binder.text("connection") + '.' + table.name,
                       .reader = binder.node().id,
                       .identity = connection.identity,
                       .standIn = binder.session().standIn(binder.node().id).rows};
    plan.stored = std::move(table);
    const auto whole = std::make_shared<const Statement>(plan.statement());
    for (std::size_t column = 0; column < plan.raw.size(); ++column) {
        Field& raw = plan.raw[column];
        const DeclaredType declared = types.empty() ? DeclaredType{raw.type} : types[column];
        Spelling::Rules rules{.format = declared.format, .decimalMark = '.'};
        if (plan.standIn) {
            rules.survey = [rows = plan.standIn, column](const Spelling::Visitor& visit) {
                for (std::size_t page = 0; page < rows->pages() && showColumn(rows->read(page), column, visit);) {
                    ++page;
                }
            };
        } else if (plan.database->interleavesCursors()) {
            rules.survey = [database = plan.database, whole, column](const Spelling::Visitor& visit) {
                survey(*database, *whole, column, visit);
            };
        }
        raw.spelling = std::make_shared<Spelling>(std::move(rules));
        plan.schema.fields.push_back(declared.type.isTextual() ? raw : Field{raw.name});
        plan.schema.fields.back().type = declared.type;
        raw.type = {};
    }
    return plan;
}

} // namespace mw
