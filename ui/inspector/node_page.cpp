// The inspector's page for a node.
#include "ui/inspector/node_page.h"

#include "ui/document/job_edits.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/inspector/setting_editor.h"
#include "ui/inspector/setting_form.h"
#include "ui/load_as/load_as_panel.h"
#include "ui/theme/controls.h"
#include "ui/theme/icons.h"

#include <QLineEdit>

namespace mw {
namespace {

constexpr const char* wiresSection = "Wires";

} // namespace

NodePage::NodePage(OpenJob& job, const Node& node, QWidget* parent)
    : QWidget(parent), subject_(job, Subject::Kind::Node, node.id), name_(new QLineEdit),
      form_(new SettingForm(subject_, typeOf(node).sentence, {"label"}, this)) {
    const NodeType& type = typeOf(node);
    name_->setPlaceholderText(toQt(node.id));
    name_->setProperty("setting", "label");
    typeIntoDocument(name_, job.document);
    auto* layout = columnLayout(this, 12);
    layout->addLayout(pageHeading(tileIcon(toQt(type.icon), categoryColor(type.category)), name_, toQt(type.summary)));
    if (type.category == Category::Source) {
        layout->addWidget(new LoadAsPanel(job, node.id));
    }
    layout->addWidget(form_);
    if (!type.inputs.empty()) {
        wires_ = form_->section(wiresSection);
    }
    if (std::ranges::any_of(type.inputs, &InputSpec::isList)) {
        form_->unfold(wiresSection);
    }
    setFocusProxy(name_);
    connect(name_, &QLineEdit::textEdited, this, [this](const QString& text) {
        subject_.set(tr("Rename"), {{"label", text.isEmpty() ? Setting() : Setting(text.toStdString())}}, "label");
    });
    connect(&job.document, &JobDocument::changed, this, &NodePage::refresh);
    refresh();
}

std::vector<Socket> NodePage::sockets() const {
    const Node* node = subject_.job().document.job().find(subject_.name());
    return node ? socketsOf(*node) : std::vector<Socket>();
}

void NodePage::addInputPicker(const Socket& socket) {
    const std::size_t index = inputs_.size();
    const QString name = toQt(socket.name);
    auto* picker = new Picker;
    picker->setProperty("setting", name);
    picker->setAccessibleName(name);
    QBoxLayout* row = formRow(socket.input->isOptional ? tr("%1 (optional)").arg(name) : name, picker);
    if (socket.input->isList) {
        QToolButton* up = iconButton("arrow-up", tr("Read %1 earlier").arg(name), [this, index] { moveUp(index); });
        up->setEnabled(socket.wire && socket.place > 0);
        row->addWidget(up);
    }
    wires_->addLayout(row);
    inputs_.push_back(picker);
    connect(picker, &QComboBox::activated, this, [this, picker, index] { rewire(index, picker->value()); });
}

void NodePage::rewire(std::size_t socket, const QString& wire) {
    const Socket changed = sockets().at(socket);
    subject_.job().document.edit(tr("Connect"), [&](Job& job) {
        if (!wire.isEmpty()) {
            addLink(job, {Wire::parse(wire.toStdString()), subject_.name(), changed.name});
        } else if (changed.wire) {
            removeLinks(job, {{*changed.wire, subject_.name(), changed.name}});
        }
    });
}

void NodePage::moveUp(std::size_t socket) {
    const std::vector<Socket> all = sockets();
    const Wire wire = all.at(socket).wire.value();
    subject_.job().document.edit(tr("Reorder wires"), [&](Job& job) {
        moveLink(job, {wire, subject_.name(), all[socket].name}, {wire, subject_.name(), all[socket - 1].name});
    });
}

void NodePage::refresh() {
    if (const QString label = toQt(subject_.settings()["label"].text()); label != name_->text()) {
        name_->setText(label);
        name_->setCursorPosition(0);
    }
    const std::vector<Socket> all = sockets();
    if (all.empty()) {
        return;
    }
    if (all.size() != inputs_.size()) {
        const auto focused = std::ranges::find_if(inputs_, &QWidget::hasFocus) - inputs_.begin();
        const bool hadFocus = focused < std::ssize(inputs_);
        clearLayout(wires_);
        inputs_.clear();
        for (const Socket& socket : all) {
            addInputPicker(socket);
        }
        if (hadFocus) {
            inputs_[std::min(focused, std::ssize(inputs_) - 1)]->setFocus();
        }
    }
    const Job& job = subject_.job().document.job();
    const NodeIds below = downstreamOf(job, subject_.name());
    const std::vector<Link> links = linksOf(job);
    Picker::Options options{{tr("Not wired"), ""}};
    for (const Node& other : job.nodes) {
        if (below.contains(other.id)) {
            continue;
        }
        for (const std::string& port : portsOf(links, other)) {
            options.emplace_back(toQt(other.label() + (port == defaultPort ? "" : " › " + port)),
                                 toQt(Wire{other.id, port}.text()));
        }
    }
    for (std::size_t index = 0; index < all.size(); ++index) {
        inputs_[index]->offer(options, all[index].wire ? toQt(all[index].wire->text()) : QString());
    }
}

QWidget* NodePage::reveal(const std::string& setting) {
    for (std::size_t index = 0; const Socket& socket : sockets()) {
        if (Picker* picker = inputs_[index++]; socket.input->name == setting) {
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
