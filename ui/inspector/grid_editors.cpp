// The editors of settings that have a row for each column: types, constants, and columns to tick and rename.
#include "core/base/text.h"
#include "core/engine/check.h"
#include "ui/document/job_edits.h"
#include "ui/document/strings.h"
#include "ui/inspector/editors.h"
#include "ui/inspector/field_grid.h"
#include "ui/inspector/mapping_settings.h"
#include "ui/theme/controls.h"

namespace mw {
namespace {

/// The member that is about `column`, however it spells the name; or else a null one.
Setting::Member memberFor(const Setting& object, const std::string& column) {
    if (object.has(column)) {
        return {column, object[column]};
    }
    const auto& members = object.members();
    const auto found =
        std::ranges::find_if(members, [&](const auto& member) { return sameName(member.first, column); });
    return found == members.end() ? Setting::Member(column, {}) : *found;
}

class GridEditor : public SettingEditor {
public:
    GridEditor(const Subject& owner, const SettingSpec& declared, const QStringList& headings)
        : SettingEditor(owner, declared, LabelPlace::Above), grid_(new FieldGrid(headings)) {
        columnLayout(this)->addWidget(grid_);
        adopt(grid_);
        connect(grid_, &FieldGrid::edited, this, &GridEditor::edit);
    }

protected:
    virtual void edit(int row, int column, const QString& text) = 0;
    FieldGrid& grid() const { return *grid_; }
    Setting::Member memberAt(int row) const { return memberFor(value(), grid_->cell(row, 0).text.toStdString()); }

    /// A name that no column has stays listed, so that it can be cleared.
    std::vector<std::string> withStrayNames(std::vector<std::string> names) const {
        for (const auto& [name, member] : value().members()) {
            addName(names, name);
        }
        return names;
    }

    void setMember(const std::string& name, const Setting& member) const {
        Setting object = value();
        if (member.isNull()) {
            object.remove(name);
        } else {
            object.set(name, member);
        }
        subject().set(spec(), object.members().empty() ? Setting() : object);
    }

private:
    FieldGrid* grid_;
};

class TypesEditor : public GridEditor {
public:
    TypesEditor(const Subject& owner, const SettingSpec& declared)
        : GridEditor(owner, declared, {tr("Column"), tr("Type"), tr("Format")}) {}

    void refresh() override {
        QStringList choices{asItComes()};
        for (const std::string& name : typeNames()) {
            choices.append(toQt(name));
        }
        FieldGrid::Rows rows;
        for (const std::string& column : withStrayNames(subject().columns(spec().from))) {
            const auto [type, format] = typeAndFormat(memberFor(value(), column).second);
            const bool isTime = parseType(type).value_or(Type{}).isTime();
            rows.push_back(
                {{.text = toQt(column)},
                 {.text = toQt(type), .editable = true, .hint = ownType(column), .choices = choices},
                 {.text = toQt(format), .editable = isTime || !format.empty(), .hint = isTime ? tr("automatic") : ""}});
        }
        grid().setRows(rows);
    }

private:
    static QString asItComes() { return tr("(as it comes)"); }

    static std::pair<std::string, std::string> typeAndFormat(const Setting& declared) {
        return {declared.isObject() ? declared["type"].text() : declared.text(), declared["format"].text()};
    }

    QString ownType(const std::string& column) const {
        const auto& sides = subject().outline().sides;
        const auto side = sides.find(spec().from);
        const auto field = side == sides.end() ? std::nullopt : side->second.find(column);
        return field ? toQt(side->second[*field].type.name()) : QString();
    }

    void edit(int row, int column, const QString& text) override {
        const auto [name, declared] = memberAt(row);
        auto [type, format] = typeAndFormat(declared);
        (column == 1 ? type : format) = text == asItComes() ? "" : text.trimmed().toStdString();
        if (type.empty()) {
            setMember(name, {});
        } else if (format.empty() || !parseType(type).value_or(Type{}).isTime()) {
            setMember(name, type);
        } else {
            setMember(name, Setting::object({{"type", type}, {"format", format}}));
        }
    }
};

/// What is given for the columns that another setting writes to a table is more columns of that table.
bool valuesAreColumns(const Subject& subject, const SettingSpec& spec) {
    const SettingSpec* names = findSpec(subject.specs(), spec.namesFrom);
    return names != nullptr && names->to == Side::Own;
}

class ValuesEditor : public GridEditor {
public:
    ValuesEditor(const Subject& owner, const SettingSpec& declared)
        : GridEditor(owner, declared,
                     {tr("Column"), valuesAreColumns(owner, declared) ? tr("Table column") : tr("Value")}),
          takesColumns_(valuesAreColumns(owner, declared)) {}

