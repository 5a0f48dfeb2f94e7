// A box for SQL, highlighted in the colours of the theme.
#include "ui/servers/sql_editor.h"

#include "ui/theme/theme.h"

#include <QFontDatabase>
#include <QKeyEvent>
#include <QPainter>
#include <Qsci/qscilexersql.h>

namespace mw {

SqlEditor::SqlEditor(int lines, QString hint, QsciLexer* lexer) : lines_(lines), hint_(std::move(hint)) {
    setProperty("look", "sql");
    setUtf8(true);
    setEolMode(EolUnix);
    lexer = lexer != nullptr ? lexer : new QsciLexerSQL;
    lexer->setParent(this);
    setLexer(lexer);
    setMargins(0);
    setWrapMode(lines == fillsItsPlace ? WrapNone : WrapWord);
    setAutoIndent(true);
    setTabWidth(4);
    setBraceMatching(SloppyBraceMatch);
    setHorizontalScrollBarPolicy(lines == fillsItsPlace ? Qt::ScrollBarAsNeeded : Qt::ScrollBarAlwaysOff);
    setScrollWidthTracking(true);
    setMinimumWidth(1);
    // Undo is the document's.
    SendScintilla(SCI_SETUNDOCOLLECTION, 0UL);
    takeTheme();
    fitHeight();
    connect(this, &QsciScintilla::textChanged, this, &SqlEditor::fitHeight);
    // Lines are wrapped as they are painted.
    connect(this, &QsciScintillaBase::SCN_PAINTED, this, &SqlEditor::fitHeight, Qt::QueuedConnection);
}

void SqlEditor::showSql(const QString& sql) {
    if (sql != text()) {
        const QSignalBlocker notTyped(this);
        setText(sql);
        fitHeight();
    }
}

void SqlEditor::whenTypingPauses(std::function<void()> apply, int pauseMs) {
    apply_ = std::move(apply);
    pause_.setSingleShot(true);
    pause_.setInterval(pauseMs);
    connect(this, &QsciScintilla::textChanged, &pause_, qOverload<>(&QTimer::start));
    connect(&pause_, &QTimer::timeout, this, apply_);
}

void SqlEditor::applyNow() {
    if (isTyping()) {
        pause_.stop();
        apply_();
    }
}

void SqlEditor::fitHeight() {
    if (lines_ == fillsItsPlace) {
        return;
    }
    const auto wrapped = static_cast<int>(SendScintilla(SCI_VISIBLEFROMDOCLINE, lines()));
    setFixedHeight(
        std::clamp(wrapped + 1, lines_, std::max(lines_, isReadOnly() ? 0 : 2 * lines_ + 2)) * textHeight(0) + 10);
}

void SqlEditor::takeTheme() {
    using Sql = QsciLexerSQL;
    const Colors& c = colors();
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPointSizeF(12.0 * 72 / logicalDpiY());
    lexer()->setDefaultFont(font);
    lexer()->setDefaultPaper(c.surface);
    lexer()->setDefaultColor(c.text);
    lexer()->setFont(font);
    lexer()->setPaper(c.surface);
    lexer()->setColor(c.text);
    lexer()->setColor(c.accent, Sql::Keyword);
    lexer()->setColor(categoryColor(Category::Lookup).lighter(isDarkTheme() ? 140 : 100), Sql::KeywordSet5);
    lexer()->setColor(c.warning, Sql::Number);
    lexer()->setColor(c.good, Sql::SingleQuotedString);
    for (const int style : {Sql::Comment, Sql::CommentLine, Sql::CommentDoc}) {
        lexer()->setColor(c.muted, style);
    }
    SendScintilla(SCI_STYLESETBACK, STYLE_DEFAULT, c.surface);
    setCaretForegroundColor(c.text);
    setSelectionBackgroundColor(c.accent);
    setSelectionForegroundColor(c.onAccent);
    setMatchedBraceBackgroundColor(c.accentSoft);
    setMatchedBraceForegroundColor(c.text);
    setUnmatchedBraceBackgroundColor(c.errorSoft);
    setUnmatchedBraceForegroundColor(c.error);
}

bool SqlEditor::event(QEvent* event) {
    // A form that is being hidden may be in the middle of an undo.
    if (event->type() == QEvent::FocusOut && isVisible()) {
        applyNow();
    }
    // Scintilla would keep keys such as Ctrl+L from the menus, for commands that nobody expects here.
    if (event->type() == QEvent::ShortcutOverride) {
        const auto* key = static_cast<QKeyEvent*>(event);
        const bool isCommand = key->modifiers().testFlag(Qt::ControlModifier) && key->key() < Qt::Key_Escape;
        const bool isFunction = key->key() >= Qt::Key_F1 && key->key() <= Qt::Key_F35;
        if (isFunction || (isCommand && !QList<int>{Qt::Key_A, Qt::Key_C, Qt::Key_V, Qt::Key_X}.contains(key->key()))) {
            applyNow();
            return false;
        }
    }
    const bool handled = QsciScintilla::event(event);
    if (event->type() == QEvent::StyleChange && lexer() != nullptr) {
        takeTheme();
    }
    return handled;
}

void SqlEditor::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Tab || event->key() == Qt::Key_Backtab) {
        // Scintilla's own keeps the focus.
        QWidget::focusNextPrevChild(event->key() == Qt::Key_Tab); // NOLINT(bugprone-parent-virtual-call)
    } else if (event->key() == Qt::Key_Escape) {
        event->ignore();
    } else if (const QList<uint> letters = event->text().toUcs4(); letters.size() > 1) {
        // Quick typing can arrive as one event, and Scintilla throws on one that has several letters beyond ASCII.
        for (const char32_t letter : letters) {
            QKeyEvent single(QEvent::KeyPress, event->key(), event->modifiers(), QString::fromUcs4(&letter, 1));
            QsciScintilla::keyPressEvent(&single);
        }
    } else {
        QsciScintilla::keyPressEvent(event);
    }
}

void SqlEditor::paintEvent(QPaintEvent* event) {
    QsciScintilla::paintEvent(event);
    if (length() == 0 && !hasFocus()) {
        QPainter painter(viewport());
        painter.setPen(colors().muted);
        painter.setFont(uiFont(12));
        painter.drawText(viewport()->rect().adjusted(3, 0, 0, 0), Qt::TextWordWrap, hint_);
    }
}

} // namespace mw
