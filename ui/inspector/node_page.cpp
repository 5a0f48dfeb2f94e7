// The inspector's page for a node.
#include "ui/inspector/node_page.h"

#include "ui/document/job_edits.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/inspector/setting_editor.h"
#include "ui/inspector/setting_form.h"
#include "ui/theme/controls.h"
#include "ui/theme/icons.h"

#include <QLineEdit>

namespace mw {
namespace {

constexpr const char* wiresSection = "Wires";

} // namespace

NodePage::NodePage(OpenJob& job, const Node& node)
    : subject_(job, Subject::Kind::Node, node.id), name_(new QLineEdit),
      form_(new SettingForm(subject_, typeOf(node).sentence, {"label"})) {
    const NodeType& type = typeOf(node);
    name_->setPlaceholderText(toQt(node.id));
    name_->setProperty("setting", "label");
    typeIntoDocument(name_, job.document);
    auto* layout = columnLayout(this, 12);
    layout->addLayout(pageHeading(tileIcon(toQt(type.icon), categoryColor(type.category)), name_, toQt(type.summary)));
    layout->addWidget(form_);
    for (const InputSpec& input : type.inputs) {
        addInputPicker(input.name);
    }
    setFocusProxy(name_);
    connect(name_, &QLineEdit::textEdited, this, [this](const QString& text) {
        subject_.set(tr("Rename"), {{"label", text.isEmpty() ? Setting() : Setting(text.toStdString())}}, "label");
    });
    connect(&job.document, &JobDocument::changed, this, &NodePage::refresh);
    refresh();
}

void NodePage::addInputPicker(const std::string& input) {
    auto* picker = new Picker;
    picker->setProperty("setting", toQt(input));
    picker->setAccessibleName(toQt(input));
    form_->section(wiresSection)->addLayout(formRow(toQt(input), picker));
    inputs_.emplace_back(input, picker);
    connect(picker, &QComboBox::activated, this, [this, picker, input] {
        const std::string wire = picker->value().toStdString();
        subject_.set(tr("Connect"), {{input, wire.empty() ? Setting() : Setting(wire)}});
    });
}

void NodePage::refresh() {
    if (const QString label = toQt(subject_.settings()["label"].text()); label != name_->text()) {
        name_->setText(label);
        name_->setCursorPosition(0);
    }
    if (inputs_.empty()) {
        return;
    }
    const Job& job = subject_.job().document.job();
    const NodeIds below = downstreamOf(job, subject_.name());
    Picker::Options options{{tr("Not wired"), ""}};
    for (const Node& other : job.nodes) {
        if (below.contains(other.id)) {
            continue;
        }
        for (const std::string& port : portsOf(job, other)) {
            options.emplace_back(toQt(other.label() + (port == defaultPort ? "" : " › " + port)),
                                 toQt(Wire{other.id, port}.text()));
        }
    }
    for (const auto& [input, picker] : inputs_) {
        picker->offer(options, toQt(subject_.settings()[input].text()));
    }
}

QWidget* NodePage::reveal(const std::string& setting) {
    for (const auto& [input, picker] : inputs_) {
        if (input == setting) {
            form_->unfold(wiresSection);
            picker->setFocus();
            return picker;
        }
    }
    return form_->reveal(setting);
}

QLayout* pageHeading(const QIcon& tile, QLineEdit* name, const QString& about) {
    QLabel* picture = plainLabel();
    picture->setPixmap(tile.pixmap(QSize(28, 28)));
    name->setObjectName("heading");
    name->setAccessibleName(QObject::tr("Name"));
    name->setToolTip(QObject::tr("Click to rename"));
    auto* top = rowLayout(nullptr, 4);
    top->addWidget(picture);
    top->addWidget(name, 1);
    auto* layout = columnLayout(nullptr, 4);
    layout->addLayout(top);
    layout->addWidget(wrappedLabel(about, "muted"));
    return layout;
}

} // namespace mw
