// A box for SQL, highlighted in the colours of the theme.
#pragma once

#include <QTimer>
#include <Qsci/qsciscintilla.h>

#include <functional>

namespace mw {

class SqlEditor : public QsciScintilla {
public:
    /// In place of a number of lines: it takes the room that it is given, and scrolls both ways.
    static constexpr int fillsItsPlace = 0;

    /// It grows with its text, from `lines` to about twice that. It owns `lexer`, which is SQL's if none is given.
    explicit SqlEditor(int lines, QString hint = {}, QsciLexer* lexer = nullptr);

    /// Unlike typing, this is not announced as a change.
    void showSql(const QString& sql);
    /// Half-typed SQL should not reach a server, so this waits for a pause, a shortcut or the focus to leave.
    void whenTypingPauses(std::function<void()> apply, int pauseMs = 800);
    /// It holds text that has not been applied yet.
    bool isTyping() const { return pause_.isActive(); }

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void takeTheme();
    void fitHeight();
    void applyNow();

    int lines_;
    QString hint_;
    QTimer pause_;
    std::function<void()> apply_;
};

} // namespace mw
