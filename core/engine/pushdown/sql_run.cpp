#include "core/engine/pushdown/sql_run.h"

#include "core/base/text.h"
#include "core/engine/pushdown/translation.h"
#include "core/engine/reporter.h"
#include "core/values/convert.h"
#include "core/values/spelling.h"

#include <algorithm>

namespace mw {
namespace {

using Action = sql::PrintedWrite::Kind;

bool hasUsersSql(const sql::Relation& relation) {
    return !relation.sources.empty() && relation.sources[0].relation->form == sql::Relation::Form::Text;
}

Batch typed(Batch rows, const Schema& schema) {
    static const auto spelling = std::make_shared<const Spelling>(Spelling::Rules{.decimalMark = '.'});
    Arena& arena = rows.newArena();
    Refusals refusals;
    const Batch texts = rows;
    rows.columns.resize(schema.size());
    for (std::size_t column = 0; column < schema.size(); ++column) {
        // A plain decimal keeps the zeros at its end.
        if (const Field& field = schema[column]; !field.type.isHeldAsText()) {
            rows.columns[column] =
                convertColumn(texts, column, {field.name, {}, spelling}, field.type, arena, refusals);
        }
    }
    refusals.failOnAny(texts, "Correct it in the database.");
    return rows;
}

} // namespace

SqlRun::SqlRun(const Plan& plan, Database& database, SqlProgram program, const RowNumbers& numbers)
    : plan_(plan), database_(database), workshop_(*database.workshop()), dialect_(workshop_.dialect()),
      program_(std::move(program)), numbers_(numbers),
      printer_(program_.printer(dialect_, {[this](const std::string& name) { return workshop_.workTable(name); }})) {}

std::string SqlRun::ready(std::string sql) {
    for (const std::string& routine : dialect_.routinesFor(sql)) {
        if (routines_.insert(routine).second) {
            workshop_.run(routine);
        }
    }
    return sql;
}

void SqlRun::prepareFor(const sql::Query& result) {
    for (const sql::Relation* work : printer_.toPrepareFor(result)) {
        const std::string& table = printer_.tableOf(*work);
        const sql::Printed query = printer_.print(*work);
        try {
            ready(query.whole());
            if (hasUsersSql(*work)) {
                workshop_.keepUsers(table, query);
            }
            using sql::operator+;
            for (const std::string& sql : (hasUsersSql(*work) ? sql::Statements() : dialect_.keep(table, query)) +
                                              dialect_.afterFilling(table)) {
                workshop_.run(sql);
            }
        } catch (const Failure& failure) {
            Fault fault = failure.fault();
            fault.node = work->node;
            throw Failure(std::move(fault));
        }
    }
}

void SqlRun::runStep(const SqlProgram::Step& step) {
    prepareFor(step.query);
    const sql::Printed query = printer_.print(*step.query.relation());
    const auto rows = database_.rowsOf(ready(step.count ? query.whole() : dialect_.firstRow(query)));
    if (step.count) {
        step.count(outcomes_[step.node], rows.at(0));
    } else if (!rows.empty()) {
        const Origin origin = rows[0][0] ? numbers_.originOf(countIn(rows[0][0])) : Origin();
        throw Failure(origin.prefix() + printable(rows[0][1].value_or("A check failed.")), step.setting);
    }
}

void SqlRun::runSteps(const std::function<void(double)>& onProgress) {
    for (std::size_t at = 0; at < program_.steps.size(); ++at) {
        try {
            runStep(program_.steps[at]);
        } catch (const Failure& failure) {
            Fault fault = failure.fault();
            fault.node = fault.node.empty() ? plan_.nodes[program_.steps[at].node].id : fault.node;
            throw Failure(std::move(fault));
        }
        onProgress(static_cast<double>(at + 1) / static_cast<double>(program_.steps.size()));
    }
}

std::shared_ptr<TableChange> SqlRun::changeOf(std::size_t node) {
    const auto load = std::ranges::find(program_.loads, node, &SqlProgram::Load::node);
    if (load == program_.loads.end()) {
        return nullptr;
    }
    prepareFor(load->write.pairing);
    sql::PrintedWrite write = printer_.print(load->write);
    const Written written = outcomes_[node].report.written.value_or(Written());
    auto change = std::make_shared<TableChange>(*plan_.nodes[node].change);
    change->empties = false;
    auto& steps = change->pushed.emplace(PushedChange{{}, written.updated, written.deleted}).steps;
    const auto rowsOf = [&](const sql::PrintedWrite::Action& action) {
        return std::array{written.deleted, outcomes_[node].parked, written.updated, written.inserted}[action.kind];
    };
    if (!dialect_.traits().hasTransactions) {
        std::erase_if(write.actions, [&](const auto& action) { return rowsOf(action) == 0; });
        write.empties = write.empties && written.deleted > 0;
        if (written.inserted + written.updated + written.deleted > 0) {
            steps.push_back({ready(dialect_.merge(write))});
        }
        return change;
    }
    if (write.empties) {
        steps.push_back({"DELETE FROM " + write.table});
    }
    for (const sql::PrintedWrite::Action& action : write.actions) {
        if (const std::int64_t rows = rowsOf(action); rows > 0 && action.kind == Action::Insert) {
            // A trigger may send an inserted row elsewhere, so these are not counted.
            steps.push_back({ready(dialect_.apply(write, action))});
        } else if (rows > 0) {
            steps.push_back({ready(dialect_.apply(write, action)), rows, load->findsBy});
        }
    }
    for (const std::string& sql : written.inserted > 0 ? dialect_.afterInserting(write) : sql::Statements()) {
        steps.push_back({sql});
    }
    return change;
}

void SqlRun::emit(PortRef port, NodeContext& context) {
    const auto output = std::ranges::find(program_.outputs, port, &SqlProgram::Output::port);
    if (output == program_.outputs.end() || output->query->isEmpty) {
        return;
    }
    prepareFor(output->query);
    Statement query(ready(printer_.print(*output->query.relation()).whole()));
    query.isBulk = true;
    const auto cursor = database_.read(query);
    const Schema& schema = *plan_.nodes[port.node].ports[port.port].schema;
    context.emit([&]() -> Task {
        Batch batch = cursor->fetch(context.mode().batchRows);
        if (batch.rows == 0) {
            return {};
        }
        return
            [&schema, port, batch = std::move(batch)](Outputs& outputs) { outputs[port.port] = typed(batch, schema); };
    });
}

void checkPrintable(const SqlProgram& program, sql::Printer printer) {
    const auto printBehind = [&](const sql::Query& result) {
        for (const sql::Relation* work : printer.toPrepareFor(result)) {
            work->form == sql::Relation::Form::Stage ? void(printer.definitionOf(*work)) : void(printer.print(*work));
        }
    };
    for (const SqlProgram::Step& step : program.steps) {
        printBehind(step.query);
        printer.print(*step.query.relation());
    }
    for (const SqlProgram::Output& output : program.outputs) {
        printBehind(output.query);
        printer.print(*output.query.relation());
    }
    for (const SqlProgram::Load& load : program.loads) {
        printBehind(load.write.pairing);
        printer.print(load.write);
    }
}

} // namespace mw
