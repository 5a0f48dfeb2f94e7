// The part of Translation that deals with rows from outside the database.
#include "core/engine/pushdown/translation.h"

#include <algorithm>

namespace mw {

using namespace sql;

Expr Translation::stageField(SqlProgram::Stage& stage, const std::string& name, Type type,
                             SqlProgram::Stage::Field field) {
    const auto filled = mode().filled.find({stage.port.node, stage.port.port});
    if (filled == mode().filled.end() || !filled->second.fields.contains(field.key)) {
        field.column = stage.table.declare(name, type, !field.from);
    } else {
        const FilledStage::Field& known = filled->second.fields.at(field.key);
        field.column =
            known.hasValue || !known.hasNull ? stage.table.declare(known.name, type, !known.hasNull) : null(type);
    }
    return stage.fields.emplace_back(std::move(field)).column;
}

SqlRows Translation::stage(PortRef port) {
    const PlanNode& source = state_.plan.nodes[port.node];
    const PlanPort& planned = source.ports[port.port];
    SqlProgram::Stage& stage = state_.program.stages.emplace_back(SqlProgram::Stage{
        port, {Relation::Form::Stage, source.id, source.id + (port.port == 0 ? "" : '_' + planned.name)}});
    stage.table->isStaged = true;
    if (const auto filled = mode().filled.find({port.node, port.port}); filled != mode().filled.end()) {
        stage.table->form = Relation::Form::Table;
        stage.table->table.sql = filled->second.table;
        stage.table->isEmpty = filled->second.rows == 0;
    }
    SqlRows rows{.query = stage.table, .isNumbered = true};
    rows.origin = stageField(stage, "mw_row", integerType, {"row"});
    rows.order = {{rows.origin}};
    rows.place = (source.files.size() == 1 ? source.files[0].filename().string() : source.id) + " row";
    for (std::size_t column = 0; column < planned.schema->size(); ++column) {
        const Field& field = (*planned.schema)[column];
        rows.columns.push_back(stageField(stage, field.name, field.type, {std::to_string(column), {}, column}));
    }
    return rows;
}

bool Translation::risesWith(const Expr& time, const Expr& number) const {
    return std::ranges::any_of(state_.program.stages, [&](const SqlProgram::Stage& stage) {
        const auto filled = mode().filled.find({stage.port.node, stage.port.port});
        const auto field =
            std::ranges::find(stage.fields, time.id(), [](const auto& each) { return each.column.id(); });
        return filled != mode().filled.end() && field != stage.fields.end() &&
               stage.fields[0].column.id() == number.id() && filled->second.fields.contains(field->key) &&
               filled->second.fields.at(field->key).rises;
    });
}

std::int64_t Translation::stagedRows() const {
    std::int64_t rows = 0;
    for (const auto& [port, stage] : mode().filled) {
        rows += stage.rows;
    }
    return rows;
}

Expr Translation::twin(const Expr& column, const std::string& key, Type type,
                       const std::function<Column(const Batch&, std::size_t, Arena&)>& compute) {
    if (column.isAlwaysNull()) {
        return null(type);
    }
    if (const auto known = state_.twins.find({column.id(), key}); known != state_.twins.end()) {
        return known->second;
    }
    Query owner(column->owner.lock());
    if (mode().isScript || !owner || owner->groups) {
        return {};
    }
    Expr made;
    const auto stage = std::ranges::find_if(state_.program.stages, [&](const SqlProgram::Stage& each) {
        return each.table.relation() == owner.relation();
    });
    if (stage != state_.program.stages.end()) {
        const auto field =
            *std::ranges::find(stage->fields, column.id(), [](const auto& each) { return each.column.id(); });
        if (field.from && !field.compute) {
            made = stageField(*stage, column->name + "_read", type,
                              {field.key + ' ' + key,
                               {},
                               field.from,
                               [compute, from = *field.from](const Batch& batch, Arena& arena) {
                                   return compute(batch, from, arena);
                               }});
        }
    } else if (!column->arguments.empty()) {
        Exprs twins;
        for (const Expr& given : column->arguments) {
            twins.push_back(twin(given, key, type, compute));
        }
        if (std::ranges::all_of(twins, &Expr::isGiven)) {
            made = owner->form == Relation::Form::Union ? owner.unite(column->name + "_read", twins)
                                                        : owner.offer(column->name + "_read", twins[0]);
        }
    }
    return state_.twins[{column.id(), key}] = made;
}

} // namespace mw
