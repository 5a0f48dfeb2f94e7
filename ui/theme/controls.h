// The small widgets of the designer. Whatever text they are given, they show as plain text.
#pragma once

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>

#include <functional>

class QScrollArea;

namespace mw {

/// For a tooltip, which would otherwise take markup in the text for rich text.
QString plainTip(const QString& text);
/// For a button, tab or menu item, which would otherwise take "&" for a shortcut.
QString withoutMnemonic(QString text);

/// Picks one of the looks in designer.qss.
void setLook(QWidget* widget, const char* look);
QLabel* plainLabel(const QString& text = {}, const char* look = "");
QLabel* wrappedLabel(const QString& text = {}, const char* look = "");
QPushButton* textButton(const QString& text, const char* look, const std::function<void()>& onClick);
QToolButton* iconButton(const QString& icon, const QString& purpose, const std::function<void()>& onClick);
QWidget* horizontalRule();
/// Makes `content` scroll up and down in `area`, and follow its width.
void scrollVertically(QScrollArea* area, QWidget* content);

QVBoxLayout* columnLayout(QWidget* owner = nullptr, int spacing = 0, QMargins margins = {});
QHBoxLayout* rowLayout(QWidget* owner = nullptr, int spacing = 0, QMargins margins = {});
/// Safe to call from a signal of one of the widgets that go.
void clearLayout(QLayout* layout);

/// A list to pick from, which scrolling past never changes.
class Picker : public QComboBox {
public:
    /// What is shown, and what it stands for.
    using Options = std::vector<std::pair<QString, QString>>;

    explicit Picker(QWidget* parent = nullptr);
    /// A `value` that is not among the options is shown all the same.
    void offer(Options options, const QString& value);
    QString value() const { return currentData().toString(); }
    void showPopup() override;

protected:
    void wheelEvent(QWheelEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    Options options_;
};

/// A strip with a message and one thing to do about it. Hidden while it has nothing to say.
class Notice : public QFrame {
public:
    enum class Tone { Warning, Error };

    Notice(Tone tone, const QString& action, const std::function<void()>& onAction);
    void say(const QString& message);

private:
    QLabel* message_;
};

} // namespace mw
