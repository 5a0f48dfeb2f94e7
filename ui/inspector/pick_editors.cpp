// The editors of settings that are picked: ticks, choices, columns, tables and connections.
#include "core/base/text.h"
#include "ui/document/job_edits.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/inspector/connection_form.h"
#include "ui/inspector/editors.h"
#include "ui/inspector/setting_form.h"
#include "ui/theme/controls.h"

#include <QCheckBox>
#include <QLineEdit>

namespace mw {
namespace {

Setting textOrNull(const QString& text) {
    return text.isEmpty() ? Setting() : Setting(text.toStdString());
}

/// What the setting can be, as far as is known.
Picker::Options optionsFor(const Subject& subject, const SettingSpec& spec) {
    Picker::Options options;
    for (const Choice& choice : spec.choices) {
        options.emplace_back(toQt(choice.label), toQt(choice.value));
    }
    if (namesPartOfFile(spec)) {
        for (const Setting& name : subject.outline().implied["choices"][spec.name].items()) {
            options.emplace_back(toQt(name.text()), toQt(name.text()));
        }
        return options;
    }
    const auto names = spec.kind == SettingKind::Table
                           ? subject.job().check.tablesOf(subject.settings()["connection"].text())
                           : subject.columns(spec.from);
    for (const std::string& name : names) {
        options.emplace_back(toQt(name), toQt(name));
    }
    return options;
}

class TickEditor : public SettingEditor {
public:
    TickEditor(const Subject& owner, const SettingSpec& declared)
        : SettingEditor(owner, declared, LabelPlace::Own), box_(new QCheckBox(withoutMnemonic(toQt(declared.label)))) {
        rowLayout(this)->addWidget(box_);
        adopt(box_);
        connect(box_, &QCheckBox::clicked, this, [this](bool ticked) {
            subject().set(spec(), ticked == spec().fallback.isTrue() ? Setting() : Setting::boolean(ticked));
        });
    }

    void refresh() override { box_->setChecked(settingOr(subject().settings(), spec()).isTrue()); }

private:
    QCheckBox* box_;
};

class PickEditor : public SettingEditor {
public:
    PickEditor(const Subject& owner, const SettingSpec& declared)
        : SettingEditor(owner, declared, LabelPlace::Beside), picker_(new Picker),
          unset_(wrappedLabel(toQt(declared.help), "muted")) {
        auto* layout = columnLayout(this, 2);
        layout->addWidget(picker_);
        layout->addWidget(unset_);
        adopt(picker_);
        // In a sentence it has no label to say what it asks for.
        picker_->setPlaceholderText(declared.from == Side::Input       ? tr("Choose an input column…")
                                    : declared.from == Side::Reference ? tr("Choose a reference column…")
                                                                       : tr("Choose…"));
        connect(picker_, &QComboBox::activated, this, [this] {
            const Setting picked = textOrNull(picker_->value());
            if (namesPartOfFile(spec())) {
                setWhatIsRead(picked);
            } else {
                subject().set(spec(), picked == spec().fallback && !spec().required ? Setting() : picked);
            }
        });
    }

    void refresh() override {
        Picker::Options options = optionsFor(subject(), spec());
        if (!spec().required && spec().fallback.isNull()) {
            const QString workedOut = toQt(implied().text());
            options.emplace(options.begin(), workedOut.isEmpty() ? tr("None") : tr("Automatic: %1").arg(workedOut), "");
        }
        picker_->offer(options, toQt(settingOr(subject().settings(), spec()).text()));
        // "None" does not say what holds without a choice.
        unset_->setVisible(spec().kind == SettingKind::Choice && !spec().required && picker_->value().isEmpty());
    }

private:
    Picker* picker_;
    QLabel* unset_;
};

class NameEditor : public SettingEditor {
public:
    NameEditor(const Subject& owner, const SettingSpec& declared)
        : SettingEditor(owner, declared, LabelPlace::Beside), picker_(new Picker) {
        rowLayout(this)->addWidget(picker_);
        picker_->setEditable(true);
        // Completion would turn the name of a new table into that of an old one.
        picker_->setCompleter(nullptr);
        adopt(picker_);
        connect(picker_->lineEdit(), &QLineEdit::textEdited, this,
                [this](const QString& text) { subject().set(spec(), textOrNull(text), true); });
        connect(picker_, &QComboBox::activated, this, [this] {
            subject().set(spec(), textOrNull(picker_->value()));
            refresh();
        });
    }

    void refresh() override {
        picker_->offer(optionsFor(subject(), spec()), toQt(value().text()));
        picker_->lineEdit()->setPlaceholderText(toQt(printable(implied().text())));
    }

private:
    Picker* picker_;
};

/// Picks a connection, and opens its settings beneath.
class ConnectionEditor : public SettingEditor {
public:
    ConnectionEditor(const Subject& owner, const SettingSpec& declared)
        : SettingEditor(owner, declared, LabelPlace::Own), picker_(new Picker), details_(new QFrame),
          open_(iconButton("pencil", tr("Edit the connection"), [this] { refresh(); })) {
        adopt(picker_);
        picker_->setPlaceholderText(tr("Choose…"));
        open_->setCheckable(true);
        details_->setObjectName("floating");
        columnLayout(details_, 0, {10, 10, 10, 4});
        QBoxLayout* row = formRow(toQt(spec().label), picker_);
        row->addWidget(open_);
        auto* layout = columnLayout(this, 6);
        layout->addLayout(row);
        layout->addWidget(details_);
        connect(picker_, &QComboBox::activated, this, &ConnectionEditor::choose);
    }

    void refresh() override {
        const Setting& connections = subject().job().document.job().connections;
        Picker::Options options;
        for (const auto& [name, settings] : connections.members()) {
            options.emplace_back(toQt(name), toQt(name));
        }
        options.emplace_back(tr("New connection"), newConnection);
        picker_->offer(options, toQt(value().text()));

        open_->setEnabled(connections.has(value().text()));
        const std::string wanted = open_->isEnabled() && open_->isChecked() ? value().text() : "";
        if (std::exchange(shown_, wanted) != wanted) {
            clearLayout(details_->layout());
            if (!wanted.empty()) {
                details_->layout()->addWidget(makeConnectionForm(subject().job(), wanted));
            }
        }
        details_->setVisible(!wanted.empty());
    }

private:
    /// No name can be this.
    static constexpr const char* newConnection = "\n";

    void choose() {
        if (picker_->value() != newConnection) {
            subject().set(spec(), textOrNull(picker_->value()));
            return;
        }
        open_->setChecked(true);
        subject().job().document.edit(tr("New connection"), [this](Job& job) {
            subject().change(job, {{spec().name, addConnection(job, "db", sqliteConnection())}});
        });
    }

    Picker* picker_;
    QFrame* details_;
    QToolButton* open_;
    std::string shown_;
};

} // namespace

bool namesPartOfFile(const SettingSpec& spec) {
    return spec.kind == SettingKind::Text && spec.from == Side::Own;
}

SettingEditor* makeTickEditor(const Subject& subject, const SettingSpec& spec) {
    return new TickEditor(subject, spec);
}
SettingEditor* makePickEditor(const Subject& subject, const SettingSpec& spec) {
    return new PickEditor(subject, spec);
}
SettingEditor* makeNameEditor(const Subject& subject, const SettingSpec& spec) {
    return new NameEditor(subject, spec);
}

SettingEditor* makeConnectionEditor(const Subject& subject, const SettingSpec& spec) {
    return new ConnectionEditor(subject, spec);
}

} // namespace mw
