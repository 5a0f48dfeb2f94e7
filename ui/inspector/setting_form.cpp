// The form of a node or a connection, made from the declarations of its settings.
#include "ui/inspector/setting_form.h"

#include "ui/document/job_edits.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/inspector/fault_list.h"
#include "ui/inspector/setting_editor.h"
#include "ui/theme/controls.h"
#include "ui/theme/icons.h"

#include <QRegularExpression>

#include <set>

namespace mw {
namespace {

constexpr int rowSpacing = 8;
constexpr int fieldHeight = 28;

} // namespace

SettingForm::SettingForm(Subject subject, const std::string& sentence, const std::vector<std::string>& elsewhere,
                         QWidget* parent)
    : QWidget(parent), subject_(std::move(subject)), main_(columnLayout(nullptr, rowSpacing, {0, 0, 0, rowSpacing})),
      otherFaults_(new FaultList(subject_.job().document)) {
    columnLayout(this)->addLayout(main_);
    main_->addWidget(otherFaults_);
    for (const SettingSpec& spec : subject_.specs()) {
        if (isShown(spec.name) || std::ranges::count(elsewhere, spec.name) > 0) {
            continue;
        }
        if (sentence.find('{' + spec.name + '}') != std::string::npos) {
            addSentence(sentence, spec.group);
        } else {
            addSetting(spec);
        }
    }
    // Faults of rows come and go with each key, and must not push about the box that is being typed in.
    if (std::ranges::any_of(subject_.specs(), holdsExpressions)) {
        main_->removeWidget(otherFaults_);
        main_->addWidget(otherFaults_);
    }
    OpenJob& job = subject_.job();
    connect(&job.document, &JobDocument::changed, this, &SettingForm::refresh);
    connect(&job.check, &LiveCheck::updated, this, &SettingForm::refresh);
    connect(&job, &OpenJob::faultsChanged, this, &SettingForm::refresh);
    refresh();
}

void SettingForm::addWidget(QWidget* widget) {
    main_->addWidget(widget);
}

QBoxLayout* SettingForm::section(const std::string& title) {
    Section& section = sections_[title];
    if (!section.body) {
        section.body = new QWidget(this);
        section.body->hide();
        columnLayout(section.body, rowSpacing, {0, 2, 0, 12});
        section.toggle = textButton(toQt(title), "fold", [] {});
        section.toggle->setCheckable(true);
        section.toggle->setIconSize({16, 11});
        const auto showBody = [section](bool open) {
            section.body->setVisible(open);
            section.toggle->setIcon(themedIcon(open ? "chevron-down" : "chevron-right"));
        };
        showBody(false);
        connect(section.toggle, &QAbstractButton::toggled, this, showBody);
        connect(section.toggle, &QAbstractButton::toggled, this, &SettingForm::refresh);
        if (sections_.size() == 1) {
            layout()->addWidget(horizontalRule());
        }
        layout()->addWidget(section.toggle);
        layout()->addWidget(section.body);
    }
    return static_cast<QBoxLayout*>(section.body->layout());
}

void SettingForm::unfold(const std::string& title) {
    sections_.at(title).toggle->setChecked(true);
}

bool SettingForm::isShown(const std::string& setting) const {
    return std::ranges::any_of(rows_, [&](const Row& row) { return row.editors.contains(setting); });
}

SettingForm::Row& SettingForm::addRow(const std::string& group, QLayout* content) {
    Row row{.widget = new QWidget, .faults = new FaultList(subject_.job().document), .group = group};
    // From the outside in, since each change of parent styles all that is inside anew.
    (group.empty() ? main_ : section(group))->addWidget(row.widget);
    auto* layout = columnLayout(row.widget, 4);
    layout->addLayout(content);
    layout->addWidget(row.faults);
    return rows_.emplace_back(row);
}

void SettingForm::addSetting(const SettingSpec& spec) {
    QBoxLayout* content = rowLayout(nullptr, 2);
    Row& row = addRow(spec.group, content);
    row.unbuilt = {&spec, content};
    for (const SettingSpec& other : subject_.specs()) {
        if (&other == &spec || sharesMapper(spec, other)) {
            row.editors[other.name] = nullptr;
        }
    }
    if (spec.group.empty()) {
        build(row);
    }
}

void SettingForm::build(Row& row) {
    using Place = SettingEditor::LabelPlace;
    if (row.unbuilt.first == nullptr) {
        return;
    }
    const SettingSpec& spec = *std::exchange(row.unbuilt.first, nullptr);
    QBoxLayout* content = row.unbuilt.second;
    SettingEditor* editor = makeEditor(subject_, spec);
    if (editor->labelPlace() == Place::Beside) {
        // Level with the editor's first line, whatever comes beneath that.
        QLabel* label = formLabel(toQt(spec.label));
        label->setMinimumHeight(fieldHeight);
        content->addWidget(label, 0, Qt::AlignTop);
    } else if (editor->labelPlace() == Place::Above) {
        content->setDirection(QBoxLayout::TopToBottom);
        content->setSpacing(6);
        content->addWidget(plainLabel(toQt(spec.label), spec.group.empty() ? "strong" : ""));
    }
    content->addWidget(editor, 1);
    row.widget->setToolTip(editor->toolTip());
    for (auto& [name, shared] : row.editors) {
        shared = editor;
    }
}

void SettingForm::addSentence(const std::string& sentence, const std::string& group) {
    auto* frame = new QFrame;
    frame->setObjectName("floating");
    auto* lines = columnLayout(frame, 6, {10, 10, 10, 10});
    auto* content = columnLayout();
    content->addWidget(frame);
    Row& row = addRow(group, content);
    // Each blank stands on a line of its own, after the words that lead up to it.
    static const QRegularExpression part(R"(([^{]*)(?:\{(\w+)\})?)");
    for (const QRegularExpressionMatch& match : part.globalMatch(toQt(sentence))) {
        auto* line = rowLayout(nullptr, 8);
        lines->addLayout(line);
        if (const QString words = match.captured(1).trimmed(); !words.isEmpty()) {
            line->addWidget(plainLabel(words));
        }
        if (const SettingSpec* spec = findSpec(subject_.specs(), match.captured(2).toStdString())) {
            line->addWidget(row.editors[spec->name] = makeEditor(subject_, *spec), 1);
        }
    }
}

void SettingForm::refresh() {
    const SettingSpecs& specs = subject_.specs();
    std::vector<Fault> unplaced = subject_.faults();
    for (Row& row : rows_) {
        const bool visible = std::ranges::any_of(row.editors, [&](const auto& entry) {
            const SettingSpec* spec = findSpec(specs, entry.first);
            return spec && applies(*spec, specs, subject_.settings());
        });
        row.widget->setHidden(!visible);
        // The fault of a folded setting goes to the top, where it cannot be missed.
        if (!visible || (!row.group.empty() && !sections_.at(row.group).toggle->isChecked())) {
            continue;
        }
        build(row);
        for (std::set<SettingEditor*> done; const auto& [name, editor] : row.editors) {
            if (done.insert(editor).second) {
                editor->refresh();
            }
        }
        const auto own = std::ranges::stable_partition(
            unplaced, [&](const Fault& fault) { return !row.editors.contains(fault.setting); });
        std::vector<Fault> beneath(own.begin(), own.end());
        std::erase_if(beneath, [&](const Fault& fault) { return row.editors.at(fault.setting)->showsItself(fault); });
        row.faults->setFaults(beneath);
        unplaced.erase(own.begin(), own.end());
    }
    for (Fault& fault : unplaced) {
        if (const SettingSpec* spec = findSpec(specs, fault.setting); !fault.setting.empty()) {
            fault.message.insert(0, (spec ? spec->label : fault.setting) + ": ");
        }
    }
    otherFaults_->setFaults(unplaced);
    for (const auto& [title, folded] : sections_) {
        const bool isEmpty = folded.body->layout()->count() > 0 && folded.body->layout()->isEmpty();
        folded.toggle->setHidden(isEmpty);
        folded.body->setHidden(isEmpty || !folded.toggle->isChecked());
    }
}

QWidget* SettingForm::reveal(const std::string& setting) {
    for (Row& row : rows_) {
        if (row.editors.contains(setting)) {
            build(row);
            if (!row.group.empty()) {
                unfold(row.group);
            }
            row.editors.at(setting)->setFocus();
            return row.widget;
        }
    }
    return nullptr;
}

QLabel* formLabel(const QString& text) {
    QLabel* label = wrappedLabel(text);
    label->setFixedWidth(112);
    return label;
}

QBoxLayout* formRow(const QString& label, QWidget* field) {
    QBoxLayout* row = rowLayout(nullptr, 2);
    row->addWidget(formLabel(label));
    row->addWidget(field, 1);
    return row;
}

} // namespace mw
