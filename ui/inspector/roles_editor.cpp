// Lists the input's columns, each with one role among the node's Pairs settings, and its column in the table.
#include "core/base/text.h"
#include "core/values/flag.h"
#include "ui/document/strings.h"
#include "ui/inspector/editors.h"
#include "ui/inspector/field_grid.h"
#include "ui/inspector/mapping_settings.h"
#include "ui/theme/controls.h"

#include <QHeaderView>
#include <QLineEdit>

#include <map>

namespace mw {
namespace {

constexpr std::size_t mostWithoutSearch = 12;
constexpr int roleWidth = 98;

/// From an input column to the labels of the settings that use it other than in a role.
std::map<std::string, QStringList> otherUses(const Subject& subject, const Mapping& mapping, Side side) {
    std::map<std::string, QStringList> uses;
    for (const SettingSpec& spec : subject.specs()) {
        if (spec.from != side || spec.kind == SettingKind::Pairs) {
            continue;
        }
        const Setting& given = subject.settings()[spec.name];
        for (const Pair& pair : readPairs(given.isList() ? given : Setting::list({given}))) {
            if (const auto column = findName(mapping.sources, pair.from)) {
                uses[mapping.sources[*column]].append(toQt(spec.label));
            }
        }
    }
    return uses;
}

/// Values that are given by column follow it to a new name, and go when it leaves the role or table that they are for.
void followLine(const Subject& subject, const Mapping& mapping, const MappingLine& before,
                const std::optional<MappingLine>& after, std::vector<Setting::Member>& edits) {
    for (const SettingSpec& spec : subject.specs()) {
        const bool isOfRole = spec.namesFrom == mapping.roles[before.role].setting;
        const bool isOfNewTable = spec.from == Side::Own && mapping.namesTargets;
        if (spec.kind != SettingKind::Values || (!isOfRole && !isOfNewTable)) {
            continue;
        }
        std::vector<Setting::Member> kept;
        for (const auto& [name, given] : subject.settings()[spec.name].members()) {
            if (!sameName(name, before.pair.to) && !(isOfRole && sameName(name, before.pair.from))) {
                kept.emplace_back(name, given);
            } else if (after && (!isOfRole || after->role == before.role)) {
                kept.emplace_back(after->pair.to, given);
            }
        }
        edits.emplace_back(spec.name, kept.empty() ? Setting() : Setting::object(kept));
    }
}

class RolesEditor : public SettingEditor {
public:
    RolesEditor(const Subject& owner, const SettingSpec& declared)
        : SettingEditor(owner, declared, LabelPlace::Own),
          grid_(new FieldGrid({tr("Column"), tr("Role"), tr("In the table")})), rest_(new Picker),
          search_(new QLineEdit), hint_(wrappedLabel({}, "muted")) {
        setToolTip({});
        rest_->setProperty("setting", "roles.rest");
        rest_->setPlaceholderText(tr("Set ignored to…"));
        rest_->setAccessibleName(tr("Give the ignored columns a role"));
        rest_->setToolTip(tr("Gives one role to each ignored column in the list that has no other use, and that the "
                             "table can take by name."));
        rest_->setFixedWidth(150);
        search_->setProperty("setting", "roles.search");
        search_->setPlaceholderText(tr("Find a column or a role"));
        search_->setAccessibleName(search_->placeholderText());
        grid_->horizontalHeader()->setSectionResizeMode(1, QHeaderView::Fixed);
        grid_->setColumnWidth(1, roleWidth);
        auto* head = rowLayout();
        head->addWidget(plainLabel(tr("Columns"), "strong"), 1);
        head->addWidget(rest_);
        auto* layout = columnLayout(this, 4);
        layout->addLayout(head);
        layout->addWidget(search_);
        layout->addWidget(grid_);
        layout->addWidget(hint_);
        adopt(grid_);
        grid_->setAccessibleName(tr("Columns and their roles"));
        connect(grid_, &FieldGrid::edited, this, &RolesEditor::edit);
        // This disables the list, which must first be done with the key that picked from it.
        connect(rest_, &QComboBox::activated, this, &RolesEditor::giveRest, Qt::QueuedConnection);
        connect(search_, &QLineEdit::textChanged, this, &RolesEditor::refresh);
    }

