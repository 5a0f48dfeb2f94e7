// Reads bytes as a CSV file. The first four choose the settings, the size of a block and the size of a batch.
#include "core/base/fault.h"
#include "core/files/csv_format.h"
#include "core/files/csv_reader.h"
#include "tests/fuzz/fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>

using namespace mw;

namespace {

constexpr std::size_t choiceBytes = 4;
constexpr std::size_t usualBatchRows = 4096;

struct Row {
    std::int64_t line = 0;
    bool isRefused = false;
    std::vector<std::string> cells;

    bool operator==(const Row&) const = default;
};

struct Table {
    std::vector<std::string> columns;
    std::vector<Row> rows;

    bool operator==(const Table&) const = default;
};

InputFile fileOf(std::string_view bytes, const std::string& encoding) {
    static const int descriptor = memfd_create("input", 0);
    require(ftruncate(descriptor, 0) == 0 && pwrite(descriptor, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
            "the input can be stored");
    return InputFile::find(fmt::format("/proc/self/fd/{}", descriptor), "input", encoding);
}

void addRows(CsvRows rows, Table& table) {
    const Selection taken = rows.refusals.others(rows.batch.rows);
    for (std::uint32_t row = 0; row < rows.batch.rows; ++row) {
        std::vector<Value> cells(rows.batch.columns.size());
        std::ranges::transform(rows.batch.columns, cells.begin(), [&](Column column) { return column[row]; });
        table.rows.push_back(
            {rows.records.line(rows.recordOfRow[row]), !std::ranges::binary_search(taken, row), textsOf(cells)});
        require(std::ranges::all_of(table.rows.back().cells, isText), "cells are UTF-8");
    }
}

/// Nothing for a file that is refused.
std::optional<Table> tableOf(const InputFile& file, const CsvSettings& settings,
                             std::size_t blockBytes = CsvChunker::usualBlockBytes,
                             std::size_t batchRows = usualBatchRows) {
    try {
        const CsvFile csv = findDialects({file}, settings)[0];
        Table table{csv.dialect.columns};
        CsvReader reader(csv, settings, blockBytes);
        while (const auto chunk = reader.next(batchRows)) {
            addRows(reader.split(*chunk), table);
        }
        require(countFooterRows(reader.lastRows()) <= reader.lastRecords().size(), "a footer lies in the file");
        return table;
    } catch (const Failure&) {
        return std::nullopt;
    }
}

CsvSettings settingsFrom(std::uint8_t dialect, std::uint8_t widths) {
    constexpr std::array<std::optional<char>, 4> delimiters{std::nullopt, ',', ';', ' '};
    constexpr std::array<std::optional<std::int64_t>, 4> headerRows{std::nullopt, 0, 1, 3};
    constexpr std::array<std::size_t, 4> footerRows{0, 1, 2, 7};
    CsvSettings settings{delimiters[dialect & 3], headerRows[dialect >> 2 & 3], footerRows[dialect >> 4 & 3]};
    if (widths >= 0x80) {
        settings.fields = {{"a", 0, 1 + widths % 4U}, {"b", widths / 4U % 8, 3}, {"c", 6, 1 + widths / 32U % 4}};
    }
    return settings;
}

/// With a first column that keeps every row from being blank.
void checkRoundTrip(const Table& table) {
    Table numbered{{"n"}};
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        numbered.columns.push_back(fmt::format("c{}", column));
    }
    std::string text = formatCsvHeader(numbered.columns, {});
    for (const Row& row : table.rows) {
        numbered.rows.push_back({.line = 1 + std::ranges::count(text, '\n'), .cells = row.cells});
        std::vector<std::string>& cells = numbered.rows.back().cells;
        cells.insert(cells.begin(), "1");
        text += formatCsvHeader(cells, {});
    }
    require(tableOf(fileOf(text, ""), {',', 1}) == numbered, "what is written reads back the same");
}

void checkFooter(const InputFile& file, CsvSettings settings, const Table& table) {
    const std::size_t footer = std::exchange(settings.footerRows, 0);
    const auto whole = footer > 0 ? tableOf(file, settings) : std::nullopt;
    // Without its footer a file may show another dialect, which fixed widths and a given header rule out.
    if (whole && !settings.fields.empty() && settings.headerRow) {
        require(
            std::ranges::equal(table.rows,
                               std::span(whole->rows).first(whole->rows.size() - std::min(footer, whole->rows.size()))),
            "the footer is the last rows");
    }
}

} // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size < choiceBytes) {
        return 0;
    }
    const std::string_view bytes(reinterpret_cast<const char*>(data) + choiceBytes, size - choiceBytes);
    const CsvSettings settings = settingsFrom(data[0], data[1]);
    const std::string encoding = std::array{"", "", "windows-1252", "UTF-16LE"}[data[0] >> 6];
    const InputFile file = fileOf(bytes, encoding);
    const auto table = tableOf(file, settings);
    require(tableOf(file, settings, 1 + data[2], 1 + data[3] % 8) == table,
            "sizes of blocks and batches do not matter");
    if (!table) {
        return 0;
    }
    checkFooter(file, settings, *table);
    if (!isGzip(bytes) && data[3] >= 0xC0) {
        Arena arena;
        const std::size_t cut = std::min<std::size_t>(data[2], bytes.size());
        const std::string packed =
            std::string(gzipped(bytes.substr(0, cut), arena)).append(gzipped(bytes.substr(cut), arena));
        require(tableOf(fileOf(packed, encoding), settings) == table, "gzip does not matter");
    }
    checkRoundTrip(*table);
    return 0;
}
