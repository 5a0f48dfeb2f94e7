#include "core/files/csv_reader.h"

#include "core/base/fault.h"
#include "core/base/limits.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace mw {
namespace {

constexpr const char* strayText = "a field has text after its closing quote";
/// Enough to see a total, some notes below it and the row above it.
constexpr std::size_t closingRecords = 5;
/// Keeps a batch small where a file has many columns and short lines.
constexpr std::size_t mostCells = std::size_t{1} << 18;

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

std::vector<CsvFile> findDialects(const std::vector<InputFile>& files, const CsvSettings& settings) {
    std::vector<CsvFile> all;
    for (const InputFile& file : files) {
        CsvDialect dialect = findDialect(file, settings, all.empty() ? nullptr : &all.back().dialect);
        auto places =
            matchColumns((all.empty() ? dialect : all[0].dialect).columns, files[0].name, dialect.columns, file.name);
        all.push_back({file, std::move(dialect), std::move(places)});
    }
    return all;
}

CsvReader::CsvReader(const CsvFile& csv, const CsvSettings& settings, std::size_t blockBytes)
    : csv_(csv), settings_(settings), input_(csv.file),
      chunker_([this](char* to, std::size_t most) { return input_.read(to, most); }, csv.dialect.syntax, csv.file.name,
               blockBytes),
      place_(printable(csv.file.name) + " line", true) {
    while (chunker_.line() <= csv.dialect.headerRow && chunker_.next(1)) {
    }
}

/// Where the footer would start if the file ended here.
const CsvChunk* CsvReader::footerStart() const {
    const std::size_t rows = std::min(settings_.footerRows, last_.size());
    return rows == 0 ? nullptr : &last_[last_.size() - rows];
}

void CsvReader::hold(const CsvChunk& chunk) {
    const std::size_t wanted = std::max(settings_.footerRows, closingRecords);
    const std::size_t had = last_.size();
    for (CsvChunk rest = chunk; rest.records > 0 && last_.size() < had + wanted;) {
        if (CsvChunk record = rest.takeLast(); !isBlankRecord(record.text(), csv_.dialect.syntax.delimiter)) {
            last_.insert(last_.begin() + static_cast<long>(had), std::move(record));
        }
    }
    if (last_.size() > had) {
        held_.push_back(chunk);
    }
    last_.erase(last_.begin(), last_.end() - static_cast<long>(std::min(wanted, last_.size())));
    const auto addBytes = [](std::size_t bytes, const CsvChunk& record) { return bytes + record.text().size(); };
    if (settings_.footerRows > closingRecords &&
        std::accumulate(last_.begin(), last_.end(), std::size_t{0}, addBytes) > limits::rowBytes) {
        throw Failure(fmt::format("{} line {}: A footer of this many rows would be over {} MB long. Lower footer_rows.",
                                  printable(csv_.file.name), chunk.firstLine, limits::rowBytes / limits::megabyte),
                      "footer_rows");
    }
}

std::optional<CsvChunk> CsvReader::next(std::size_t mostRows) {
    const auto reachesFooter = [this](const CsvChunk& chunk) {
        return footerStart() != nullptr && chunk.endLine > footerStart()->firstLine;
    };
    while (!atEnd_ && (held_.empty() || reachesFooter(held_.front()))) {
        const auto chunk = chunker_.next(std::min(mostRows, mostCells / csv_.dialect.columns.size()));
        atEnd_ = !chunk;
        if (chunk) {
            hold(*chunk);
        }
    }
    if (held_.empty()) {
        return std::nullopt;
    }
    CsvChunk chunk = std::move(held_.front());
    held_.pop_front();
    while (chunk.records > 0 && reachesFooter(chunk)) {
        chunk.takeLast();
    }
    return chunk.records > 0 ? std::optional(std::move(chunk)) : std::nullopt;
}

std::vector<SampleRow> CsvReader::lastRows() const {
    std::vector<SampleRow> rows;
    for (const CsvChunk& chunk : last_) {
        const CsvRecords records(chunk);
        std::vector<Value> cells(
            std::max(settings_.fields.size(), records.fieldCount(0) > limits::columns ? 0 : records.fieldCount(0)));
        Arena arena;
        if (!settings_.fields.empty()) {
            splitFixed(records.text(0), settings_.fields, cells.data(), 1);
        } else if (!cells.empty()) {
            records.split(0, cells.data(), 1, arena);
        }
        rows.push_back({.line = chunk.firstLine, .fields = textsOf(cells)});
    }
    return rows;
}

std::optional<std::string> CsvReader::splitOddRecord(const CsvRecords& records, std::size_t record, Value* cells,
                                                     Arena& arena) const {
    if (!settings_.fields.empty()) {
        splitFixed(records.text(record), settings_.fields, cells, records.size());
        return std::nullopt;
    }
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
    const std::size_t plainCount = csv_.dialect.padding == 0 && settings_.fields.empty() ? width : 0;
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
    for (const std::size_t column : csv_.places) {
        const std::span<Value> values(cells + column * stride, row);
        for (const std::string& null : settings_.nulls) {
            std::ranges::replace_if(values, [&](Value cell) { return !cell.isNull() && cell.text() == null; }, Value());
        }
        rows.batch.columns.push_back(values.data());
    }
    rows.batch.rows = row;
    rows.batch.origins = origins;
    return rows;
}

} // namespace mw