    void refresh() override {
        mapping_ = readMapping(subject(), spec());
        uses_ = otherUses(subject(), mapping_, spec().from);
        listEntries();
        const QStringList targets = toQtList(mapping_.targets);
        FieldGrid::Rows rows;
        for (const Entry& entry : entries_) {
            rows.push_back({{.text = sourceText(entry.pair)},
                            {.text = entry.line ? roleText(entry) : QString(),
                             .editable = true,
                             .hint = roleText(entry),
                             .choices = roleChoices(entry),
                             .isClosed = true},
                            {.text = entry.line ? toQt(entry.pair.to) : QString(),
                             .editable = entry.line.has_value(),
                             .choices = targets}});
        }
        rows.push_back({{.editable = true, .hint = tr("Add a constant")}, {}, {}});
        grid_->setRows(rows);

        Picker::Options roles;
        QStringList meanings;
        for (const MappingRole& role : mapping_.roles) {
            roles.emplace_back(toQt(role.label), toQt(role.setting));
            meanings.append(toQt(role.label + ": " + findSpec(subject().specs(), role.setting)->help));
        }
        grid_->horizontalHeaderItem(1)->setToolTip(plainTip(meanings.join('\n')));
        rest_->offer(roles, {});
        rest_->setEnabled(std::ranges::any_of(entries_, [this](const Entry& entry) { return isRest(entry); }));
        search_->setVisible(mapping_.sources.size() > mostWithoutSearch || !search_->text().isEmpty());
        hint_->setText(hint());
        hint_->setVisible(!hint_->text().isEmpty());
    }

private:
    struct Entry {
        Pair pair;
        /// Its place among the mapping's lines, unless it is ignored.
        std::optional<std::size_t> line;
    };

    static QString ignore() { return tr("Ignore"); }

    /// Each column, then the lines that have no column to themselves: constants, strays and second uses.
    void listEntries() {
        entries_.clear();
        for (const std::string& column : mapping_.sources) {
            entries_.push_back({{column, column}, {}});
        }
        for (std::size_t line = 0; line < mapping_.lines.size(); ++line) {
            const Pair& pair = mapping_.lines[line].pair;
            const auto column = pair.constant ? std::nullopt : findName(mapping_.sources, pair.from);
            (column && !entries_[*column].line ? entries_[*column] : entries_.emplace_back()) = {pair, line};
        }
        const QString wanted = search_->text().trimmed();
        std::erase_if(entries_, [&](const Entry& entry) {
            return (!entry.line && entry.pair.from == flagColumnName) ||
                   !(sourceText(entry.pair).contains(wanted, Qt::CaseInsensitive) ||
                     roleText(entry).startsWith(wanted, Qt::CaseInsensitive));
        });
    }

    /// The order of keys matters to a hash and an index, so several are numbered.
    std::size_t placesIn(std::size_t role) const {
        return mapping_.roles[role].isKey() ? std::ranges::count(mapping_.lines, role, &MappingLine::role) : 1;
    }

    QString roleText(std::size_t role, std::size_t place) const {
        return toQt(mapping_.roles[role].label) + (placesIn(role) > 1 ? ' ' + QString::number(place + 1) : QString());
    }

    QString roleText(const Entry& entry) const {
        if (!entry.line) {
            return uses_.contains(entry.pair.from) ? uses_.at(entry.pair.from).front() : ignore();
        }
        const auto line = mapping_.lines.begin() + static_cast<std::ptrdiff_t>(*entry.line);
        return roleText(line->role, std::ranges::count(mapping_.lines.begin(), line, line->role, &MappingLine::role));
    }

    struct Option {
        QString text;
        std::size_t role = 0;
        /// Among the lines of that role. Without one, it goes last.
        std::optional<std::size_t> place;
    };

    std::vector<Option> optionsFor(const Entry& entry) const {
        std::vector<Option> options;
        for (std::size_t role = 0; role < mapping_.roles.size(); ++role) {
            if (!entry.line || mapping_.lines[*entry.line].role != role) {
                options.push_back({toQt(mapping_.roles[role].label), role, {}});
                continue;
            }
            for (std::size_t place = 0; place < placesIn(role); ++place) {
                options.push_back({roleText(role, place), role, place});
            }
        }
        return options;
    }

