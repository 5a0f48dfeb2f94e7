// A searchable tree of the job's connections, their tables and their columns, read as they are unfolded.
#pragma once

#include "core/engine/request.h"
#include "ui/canvas/palette_entries.h"
#include "ui/document/background_task.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QTreeWidget;
class QTreeWidgetItem;

namespace mw {

class OpenJob;

class TableBrowser : public QWidget {
    Q_OBJECT
public:
    explicit TableBrowser(OpenJob& job);

Q_SIGNALS:
    void chosen(const mw::PaletteEntry& source);

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// Drops what was read from connections that have changed since.
    void review();
    void forget();
    void read(QTreeWidgetItem* item);
    void filter();

    OpenJob& job_;
    QLineEdit* search_;
    QTreeWidget* tree_;
    QLabel* hint_;
    /// What the tree was read with.
    Setting basis_;
    std::map<QTreeWidgetItem*, BackgroundTask> readings_;
};

} // namespace mw
