// The editor of the columns of a fixed-width file.
#include "ui/document/strings.h"
#include "ui/inspector/editors.h"
#include "ui/inspector/field_grid.h"
#include "ui/theme/controls.h"

namespace mw {
namespace {

class FieldsEditor : public SettingEditor {
public:
    FieldsEditor(const Subject& owner, const SettingSpec& declared)
        : SettingEditor(owner, declared, LabelPlace::Above),
          grid_(new FieldGrid({tr("Column"), tr("Start"), tr("Width")})) {
        columnLayout(this)->addWidget(grid_);
        adopt(grid_);
        connect(grid_, &FieldGrid::edited, this, &FieldsEditor::edit);
    }

    void refresh() override {
        FieldGrid::Rows rows;
        for (const Setting& field : value().items()) {
            rows.emplace_back();
            for (const char* part : parts) {
                rows.back().push_back({.text = toQt(field[part].text()), .editable = true});
            }
        }
        rows.push_back({{.editable = true, .hint = tr("Add a column")}, {}, {}});
        grid_->setRows(rows);
    }

private:
    static constexpr std::array parts{"name", "start", "width"};

    static qint64 numberIn(const Setting& field, const char* part) { return toQt(field[part].text()).toInt(); }
    static qint64 endOf(const Setting& field) { return numberIn(field, "start") + numberIn(field, "width"); }

    /// A column without a name is removed, and a new one starts where the last ends.
    void edit(int row, int column, const QString& text) {
        constexpr int usualWidth = 10;
        std::vector<Setting> fields = value().items();
        if (row == std::ssize(fields)) {
            fields.push_back(Setting::object({{"name", ""},
                                              {"start", Setting::integer(fields.empty() ? 1 : endOf(fields.back()))},
                                              {"width", Setting::integer(usualWidth)}}));
        }
        if (column == 0 && text.trimmed().isEmpty()) {
            fields.erase(fields.begin() + row);
        } else if (column == 0) {
            fields[row].set("name", text.trimmed().toStdString());
        } else if (text.toInt() > 0) {
            resize(fields, row, parts[column], text.toInt());
        }
        subject().set(spec(), fields.empty() ? Setting() : Setting::list(fields));
        refresh();
    }

    /// The columns that followed without a gap still do.
    static void resize(std::vector<Setting>& fields, std::size_t row, const char* part, qint64 number) {
        const qint64 end = endOf(fields[row]);
        fields[row].set(part, Setting::integer(number));
        if (row + 1 < fields.size() && numberIn(fields[row + 1], "start") == end) {
            resize(fields, row + 1, "start", endOf(fields[row]));
        }
    }

    FieldGrid* grid_;
};

} // namespace

SettingEditor* makeFieldsEditor(const Subject& subject, const SettingSpec& spec) {
    return new FieldsEditor(subject, spec);
}

} // namespace mw