    QStringList roleChoices(const Entry& entry) const {
        QStringList choices;
        for (const Option& option : optionsFor(entry)) {
            choices.append(option.text);
        }
        return choices << ignore();
    }

    QString hint() const {
        if (mapping_.sources.empty()) {
            return tr("Columns show here once the input is known.");
        }
        QStringList lines;
        for (const auto& [column, labels] : uses_) {
            // A column's only use stands in the place of its role.
            const auto isOwn = [&name = column](const MappingLine& line) { return sameName(line.pair.from, name); };
            if (labels.size() > 1 || std::ranges::any_of(mapping_.lines, isOwn)) {
                lines.append(tr("%1 is also used for: %2.").arg(toQt(column), labels.join(", ")));
            }
        }
        if (mapping_.lines.empty()) {
            lines.append(tr("Pick a role for each column that the table keeps. Start with the key."));
        } else if (mapping_.namesTargets) {
            lines.append(tr("The load creates this table, with these names."));
        }
        return lines.join('\n');
    }

    bool isRest(const Entry& entry) const {
        return !entry.line && !uses_.contains(entry.pair.from) &&
               (mapping_.targets.empty() || findName(mapping_.targets, pairFor(entry).to));
    }

    /// An ignored column goes back to the table's column that it had, or else to its namesake.
    Pair pairFor(const Entry& entry) const {
        Pair pair = entry.pair;
        if (!entry.line) {
            pair.to = formerNames_.contains(pair.from) ? formerNames_.at(pair.from) : pair.from;
            const auto target = findName(mapping_.targets, pair.to);
            pair.to = target ? mapping_.targets[*target] : pair.to;
        }
        return pair;
    }

    void edit(int row, int column, const QString& text) {
        Mapping changed = mapping_;
        if (row == std::ssize(entries_)) {
            changed.lines.push_back({{.to = "constant", .constant = readConstant(text)}, changed.usualRole()});
            write(tr("Add a constant"), changed);
        } else if (column == 1) {
            setRole(Entry(entries_[row]), text);
        } else if (const auto line = entries_[row].line; line && !text.trimmed().isEmpty()) {
            changed.lines[*line].pair.to = text.trimmed().toStdString();
            write(tr("Map columns"), changed, line, changed.lines[*line]);
        }
    }

    void setRole(const Entry& entry, const QString& text) {
        Mapping changed = mapping_;
        if (entry.line) {
            formerNames_[entry.pair.from] = entry.pair.to;
            changed.lines.erase(changed.lines.begin() + static_cast<std::ptrdiff_t>(*entry.line));
        }
        const std::vector<Option> options = optionsFor(entry);
        std::optional<MappingLine> line;
        if (const auto option = std::ranges::find(options, text, &Option::text); option != options.end()) {
            line = {pairFor(entry), option->role};
            std::size_t passed = 0;
            const auto isNext = [&](const MappingLine& each) {
                return each.role == option->role && passed++ == option->place;
            };
            changed.lines.insert(std::ranges::find_if(changed.lines, isNext), *line);
        }
        write(tr("Change a role"), changed, entry.line, line);
    }

    void giveRest(int role) {
        Mapping changed = mapping_;
        for (const Entry& entry : entries_) {
            if (isRest(entry)) {
                changed.lines.push_back({pairFor(entry), static_cast<std::size_t>(role)});
            }
        }
        write(tr("Change roles"), changed);
    }

    /// `line` is the place of the one line that has become `after`, or has gone.
    void write(const QString& description, const Mapping& changed, std::optional<std::size_t> line = {},
               const std::optional<MappingLine>& after = {}) {
        if (changed == mapping_) {
            return;
        }
        std::vector<Setting::Member> edits = mappingEdits(subject(), mapping_, changed);
        if (line) {
            followLine(subject(), mapping_, mapping_.lines[*line], after, edits);
        }
        subject().set(description, edits);
    }

    FieldGrid* grid_;
    Picker* rest_;
    QLineEdit* search_;
    QLabel* hint_;
    Mapping mapping_;
    std::map<std::string, QStringList> uses_;
    /// Those that the search leaves, one for each row.
    std::vector<Entry> entries_;
    std::map<std::string, std::string> formerNames_;
};

} // namespace

SettingEditor* makeRolesEditor(const Subject& subject, const SettingSpec& spec) {
    return new RolesEditor(subject, spec);
}

} // namespace mw
