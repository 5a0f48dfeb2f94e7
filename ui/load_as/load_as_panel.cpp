// The top of a source's page: "Load as dimension" and "Load as Data Vault".
#include "ui/load_as/load_as_panel.h"

#include "core/base/text.h"
#include "core/engine/source_cache.h"
#include "ui/canvas/canvas.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/inspector/setting_form.h"
#include "ui/load_as/key_proposal.h"
#include "ui/theme/controls.h"

#include <QCheckBox>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QPushButton>

namespace mw {
namespace {

/// A click anywhere on a row ticks it.
class TickList : public QListWidget {
protected:
    void mouseReleaseEvent(QMouseEvent* event) override {
        QListWidgetItem* item = event->button() == Qt::LeftButton ? itemAt(event->pos()) : nullptr;
        const bool wasTicked = item != nullptr && item->checkState() == Qt::Checked;
        QListWidget::mouseReleaseEvent(event);
        if (item != nullptr) {
            item->setCheckState(wasTicked ? Qt::Unchecked : Qt::Checked);
        }
    }
};

} // namespace

LoadAsPanel::LoadAsPanel(OpenJob& job, std::string source)
    : job_(job), source_(std::move(source)), offers_(new QWidget) {
    auto* row = rowLayout(offers_, 6);
    for (const LoadShape shape : {LoadShape::Dimension, LoadShape::Vault}) {
        row->addWidget(textButton(titleOf(shape), "offer", [this, shape] { ask(shape); }));
    }
    columnLayout(this)->addWidget(offers_);
    connect(&job.check, &LiveCheck::updated, this, &LoadAsPanel::followColumns);
}

void LoadAsPanel::addOffersTo(QMenu& menu) {
    for (const LoadShape shape : {LoadShape::Dimension, LoadShape::Vault}) {
        menu.addAction(titleOf(shape), this, [this, shape] { ask(shape); });
    }
    menu.addSeparator();
}

QString LoadAsPanel::titleOf(LoadShape shape) {
    return shape == LoadShape::Dimension ? tr("Load as dimension") : tr("Load as Data Vault");
}

void LoadAsPanel::buildForm() {
    const auto named = [](auto* control, const char* setting, const QString& name) {
        control->setProperty("setting", setting);
        control->setAccessibleName(name);
        return control;
    };
    form_ = new QFrame;
    form_->setObjectName("floating");
    auto* rows = columnLayout(form_, 6, {10, 8, 10, 8});
    // At the top, so that a small screen needs no scrolling to finish.
    auto* head = rowLayout(nullptr, 6);
    head->addWidget(title_ = plainLabel({}, "strong"), 1);
    head->addWidget(textButton(tr("Cancel"), "link", [this] { closeForm(); }));
    head->addWidget(build_ = textButton(tr("Build"), "primary", [this] { build(); }));
    rows->addLayout(head);
    rows->addLayout(formRow(tr("Key: says whose row it is"), keys_ = named(new TickList, "load keys", tr("Key"))));
    keys_->setObjectName("ticks");
    keys_->setUniformItemSizes(true);
    keys_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    rows->addWidget(reason_ = wrappedLabel({}, "muted"));
    rows->addWidget(oneKey_ = new QCheckBox(tr("Together they are one business key")));
    rows->addLayout(formRow(tr("Changed at"), changedAt_ = named(new Picker, "load time", tr("Changed at"))));
    rows->addLayout(
        formRow(tr("Name tables for"), subject_ = named(new QLineEdit, "load subject", tr("Name tables for"))));
    rows->addLayout(formRow(tr("Connection"), connection_ = named(new Picker, "load connection", tr("Connection"))));
    rows->addWidget(outcome_ = wrappedLabel({}, "muted"));
    layout()->addWidget(form_);
    connect(keys_, &QListWidget::itemChanged, this, &LoadAsPanel::showOutcome);
    connect(oneKey_, &QCheckBox::toggled, this, &LoadAsPanel::showOutcome);
    connect(subject_, &QLineEdit::textEdited, this, &LoadAsPanel::showOutcome);
    connect(changedAt_, &QComboBox::activated, this, &LoadAsPanel::showOutcome);
    connect(connection_, &QComboBox::activated, this, &LoadAsPanel::showOutcome);
}

void LoadAsPanel::ask(LoadShape shape) {
    if (form_ == nullptr) {
        buildForm();
    }
    shape_ = shape;
    title_->setText(titleOf(shape));
    Picker::Options connections{{"warehouse.sqlite", ""}};
    for (const auto& [name, settings] : job_.document.job().connections.members()) {
        connections.emplace_back(toQt(name), toQt(name));
    }
    connection_->offer(connections, toQt(proposeConnection(job_.document.job())));
    form_->show();
    keys_->setFocus();
    offers_->hide();
    followColumns();
}

void LoadAsPanel::closeForm() {
    offers_->show();
    offers_->findChild<QPushButton*>()->setFocus();
    form_->hide();
}

void LoadAsPanel::keyPressEvent(QKeyEvent* event) {
    if (offers_->isHidden() && event->key() == Qt::Key_Escape) {
        closeForm();
    } else if (offers_->isHidden() && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
        build_->click();
    } else {
        event->ignore();
    }
}

const Schema* LoadAsPanel::columns() const {
    const auto& ports = job_.check.outlineOf(source_).ports;
    return job_.document.job().find(source_) != nullptr && ports.contains(defaultPort) ? &ports.at(defaultPort)
                                                                                       : nullptr;
}

void LoadAsPanel::followColumns() {
    constexpr int rowsInView = 5;
    constexpr int rowHeight = 20;
    if (form_ == nullptr) {
        return;
    }
    const std::vector<Field> fields = columns() != nullptr ? columns()->fields : std::vector<Field>();
    std::vector<std::string> now(fields.size());
    std::ranges::transform(fields, now.begin(),
                           [](const Field& field) { return field.name + '\n' + field.type.name(); });
    if (std::exchange(listed_, now) != now || now.empty()) {
        describeKeys_ = {};
        keys_->clear();
        Picker::Options times{{tr("The time of the run"), ""}};
        for (const Field& field : fields) {
            auto* item = new QListWidgetItem(toQt(field.name));
            item->setCheckState(Qt::Unchecked);
            item->setSizeHint({0, rowHeight});
            item->setToolTip(plainTip(item->text()));
            keys_->addItem(item);
            if (field.type.isTime()) {
                times.emplace_back(toQt(field.name), toQt(field.name));
            }
        }
        keys_->setFixedHeight(std::clamp(keys_->count(), 1, rowsInView) * rowHeight + 2);
        changedAt_->offer(times, {});
        reason_->setText(now.empty() ? tr("The source's columns are not known yet.") : tr("Looking for a key…"));
        proposing_.start([this, source = source_, request = job_.document.request(), cache = job_.preview.cache(),
                          isIdle = now.empty() || job_.preview.isResting()](const TaskLine& line) mutable {
            request.stop = line.stop;
            const KeyProposal proposal = isIdle ? KeyProposal() : proposeKeys(request, source, cache.get());
            line.post([this, proposal] { take(proposal); });
        });
    }
    showOutcome();
}

void LoadAsPanel::take(const KeyProposal& proposal) {
    if (columns() == nullptr) {
        return;
    }
    // What the analyst has ticked meanwhile stays.
    const bool isUntouched = order().keys.empty();
    for (int row = keys_->count() - 1; row >= 0 && isUntouched; --row) {
        if (std::ranges::count(proposal.keys, keys_->item(row)->text().toStdString()) > 0) {
            keys_->item(row)->setCheckState(Qt::Checked);
            keys_->setCurrentRow(row);
        }
    }
    if (changedAt_->value().isEmpty()) {
        changedAt_->setCurrentIndex(std::max(0, changedAt_->findData(toQt(proposal.changedAt))));
    }
    describeKeys_ = proposal.describe;
    reason_->clear();
    showOutcome();
}

LoadOrder LoadAsPanel::order() const {
    LoadOrder order{.shape = shape_,
                    .source = source_,
                    .changedAt = changedAt_->value().toStdString(),
                    .subject = subject_->text().trimmed().toStdString(),
                    .connection = connection_->value().toStdString(),
                    .isOneKey = oneKey_->isChecked()};
    for (int row = 0; row < keys_->count(); ++row) {
        order.columns.push_back(keys_->item(row)->text().toStdString());
        if (keys_->item(row)->checkState() == Qt::Checked) {
            order.keys.push_back(order.columns.back());
        }
    }
    if (const Node* source = job_.document.job().find(source_); source != nullptr && order.subject.empty()) {
        order.subject = proposeSubject(*source, order.keys);
    }
    return order;
}

void LoadAsPanel::showOutcome() {
    const LoadOrder wanted = order();
    const bool isPossible = columns() != nullptr && !wanted.keys.empty();
    if (describeKeys_) {
        reason_->setText(toQt(describeKeys_(wanted.keys, !wanted.changedAt.empty())));
    }
    subject_->setPlaceholderText(toQt(wanted.subject));
    oneKey_->setVisible(shape_ == LoadShape::Vault && wanted.keys.size() > 1);
    build_->setEnabled(isPossible);
    if (!isPossible) {
        outcome_->setText(tr("Tick at least one key."));
        return;
    }
    Job job = job_.document.job();
    buildLoad(job, wanted);
    const std::vector<std::string> existing = job_.check.tablesOf(job.nodes.back().settings["connection"].text());
    std::vector<std::string> tables;
    for (const Node& node : std::span(job.nodes).subspan(job_.document.job().nodes.size())) {
        const std::string& table = node.settings["table"].text();
        const bool exists =
            std::ranges::any_of(existing, [&](const std::string& name) { return sameName(name, table); });
        tables.push_back(table + (exists ? " (which is there already)" : ""));
    }
    outcome_->setText(tr("Keeps the history in %1.").arg(toQt(joined(tables))));
}

void LoadAsPanel::build() {
    // Selecting the new node takes this panel away.
    JobDocument& document = job_.document;
    std::string last;
    document.edit(titleOf(shape_), [&, wanted = order()](Job& job) { last = buildLoad(job, wanted); });
    for (Canvas* canvas : window()->findChildren<Canvas*>()) {
        if (canvas->isVisible()) {
            canvas->setFocus();
            canvas->fit();
        }
    }
    document.setCurrentNode(last);
}

} // namespace mw
