// Saves the listed rows as a file.
#include "ui/preview/rows_export.h"

#include "core/base/text.h"
#include "ui/document/strings.h"
#include "ui/theme/controls.h"

#include <QFileDialog>

namespace mw {

RowsExport::RowsExport()
    : working_(new Notice(Notice::Tone::Warning, tr("Stop"),
                          [this] {
                              task_.cancel();
                              working_->hide();
                          })),
      done_(new Notice(Notice::Tone::Warning, tr("Close"), [this] { done_->hide(); })),
      failed_(new Notice(Notice::Tone::Error, tr("Close"), [this] { failed_->hide(); })) {
    done_->setObjectName("doneNotice");
    auto* layout = columnLayout(this);
    for (Notice* notice : {working_, done_, failed_}) {
        layout->addWidget(notice);
    }
}

void RowsExport::start(const RowList& list, ExportFormat format, const std::filesystem::path& place, bool isWhole) {
    // The list may change while the dialog is open.
    const RowList chosen{list.rows, list.query};
    const QString suffix = format == ExportFormat::Csv ? "csv" : "xlsx";
    QFileDialog dialog(this, tr("Export the rows"), fromPath(place) + '.' + suffix,
                       format == ExportFormat::Csv ? tr("CSV files (*.csv)") : tr("Workbooks (*.xlsx)"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suffix);
    if (dialog.exec() != QDialog::Accepted) {
        return;
    }
    const QString file = dialog.selectedFiles().front();
    const QString name = QFileInfo(file).fileName();
    done_->hide();
    failed_->hide();
    working_->say(tr("Saving the rows as %1…").arg(name));
    task_.start([=, this](const TaskLine& line) {
        const auto end = [&](Notice* RowsExport::* notice, const QString& message) {
            line.post([this, notice, message] {
                working_->hide();
                (this->*notice)->say(message);
            });
        };
        try {
            const auto rows =
                static_cast<std::int64_t>(exportRows(*chosen.rows, chosen.query, format, toPath(file), line.stop));
            end(&RowsExport::done_,
                (isWhole ? tr("Saved %1 as %2.") : tr("Saved %1 as %2. The preview did not see the whole input."))
                    .arg(toQt(counted(rows, "row")), name));
        } catch (const std::exception& error) {
            end(&RowsExport::failed_, tr("%1 was not saved. %2").arg(name, toQt(error.what())));
        }
    });
}

} // namespace mw
