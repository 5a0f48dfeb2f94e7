// Works whatever widgets and menus it finds, at random, knowing nothing of what they are for.
#pragma once

#include "tests/ui/driver.h"

#include <QRandomGenerator>
#include <QTimer>

class QMenu;

namespace mw {

/// It runs no job, chooses no server, closes no tab, and cancels every modal dialog.
class Monkey : public QObject {
public:
    Monkey(Driver& ui, quint32 seed);

    int below(qsizetype count) { return static_cast<int>(random_.bounded(count)); }
    bool oneIn(int count) { return below(count) == 0; }
    template <typename List>
    auto oneOf(const List& list) {
        return *std::next(list.begin(), below(std::ssize(list)));
    }
    QPoint pointIn(const QWidget& widget);

    /// One of the controls in view inside `area`, and then any list or menu that this opens.
    void workIn(QWidget& area);
    void work(QWidget& control);
    /// A command of the menu bar.
    void command();
    /// Chooses from the open lists and menus until none is left.
    void finishPopups();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void workOnce(QWidget& control);
    void choose(QMenu& menu);
    void typeSomething();
    void pressSomething();

    Driver& ui_;
    QRandomGenerator random_;
    QTimer dialogs_;
};

} // namespace mw
