// The small widgets of the designer.
#include "ui/theme/controls.h"

#include "ui/theme/icons.h"

#include <QListView>
#include <QPainter>
#include <QScrollArea>
#include <QStandardItemModel>
#include <QStyledItemDelegate>
#include <QWheelEvent>

namespace mw {
namespace {

template <typename Layout>
Layout* boxLayout(QWidget* owner, int spacing, QMargins margins) {
    auto* layout = new Layout(owner);
    layout->setSpacing(spacing);
    layout->setContentsMargins(margins);
    return layout;
}

} // namespace

QString plainTip(const QString& text) {
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

QString withoutMnemonic(QString text) {
    return text.replace('&', "&&");
}

void setLook(QWidget* widget, const char* look) {
    if (widget->property("look").toString() != look) {
        widget->setProperty("look", look);
        widget->style()->unpolish(widget);
        widget->style()->polish(widget);
    }
}

QLabel* plainLabel(const QString& text, const char* look) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("look", look);
    return label;
}

QLabel* wrappedLabel(const QString& text, const char* look) {
    QLabel* label = plainLabel(text, look);
    label->setWordWrap(true);
    // A long path has no place to break, and must not widen its panel.
    label->setMinimumWidth(1);
    return label;
}

QPushButton* textButton(const QString& text, const char* look, const std::function<void()>& onClick) {
    auto* button = new QPushButton(withoutMnemonic(text));
    button->setProperty("look", look);
    button->setCursor(Qt::PointingHandCursor);
    button->setAutoDefault(true);
    QObject::connect(button, &QPushButton::clicked, button, onClick);
    return button;
}

QToolButton* iconButton(const QString& icon, const QString& purpose, const std::function<void()>& onClick) {
    auto* button = new QToolButton;
    button->setIcon(themedIcon(icon));
    button->setIconSize({14, 14});
    button->setToolTip(plainTip(purpose));
    button->setAccessibleName(purpose);
    QObject::connect(button, &QToolButton::clicked, button, onClick);
    return button;
}

QWidget* horizontalRule() {
    auto* rule = new QFrame;
    rule->setObjectName("rule");
    rule->setFixedHeight(1);
    return rule;
}

void scrollVertically(QScrollArea* area, QWidget* content) {
    area->setWidget(content);
    area->setWidgetResizable(true);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setFocusPolicy(Qt::NoFocus);
}

QVBoxLayout* columnLayout(QWidget* owner, int spacing, QMargins margins) {
    return boxLayout<QVBoxLayout>(owner, spacing, margins);
}

QHBoxLayout* rowLayout(QWidget* owner, int spacing, QMargins margins) {
    return boxLayout<QHBoxLayout>(owner, spacing, margins);
}

void clearLayout(QLayout* layout) {
    while (QLayoutItem* item = layout->takeAt(0)) {
        if (QWidget* widget = item->widget()) {
            widget->hide();
            widget->deleteLater();
        } else if (QLayout* inner = item->layout()) {
            clearLayout(inner);
        }
        delete item;
    }
}

Picker::Picker(QWidget* parent) : QComboBox(parent) {
    setFocusPolicy(Qt::StrongFocus);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(4);
    setInsertPolicy(NoInsert);
    setMaxVisibleItems(16);
    static_cast<QListView*>(view())->setUniformItemSizes(true);
}

void Picker::offer(Options options, const QString& value) {
    const bool listed = std::ranges::any_of(options, [&](const auto& option) { return option.second == value; });
    if (!listed && !value.isEmpty() && !isEditable()) {
        options.emplace_back(value, value);
    }
    const bool relisted = options != options_;
    if (relisted) {
        options_ = std::move(options);
        clear();
        QList<QStandardItem*> items;
        for (const auto& [text, meaning] : options_) {
            items.emplace_back(new QStandardItem(text))->setData(meaning, Qt::UserRole);
        }
        static_cast<QStandardItemModel*>(model())->invisibleRootItem()->appendRows(items);
    }
    if (!isEditable()) {
        setCurrentIndex(findData(value));
    } else if (currentText() != value) {
        setCurrentIndex(findData(value));
        setEditText(value);
    }
}

void Picker::showPopup() {
    // Not sooner, since a form has many lists, of perhaps hundreds of columns, that are never opened.
    if (!qobject_cast<QStyledItemDelegate*>(itemDelegate())) {
        setItemDelegate(new QStyledItemDelegate(this));
    }
    int widest = 0;
    for (int index = 0; index < count(); ++index) {
        widest = std::max(widest, fontMetrics().horizontalAdvance(itemText(index)));
    }
    view()->setMinimumWidth(std::min(widest + 48, 480));
    QComboBox::showPopup();
}

void Picker::wheelEvent(QWheelEvent* event) {
    event->ignore();
}

void Picker::paintEvent(QPaintEvent* event) {
    QComboBox::paintEvent(event);
    QPainter painter(this);
    paintIcon(painter, QRectF(width() - 19, height() / 2.0 - 5, 11, 11), "chevron-down", colors().muted);
}

Notice::Notice(Tone tone, const QString& action, const std::function<void()>& onAction) : message_(wrappedLabel()) {
    setObjectName(tone == Tone::Error ? "errorNotice" : "notice");
    message_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* layout = rowLayout(this, 12, {14, 6, 10, 6});
    layout->addWidget(message_, 1);
    layout->addWidget(textButton(action, "link", onAction));
    hide();
}

void Notice::say(const QString& message) {
    message_->setText(message);
    setVisible(!message.isEmpty());
}

} // namespace mw
