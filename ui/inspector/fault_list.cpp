// Faults in words, each with its fix if it has one.
#include "ui/inspector/fault_list.h"

#include "ui/document/job_document.h"
#include "ui/document/job_edits.h"
#include "ui/document/strings.h"
#include "ui/theme/controls.h"

#include <span>

namespace mw {

FaultList::FaultList(JobDocument& document) : document_(document) {
    columnLayout(this, 2);
    hide();
}

void FaultList::setFaults(std::vector<Fault> faults) {
    if (faults == faults_) {
        return;
    }
    faults_ = std::move(faults);
    clearLayout(layout());
    constexpr std::size_t mostShown = 6;
    for (const Fault& fault : std::span(faults_).first(std::min(mostShown, faults_.size()))) {
        layout()->addWidget(wrappedLabel(toQt(fault.message), fault.isError() ? "error" : "warning"));
        if (fault.fix && !fault.fix->node.empty()) {
            QWidget* button = fixButton(*fault.fix, document_);
            layout()->addWidget(button);
            layout()->setAlignment(button, Qt::AlignLeft);
        }
    }
    if (faults_.size() > mostShown) {
        layout()->addWidget(wrappedLabel(tr("Problems lists %1 more.").arg(faults_.size() - mostShown), "muted"));
    }
    setVisible(!faults_.empty());
}

QString placeOf(const Fault& fault, const Job& job) {
    const Node* node = job.find(fault.node);
    const SettingSpec* spec = node ? findSpec(typeOf(*node).settings, fault.setting) : nullptr;
    const QString owner = node ? toQt(node->label()) : QObject::tr("Job");
    return fault.setting.empty() ? owner : owner + " › " + toQt(spec ? spec->label : fault.setting);
}

QWidget* fixButton(const Fix& fix, JobDocument& document) {
    QPushButton* button = textButton(toQt(fix.label), "link", [fix, &document] { document.applyFix(fix); });
    button->setObjectName("fix");
    button->setMinimumWidth(1);
    return button;
}

} // namespace mw
