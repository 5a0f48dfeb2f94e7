// Works whatever widgets and menus it finds, at random.
#include "tests/ui/monkey.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QComboBox>
#include <QDialog>
#include <QDrag>
#include <QLineEdit>
#include <QMenu>
#include <QMenuBar>
#include <QPointer>
#include <QRegularExpression>
#include <QScrollArea>
#include <QTabBar>
#include <QThread>

namespace mw {
namespace {

bool isBarred(QString text) {
    static const QRegularExpression barred(
        "^(Run|Quit|Close$|New job|Open…|Save as|Examples|Next tab|Previous tab|"
        "Dark theme|About|Manual|Memory limit|Mouse and keys)|PostgreSQL|MySQL|ODBC");
    return text.remove('&').contains(barred);
}

bool isBarred(const QWidget& widget) {
    const auto* button = qobject_cast<const QAbstractButton*>(&widget);
    return widget.property("setting") == "driver" || widget.objectName() == "jobTabs" ||
           (button && (isBarred(button->text()) || isBarred(button->accessibleName())));
}

bool isControl(const QWidget* widget) {
    const bool takesInput = widget->focusPolicy() != Qt::NoFocus || widget->inherits("QAbstractButton") ||
                            widget->inherits("QTabBar") || widget->inherits("QAbstractItemView") ||
                            widget->inherits("QCustomPlot") || widget->inherits("QScrollBar");
    return takesInput && widget->isVisible() && widget->isEnabled() && !widget->size().isEmpty() && !isBarred(*widget);
}

QList<QWidget*> controlsIn(QWidget& area) {
    QList<QWidget*> controls = area.findChildren<QWidget*>() << &area;
    controls.removeIf(std::not_fn(isControl));
    return controls;
}

QList<QAction*> choicesIn(const QMenu& menu) {
    QList<QAction*> actions = menu.actions();
    actions.removeIf([](const QAction* action) {
        return action->isSeparator() || !action->isEnabled() || !action->isVisible() || isBarred(action->text());
    });
    return actions;
}

/// Scrolls to the point, and gives its place in the widget's window.
QPoint bringIntoView(QWidget& widget, QPoint point) {
    for (QWidget* outer = widget.parentWidget(); outer && !widget.isWindow(); outer = outer->parentWidget()) {
        if (auto* area = qobject_cast<QScrollArea*>(outer); area && area->widget()->isAncestorOf(&widget)) {
            area->ensureVisible(0, widget.mapTo(area->widget(), point).y(), 0, 4);
        }
    }
    return widget.mapTo(widget.window(), point);
}

} // namespace

Monkey::Monkey(Driver& ui, quint32 seed) : ui_(ui), random_(seed) {
    qApp->installEventFilter(this);
    connect(&dialogs_, &QTimer::timeout, this, [] {
        // These wait, in an event loop of their own, for a real mouse.
        QDrag::cancel();
        if (QWidget* popup = QApplication::activePopupWidget(); popup && QThread::currentThread()->loopLevel() > 0) {
            popup->close();
        }
        if (auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget())) {
            dialog->reject();
        }
    });
    dialogs_.start(20);
}

bool Monkey::eventFilter(QObject* watched, QEvent* event) {
    // A stray click or key must not get there either.
    const QEvent::Type type = event->type();
    return (type == QEvent::KeyPress || type == QEvent::MouseButtonPress || type == QEvent::MouseButtonDblClick) &&
           watched->isWidgetType() && isBarred(*static_cast<QWidget*>(watched));
}

QPoint Monkey::pointIn(const QWidget& widget) {
    return {below(std::max(1, widget.width())), below(std::max(1, widget.height()))};
}

void Monkey::workIn(QWidget& area) {
    if (const QList<QWidget*> controls = controlsIn(area); !controls.isEmpty()) {
        work(*oneOf(controls));
    }
}

void Monkey::work(QWidget& control) {
    workOnce(control);
    finishPopups();
}

