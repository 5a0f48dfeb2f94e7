// A box for SQL, highlighted in the colours of the theme.
#pragma once

#include <Qsci/qsciscintilla.h>

namespace mw {

class SqlEditor : public QsciScintilla {
public:
    /// It grows with its text, from `lines` to about twice that.
    explicit SqlEditor(int lines, QString hint = {});

    /// Unlike typing, this is not announced as a change.
    void showSql(const QString& sql);

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void takeTheme();
    void fitHeight();

    int lines_;
    QString hint_;
};

} // namespace mw
