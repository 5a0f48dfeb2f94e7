// Works a real designer window with mouse and key events, as an analyst would, and reads what it shows.
#pragma once

#include "ui/canvas/canvas.h"
#include "ui/shell/main_window.h"
#include "ui/shell/workbench.h"

#include <QTemporaryDir>
#include <QTest>

class QTableView;

namespace mw {

/// A step that cannot be taken throws, which fails the test.
class Driver {
public:
    /// With settings and documents of its own. MAPWRIGHT_DARK picks the dark theme.
    Driver();

    /// Puts a new window in the place of this one, as when the designer is started again.
    void restart();
    MainWindow& window() { return *window_; }
    Workbench& bench() { return *window_->current(); }
    const Job& job() { return bench().job().document.job(); }
    std::string currentId() { return bench().job().document.currentNode(); }
    const Setting& setting(const std::string& node, const std::string& name) {
        return job().find(node)->settings[name];
    }

    QString path(const QString& name) const { return home_.filePath(name); }
    /// Copies an example into a folder of that name, and returns the job file.
    QString copyOf(const std::string& example, const QString& folder) const;
    QString write(const QString& name, const QByteArray& text) const;
    void open(const QString& file, const std::string& node = {});
    void waitUntil(const std::function<bool()>& done, const char* what);
    /// Until the servers have been tried, and the check and the preview are of the job as it is.
    void settle();
    /// Saves a picture, if MAPWRIGHT_SHOTS names a folder.
    void shot(const QString& name);

    void press(const QKeySequence& keys);
    void type(const QString& text);
    void click(QWidget* widget, std::optional<QPoint> point = {});
    /// The button in view with this text, accessible name or object name.
    QWidget* button(const QString& name);
    void drag(QWidget* widget, QPoint from, QPoint to, const std::function<void()>& beforeRelease = {});
    void drop(QMimeData& data, QPoint point);
    void dropFile(const QString& file, QPoint point);
    void chooseInMenu(const QString& text);
    /// Both answer the next modal dialog.
    void willName(const QString& file);
    void willAnswer(const QString& button);

    QWidget* canvas() { return bench().canvas().viewport(); }
    QPoint card(const std::string& node);
    QPoint port(const std::string& node, const std::string& name, PortEnd end);
    void select(const std::string& node);
    void wire(const std::string& from, const std::string& to, const std::string& input);
    std::string quickAdd(const QString& name);

    QWidget* control(const QString& setting);
    void fill(const QString& setting, const QString& text);
    void pick(const QString& setting, const QString& option);
    void pick(QWidget* picker, const QString& option);
    void clickCell(const QString& setting, const QString& row, int column);
    void pickInCell(const QString& setting, const QString& row, int column, const QString& option);
    void mapColumns(const std::string& from, const std::string& to);
    void changeLine(const std::string& to, const QString& choice);

    QTableView& grid();
    /// A column of the preview, with commas between the rows. Null is "∅".
    QString column(const QString& name);
    /// Whether a label or button in view has this in its text.
    bool shows(const QString& text);
    void run();

private:
    QPoint inWindow(QWidget* widget, QPoint point);

    QTemporaryDir home_;
    std::unique_ptr<MainWindow> window_;
};

/// Holds a SQLite file open. Rows come back with "|" between values and ";" between rows.
class Database {
public:
    explicit Database(const QString& file);
    ~Database();
    QString query(const QString& sql) const;

private:
    QString name_;
};

int runCommandLine(const QStringList& arguments);

} // namespace mw