void Monkey::workOnce(QWidget& control) {
    const auto* scrolling = qobject_cast<QAbstractScrollArea*>(&control);
    QWidget& surface = scrolling ? *scrolling->viewport() : control;
    QPoint point = pointIn(surface);
    if (const auto* tabs = qobject_cast<QTabBar*>(&control); tabs && tabs->count() > 0) {
        point = tabs->tabRect(below(tabs->count())).center();
    } else if (const auto* list = qobject_cast<QAbstractItemView*>(&control)) {
        for (int tries = 0; tries < 4 && !list->indexAt(point).flags().testFlag(Qt::ItemIsEditable); ++tries) {
            point = pointIn(surface);
        }
    } else if (control.inherits("QAbstractButton")) {
        point = {std::min(8, control.width() / 2), control.height() / 2};
    } else if (control.inherits("QComboBox")) {
        point = {control.width() - 8, control.height() / 2};
    }
    const QPointer<QWindow> window = control.window()->windowHandle();
    const QPoint from = bringIntoView(surface, point);
    const QPoint to = surface.mapTo(surface.window(), pointIn(surface));
    if (!control.isAncestorOf(control.window()->childAt(from))) {
        return;
    }
    const bool isPlain = control.inherits("QAbstractButton") || control.inherits("QComboBox") ||
                         control.inherits("QLineEdit") || control.inherits("QTabBar");
    const int gesture = isPlain ? 0 : below(8);
    const QPointer<QWidget> alive = &control;
    if (gesture < 5 || control.window() != &ui_.window()) {
        QTest::mouseClick(window, Qt::LeftButton, {}, from);
    } else if (gesture == 5) {
        QTest::mousePress(window, Qt::LeftButton, {}, from);
        QTest::mouseMove(window, to);
        QTest::mouseRelease(window, Qt::LeftButton, {}, to);
    } else if (gesture == 6) {
        QTest::mouseDClick(window, Qt::LeftButton, {}, from);
    } else {
        QTest::mouseClick(window, Qt::RightButton, {}, from);
    }
    const QWidget* focus = QApplication::focusWidget();
    if (!alive || !focus || QApplication::activePopupWidget()) {
        return;
    }
    if (focus->inherits("QLineEdit") || focus->inherits("QsciScintilla") || focus->inherits("QPlainTextEdit") ||
        focus->inherits("QTextEdit") || focus->property("editable").toBool()) {
        typeSomething();
    } else if (!isPlain && oneIn(2)) {
        pressSomething();
    }
}

void Monkey::typeSomething() {
    static const QStringList texts{"name",
                                   "city",
                                   "customer_id",
                                   "amount > 1",
                                   "upper(name)",
                                   "1 / 0",
                                   "count(*)",
                                   "select 1 as a",
                                   "orders-1.csv",
                                   "${day}",
                                   "${",
                                   "date",
                                   "0",
                                   "2",
                                   "-1",
                                   "10%",
                                   "9999999999999999999999",
                                   " ",
                                   "'",
                                   "<b>&x",
                                   "a.b",
                                   "out",
                                   "é中",
                                   "row_flag",
                                   "dim_customer",
                                   "3 days"};
    if (!oneIn(4)) {
        ui_.press(QKeySequence::SelectAll);
    }
    if (QWidget* focus = QApplication::focusWidget(); focus && !oneIn(8)) {
        // As one event, like an input method's, since a repaint for each letter would take most of the time.
        QTest::sendKeyEvent(QTest::Press, focus, Qt::Key_A, oneOf(texts), {});
    } else {
        ui_.press(Qt::Key_Backspace);
    }
    if (!oneIn(4)) {
        ui_.press(oneIn(8) ? Qt::Key_Escape : Qt::Key_Return);
    }
}

void Monkey::pressSomething() {
    static const std::vector<Qt::Key> keys{Qt::Key_Up,     Qt::Key_Down,   Qt::Key_Left, Qt::Key_Right,
                                           Qt::Key_Space,  Qt::Key_Delete, Qt::Key_F2,   Qt::Key_Return,
                                           Qt::Key_Escape, Qt::Key_Tab,    Qt::Key_End,  Qt::Key_PageDown};
    ui_.press(oneOf(keys));
}

void Monkey::command() {
    const QMenu* menu = oneOf(ui_.window().findChild<QMenuBar*>()->actions())->menu();
    for (QList<QAction*> actions; menu && !(actions = choicesIn(*menu)).isEmpty();) {
        QAction* action = oneOf(actions);
        menu = action->menu();
        if (!menu) {
            action->trigger();
        }
    }
    finishPopups();
}

void Monkey::choose(QMenu& menu) {
    if (const QList<QAction*> actions = choicesIn(menu); !actions.isEmpty()) {
        menu.setActiveAction(oneOf(actions));
        QTest::keyPress(QApplication::activePopupWidget(), Qt::Key_Return);
    }
}

void Monkey::finishPopups() {
    for (int round = 0; QWidget* popup = QApplication::activePopupWidget(); ++round) {
        const auto* box = qobject_cast<QComboBox*>(popup->parentWidget());
        if (round > 3 || oneIn(12)) {
            popup->close();
        } else if (auto* menu = qobject_cast<QMenu*>(popup)) {
            choose(*menu);
        } else if (box && box->count() > 0) {
            if (const int row = below(box->count()); !isBarred(box->itemText(row))) {
                box->view()->setCurrentIndex(box->model()->index(row, 0));
                QTest::keyPress(box->view(), Qt::Key_Return);
            }
        } else if (const QList<QWidget*> controls = controlsIn(*popup); !controls.isEmpty()) {
            workOnce(*oneOf(controls));
        }
        QCoreApplication::processEvents();
    }
    if (!ui_.window().isActiveWindow()) {
        ui_.window().activateWindow();
        ui_.waitUntil([this] { return ui_.window().isActiveWindow(); }, "the focus");
    }
}

} // namespace mw
