// The panel beside the canvas.
#include "ui/inspector/inspector.h"

#include "ui/document/open_job.h"
#include "ui/inspector/job_page.h"
#include "ui/inspector/node_page.h"
#include "ui/inspector/setting_form.h"
#include "ui/theme/controls.h"

#include <QScrollBar>
#include <QTimer>

namespace mw {

Inspector::Inspector(OpenJob& job) : job_(job) {
    auto* content = new QWidget;
    auto* layout = columnLayout(content, 0, {14, 12, 14, 12});
    auto* holder = columnLayout();
    layout->addLayout(holder);
    layout->addStretch();
    holder_ = holder;
    scrollVertically(this, content);
    setMinimumWidth(320);
    connect(&job.document, &JobDocument::currentNodeChanged, this, &Inspector::showPage);
    showPage();
}

void Inspector::showPage() {
    clearLayout(holder_);
    if (const Node* node = job_.document.job().find(job_.document.currentNode())) {
        page_ = new NodePage(job_, *node);
    } else {
        page_ = new JobPage(job_);
    }
    holder_->addWidget(page_);
    page_->show();
    insertInTabOrder(page_->focusProxy(), page_);
    verticalScrollBar()->setValue(0);
}

void Inspector::reveal(const std::string& setting) {
    auto* nodePage = dynamic_cast<NodePage*>(page_);
    QWidget* row = nodePage ? nodePage->reveal(setting) : nullptr;
    if (!row) {
        row = page_->focusProxy();
        row->setFocus(Qt::TabFocusReason);
    }
    // A row that has just been unfolded has no place until the layout has run.
    QTimer::singleShot(0, row, [this, row] { ensureWidgetVisible(row); });
}

} // namespace mw
