// Shows all of a node's Pairs settings between the same two sides in one mapper, and writes its lines back.
#include "core/engine/check.h"
#include "ui/document/strings.h"
#include "ui/inspector/column_mapper.h"
#include "ui/inspector/editors.h"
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
        const Mapping mapping = read();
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

    Mapping read() const {
        const Setting& settings = subject().settings();
        Mapping mapping{.sources = subject().columns(spec().from),
                        .namesTargets = spec().to == Side::Own && subject().outline().createsTable};
        if (!mapping.namesTargets) {
            mapping.targets = subject().columns(spec().to);
        }
        for (const SettingSpec& each : subject().specs()) {
            if (sharesMapper(spec(), each) && applies(each, subject().specs(), settings)) {
                mapping.roles.push_back({each.name, each.label});
            }
        }
        std::vector<std::string> given;
        for (std::size_t role = 0; role < mapping.roles.size(); ++role) {
            for (const Pair& pair : readPairs(settings[mapping.roles[role].setting])) {
                mapping.lines.push_back({pair, role});
                given.push_back(pair.to);
            }
        }
        for (std::size_t role = 0; role < mapping.roles.size(); ++role) {
            const std::string& name = mapping.roles[role].setting;
            for (const Pair& pair : readPairs(subject().outline().implied[name])) {
                if (!settings.has(name) && !findName(given, pair.to)) {
                    mapping.lines.push_back({pair, role});
                }
            }
        }
        return mapping;
    }

    void write(const Mapping& mapping) {
        std::vector<Setting::Member> edits;
        for (std::size_t role = 0; role < mapping.roles.size(); ++role) {
            const std::vector<Pair> pairs = mapping.pairsOf(role);
            const std::string& name = mapping.roles[role].setting;
            const bool wasImplied = subject().outline().implied.has(name);
            // Left out, a setting may mean "all", so an emptied one stays as a list. Empty keys mean that every
            // row meets every other, which removing a line must not bring about.
            if (!pairs.empty() || wasImplied) {
                edits.emplace_back(name, writePairs(pairs));
            } else if (!mapper_->sheet().mapping().pairsOf(role).empty()) {
                edits.emplace_back(name, mapping.roles[role].isKey() ? Setting() : Setting::list());
            }
        }
        subject().set(tr("Map columns"), edits);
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
