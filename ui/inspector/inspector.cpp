// The panel beside the canvas.
#include "ui/inspector/inspector.h"

#include "ui/document/open_job.h"
#include "ui/inspector/job_page.h"
#include "ui/inspector/node_page.h"
#include "ui/inspector/setting_editor.h"
#include "ui/theme/controls.h"

#include <QApplication>
#include <QScrollBar>
#include <QTimer>

namespace mw {
namespace {

void collectControls(QLayout* layout, std::vector<QWidget*>& controls) {
    for (int index = 0; layout && index < layout->count(); ++index) {
        QWidget* widget = layout->itemAt(index)->widget();
        if (!widget || (widget->focusPolicy() & Qt::TabFocus) == 0) {
            collectControls(widget ? widget->layout() : layout->itemAt(index)->layout(), controls);
        } else if (widget->isVisible() && widget->isEnabled()) {
            controls.push_back(widget);
        }
    }
}

} // namespace

Inspector::Inspector(OpenJob& job) : job_(job) {
    auto* content = new QWidget;
    auto* layout = columnLayout(content, 0, {14, 12, 14, 12});
    auto* holder = columnLayout();
    layout->addLayout(holder);
    layout->addStretch(1);
    holder_ = holder;
    scrollVertically(this, content);
    setMinimumWidth(320);
    connect(&job.document, &JobDocument::currentNodeChanged, this, &Inspector::showPage);
    // In the turn after the one that first paints the job, which has enough to do.
    QTimer::singleShot(0, this, [this] {
        QTimer::singleShot(0, this, [this] {
            if (!page_) {
                showPage();
            }
        });
    });
}

void Inspector::showPage() {
    clearLayout(holder_);
    if (const Node* node = job_.document.job().find(job_.document.currentNode())) {
        page_ = new NodePage(job_, *node, widget());
    } else {
        page_ = new JobPage(job_, widget());
    }
    holder_->addWidget(page_);
    page_->show();
    verticalScrollBar()->setValue(0);
}

bool Inspector::focusNextPrevChild(bool next) {
    std::vector<QWidget*> controls;
    collectControls(holder_, controls);
    if (controls.empty()) {
        // The page that had the focus is being taken away.
        return false;
    }
    if (!next) {
        std::ranges::reverse(controls);
    }
    const auto focused = std::ranges::find_if(
        controls, [](const QWidget* control) { return control->isAncestorOf(QApplication::focusWidget()); });
    QWidget* target = controls.end() - focused > 1 ? focused[1] : controls.front();
    target->setFocus(next ? Qt::TabFocusReason : Qt::BacktabFocusReason);
    ensureWidgetVisible(target);
    return true;
}

void Inspector::reveal(const std::string& setting) {
    if (!page_) {
        showPage();
    }
    auto* nodePage = dynamic_cast<NodePage*>(page_);
    QWidget* row = nodePage ? nodePage->reveal(setting) : nullptr;
    if (!nodePage && setting == environmentsSetting) {
        row = static_cast<JobPage*>(page_)->revealEnvironments();
    }
    if (!row) {
        row = page_->focusProxy();
        row->setFocus(Qt::TabFocusReason);
    }
    // A row that has just been unfolded has no place until the layout has run.
    QTimer::singleShot(0, row, [this, row] { ensureWidgetVisible(row); });
}

void Inspector::goTo(const Fault& fault) {
    reveal(fault.setting);
    for (QWidget* widget = page_->focusWidget(); widget != nullptr; widget = widget->parentWidget()) {
        if (auto* editor = dynamic_cast<SettingEditor*>(widget)) {
            editor->goTo(fault);
        }
    }
}

} // namespace mw
