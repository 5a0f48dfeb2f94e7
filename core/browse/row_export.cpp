#include "core/browse/row_export.h"

#include "core/base/fault.h"
#include "core/base/limits.h"
#include "core/files/csv_format.h"
#include "core/files/pending_file.h"
#include "core/files/xlsx/workbook_writer.h"
#include "core/store/packed.h"

#include <algorithm>
#include <numeric>

namespace mw {
namespace {

/// Those rows, in that order, with each of their pages read once.
RowStore fetch(const PreviewRows& rows, std::span<const RowNumber> positions, std::span<const std::size_t> columns,
               const std::vector<Type>& types, const std::stop_token& stop) {
    std::vector<RowNumber> places(positions.size());
    std::iota(places.begin(), places.end(), 0);
    std::ranges::sort(places, {}, [&](RowNumber place) { return positions[place]; });
    RowStore store;
    store.growTo(positions.size());
    auto next = places.begin();
    for (std::size_t page = 0; next != places.end(); ++page) {
        throwIfStopped(stop);
        const std::size_t start = rows.startOf(page);
        const std::size_t end = rows.startOf(page + 1);
        Selection chosen;
        for (auto place = next; place != places.end() && positions[*place] < end; ++place) {
            chosen.push_back(static_cast<std::uint32_t>(positions[*place] - start));
        }
        if (!chosen.empty()) {
            Batch batch = rows.page(page).pick(columns).take(chosen);
            for (const Value row :
                 std::span(packRows(batch.columns, types, batch.rows, batch.newArena()), batch.rows)) {
                store.replace(*next++, row.text());
            }
        }
    }
    return store;
}

} // namespace

std::size_t exportRows(const PreviewRows& rows, const RowQuery& query, ExportFormat format,
                       const std::filesystem::path& path, const std::stop_token& stop) {
    const LargeArray<RowNumber> positions = answer(rows, query, stop);
    const std::vector<std::size_t> columns = listedColumns(rows);
    Schema schema;
    for (const std::size_t column : columns) {
        schema.fields.push_back(rows.schema()[column]);
    }
    const std::vector<Type> types = schema.types();

    PendingFile file(path, path.filename().string());
    std::optional<WorkbookWriter> workbook;
    if (format == ExportFormat::Workbook) {
        if (const auto fault = WorkbookWriter::columnsFault(schema)) {
            throw Failure(*fault);
        }
        // Too many rows are refused before any is written.
        Batch all;
        all.rows = positions.size();
        WorkbookWriter(schema, {}).reserve(all);
        workbook.emplace(schema, [&](std::string_view bytes) { file.write(bytes); });
    } else {
        file.write(formatCsvHeader(schema.names(), {}));
    }

    const std::size_t rowBytes = 1 + rows.bytes() / (1 + rows.size());
    const std::size_t heldRows = 1 + 64 * limits::megabyte / (rowBytes + sizeof(Value));
    const std::size_t batchRows = 1 + limits::megabyte / 4 / rowBytes;
    for (std::size_t done = 0; done < positions.size(); done += heldRows) {
        const RowStore held =
            fetch(rows, {positions.begin() + done, std::min(heldRows, positions.size() - done)}, columns, types, stop);
        for (std::size_t first = 0; first < held.size(); first += batchRows) {
            throwIfStopped(stop);
            std::vector<RowNumber> numbers(std::min(batchRows, held.size() - first));
            std::iota(numbers.begin(), numbers.end(), static_cast<RowNumber>(first));
            Batch batch;
            batch.rows = numbers.size();
            batch.columns = held.gather(numbers, types.size(), batch.newArena());
            if (workbook) {
                workbook->add(batch);
            } else {
                file.write(formatCsv(batch.columns, types, batch.rows, {}, batch.newArena()));
            }
        }
    }
    if (workbook) {
        workbook->finish();
    }
    file.finish();
    file.commit();
    return positions.size();
}

} // namespace mw
