// Reads the rows of a delimited or fixed-width file as untyped columns.
#pragma once

#include "core/files/csv_chunks.h"
#include "core/files/csv_dialect.h"
#include "core/files/header.h"
#include "core/values/batch.h"

#include <deque>

namespace mw {

struct CsvFile {
    InputFile file;
    CsvDialect dialect;
    /// For each column of the rows, its place in this file.
    std::vector<std::size_t> places;
};

/// Works out each file's dialect, and matches its columns with the first file's.
std::vector<CsvFile> findDialects(const std::vector<InputFile>& files, const CsvSettings& settings);

struct CsvRows {
    CsvRecords records;
    /// A row for each record that is not blank. One that is refused is all null.
    Batch batch;
    Selection recordOfRow;
    Refusals refusals;
};

class CsvReader {
public:
    CsvReader(const CsvFile& csv, const CsvSettings& settings, std::size_t blockBytes = CsvChunker::usualBlockBytes);

    /// One thread at a time.
    std::optional<CsvChunk> next(std::size_t mostRows);
    double progress() const { return input_.progress(); }
    /// Any thread.
    CsvRows split(const CsvChunk& chunk) const;

    /// The last few records read that are not blank, each as a chunk, and the same as cells.
    const std::deque<CsvChunk>& lastRecords() const { return last_; }
    std::vector<SampleRow> lastRows() const;

private:
    const CsvChunk* footerStart() const;
    void hold(const CsvChunk& chunk);
    std::optional<std::string> splitOddRecord(const CsvRecords& records, std::size_t record, Value* cells,
                                              Arena& arena) const;

    const CsvFile& csv_;
    const CsvSettings& settings_;
    TextInput input_;
    CsvChunker chunker_;
    Place place_;
    /// Chunks that the footer may yet turn out to start in.
    std::deque<CsvChunk> held_;
    std::deque<CsvChunk> last_;
    bool atEnd_ = false;
};

} // namespace mw
