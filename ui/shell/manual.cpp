#include "ui/shell/manual.h"

#include <QAbstractTextDocumentLayout>
#include <QRegularExpression>
#include <QScrollBar>
#include <QShortcut>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

namespace mw {
namespace {

constexpr const char* manualName = "manual";

QString anchorOf(const QString& heading) {
    static const QRegularExpression dropped(R"([^\w\- ])");
    return heading.toLower().remove(dropped).replace(' ', '-');
}

/// Qt's Markdown takes no style sheet, and sets everything tight.
void restyle(QTextDocument& page, const QPalette& palette) {
    constexpr int gap = 8;
    QTextCursor edit(&page);
    edit.beginEditBlock();
    for (QTextFrame* frame : page.rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame)) {
            QTextTableFormat format = table->format();
            format.setCellPadding(gap * 0.5);
            format.setCellSpacing(0);
            format.setBorder(0);
            table->setFormat(format);
        }
    }
    for (QTextBlock block = page.begin(); block.isValid(); block = block.next()) {
        QTextCursor cursor(block);
        if (QTextBlockFormat format = block.blockFormat();
            cursor.currentTable() == nullptr && !format.nonBreakableLines()) {
            format.setTopMargin(format.headingLevel() > 0 ? 3 * gap : gap);
            format.setBottomMargin(gap);
            cursor.setBlockFormat(format);
        }
        for (QTextLayout::FormatRange range : block.textFormats()) {
            if (range.format.isAnchor()) {
                range.format.setForeground(palette.link());
                cursor.setPosition(block.position() + range.start);
                cursor.setPosition(cursor.position() + range.length, QTextCursor::KeepAnchor);
                cursor.setCharFormat(range.format);
            }
        }
    }
    edit.endEditBlock();
}

class Manual : public QTextBrowser {
public:
    explicit Manual(QWidget& owner) : QTextBrowser(&owner) {
        setObjectName(manualName);
        setWindowFlag(Qt::Window);
        setWindowTitle(tr("Mapwright manual"));
        setAttribute(Qt::WA_DeleteOnClose);
        constexpr QSize readable(980, 700);
        resize(readable);
        constexpr int margin = 20;
        document()->setDocumentMargin(margin);
        connect(new QShortcut(QKeySequence::Cancel, this), &QShortcut::activated, this, &QWidget::close);
    }

private:
    /// Qt's Markdown gives headings no anchors.
    void doSetSource(const QUrl& page, QTextDocument::ResourceType /*type*/) override {
        QTextBrowser::doSetSource(page, QTextDocument::MarkdownResource);
        restyle(*document(), palette());
        for (QTextBlock block = document()->begin(); page.hasFragment() && block.isValid(); block = block.next()) {
            if (block.blockFormat().headingLevel() > 0 && anchorOf(block.text()) == page.fragment()) {
                // Asking for its size lays all of it out, so that the scroll bar has its whole range.
                document()->size();
                verticalScrollBar()->setValue(qRound(document()->documentLayout()->blockBoundingRect(block).top()));
                return;
            }
        }
    }

    QVariant loadResource(int type, const QUrl& name) override {
        QVariant given = QTextBrowser::loadResource(type, name);
        if (type != QTextDocument::ImageResource) {
            return given;
        }
        const QImage picture = QImage::fromData(given.toByteArray());
        return picture.scaledToWidth(std::min(picture.width(), width() * 9 / 10), Qt::SmoothTransformation);
    }
};

} // namespace

void showManual(QWidget& owner, const QString& page) {
    auto* manual = owner.findChild<QTextBrowser*>(manualName, Qt::FindDirectChildrenOnly);
    if (manual == nullptr) {
        manual = new Manual(owner);
    }
    manual->show();
    manual->setSource(QUrl("qrc:/manual/docs/" + page));
    manual->raise();
    manual->activateWindow();
}

} // namespace mw
