// Works a real designer window with mouse and key events.
#include "tests/ui/driver.h"

#include "core/examples/examples.h"
#include "ui/document/strings.h"
#include "ui/inspector/column_mapper.h"
#include "ui/inspector/field_grid.h"
#include "ui/inspector/inspector.h"
#include "ui/preview/preview_panel.h"
#include "ui/preview/rows_grid.h"
#include "ui/servers/sql_editor.h"
#include "ui/theme/theme.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QProcess>
#include <QSettings>
#include <QSqlError>
#include <QSqlQuery>
#include <QSqlRecord>

namespace mw {
namespace {

void require(bool holds, const QString& what) {
    if (!holds) {
        qWarning().noquote() << what;
        throw std::runtime_error(what.toStdString());
    }
}

/// A change of size climbs the widgets one event at a time, and a click must not be aimed before it has arrived.
void finishLayouts() {
    constexpr int deepestNesting = 20;
    for (int round = 0; round < deepestNesting; ++round) {
        QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    }
}

template <typename Widget = QWidget, typename Test>
Widget* inView(QWidget& parent, const QString& what, Test test) {
    QCoreApplication::processEvents();
    finishLayouts();
    for (Widget* widget : parent.findChildren<Widget*>()) {
        if (widget->isVisible() && test(widget)) {
            return widget;
        }
    }
    require(false, "Not in view: " + what);
    return nullptr;
}

ColumnMapper* mapperIn(QWidget& window) {
    return inView<ColumnMapper>(window, "a mapper", [](QWidget*) { return true; });
}

MapperSlot slotNamed(const MapperSheet& sheet, MapperSlot::End end, const std::string& name) {
    MapperSlot slot{end, 0};
    while (!sheet.isNewColumn(slot) && sheet.name(slot) != name) {
        ++slot.row;
    }
    require(slot.row < sheet.rowCount(end), "Not in the mapper: " + toQt(name));
    return slot;
}

void whenModal(const std::function<void(QWidget&)>& act) {
    QTimer::singleShot(10, qApp, [act] {
        if (QWidget* dialog = QApplication::activeModalWidget()) {
            act(*dialog);
        } else {
            whenModal(act);
        }
    });
}

} // namespace

Driver::Driver() {
    for (const char* variable : {"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"}) {
        qputenv(variable, home_.path().toUtf8());
    }
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, home_.path());
    QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    prepareApplication();
    chooseTheme(qEnvironmentVariableIsSet("MAPWRIGHT_DARK"));
    restart();
}

void Driver::restart() {
    window_.reset();
    window_ = std::make_unique<MainWindow>();
    window_->setGeometry(0, 0, 1366, 768);
    window_->show();
    require(QTest::qWaitForWindowExposed(window_.get()), "The window did not show");
    settle();
}

QString Driver::copyOf(const std::string& example, const QString& folder) const {
    return fromPath(copyExample(example, toPath(path(folder))));
}

QString Driver::write(const QString& name, const QByteArray& text) const {
    QFile file(path(name));
    require(file.open(QIODevice::WriteOnly) && file.write(text) == text.size(), "Cannot write " + name);
    return file.fileName();
}

void Driver::open(const QString& file, const std::string& node) {
    willName(file);
    press({"Ctrl+O"});
    settle();
    if (!node.empty()) {
        select(node);
    }
}

