// Reads the rows of a CSV file as untyped columns.
#pragma once

#include "core/files/csv_chunks.h"
#include "core/files/csv_dialect.h"
#include "core/values/batch.h"

namespace mw {

struct CsvFile {
    InputFile file;
    CsvDialect dialect;
    /// Spellings of null besides the empty field.
    std::vector<std::string> nulls;
};

struct CsvRows {
    CsvRecords records;
    /// A row for each record that is not blank. One that is refused is all null.
    Batch batch;
    Selection recordOfRow;
    Refusals refusals;
};

class CsvReader {
public:
    explicit CsvReader(const CsvFile& csv);

    /// One thread at a time.
    std::optional<CsvChunk> next(std::size_t mostRows) { return chunker_.next(mostRows); }
    double progress() const { return input_.progress(); }
    /// Any thread.
    CsvRows split(const CsvChunk& chunk) const;

private:
    std::optional<std::string> splitOddRecord(const CsvRecords& records, std::size_t record, Value* cells,
                                              Arena& arena) const;

    const CsvFile& csv_;
    TextInput input_;
    CsvChunker chunker_;
    Place place_;
};

} // namespace mw
