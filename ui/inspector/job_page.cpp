// The inspector's page for the job itself.
#include "ui/inspector/job_page.h"

#include "core/job/parameters.h"
#include "ui/document/job_edits.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/inspector/connection_form.h"
#include "ui/inspector/environment_form.h"
#include "ui/inspector/fault_list.h"
#include "ui/inspector/field_grid.h"
#include "ui/inspector/node_page.h"
#include "ui/inspector/setting_editor.h"
#include "ui/inspector/setting_form.h"
#include "ui/theme/controls.h"
#include "ui/theme/icons.h"

#include <QLineEdit>

namespace mw {

JobPage::JobPage(OpenJob& job, QWidget* parent)
    : QWidget(parent), job_(job), name_(new QLineEdit), faults_(new FaultList(job.document)),
      connections_(columnLayout(nullptr, 8)), parameters_(new FieldGrid({tr("Name"), tr("Default value")})),
      refusal_(wrappedLabel(passwordRefusal(), "error")), queries_(columnLayout(nullptr, 8)),
      environments_(makeEnvironmentForm(job)) {
    name_->setPlaceholderText(tr("Name this job"));
    name_->setProperty("setting", "name");
    parameters_->setProperty("setting", "parameters");
    typeIntoDocument(name_, job.document);
    setFocusProxy(name_);

    auto* connectionsHead = rowLayout();
    connectionsHead->addWidget(plainLabel(tr("Connections"), "strong"), 1);
    connectionsHead->addWidget(textButton(tr("New connection"), "link", [this] {
        job_.document.edit(tr("New connection"), [](Job& edited) { addConnection(edited, "db", sqliteConnection()); });
    }));
    auto* parametersHead = rowLayout();
    parametersHead->addWidget(plainLabel(tr("Parameters"), "strong"), 1);
    parametersHead->addWidget(textButton(tr("New from a query"), "link", [this] { addQueryParameter(); }));
    auto* layout = columnLayout(this, 10);
    layout->addLayout(pageHeading(tileIcon("sliders", categoryColor(Category::Transform)), name_,
                                  tr("The settings of the job. Select a node to see its own.")));
    layout->addWidget(faults_);
    layout->addLayout(connectionsHead);
    layout->addLayout(connections_);
    layout->addLayout(parametersHead);
    layout->addWidget(parameters_);
    layout->addWidget(refusal_);
    refusal_->hide();
    layout->addWidget(wrappedLabel(
        tr("Write ${name} in a path, a table's name or a connection, and :name in SQL. Clear a name to remove it."),
        "muted"));
    layout->addLayout(queries_);
    layout->addWidget(plainLabel(tr("Environments"), "strong"));
    layout->addWidget(environments_);
    layout->addStretch();

    connect(name_, &QLineEdit::textEdited, this, [this](const QString& text) {
        job_.document.edit(tr("Rename the job"), [&](Job& edited) { edited.name = text.toStdString(); }, "name");
    });
    connect(parameters_, &FieldGrid::edited, this, &JobPage::editParameter);
    connect(&job.document, &JobDocument::changed, this, &JobPage::refresh);
    connect(&job, &OpenJob::faultsChanged, this, &JobPage::refresh);
    refresh();
}

void JobPage::refresh() {
    const Job& job = job_.document.job();
    if (name_->text() != toQt(job.name)) {
        name_->setText(toQt(job.name));
        name_->setCursorPosition(0);
    }
    faults_->setFaults(Subject(job_, Subject::Kind::Node, {}).faults());
    FieldGrid::Rows rows;
    for (const auto& [name, value] : job.parameters.members()) {
        rows.push_back({{.text = toQt(name), .editable = true},
                        {.text = toQt(value.text()),
                         .editable = value.isScalar(),
                         .hint = value.isObject() ? tr("from its query") : ""}});
    }
    rows.push_back({{.editable = true, .hint = tr("Add a parameter")}, {}});
    parameters_->setRows(rows);
    listConnections();
    listQueries();
}

QWidget* JobPage::revealEnvironments() {
    environments_->setFocus();
    return environments_;
}

void JobPage::listQueries() {
    std::vector<std::string> names;
    for (const auto& [name, value] : job_.document.job().parameters.members()) {
        if (value.isObject()) {
            names.push_back(name);
        }
    }
    if (std::exchange(listedQueries_, names) == names) {
        return;
    }
    clearLayout(queries_);
    for (const std::string& name : names) {
        auto* card = new QFrame;
        card->setObjectName("floating");
        auto* layout = columnLayout(card, 8, {10, 10, 10, 4});
        layout->addWidget(wrappedLabel(tr("Parameter “%1”").arg(toQt(name)), "strong"));
        layout->addWidget(new SettingForm({job_, Subject::Kind::Parameter, name}));
        queries_->addWidget(card);
    }
}

void JobPage::addQueryParameter() {
    job_.document.edit(tr("New parameter"), [](Job& job) {
        Setting parameter = Setting::object();
        if (job.connections.members().size() == 1) {
            parameter.set("connection", job.connections.members().front().first);
        }
        job.parameters.set(freeName(job.parameters, "value"), parameter);
    });
}

void JobPage::listConnections() {
    std::vector<std::string> names;
    for (const auto& [name, settings] : job_.document.job().connections.members()) {
        names.push_back(name);
    }
    if (std::exchange(listed_, names) == names) {
        return;
    }
    clearLayout(connections_);
    for (const std::string& name : names) {
        connections_->addWidget(connectionCard(name));
    }
}

QWidget* JobPage::connectionCard(const std::string& name) {
    auto* field = new QLineEdit(toQt(name));
    field->setProperty("setting", "connection");
    field->setAccessibleName(tr("Name of the connection"));
    connect(field, &QLineEdit::editingFinished, this, [this, field, name] {
        const std::string wanted = field->text().trimmed().toStdString();
        field->setText(toQt(name));
        if (!wanted.empty() && !job_.document.job().connections.has(wanted)) {
            job_.document.edit(tr("Rename connection"), [&](Job& job) { renameConnection(job, name, wanted); });
        }
    });
    QBoxLayout* head = formRow(tr("Name"), field);
    head->addWidget(iconButton("trash", tr("Remove the connection"), [this, name] {
        job_.document.edit(tr("Remove connection"), [&](Job& job) { job.connections.remove(name); });
    }));
    auto* card = new QFrame;
    card->setObjectName("floating");
    auto* layout = columnLayout(card, 8, {10, 10, 10, 4});
    layout->addLayout(head);
    layout->addWidget(makeConnectionForm(job_, name));
    return card;
}

void JobPage::editParameter(int row, int column, const QString& text) {
    refusal_->setVisible(holdsPassword(text.toStdString()));
    if (!refusal_->isHidden()) {
        return;
    }
    job_.document.edit(tr("Change parameters"), [&](Job& job) {
        std::vector<Setting::Member> parameters = job.parameters.members();
        const std::string name = text.trimmed().toStdString();
        if (row == std::ssize(parameters)) {
            parameters.emplace_back("", "");
        }
        if (column == 1) {
            parameters[row].second = text.toStdString();
        } else if (!job.parameters.has(name)) {
            parameters[row].first = name;
        }
        std::erase_if(parameters, [](const auto& parameter) { return parameter.first.empty(); });
        job.parameters = Setting::object(parameters);
    });
}

} // namespace mw