void Driver::waitUntil(const std::function<bool()>& done, const char* what) {
    if (!QTest::qWaitFor(done, 60'000)) {
        shot("stuck");
        require(false, QString("Never came: ") + what);
    }
}

void Driver::settle() {
    // With no window manager, nothing gives the window the focus back after a dialog.
    window_->activateWindow();
    waitUntil([this] { return window_->isActiveWindow(); }, "the focus");
    waitUntil([this] { return !window_->isOpening(); }, "the job");
    waitUntil(
        [] {
            const auto* box = dynamic_cast<SqlEditor*>(QApplication::focusWidget());
            return box == nullptr || !box->isTyping();
        },
        "a pause in the typing");
    waitUntil(
        [this] {
            return !window_->current() || (!bench().job().document.proposals().isWorking() &&
                                           !bench().job().connections.isTrying() && bench().job().check.isCurrent() &&
                                           (!bench().job().preview.rows() || bench().job().preview.rowsAreStale() ||
                                            bench().rows().isSettled()) &&
                                           !bench().job().preview.isWorking());
        },
        "the check and the preview");
    finishLayouts();
}

void Driver::shot(const QString& name) {
    if (const QString folder = qEnvironmentVariable("MAPWRIGHT_SHOTS"); !folder.isEmpty()) {
        QTest::qWait(30);
        require(QDir().mkpath(folder) && window_->grab().save(folder + '/' + name + ".png"), "Cannot save a picture");
    }
}

void Driver::press(const QKeySequence& keys) {
    QTest::keySequence(window_->windowHandle(), keys);
}

void Driver::type(const QString& text) {
    for (const QChar character : text) {
        if (character == '\n') {
            press(Qt::Key_Return);
        } else {
            QTest::keyClick(window_->windowHandle(), character.toLatin1());
        }
    }
}

QPoint Driver::inWindow(QWidget* widget, QPoint point) {
    if (auto* inspector = window_->current() ? bench().findChild<Inspector*>() : nullptr;
        inspector && inspector->isAncestorOf(widget)) {
        inspector->ensureVisible(0, widget->mapTo(inspector->widget(), point).y(), 0, 30);
    }
    return widget->mapTo(window_.get(), point);
}

void Driver::click(QWidget* widget, std::optional<QPoint> point) {
    QTest::mouseClick(window_->windowHandle(), Qt::LeftButton, {},
                      inWindow(widget, point.value_or(widget->rect().center())));
}

QWidget* Driver::button(const QString& name) {
    return inView<QAbstractButton>(*window_, name, [&](QAbstractButton* each) {
        return each->text() == name || each->accessibleName() == name || each->objectName() == name;
    });
}

void Driver::drag(QWidget* widget, QPoint from, QPoint to, const std::function<void()>& beforeRelease) {
    QWindow* target = window_->windowHandle();
    QTest::mousePress(target, Qt::LeftButton, {}, inWindow(widget, from));
    QTest::mouseMove(target, inWindow(widget, (from + to) / 2));
    QTest::mouseMove(target, inWindow(widget, to));
    if (beforeRelease) {
        beforeRelease();
    }
    QTest::mouseRelease(target, Qt::LeftButton, {}, inWindow(widget, to));
    settle();
}

void Driver::drop(QMimeData& data, QPoint point) {
    QDragEnterEvent enter(point, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDragMoveEvent move(point, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent release(point, Qt::CopyAction, &data, Qt::LeftButton, {});
    for (QEvent* event : std::initializer_list<QEvent*>{&enter, &move, &release}) {
        QApplication::sendEvent(canvas(), event);
    }
    settle();
}

void Driver::dropFile(const QString& file, QPoint point) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(file)});
    drop(data, point);
}

void Driver::chooseInMenu(const QString& text) {
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    require(menu != nullptr, "No menu is open");
    const auto actions = menu->actions();
    const auto action = std::ranges::find(actions, text, &QAction::text);
    require(action != actions.end(), "Not in the menu: " + text);
    QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(*action).center());
    settle();
}

void Driver::willName(const QString& file) {
    whenModal([file](QWidget& dialog) {
        auto* field = dialog.findChild<QLineEdit*>("fileNameEdit");
        field->setText(file);
        QTest::keyClick(field, Qt::Key_Return);
    });
}

void Driver::willAnswer(const QString& button) {
    whenModal([button](QWidget& dialog) {
        QTest::mouseClick(inView<QAbstractButton>(
                              dialog, button, [&](auto* each) { return each->text().remove('&').contains(button); }),
                          Qt::LeftButton);
    });
}

QPoint Driver::card(const std::string& node) {
    return bench().canvas().mapFromScene(bench().canvas().items().nodes().at(node)->pos() + QPointF(100, 25));
}

QPoint Driver::port(const std::string& node, const std::string& name, PortEnd end) {
    return bench().canvas().mapFromScene(bench().canvas().items().portPosition({node, name, end}));
}

void Driver::select(const std::string& node) {
    click(canvas(), card(node));
    settle();
    require(currentId() == node, "Not selected: " + toQt(node));
}

void Driver::wire(const std::string& from, const std::string& to, const std::string& input) {
    drag(canvas(), port(from, defaultPort, PortEnd::Output), port(to, input, PortEnd::Input) + QPoint(-6, 0));
}

std::string Driver::quickAdd(const QString& name) {
    press(Qt::Key_Tab);
    type(name + '\n');
    settle();
    return currentId();
}

QWidget* Driver::control(const QString& setting) {
    return inView(*window_, setting, [&](QWidget* each) { return each->property("setting") == setting; });
}

