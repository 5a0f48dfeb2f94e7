// A box for one expression.
#include "ui/inspector/expressions/expression_box.h"

#include "core/base/text.h"
#include "core/expr/function.h"
#include "core/expr/tokens.h"
#include "ui/document/strings.h"
#include "ui/theme/controls.h"
#include "ui/theme/theme.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QTreeWidget>
#include <Qsci/qscilexercustom.h>
#include <Qsci/qscilexersql.h>

namespace mw {
namespace {

constexpr int linesAtFirst = 3;
constexpr int mostChoices = 300;
constexpr int choicesInView = 7;

/// Uses the numbers of SQL's styles, which the theme has colours for.
int styleOf(const Token& token, const Token& next) {
    using Sql = QsciLexerSQL;
    switch (token.kind) {
    case Token::Kind::Word:
        if (std::ranges::count(reservedWords(), token.text) > 0) {
            return Sql::Keyword;
        }
        return next.kind == Token::Kind::Mark && next.text == "(" ? Sql::KeywordSet5 : Sql::Default;
    case Token::Kind::Text:
        return Sql::SingleQuotedString;
    case Token::Kind::Number:
    case Token::Kind::Parameter:
        return Sql::Number;
    case Token::Kind::Comment:
        return Sql::Comment;
    case Token::Kind::Unclosed:
        return token.text == "'" ? Sql::SingleQuotedString : Sql::Default;
    default:
        return Sql::Default;
    }
}

class ExpressionLexer : public QsciLexerCustom {
public:
    const char* language() const override { return "Expression"; }
    QString description(int style) const override {
        return style <= QsciLexerSQL::KeywordSet5 ? QString::number(style) : QString();
    }

