// A list of faults, in which a click goes to the setting and a likely fix is one more click.
#include "ui/shell/problems_panel.h"

#include "ui/document/job_document.h"
#include "ui/document/strings.h"
#include "ui/inspector/fault_list.h"
#include "ui/theme/controls.h"
#include "ui/theme/icons.h"

namespace mw {
namespace {

/// One wrong wire can make hundreds of faults, and each entry takes two milliseconds to lay out.
constexpr std::size_t pageSize = 8;

} // namespace

ProblemsPanel::ProblemsPanel(JobDocument& document) : document_(document) {
    columnLayout(this, 8);
}

void ProblemsPanel::setFaults(std::vector<Fault> faults) {
    std::ranges::stable_partition(faults, &Fault::isError);
    if (faults == faults_) {
        return;
    }
    faults_ = std::move(faults);
    isStale_ = true;
    if (isVisible()) {
        showEvent(nullptr);
    }
}

void ProblemsPanel::showEvent(QShowEvent* /*event*/) {
    if (std::exchange(isStale_, false)) {
        showPage(first_ < faults_.size() ? first_ : 0);
    }
}

void ProblemsPanel::showPage(std::size_t first) {
    first_ = first;
    clearLayout(layout());
    if (faults_.size() > pageSize) {
        layout()->addWidget(pager());
    }
    for (std::size_t index = first; index < std::min(first + pageSize, faults_.size()); ++index) {
        layout()->addWidget(entryFor(faults_[index]));
    }
}

QWidget* ProblemsPanel::pager() {
    const std::size_t end = std::min(first_ + pageSize, faults_.size());
    auto* bar = new QWidget;
    auto* row = rowLayout(bar, 12);
    row->addWidget(plainLabel(tr("%1 to %2 of %3").arg(first_ + 1).arg(end).arg(faults_.size()), "muted"));
    const auto addTurn = [&](const QString& text, std::size_t first) {
        QPushButton* button = textButton(text, "link", [this, text, first] {
            showPage(first);
            layout()->itemAt(0)->widget()->findChild<QPushButton*>(text)->setFocus();
        });
        button->setObjectName(text);
        row->addWidget(button);
    };
    addTurn(tr("Previous"), ((first_ > 0 ? first_ : faults_.size()) - 1) / pageSize * pageSize);
    addTurn(tr("Next"), end < faults_.size() ? end : 0);
    row->addStretch();
    return bar;
}

QWidget* ProblemsPanel::entryFor(const Fault& fault) {
    QPushButton* place =
        textButton(placeOf(fault, document_.job()), "place", [this, fault] { Q_EMIT faultChosen(fault); });
    place->setObjectName("place");
    place->setIconSize({20, 14});
    place->setToolTip(tr("Go to the setting"));
    place->setIcon(fault.isError() ? themedIcon("exclamation-circle-fill", &Colors::error)
                                   : themedIcon("exclamation-triangle-fill", &Colors::warning));
    auto* head = rowLayout(nullptr, 12);
    head->addWidget(place);
    if (fault.fix && !fault.fix->node.empty()) {
        head->addWidget(fixButton(*fault.fix, document_));
    }
    head->addStretch();
    QLabel* message = wrappedLabel(toQt(fault.message));
    message->setTextInteractionFlags(Qt::TextSelectableByMouse);
    message->setContentsMargins(26, 0, 0, 0);
    auto* entry = new QWidget;
    auto* layout = columnLayout(entry, 2);
    layout->addLayout(head);
    layout->addWidget(message);
    return entry;
}

} // namespace mw
