// A list of faults, in which a click goes to the setting and a likely fix is one more click.
#include "ui/shell/problems_panel.h"

#include "ui/document/job_document.h"
#include "ui/document/strings.h"
#include "ui/inspector/fault_list.h"
#include "ui/theme/controls.h"
#include "ui/theme/icons.h"

namespace mw {
ProblemsPanel::ProblemsPanel(JobDocument& document) : document_(document) {
    columnLayout(this, 8);
}

void ProblemsPanel::setFaults(std::vector<Fault> faults) {
    std::ranges::stable_partition(faults, &Fault::isError);
    if (faults == faults_) {
        return;
    }
    faults_ = std::move(faults);
    clearLayout(layout());
    for (const Fault& fault : faults_) {
        layout()->addWidget(entryFor(fault));
    }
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
