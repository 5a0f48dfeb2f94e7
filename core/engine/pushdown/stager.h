// Copies the rows of one port into a work table, with their order, and remembers where each came from.
#pragma once

#include "core/db/workshop.h"
#include "core/engine/operator.h"
#include "core/engine/pushdown/translator.h"

namespace mw {

/// From the numbers of staged rows, which rise through all the stages of a run, back to their origins.
class RowNumbers {
public:
    std::int64_t next(Origin origin);
    Origin originOf(std::int64_t number) const;

private:
    /// Within a run of rows, number and origin differ by the same amount.
    struct Run {
        std::int64_t firstNumber;
        std::int64_t firstOrigin;
    };

    std::vector<Run> runs_;
    std::int64_t lastNumber_ = 0;
    std::int64_t lastOrigin_ = 0;
};

class Stager {
public:
    /// Creates the table, with the columns that the printer's statements use.
    Stager(Workshop& workshop, const sql::Printer& printer, const SqlProgram::Stage& stage, RowNumbers& numbers);

    std::vector<std::size_t> columnsRead() const;
    std::vector<Step> steps();
    FilledStage finish();

private:
    void add(const Batch& input, Batch staged);
    void flush();

    Workshop& workshop_;
    RowNumbers& numbers_;
    std::vector<SqlProgram::Stage::Field> fields_;
    Table table_;
    RowSet waiting_;
    std::size_t waitingBytes_ = 0;
    /// By field.
    std::vector<Value> latest_;
    FilledStage filled_;
};

} // namespace mw
