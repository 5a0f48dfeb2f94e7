// Reads a csv_source in a psql script. COPY's own CSV has other rules for quotes, blank lines and bad rows, and ends at
// a line \. without a word, so the file is copied as lines and split in the database.
#pragma once

#include "core/exports/script/client.h"

namespace mw::script {

class PsqlCsv {
public:
    explicit PsqlCsv(Context& context) : context_(context) {}

    std::string read(const SourceStages& stages, const sql::Printer& printer);
    /// Those that `read` has used.
    std::string routines() const;

private:
    Context& context_;
    std::string written_;
};

} // namespace mw::script
