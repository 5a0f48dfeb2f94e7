#include "core/engine/pushdown/stager.h"

#include "core/base/limits.h"

#include <algorithm>

namespace mw {

std::int64_t RowNumbers::next(Origin origin) {
    constexpr std::int64_t widestStep = 1 << 20;
    const std::int64_t step = origin.code() - std::exchange(lastOrigin_, origin.code());
    const bool goesOn = !runs_.empty() && step > 0 && step < widestStep;
    lastNumber_ += goesOn ? step : 1;
    if (!goesOn && (runs_.empty() || origin.code() != 0 || runs_.back().firstOrigin != 0)) {
        runs_.push_back({lastNumber_, origin.code()});
    }
    return lastNumber_;
}

Origin RowNumbers::originOf(std::int64_t number) const {
    const auto after = std::ranges::upper_bound(runs_, number, {}, &Run::firstNumber);
    return after == runs_.begin() || after[-1].firstOrigin == 0
               ? Value()
               : Value::number(after[-1].firstOrigin + number - after[-1].firstNumber);
}

Stager::Stager(Workshop& workshop, const sql::Printer& printer, const SqlProgram::Stage& stage, RowNumbers& numbers)
    : workshop_(workshop), numbers_(numbers) {
    const sql::Relation& relation = *stage.table.relation();
    for (const sql::Expr& column : printer.columnsOf(relation)) {
        fields_.push_back(
            *std::ranges::find(stage.fields, column.id(), [](const auto& field) { return field.column.id(); }));
    }
    if (fields_.empty()) {
        fields_.push_back(stage.fields[0]);
    }
    table_.name = relation.name;
    table_.sql = filled_.table = printer.tableOf(relation);
    for (std::size_t at = 0; at < fields_.size(); ++at) {
        table_.columns.push_back({printer.namesOf(relation)[at], fields_[at].column.type()});
        filled_.fields[fields_[at].key] = {table_.columns.back().name};
        waiting_.columns.push_back(at);
        latest_.emplace_back();
    }
    for (const std::string& sql : workshop.dialect().createWork(table_.sql, printer.definitionOf(relation))) {
        workshop.run(sql);
    }
}

std::vector<std::size_t> Stager::columnsRead() const {
    std::vector<std::size_t> columns;
    for (const auto& field : fields_) {
        if (field.from) {
            columns.push_back(*field.from);
        }
    }
    return columns;
}

std::vector<Step> Stager::steps() {
    return {Step::parallel([this](Work& work) {
                Batch& staged = work.keep(work.input->pick({}));
                Arena& arena = staged.newArena();
                for (const auto& field : fields_) {
                    staged.columns.push_back(field.compute ? field.compute(*work.input, arena)
                                             : field.from  ? work.input->columns[*field.from]
                                                           : nullptr);
                }
            }),
            Step::ordered([this](Work& work) { add(*work.input, work.kept<Batch>()); })};
}

void Stager::add(const Batch& input, Batch staged) {
    Value* numbers = staged.newArena().column(staged.rows);
    for (std::size_t row = 0; row < staged.rows; ++row) {
        numbers[row] = Value::number(numbers_.next(input.origin(row)));
    }
    std::ranges::replace(staged.columns, nullptr, numbers);
    for (std::size_t at = 0; at < fields_.size(); ++at) {
        const auto nulls =
            static_cast<std::size_t>(std::ranges::count_if(std::span(staged.columns[at], staged.rows), &Value::isNull));
        FilledStage::Field& known = filled_.fields[fields_[at].key];
        known.hasNull = known.hasNull || nulls > 0;
        known.hasValue = known.hasValue || nulls < staged.rows;
        known.rises = known.rises && nulls == 0 && table_.columns[at].type.isTime();
        for (std::size_t row = 0; known.rises && row < staged.rows; ++row) {
            known.rises =
                std::exchange(latest_[at], staged.columns[at][row]).number() < staged.columns[at][row].number();
        }
    }
    filled_.rows += static_cast<std::int64_t>(staged.rows);
    if (!waiting_.rows) {
        waiting_.rows = std::make_shared<Spool>(table_.schema().types());
    }
    Spool::Page page = waiting_.rows->pack(staged);
    waitingBytes_ += page.size;
    waiting_.rows->add(std::move(page));
    if (waitingBytes_ > 8 * limits::megabyte) {
        flush();
    }
}

void Stager::flush() {
    if (waiting_.size() > 0) {
        workshop_.fill(table_, waiting_);
    }
    waiting_.rows.reset();
    waitingBytes_ = 0;
}

FilledStage Stager::finish() {
    flush();
    for (const std::string& sql : workshop_.dialect().afterFilling(table_.sql)) {
        workshop_.run(sql);
    }
    return filled_;
}

} // namespace mw
