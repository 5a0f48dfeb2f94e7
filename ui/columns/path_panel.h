// Where a column comes from: its path lit on the canvas, and in words. Its name can be changed here.
#pragma once

#include "core/columns/lineage.h"

#include <QFrame>

class QBoxLayout;
class QLabel;
class QLineEdit;

namespace mw {

class CanvasScene;
class OpenJob;
class RowsGrid;

class PathPanel : public QFrame {
    Q_OBJECT
public:
    /// While it is open, it stands in the place of `inspector`.
    PathPanel(OpenJob& job, const CanvasScene& scene, QWidget& inspector);

    /// Gives the grid the keys and the menu entries that open the panel.
    void serve(RowsGrid& grid);
    void dismiss();

private:
    /// Of the port that is being previewed.
    void trace(const std::string& column);
    void startRenaming(const std::string& column);
    void refresh();
    void rename();
    void describe(const ColumnPath& path);
    void light(const ColumnPath& path) const;

    OpenJob& job_;
    const CanvasScene& scene_;
    QWidget& inspector_;
    std::optional<PortColumn> column_;
    /// The port and names of the latest rename, so that the panel can follow it and its undoing.
    std::vector<PortColumn> aliases_;
    QLineEdit* name_;
    QLabel* refusal_;
    QBoxLayout* steps_;
};

} // namespace mw