    void refresh() override {
        readNames();
        const QStringList choices = takesColumns_ ? toQtList(tableColumns(subject())) : QStringList();
        const QString unset = takesColumns_ ? tr("none") : spec().namesFrom.empty() ? tr("default") : tr("null");
        FieldGrid::Rows rows;
        for (const std::string& name : withStrayNames(names_)) {
            const Setting given = memberFor(value(), name).second;
            rows.push_back({{.text = toQt(name)},
                            {.text = toQt(given.text()),
                             .editable = true,
                             .hint = given.isNull() ? unset : "",
                             .choices = choices}});
        }
        grid().setRows(rows);
    }

private:
    void readNames() {
        const NodeOutline& outline = subject().outline();
        if (!spec().namesFrom.empty()) {
            names_.clear();
            for (const Pair& pair : readPairs(subject().settings()[spec().namesFrom])) {
                names_.push_back(pair.to);
            }
        } else if (spec().from != Side::Own || !outline.createsTable) {
            names_ = subject().columns(spec().from);
        } else if (outline.ports.contains(tablePort)) {
            // A half-filled row is a fault, which hides a new table's columns. The last known ones stay meanwhile.
            names_ = outline.ports.at(tablePort).names();
        }
    }

    void edit(int row, int /*column*/, const QString& text) override {
        const Setting given = takesColumns_ ? Setting(text.toStdString()) : readConstant(text);
        setMember(memberAt(row).first, text.isEmpty() ? Setting() : given);
    }

    bool takesColumns_;
    std::vector<std::string> names_;
};

/// Lists the columns to tick, then the pairs that have no such column, then a row in which to type a constant.
class ColumnListEditor : public GridEditor {
public:
    ColumnListEditor(const Subject& owner, const SettingSpec& declared)
        : GridEditor(owner, declared, {tr("Column"), tr("Named")}) {
        connect(&grid(), &FieldGrid::toggled, this, &ColumnListEditor::toggle);
    }

    void refresh() override {
        const std::vector<Pair> taken = pairs();
        entries_.clear();
        std::vector<bool> listed(taken.size());
        for (const std::string& column : subject().columns(spec().from)) {
            Entry entry{{column, column}, {}};
            for (std::size_t index = 0; index < taken.size() && !entry.taken; ++index) {
                if (!listed[index] && !taken[index].constant && sameName(taken[index].from, column)) {
                    entry = {taken[index], index};
                    listed[index] = true;
                }
            }
            entries_.push_back(entry);
        }
        for (std::size_t index = 0; index < taken.size(); ++index) {
            if (!listed[index]) {
                entries_.push_back({taken[index], index});
            }
        }
        FieldGrid::Rows rows;
        for (const auto& [pair, index] : entries_) {
            rows.push_back({{.text = sourceText(pair), .ticked = index.has_value()},
                            {.text = index ? toQt(pair.to) : QString(), .editable = true}});
        }
        rows.push_back({{.editable = true, .hint = tr("Add a constant")}, {}});
        grid().setRows(rows);
    }

private:
    struct Entry {
        Pair pair;
        /// Its place among the setting's pairs, if it is ticked.
        std::optional<std::size_t> taken;
    };

    std::vector<Pair> pairs() const { return readPairs(value().isNull() ? implied() : value()); }

    void toggle(int row) {
        replace(entries_[row], entries_[row].taken ? std::nullopt : std::optional(entries_[row].pair));
    }

    void edit(int row, int /*column*/, const QString& text) override {
        if (row == std::ssize(entries_)) {
            replace({}, Pair{.to = "constant", .constant = readConstant(text)});
        } else if (!text.isEmpty()) {
            Pair renamed = entries_[row].pair;
            renamed.to = text.toStdString();
            replace(entries_[row], renamed);
        }
    }

    void replace(const Entry& entry, const std::optional<Pair>& pair) {
        std::vector<Pair> all = pairs();
        const auto place = entry.taken ? all.erase(all.begin() + static_cast<std::ptrdiff_t>(*entry.taken)) : all.end();
        if (pair) {
            all.insert(place, *pair);
        }
        subject().set(spec(), writePairs(all));
    }

    std::vector<Entry> entries_;
};

} // namespace

SettingEditor* makeTypesEditor(const Subject& subject, const SettingSpec& spec) {
    return new TypesEditor(subject, spec);
}

SettingEditor* makeValuesEditor(const Subject& subject, const SettingSpec& spec) {
    return new ValuesEditor(subject, spec);
}

SettingEditor* makeColumnListEditor(const Subject& subject, const SettingSpec& spec) {
    return new ColumnListEditor(subject, spec);
}

} // namespace mw
