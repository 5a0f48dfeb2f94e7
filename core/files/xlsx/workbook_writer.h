// Writes rows as a workbook of one sheet, in constant memory and without temporary files.
#pragma once

#include "core/files/xlsx/zip_writer.h"
#include "core/values/batch.h"
#include "core/values/schema.h"

namespace mw {

/// Each call throws a Failure for what a sheet cannot hold.
class WorkbookWriter {
public:
    static constexpr const char* defaultSheet = "Sheet1";

    /// Rows that are ready to be appended.
    struct Packed {
        std::vector<Deflated> pieces;
        /// In characters, if these are the first rows.
        std::vector<std::size_t> widths;
    };

    /// Without a sink, it only finds out whether the rows would fit.
    WorkbookWriter(Schema schema, ByteSink sink, const std::string& sheet = defaultSheet);

    void add(const Batch& batch) { append(pack(batch, reserve(batch))); }
    void finish();

    /// The three steps of `add`, of which any thread may take the second. This gives the batch's first row number.
    std::int64_t reserve(const Batch& batch);
    Packed pack(const Batch& batch, std::int64_t firstRow) const;
    void append(const Packed& rows);

    /// What keeps a spreadsheet from taking the name for a sheet, if anything.
    static std::optional<std::string> sheetNameFault(std::string_view name);
    static std::optional<std::string> columnsFault(const Schema& schema);

private:
    void startSheet(const std::vector<std::size_t>& widths);

    Schema schema_;
    std::vector<std::string> letters_;
    std::optional<ZipWriter> zip_;
    std::int64_t rows_ = 1;
    bool hasStarted_ = false;
};

} // namespace mw
