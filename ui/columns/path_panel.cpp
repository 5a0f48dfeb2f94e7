// Where a column comes from.
#include "ui/columns/path_panel.h"

#include "core/base/text.h"
#include "core/nodes/node_types.h"
#include "ui/canvas/canvas_scene.h"
#include "ui/columns/column_renames.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/preview/rows_grid.h"
#include "ui/theme/controls.h"
#include "ui/theme/icons.h"

#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QScrollArea>
#include <QShortcut>
#include <QToolButton>

namespace mw {
namespace {

constexpr double dimmed = 0.22;
constexpr std::size_t mostSteps = 40;
constexpr qsizetype longestWords = 600;

} // namespace

PathPanel::PathPanel(OpenJob& job, const CanvasScene& scene, QWidget& inspector)
    : job_(job), scene_(scene), inspector_(inspector), name_(new QLineEdit), refusal_(wrappedLabel({}, "error")),
      steps_(columnLayout(nullptr, 2)) {
    setObjectName("panel");
    name_->setProperty("setting", "column name");
    name_->setAccessibleName(tr("The column's name"));
    auto* head = rowLayout();
    head->addWidget(plainLabel(tr("Where does it come from?"), "title"), 1);
    head->addWidget(iconButton("x-lg", tr("Close the path"), [this] { dismiss(); }));
    auto* content = new QWidget;
    auto* layout = columnLayout(content, 6, {14, 12, 14, 12});
    layout->addLayout(head);
    layout->addWidget(name_);
    layout->addWidget(wrappedLabel(tr("To rename it, type a name and press Enter."), "muted"));
    layout->addWidget(refusal_);
    layout->addWidget(horizontalRule());
    layout->addLayout(steps_);
    layout->addStretch(1);
    auto* area = new QScrollArea;
    scrollVertically(area, content);
    columnLayout(this)->addWidget(area);
    setMinimumWidth(inspector.minimumWidth());
    setFocusProxy(name_);
    hide();
    connect(name_, &QLineEdit::returnPressed, this, &PathPanel::rename);
    connect(&job.check, &LiveCheck::updated, this, &PathPanel::refresh);
    connect(&job.document, &JobDocument::currentNodeChanged, this, &PathPanel::dismiss);
}

void PathPanel::serve(RowsGrid& grid) {
    const auto offer = [&](const QString& text, const QString& keys, void (PathPanel::*open)(const std::string&)) {
        new QShortcut(
            QKeySequence(keys), &grid, [this, open, &grid] { (this->*open)(grid.currentColumn().toStdString()); },
            Qt::WidgetShortcut);
        connect(&grid, &RowsGrid::menuWanted, this, [=, this](QMenu* menu, const QString& column) {
            menu->addAction(text + '\t' + keys, this, [=, this] { (this->*open)(column.toStdString()); });
        });
    };
    offer(tr("&Where does this column come from?"), "Ctrl+G", &PathPanel::trace);
    offer(tr("&Rename the column…"), "F2", &PathPanel::startRenaming);
}

void PathPanel::trace(const std::string& column) {
    if (const auto& port = job_.preview.port()) {
        column_ = {*port, column};
        aliases_ = {*column_};
        name_->setText(toQt(column));
        refusal_->hide();
        inspector_.hide();
        show();
        refresh();
    }
}

void PathPanel::startRenaming(const std::string& column) {
    trace(column);
    name_->setFocus();
    name_->selectAll();
}

void PathPanel::dismiss() {
    if (std::exchange(column_, {})) {
        light({});
        hide();
        inspector_.show();
    }
}

void PathPanel::rename() {
    const std::string name = name_->text().trimmed().toStdString();
    if (!column_ || name == column_->name) {
        return;
    }
    try {
        const PortColumn column = *column_;
        const std::size_t nodes = job_.document.job().nodes.size();
        ColumnRenames::of(job_).rename(column, name);
        // The column of a source has its new name only after the select that was spliced in.
        if (const auto& all = job_.document.job().nodes; all.size() > nodes) {
            aliases_.insert(aliases_.begin(), {{all.back().id}, name});
        }
        aliases_.insert(aliases_.begin(), {column.port, name});
        name_->setText(toQt(name));
        refusal_->hide();
    } catch (const Failure& failure) {
        refusal_->setText(toQt(failure.what()));
        refusal_->show();
    }
}

void PathPanel::refresh() {
    if (!column_ || !job_.check.isCurrent()) {
        return;
    }
    const auto found = std::ranges::find_if(aliases_, [this](const PortColumn& column) {
        const auto& ports = job_.check.outlineOf(column.port.node).ports;
        return ports.contains(column.port.port) && ports.at(column.port.port).find(column.name);
    });
    if (found == aliases_.end()) {
        dismiss();
        return;
    }
    if (std::exchange(column_, *found) != *found) {
        name_->setText(toQt(found->name));
    }
    const auto outlineOf = [this](const std::string& id) -> const NodeOutline& { return job_.check.outlineOf(id); };
    const ColumnPath path = Lineage(job_.document.job(), nodeTypes(), outlineOf).trace(*column_);
    describe(path);
    light(path);
}

void PathPanel::describe(const ColumnPath& path) {
    clearLayout(steps_);
    // A long path is told by the nodes that do something to the column.
    ColumnPath told = path;
    if (told.size() > mostSteps) {
        std::erase_if(told, [](const LineageStep& step) { return step.kind == LineageStep::Kind::Passed; });
    }
    told.resize(std::min(told.size(), mostSteps));
    for (const LineageStep& step : told) {
        const Node* node = job_.document.job().find(step.column.port.node);
        if (node == nullptr) {
            continue;
        }
        const std::string& port = step.column.port.port;
        QPushButton* place =
            textButton(withoutMnemonic(toQt(node->label() + (port == defaultPort ? "" : " › " + port))), "step",
                       [this, id = node->id] {
                           job_.document.setCurrentNode(id);
                           dismiss();
                       });
        place->setIcon(tileIcon(toQt(typeOf(*node).icon), categoryColor(typeOf(*node).category)));
        place->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        QLabel* words = wrappedLabel(toQt(step.column.name + ": " + step.how).left(longestWords));
        words->setContentsMargins(23, 0, 0, 6);
        steps_->addWidget(place);
        steps_->addWidget(words);
    }
    if (told.size() < path.size()) {
        steps_->addWidget(wrappedLabel(
            tr("And %1, lit on the canvas.").arg(toQt(counted(std::ssize(path) - std::ssize(told), "further step"))),
            "muted"));
    }
}

void PathPanel::light(const ColumnPath& path) const {
    std::set<std::string> nodes;
    std::set<std::pair<std::string, std::string>> wires;
    for (const LineageStep& step : path) {
        nodes.insert(step.column.port.node);
        for (const PortColumn& from : step.from) {
            wires.emplace(from.port.text(), step.column.port.node);
        }
    }
    for (const auto& [id, item] : scene_.nodes()) {
        item->setOpacity(path.empty() || nodes.contains(id) ? 1 : dimmed);
    }
    for (WireItem* wire : scene_.wires()) {
        const bool isLit = wires.contains({wire->link().from.text(), wire->link().node});
        wire->setHighlighted(isLit);
        wire->setOpacity(path.empty() || isLit ? 1 : dimmed);
    }
}

} // namespace mw
