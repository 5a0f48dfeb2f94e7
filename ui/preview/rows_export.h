// Saves the listed rows as a file, off the UI thread, and says how that goes.
#pragma once

#include "core/browse/row_export.h"
#include "ui/preview/row_lister.h"

#include <QWidget>

namespace mw {

class Notice;

class RowsExport : public QWidget {
    Q_OBJECT
public:
    RowsExport();

    /// Asks where, offering `place` with the format's suffix. `isWhole` says that the preview saw all the input.
    void start(const RowList& list, ExportFormat format, const std::filesystem::path& place, bool isWhole);

private:
    Notice* working_;
    Notice* done_;
    Notice* failed_;
    BackgroundTask task_;
};

} // namespace mw