    void styleText(int /*start*/, int /*end*/) override {
        const std::vector<Token> tokens = tokenize(editor()->text().toStdString());
        startStyling(0);
        std::size_t done = 0;
        for (std::size_t at = 0; at < tokens.size(); ++at) {
            const TextSpan span = tokens[at].span;
            setStyling(static_cast<int>(span.start - done), QsciLexerSQL::Default);
            setStyling(static_cast<int>(span.end - span.start),
                       styleOf(tokens[at], tokens[std::min(at + 1, tokens.size() - 1)]));
            done = span.end;
        }
    }
};

} // namespace

ExpressionBox::ExpressionBox(QString hint, std::function<Vocabulary()> vocabulary)
    : SqlEditor(linesAtFirst, std::move(hint), new ExpressionLexer), vocabulary_(std::move(vocabulary)) {
    indicatorDefine(SquiggleIndicator, faultIndicator);
    connect(this, &QsciScintilla::cursorPositionChanged, this, &ExpressionBox::showCallTip);
    // The box moves when the inspector scrolls, and is painted then.
    connect(this, &QsciScintillaBase::SCN_PAINTED, this, &ExpressionBox::placeHelpers, Qt::QueuedConnection);
}

ExpressionBox::~ExpressionBox() {
    delete choices_;
    delete callTip_;
}

void ExpressionBox::showExpression(const std::string& source) {
    const std::string old = text().toStdString();
    if (source != old) {
        const auto sameEnd = std::mismatch(source.rbegin(), source.rend(), old.rbegin(), old.rend()).first;
        const auto sameStart = std::ranges::mismatch(source, old).in1;
        showSql(toQt(source));
        SendScintilla(SCI_GOTOPOS, std::max(sameEnd.base(), sameStart) - source.begin());
        closeChoices();
    }
}

void ExpressionBox::underline(const std::optional<TextSpan>& span) {
    setIndicatorForegroundColor(colors().error, faultIndicator);
    SendScintilla(SCI_SETINDICATORCURRENT, faultIndicator);
    SendScintilla(SCI_INDICATORCLEARRANGE, 0, static_cast<long>(length()));
    if (span) {
        // What is missing at the end has no width, so the last character stands for it.
        const long end = std::min<long>(static_cast<long>(std::max(span->end, span->start + 1)), length());
        const long start = std::min(static_cast<long>(span->start), SendScintilla(SCI_POSITIONBEFORE, end));
        SendScintilla(SCI_INDICATORFILLRANGE, start, end - start);
    }
}

void ExpressionBox::selectSpan(TextSpan span) {
    SendScintilla(SCI_SETSEL, span.start, static_cast<long>(span.end));
}

void ExpressionBox::insertCall(const std::string& name, const Function& function) {
    const bool hasBracket = SendScintilla(SCI_GETCHARAT, SendScintilla(SCI_GETSELECTIONEND)) == '(';
    replaceSelectedText(toQt(name + (hasBracket ? "" : function.parameters.empty() ? "()" : "(")));
    showCallTip();
}

std::string ExpressionBox::beforeCursor() const {
    return text().toStdString().substr(0, SendScintilla(SCI_GETCURRENTPOS));
}

void ExpressionBox::keyPressEvent(QKeyEvent* event) {
    const bool isChoosing = !offered_.choices.empty();
    if (isChoosing && steerChoices(event->key())) {
        return;
    }
    if (event->key() == Qt::Key_Space && event->modifiers() == Qt::ControlModifier) {
        offer(true);
        return;
    }
    SqlEditor::keyPressEvent(event);
    const bool isTyped = !event->text().isEmpty() && event->text().back().isPrint();
    if (isTyped || (isChoosing && event->key() == Qt::Key_Backspace)) {
        offer(false);
    } else if (event->key() != Qt::Key_Shift) {
        closeChoices();
    }
}

void ExpressionBox::mousePressEvent(QMouseEvent* event) {
    SqlEditor::mousePressEvent(event);
    closeChoices();
}

void ExpressionBox::focusOutEvent(QFocusEvent* event) {
    SqlEditor::focusOutEvent(event);
    closeChoices();
}

void ExpressionBox::hideEvent(QHideEvent* event) {
    SqlEditor::hideEvent(event);
    closeChoices();
}

void ExpressionBox::makeHelpers() {
    if (choices_) {
        return;
    }
    callTip_ = wrappedLabel();
    callTip_->setObjectName("callTip");
    callTip_->setParent(window());
    callTip_->setAttribute(Qt::WA_TransparentForMouseEvents);
    choices_ = new QTreeWidget(window());
    choices_->setObjectName("completions");
    choices_->setColumnCount(2);
    choices_->setHeaderHidden(true);
    choices_->setRootIsDecorated(false);
    choices_->setUniformRowHeights(true);
    choices_->header()->setStretchLastSection(false);
    choices_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    choices_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    choices_->setFocusPolicy(Qt::NoFocus);
    connect(choices_, &QTreeWidget::clicked, this, &ExpressionBox::takeChoice);
}

void ExpressionBox::offer(bool isAsked) {
    offered_ = completionsAfter(beforeCursor(), vocabulary_(), isAsked);
    offered_.choices.resize(std::min<std::size_t>(offered_.choices.size(), mostChoices));
    if (offered_.choices.empty() || (offered_.choices.size() == 1 && isTypedOut(offered_.choices.front()))) {
        closeChoices();
        return;
    }
    makeHelpers();
    choices_->clear();
    for (const Completion& choice : offered_.choices) {
        auto* item = new QTreeWidgetItem(choices_, {toQt(choice.text), choice.detail + ' '});
        item->setForeground(1, colors().muted);
        item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    }
    choices_->setCurrentItem(choices_->topLevelItem(0));
    choices_->show();
    choices_->raise();
    showCallTip();
}

bool ExpressionBox::steerChoices(int key) {
    const int count = choices_->topLevelItemCount();
    switch (key) {
    case Qt::Key_Up:
    case Qt::Key_Down:
        choices_->setCurrentItem(
            choices_->topLevelItem((choices_->currentIndex().row() + (key == Qt::Key_Up ? count - 1 : 1)) % count));
        showCallTip();
        return true;
    case Qt::Key_Tab:
    case Qt::Key_Return:
    case Qt::Key_Enter:
        return takeChoice();
    case Qt::Key_Escape:
        closeChoices();
        return true;
    default:
        return false;
    }
}

bool ExpressionBox::isTypedOut(const Completion& choice) const {
    const std::string typed = beforeCursor();
    return choice.function == nullptr &&
           folded(typed.substr(std::min(offered_.start, typed.size()))) == folded(choice.text);
}

/// False if the word was whole already, so that the key can do what it usually does.
bool ExpressionBox::takeChoice() {
    const Completion choice = offered_.choices.at(choices_->currentIndex().row());
    const std::string typed = beforeCursor();
    TextSpan word{std::min(offered_.start, typed.size()), typed.size()};
    const bool isWhole = isTypedOut(choice);
    closeChoices();
    if (isWhole) {
        return false;
    }
    const char next = static_cast<char>(SendScintilla(SCI_GETCHARAT, word.end));
    const char first = typed[word.start];
    word.end += (first == '"' && next == '"') || (first == '[' && next == ']') ? 1 : 0;
    selectSpan(word);
    if (choice.function != nullptr) {
        insertCall(choice.text, *choice.function);
    } else {
        replaceSelectedText(toQt(choice.text));
    }
    return true;
}

void ExpressionBox::closeChoices() {
    offered_ = {};
    if (choices_) {
        choices_->hide();
    }
    showCallTip();
}

void ExpressionBox::showCallTip() {
    const Function* function =
        offered_.choices.empty() ? nullptr : offered_.choices[choices_->currentIndex().row()].function;
    if (function == nullptr && hasFocus() && isVisible()) {
        function = openCallIn(beforeCursor());
    }
    if (function != nullptr) {
        makeHelpers();
        callTip_->setText(toQt(function->usage() + '\n' + function->help));
        callTip_->raise();
    }
    if (callTip_) {
        callTip_->setVisible(function != nullptr);
        placeHelpers();
    }
}

void ExpressionBox::placeHelpers() {
    if (!choices_) {
        return;
    }
    const QPoint corner = mapTo(window(), QPoint());
    const int tipHeight = callTip_->heightForWidth(width());
    callTip_->setGeometry(corner.x(), corner.y() - tipHeight - 2, width(), tipHeight);
    const int lineTop =
        corner.y() + static_cast<int>(SendScintilla(SCI_POINTYFROMPOSITION, 0, SendScintilla(SCI_GETCURRENTPOS)));
    const int listHeight = std::min(choices_->topLevelItemCount(), choicesInView) * choices_->sizeHintForRow(0) + 2;
    const int below = lineTop + textHeight(0) + 7;
    choices_->setGeometry(corner.x(), below + listHeight <= window()->height() ? below : lineTop - listHeight, width(),
                          listHeight);
}

} // namespace mw
