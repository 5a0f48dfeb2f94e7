// A search field over the list of nodes to add. It serves as the palette, and on the canvas as the quick-add box.
#pragma once

#include "ui/canvas/palette_entries.h"

#include <QFrame>

#include <functional>

class QLineEdit;
class QListWidget;

namespace mw {

/// The type of what is dragged from the list: the number of a palette entry.
inline constexpr const char* paletteMimeType = "application/x-mapwright-palette-entry";

class NodeChooser : public QFrame {
    Q_OBJECT
public:
    using Filter = std::function<bool(const NodeType&)>;

    explicit NodeChooser(QWidget* parent = nullptr);
    /// Empties the search, and lists only the types that pass.
    void reset(Filter filter = {});

Q_SIGNALS:
    void chosen(const mw::PaletteEntry& entry);
    void dismissed();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void list();
    void chooseCurrent();

    QLineEdit* search_;
    QListWidget* list_;
    Filter filter_;
};

} // namespace mw