void Driver::fill(const QString& setting, const QString& text) {
    click(control(setting));
    press(QKeySequence::SelectAll);
    type(text);
    settle();
}

void Driver::pick(const QString& setting, const QString& option) {
    pick(control(setting), option);
}

void Driver::pick(QWidget* picker, const QString& option) {
    auto* box = qobject_cast<QComboBox*>(picker);
    require(box != nullptr, "No list is open for " + option);
    if (!box->view()->isVisible()) {
        click(box, QPoint(box->width() - 10, box->height() / 2));
    }
    require(box->view()->isVisible(), "The list did not open for " + option);
    const int row = box->findText(option);
    require(row >= 0, "Not on offer: " + option);
    QTest::keyClick(box->view(), Qt::Key_Home);
    for (int step = 0; step < row; ++step) {
        QTest::keyClick(box->view(), Qt::Key_Down);
    }
    QTest::keyClick(box->view(), Qt::Key_Return);
    QCoreApplication::processEvents();
    settle();
}

void Driver::clickCell(const QString& setting, const QString& row, int column) {
    auto* table = qobject_cast<FieldGrid*>(control(setting));
    int index = 0;
    while (index < table->rowCount() && table->cell(index, 0).text != row) {
        ++index;
    }
    require(index < table->rowCount(), "No row for " + row);
    table->scrollToItem(table->item(index, column));
    click(table->viewport(), table->visualItemRect(table->item(index, column)).center());
}

void Driver::pickInCell(const QString& setting, const QString& row, int column, const QString& option) {
    clickCell(setting, row, column);
    const auto* table = qobject_cast<FieldGrid*>(control(setting));
    pick(table->indexWidget(table->currentIndex()), option);
}

void Driver::mapColumns(const std::string& from, const std::string& to) {
    ColumnMapper* mapper = mapperIn(*window_);
    const MapperSheet& sheet = mapper->sheet();
    drag(mapper, sheet.box(slotNamed(sheet, MapperSlot::Left, from)).center().toPoint(),
         sheet.box(slotNamed(sheet, MapperSlot::Right, to)).center().toPoint());
}

void Driver::changeLine(const std::string& to, const QString& choice) {
    ColumnMapper* mapper = mapperIn(*window_);
    const MapperSheet& sheet = mapper->sheet();
    click(mapper, sheet.roleBox(sheet.lineOf(slotNamed(sheet, MapperSlot::Right, to)).value()).center().toPoint());
    chooseInMenu(choice);
}

QTableView& Driver::grid() {
    return *bench().findChild<RowsGrid*>("rows");
}

QString Driver::column(const QString& name) {
    const QAbstractItemModel& model = *grid().model();
    QStringList cells;
    for (int index = 0; index < model.columnCount(); ++index) {
        for (int row = 0; model.headerData(index, Qt::Horizontal) == name && row < model.rowCount(); ++row) {
            const QVariant cell = model.index(row, index).data();
            cells.append(cell.isValid() ? cell.toString() : "∅");
        }
    }
    return cells.join(',');
}

bool Driver::shows(const QString& text) {
    QCoreApplication::processEvents();
    return std::ranges::any_of(window_->findChildren<QWidget*>(), [&](const QWidget* each) {
        return each->isVisible() && !each->inherits("QLineEdit") && each->property("text").toString().contains(text);
    });
}

void Driver::run() {
    click(button("run"));
    waitUntil([this] { return bench().job().run.state() != JobRun::State::Running; }, "the end of the run");
    settle();
}

Database::Database(const QString& file) : name_(QString::number(reinterpret_cast<quintptr>(this))) {
    QSqlDatabase database = QSqlDatabase::addDatabase("QSQLITE", name_);
    database.setDatabaseName(file);
    require(database.open(), "Cannot open " + file);
}

Database::~Database() {
    QSqlDatabase::removeDatabase(name_);
}

QString Database::query(const QString& sql) const {
    QSqlQuery result(QSqlDatabase::database(name_));
    const bool done = result.exec(sql);
    require(done, result.lastError().text());
    QStringList rows;
    while (result.next()) {
        QStringList values;
        for (int index = 0; index < result.record().count(); ++index) {
            values.append(result.isNull(index) ? "∅" : result.value(index).toString());
        }
        rows.append(values.join('|'));
    }
    return rows.join(';');
}

int runCommandLine(const QStringList& arguments) {
    return QProcess::execute(MAPWRIGHT_PROGRAM, arguments);
}

} // namespace mw
