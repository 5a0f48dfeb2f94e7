// A box for one expression, which colours it, completes its words and underlines its fault.
#pragma once

#include "core/base/fault.h"
#include "ui/inspector/expressions/completion.h"
#include "ui/servers/sql_editor.h"

#include <QPointer>

class QLabel;
class QTreeWidget;

namespace mw {

class ExpressionBox : public SqlEditor {
public:
    static constexpr int faultIndicator = 8;

    ExpressionBox(QString hint, std::function<Vocabulary()> vocabulary);
    ~ExpressionBox() override;

    /// If the text is another, as after an undo, the cursor goes to where it differs.
    void showExpression(const std::string& source);
    void underline(const std::optional<TextSpan>& span);
    void selectSpan(TextSpan span);
    /// In place of the selection, with its bracket open.
    void insertCall(const std::string& name, const Function& function);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    std::string beforeCursor() const;
    void makeHelpers();
    void offer(bool isAsked);
    bool steerChoices(int key);
    bool isTypedOut(const Completion& choice) const;
    bool takeChoice();
    void closeChoices();
    void showCallTip();
    void placeHelpers();

    std::function<Vocabulary()> vocabulary_;
    Completions offered_;
    /// Both float over the window, and never take the focus.
    QPointer<QTreeWidget> choices_;
    QPointer<QLabel> callTip_;
};

} // namespace mw
