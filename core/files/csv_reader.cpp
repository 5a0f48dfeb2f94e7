#include "core/files/csv_reader.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

constexpr const char* strayText = "a field has text after its closing quote";

void checkEncoding(const CsvChunk& chunk, const InputFile& file) {
    std::string_view text = chunk.text();
    if (isText(text)) {
        return;
    }
    for (std::int64_t line = chunk.firstLine;; ++line) {
        const std::size_t end = text.find(chunk.block->syntax.lineEnd);
        if (!isText(text.substr(0, end))) {
            failOnEncoding(file, line);
        }
        text.remove_prefix(end + 1);
    }
}

} // namespace

CsvReader::CsvReader(const CsvFile& csv)
    : csv_(csv), input_(csv.file),
      chunker_([this](char* to, std::size_t most) { return input_.read(to, most); }, csv.dialect.syntax, csv.file.name),
      place_(printable(csv.file.name) + " line", true) {
    while (chunker_.line() <= csv.dialect.headerRow && chunker_.next(1)) {
    }
}

std::optional<std::string> CsvReader::splitOddRecord(const CsvRecords& records, std::size_t record, Value* cells,
                                                     Arena& arena) const {
    const std::size_t width = csv_.dialect.columns.size();
    const std::size_t count = records.fieldCount(record);
    std::vector<Value> fields(count <= width + csv_.dialect.padding ? count : 0);
    if (!fields.empty() && !records.split(record, fields.data(), 1, arena)) {
        return strayText;
    }
    const auto isEmpty = [](Value field) { return field.isNull() || trimmed(field.text()).empty(); };
    // A line may leave its padding out, unless its last field could be the padding and a column is missing.
    if (fields.size() < width || !std::all_of(fields.begin() + static_cast<long>(width), fields.end(), isEmpty) ||
        (count == width && fields.back().isNull())) {
        const std::size_t given = count - (count == width ? 1 : 0);
        return fmt::format("the line has {}, and the file has {}", counted(static_cast<std::int64_t>(given), "field"),
                           counted(static_cast<std::int64_t>(width), "column"));
    }
    for (std::size_t column = 0; column < width; ++column) {
        cells[column * records.size()] = fields[column];
    }
    return std::nullopt;
}

CsvRows CsvReader::split(const CsvChunk& chunk) const {
    checkEncoding(chunk, csv_.file);
    CsvRows rows{CsvRecords(chunk)};
    const CsvRecords& records = rows.records;
    const std::size_t width = csv_.dialect.columns.size();
    const std::size_t plainCount = csv_.dialect.padding == 0 ? width : 0;
    const std::size_t stride = records.size();
    rows.batch.keepAlive(chunk.block);
    Arena& arena = rows.batch.newArena();
    Value* const cells = arena.column(width * stride);
    Value* const origins = arena.column(stride);
    rows.recordOfRow.resize(stride);
    const auto refuse = [&](std::size_t row, std::string reason) {
        rows.refusals.add(row, std::move(reason));
        for (std::size_t column = 0; column < width; ++column) {
            cells[column * stride + row] = {};
        }
    };
    std::size_t row = 0;
    for (std::uint32_t record = 0; record < stride; ++record) {
        if (records.isBlank(record)) {
            continue;
        }
        if (records.fieldCount(record) == plainCount) [[likely]] {
            if (!records.split(record, cells + row, stride, arena)) {
                refuse(row, strayText);
            }
        } else if (auto reason = splitOddRecord(records, record, cells + row, arena)) {
            refuse(row, std::move(*reason));
        }
        origins[row] = place_.origin(records.line(record));
        rows.recordOfRow[row++] = record;
    }
    for (std::size_t column = 0; column < width; ++column) {
        const std::span<Value> values(cells + column * stride, row);
        for (const std::string& null : csv_.nulls) {
            std::ranges::replace_if(values, [&](Value cell) { return !cell.isNull() && cell.text() == null; }, Value());
        }
        rows.batch.columns.push_back(values.data());
    }
    rows.batch.rows = row;
    rows.batch.origins = origins;
    return rows;
}

} // namespace mw
