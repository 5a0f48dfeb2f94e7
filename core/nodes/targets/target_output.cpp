#include "core/nodes/targets/target_output.h"

#include "core/base/text.h"

#include <fmt/core.h>

namespace mw {

TargetOutput::TargetOutput(NodeContext& context, const TargetPlan& plan)
    : context_(context), plan_(plan), change_(std::make_shared<TableChange>(plan.change)), stored_(plan.storedTypes) {}

Demand TargetOutput::demand(Demand own) const {
    return keepsStored() ? Demand() : std::move(own);
}

std::vector<Step> TargetOutput::storedSteps(std::vector<Step> own) {
    own.push_back(Step::ordered([this](Work& work) {
        storedRows_ += static_cast<std::int64_t>(work.input->rows);
        if (keepsStored()) {
            stored_.add(*work.input);
        }
    }));
    return own;
}

std::int64_t TargetOutput::countStored() const {
    if (plan_.followsWriter || !plan_.readsStored) {
        return storedRows_;
    }
    return std::stoll(*plan_.database->rowsOf("SELECT count(*) FROM " + change_->table.sql)[0][0]);
}

RowSet TargetOutput::rowSet(std::vector<std::size_t> columns, std::size_t keyCount) const {
    std::vector<Type> types;
    types.reserve(columns.size());
    for (const std::size_t column : columns) {
        types.push_back(change_->table.columns[column].type);
    }
    return {std::move(columns), keyCount, std::make_shared<Spool>(types)};
}

Spool& TargetOutput::deletes(const std::vector<std::size_t>& keys) {
    const std::scoped_lock lock(mutex_);
    if (!change_->deletes.rows) {
        change_->deletes = rowSet(keys, keys.size());
    }
    return *change_->deletes.rows;
}

Spool& TargetOutput::updates(std::size_t set, const std::vector<std::size_t>& columns, std::size_t keyCount,
                             bool isInKeyOrder) {
    const std::scoped_lock lock(mutex_);
    if (set == change_->updates.size()) {
        change_->updates.emplace_back(rowSet(columns, keyCount)).isInKeyOrder = isInKeyOrder;
    }
    return *change_->updates[set].rows;
}

Spool& TargetOutput::inserts(const std::vector<std::size_t>& columns) {
    const std::scoped_lock lock(mutex_);
    if (change_->inserts.empty()) {
        change_->inserts.push_back(rowSet(columns, 0));
    }
    return *change_->inserts[0].rows;
}

void TargetOutput::foreseeNulls() const {
    const auto& columns = change_->table.columns;
    for (std::size_t at = 0; at < columns.size(); ++at) {
        std::int64_t rows = 0;
        for (const RowSet& inserts : change_->inserts) {
            rows += std::ranges::count(inserts.columns, at) == 0 ? inserts.size() : 0;
        }
        if (rows > 0 && columns[at].notNull && columns[at].fill == TableColumn::Fill::Null) {
            context_.foresee({.message = fmt::format("The table would refuse {}, since {} may not be null and gets no "
                                                     "value. Map a column or a constant to it.",
                                                     counted(rows, "new row"), quote(columns[at].name)),
                              .setting = "columns"});
        }
    }
}

void TargetOutput::finish() {
    if (context_.mode().foresees && change_->before.empty()) {
        foreseeNulls();
    }
    const Written written{countRows(change_->inserts), countRows(change_->updates),
                          change_->empties ? countStored() : change_->deletes.size()};
    context_.report([&](NodeReport& report) {
        report.written = written;
        std::erase_if(report.ports, [&](const auto& port) {
            return (port.first == "table" && !wantsTable()) || (port.first == "changes" && !wantsChanges()) ||
                   (port.first == "compared" && !wantsCompared());
        });
    });
    if (wantsTable() || wantsChanges() || wantsCompared()) {
        const TableImage image(plan_.image, stored_, *change_);
        if (wantsTable()) {
            image.emit(context_, TablePort, [this](Batch batch, Outputs& outputs) {
                outputs[TablePort] = batch.pick(plan_.image.shown);
                outputs[WholeTablePort] = std::move(batch);
            });
        }
        for (const TargetPort port : {ChangesPort, ComparedPort}) {
            if (context_.wants(port)) {
                image.emit(context_, port, [port](Batch batch, Outputs& outputs) { outputs[port] = std::move(batch); });
            }
        }
    }
    context_.deliver(change_);
}

} // namespace mw
