// The first page.
#include "ui/shell/start_page.h"

#include "core/examples/examples.h"
#include "core/job/job_file.h"
#include "ui/document/strings.h"
#include "ui/shell/job_library.h"
#include "ui/theme/controls.h"
#include "ui/theme/icons.h"

#include <QDir>

namespace mw {
namespace {

constexpr int pageWidth = 960;
constexpr int cardsInRow = 3;

} // namespace

StartPage::StartPage() : recent_(columnLayout(nullptr, 2)) {
    QLabel* logo = plainLabel();
    logo->setPixmap(applicationIcon().pixmap(QSize(44, 44)));
    auto* title = rowLayout(nullptr, 14);
    title->addWidget(logo);
    title->addWidget(plainLabel("Mapwright", "hero"), 1);

    QPushButton* newJob = textButton(tr("New job"), "primary", [this] { Q_EMIT newWanted(); });
    auto* buttons = rowLayout(nullptr, 8);
    buttons->addWidget(newJob);
    buttons->addWidget(textButton(tr("Open a job…"), "", [this] { Q_EMIT openWanted(); }));
    buttons->addStretch();
    setFocusProxy(newJob);

    auto* cards = new QGridLayout;
    cards->setSpacing(12);
    for (int index = 0; const Example& example : examples()) {
        cards->addWidget(exampleCard(example), index / cardsInRow, index % cardsInRow);
        ++index;
    }

    auto* column = new QWidget;
    column->setFixedWidth(pageWidth);
    auto* layout = columnLayout(column, 12, {0, 32, 0, 24});
    layout->addLayout(title);
    layout->addWidget(
        plainLabel(tr("Design a warehouse load, and see the flag of every row before anything is written.")));
    layout->addSpacing(4);
    layout->addLayout(buttons);
    layout->addSpacing(20);
    layout->addWidget(plainLabel(tr("Examples"), "title"));
    layout->addLayout(cards);
    layout->addSpacing(20);
    layout->addWidget(plainLabel(tr("Recent jobs"), "title"));
    layout->addLayout(recent_);
    layout->addStretch();

    auto* page = new QFrame;
    page->setObjectName("startPage");
    rowLayout(page)->addWidget(column);
    scrollVertically(this, page);
}

QWidget* StartPage::exampleCard(const Example& example) {
    QPushButton* card = textButton({}, "card", [this, &example] { Q_EMIT exampleChosen(example); });
    card->setObjectName(toQt(example.name));
    card->setAccessibleName(toQt(example.title));
    card->setFixedHeight(156);
    auto* layout = columnLayout(card, 6, {18, 16, 18, 14});
    layout->addWidget(plainLabel(toQt(example.title), "title"));
    layout->addWidget(wrappedLabel(toQt(example.summary)));
    layout->addStretch();
    layout->addWidget(plainLabel(tr("Opens a working copy, with its data"), "muted"));
    return card;
}

void StartPage::showEvent(QShowEvent* event) {
    clearLayout(recent_);
    const QStringList files = recentJobs();
    for (const QString& file : files) {
        const QFileInfo info(file);
        QPushButton* open =
            textButton(info.fileName().remove(jobSuffix), "link", [this, file] { Q_EMIT recentChosen(file); });
        open->setIconSize({20, 15});
        open->setIcon(themedIcon("file-earmark-text"));
        auto* row = rowLayout(nullptr, 10);
        row->addWidget(open);
        row->addWidget(
            plainLabel(fontMetrics().elidedText(fromHome(info.path()), Qt::ElideMiddle, pageWidth * 2 / 3), "muted"),
            1);
        recent_->addLayout(row);
    }
    if (files.isEmpty()) {
        recent_->addWidget(plainLabel(tr("Jobs that you open or save will be listed here."), "muted"));
    }
    QScrollArea::showEvent(event);
}

} // namespace mw
