// Tries one of a node's expressions on a few rows. These calls may block, and belong off the UI thread.
#pragma once

#include "core/engine/request.h"
#include "core/values/batch.h"
#include "core/values/schema.h"

namespace mw {

class SourceCache;

/// Which expression of a job.
struct ExpressionPlace {
    const SettingSpec* spec = nullptr;
    std::string node;
    /// In a list.
    std::optional<std::size_t> entry;

    std::string sourceIn(const Job& job) const;
    /// Its list makes columns, which later entries can use.
    bool makesColumns() const;
    bool isTotal(const Job& job) const;
};

/// A port's first rows, in memory of their own.
struct Sample {
    Schema schema;
    Batch rows;
};

struct Trial {
    struct Cell {
        std::optional<std::string> text;
        /// Stands in for a result that the row does not get.
        std::string instead;
    };

    /// Of the result. Empty if there is none, as with a fault.
    std::string type;
    /// Of the input's columns that stand before the result.
    std::vector<std::string> headings;
    std::vector<std::vector<Cell>> rows;
    /// Why a row has no result, or none has.
    std::string note;
};

/// Null if a fault keeps the rows from coming.
std::shared_ptr<const Sample> firstRows(const Request& request, const Wire& port, SourceCache* cache);
/// The port whose first rows `tryOn` needs, and the job without those of the node's settings that have no part in them.
/// The port is the input, apart from totals, which take the node itself and so its whole input.
std::pair<Job, std::optional<Wire>> sampledPart(Job job, const ExpressionPlace& place);
/// Throws only Stopped.
Trial tryOn(const Sample& sample, const Request& request, const ExpressionPlace& place);

} // namespace mw
