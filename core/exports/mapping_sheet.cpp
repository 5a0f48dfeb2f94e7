#include "core/exports/mapping_sheet.h"

#include "core/base/text.h"
#include "core/columns/lineage.h"
#include "core/files/pending_file.h"
#include "core/files/xlsx/workbook_writer.h"
#include "core/values/arena.h"
#include "core/values/batch.h"

#include <QString>

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace mw {
namespace {

constexpr std::array headings{"Target", "Target column", "Type", "Role", "Source", "Source column", "On the way"};
using SheetRow = std::array<std::string, headings.size()>;

/// What happens to the values, cut to what a cell can hold.
std::string wayOf(const Job& job, const ColumnPath& path) {
    constexpr qsizetype cellCharacters = 32'000;
    std::vector<std::string> parts;
    for (const LineageStep& step : path) {
        if (step.kind == LineageStep::Kind::Made) {
            parts.push_back(
                fmt::format("{} ({}): {}", job.find(step.column.port.node)->label(), step.column.name, step.how));
        }
    }
    const QString way = QString::fromStdString(joined(parts, "; "));
    return (way.size() > cellCharacters ? way.left(cellCharacters) + "…" : way).toStdString();
}

Batch rowsOf(const Job& job, Lineage& lineage, const Node& target) {
    std::vector<SheetRow> rows;
    for (const Field& field : lineage.written(target)) {
        const ColumnPath path = lineage.traceWritten(target, field.name);
        const std::string& role = path.back().role;
        SheetRow row{placeOf(target), field.name, field.type.name(), role == "Columns" ? "Write" : role, {}, {},
                     wayOf(job, path)};
        const std::size_t before = rows.size();
        for (const LineageStep& step : path) {
            if (step.kind == LineageStep::Kind::Read) {
                row[4] = placeOf(*job.find(step.column.port.node));
                row[5] = step.column.name;
                rows.push_back(row);
            }
        }
        if (rows.size() == before) {
            rows.push_back(row);
        }
    }
    Batch batch;
    batch.rows = rows.size();
    Arena& arena = batch.newArena();
    for (std::size_t column = 0; column < headings.size(); ++column) {
        Value* cells = arena.column(rows.size());
        std::ranges::transform(
            rows, cells, [&](const SheetRow& row) { return row[column].empty() ? Value() : arena.text(row[column]); });
        batch.columns.push_back(cells);
    }
    return batch;
}

std::vector<const Node*> targetsOf(const Request& request, const Outline& outline, const Lineage& lineage) {
    std::vector<const Node*> targets;
    for (const Node& node : request.job.nodes) {
        const NodeType* type = findType(*request.types, node.type);
        if (type == nullptr || type->category != Category::Target) {
            continue;
        }
        if (lineage.written(node).empty()) {
            const auto error = std::ranges::find_if(outline.faults, &Fault::isError);
            failJob(fmt::format("The columns of {} are not known. {}", quote(node.label()),
                                error != outline.faults.end() ? error->describe() : ""));
        }
        targets.push_back(&node);
    }
    if (targets.empty()) {
        failJob("The job writes nothing yet, so it has no mapping. Add a target.");
    }
    return targets;
}

} // namespace

void exportMappingSheet(const Request& request, const std::filesystem::path& file) {
    const Outline outline = check(request);
    Lineage lineage(request.job, *request.types, outlinesIn(outline));
    const std::vector<const Node*> targets = targetsOf(request, outline, lineage);
    Schema schema;
    for (const char* heading : headings) {
        schema.fields.push_back({heading, {Kind::Text}});
    }
    PendingFile pending(std::filesystem::absolute(file), file.string());
    WorkbookWriter writer(schema, [&](std::string_view bytes) { pending.write(bytes); }, "Mapping");
    for (const Node* target : targets) {
        throwIfStopped(request.stop);
        writer.add(rowsOf(request.job, lineage, *target));
    }
    writer.finish();
    pending.finish();
    pending.commit();
}

} // namespace mw
