// Shows all of a node's Pairs settings between the same two sides in one mapper, and writes its lines back.
#include "ui/document/strings.h"
#include "ui/inspector/column_mapper.h"
#include "ui/inspector/editors.h"
#include "ui/inspector/mapping_settings.h"
#include "ui/theme/controls.h"

#include <QCheckBox>

namespace mw {
namespace {

QString sideTitle(Side side, bool isNew) {
    if (side == Side::Own) {
        return isNew ? QObject::tr("New table") : QObject::tr("Table");
    }
    return side == Side::Input ? QObject::tr("Input") : QObject::tr("Reference");
}

class MappingEditor : public SettingEditor {
public:
    MappingEditor(const Subject& owner, const SettingSpec& declared)
        : SettingEditor(owner, declared, LabelPlace::Own), mapper_(new ColumnMapper), title_(plainLabel({}, "strong")),
          rightTitle_(plainLabel({}, "muted")), hint_(wrappedLabel({}, "muted")),
          noKeys_(new QCheckBox(tr("Use no keys"))) {
        setToolTip({});
        auto* head = rowLayout();
        head->addWidget(title_, 1);
        head->addWidget(textButton(tr("Match by name"), "link", [this] { mapper_->matchByName(); }));
        auto* sides = rowLayout();
        sides->addWidget(plainLabel(sideTitle(spec().from, false), "muted"), 1);
        sides->addWidget(rightTitle_);
        auto* layout = columnLayout(this, 4);
        layout->addLayout(head);
        layout->addLayout(sides);
        layout->addWidget(mapper_);
        layout->addWidget(hint_);
        layout->addWidget(noKeys_);
        adopt(mapper_);
        noKeys_->setToolTip(tr("Every input row meets every reference row."));
        connect(mapper_, &ColumnMapper::edited, this, &MappingEditor::write);
        connect(noKeys_, &QCheckBox::clicked, this, [this](bool none) {
            subject().set(tr("Change keys"), {{keysSetting, none ? Setting::list() : Setting()}});
        });
    }

    void refresh() override {
        const Mapping mapping = readMapping(subject(), spec());
        mapper_->setMapping(mapping);
        title_->setText(mapping.roles.size() == 1 ? toQt(mapping.roles.front().label) : tr("Keys and columns"));
        rightTitle_->setText(sideTitle(spec().to, mapping.namesTargets));
        hint_->setText(hintFor(mapping));
        hint_->setVisible(!hint_->text().isEmpty());
        noKeys_->setVisible(mapping.lines.empty() && mapping.roles.size() == 1 && mapping.roles.front().isKey());
        noKeys_->setChecked(subject().settings().has(keysSetting));
    }

private:
    static QString hintFor(const Mapping& mapping) {
        if (mapping.sources.empty() || (mapping.targets.empty() && !mapping.namesTargets)) {
            return tr("Columns show here once both sides are known.");
        }
        if (mapping.lines.empty()) {
            return tr("Drag a line between two columns. The first line is the key.");
        }
        return mapping.namesTargets ? tr("The load creates this table. Double-click a column to rename it.")
                                    : QString();
    }

    void write(const Mapping& mapping) {
        subject().set(tr("Map columns"), mappingEdits(subject(), mapper_->sheet().mapping(), mapping));
    }

    ColumnMapper* mapper_;
    QLabel* title_;
    QLabel* rightTitle_;
    QLabel* hint_;
    QCheckBox* noKeys_;
};

} // namespace

SettingEditor* makeMappingEditor(const Subject& subject, const SettingSpec& spec) {
    return new MappingEditor(subject, spec);
}

} // namespace mw
