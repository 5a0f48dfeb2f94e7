// What the command line draws for a person: a progress bar and tables.
#pragma once

#include "core/engine/preview_rows.h"
#include "core/engine/report.h"

#include <cstdio>

namespace mw::cli {

bool isTerminal(std::FILE* stream);

/// One line on standard error, if that is a terminal. It is gone when this is destroyed.
class ProgressBar {
public:
    ProgressBar() = default;
    ~ProgressBar() { clear(); }
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;

    void show(const Report& report);
    void clear();

private:
    bool isShown_ = false;
};

/// Aligned, and otherwise plain. Columns with nothing below their heading are left out.
void printColumns(const std::vector<std::vector<std::string>>& lines);
/// Aligned, with flags in colour and the old values beside the new.
void printTable(const PreviewRows& rows, std::size_t count, bool endsWithReason = false);

} // namespace mw::cli
