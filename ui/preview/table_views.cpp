// The views of a node that writes a table.
#include "ui/preview/table_views.h"

#include "core/base/text.h"
#include "core/nodes/node_types.h"
#include "ui/document/job_edits.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/theme/controls.h"

namespace mw {

TableViews::TableViews(OpenJob& job, const std::function<void(const Wire&)>& onChosen)
    : job_(job), plan_(wrappedLabel({}, "muted")) {
    auto* layout = rowLayout(this, 2, {12, 6, 8, 0});
    const auto add = [&](const std::string& port, const QString& title, const QString& about) {
        QPushButton* button =
            textButton(title, "view", [this, port, onChosen] { onChosen({job_.document.currentNode(), port}); });
        button->setCheckable(true);
        button->setToolTip(plainTip(about));
        layout->addWidget(button);
        buttons_.emplace_back(port, button);
    };
    add(defaultPort, tr("Rows in"), tr("Each incoming row, with its flag and generated key"));
    add(changesPort, tr("Table changes"), tr("The table's rows that a run will insert, update or delete"));
    add(tablePort, tr("Table after"), tr("The whole table as a run will leave it"));
    add(comparedPort, tr("Before and after"), tr("The table as it is stored, beside the table as a run will leave it"));
    layout->addSpacing(10);
    layout->addWidget(plan_, 1);
}

void TableViews::refresh() {
    const Node* node = job_.document.job().find(job_.document.currentNode());
    setVisible(node != nullptr && writesTable(*node, nodeTypes()));
    if (isHidden()) {
        return;
    }
    for (const auto& [port, button] : buttons_) {
        button->setChecked(job_.preview.port() == Wire{node->id, port});
    }
    plan_->setText(plan(node->id));
}

QString TableViews::plan(const std::string& node) const {
    const Report& report = job_.preview.report();
    const NodeReport* own = report.find(node);
    if (!own || !own->written || !isWhole(report, job_.document.job(), node)) {
        return {};
    }
    std::vector<std::string> parts;
    for (const auto& [verb, rows] : {std::pair{tr("insert %1"), own->written->inserted},
                                     {tr("update %1"), own->written->updated},
                                     {tr("delete %1"), own->written->deleted}}) {
        if (rows > 0) {
            parts.push_back(verb.arg(toQt(counted(rows, "row"))).toStdString());
        }
    }
    const QString table = toQt(own->destination);
    return parts.empty() ? tr("A run will change no row of %1.").arg(table)
                         : tr("A run will %1 in %2.").arg(toQt(joined(parts, " and ")), table);
}

} // namespace mw
