// The editors of lists of columns: a few that are picked in order, or many that are ticked.
#include "ui/document/job_edits.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/inspector/editors.h"
#include "ui/inspector/field_grid.h"
#include "ui/inspector/mapping_settings.h"
#include "ui/theme/controls.h"

#include <QHeaderView>
#include <QLineEdit>

namespace mw {
namespace {

std::string columnOf(const Setting& key) {
    return (key.isObject() ? key["column"] : key).text();
}

/// Columns in an order, for a sort each with its direction. Picking one that is listed already swaps the two.
class OrderEditor : public SettingEditor {
public:
    OrderEditor(const Subject& owner, const SettingSpec& declared, const QStringList& headings)
        : SettingEditor(owner, declared, LabelPlace::Above), grid_(new FieldGrid(headings)) {
        columnLayout(this)->addWidget(grid_);
        adopt(grid_);
        connect(grid_, &FieldGrid::edited, this, &OrderEditor::edit);
    }

    void refresh() override {
        const QStringList columns = toQtList(subject().columns(spec().from));
        FieldGrid::Rows rows;
        for (const Setting& key : value().items()) {
            rows.push_back({{.text = toQt(columnOf(key)),
                             .editable = true,
                             .choices = columns + QStringList{removal()},
                             .isClosed = true},
                            {.text = directions()[key["descending"].isTrue() ? 1 : 0],
                             .editable = true,
                             .choices = directions(),
                             .isClosed = true}});
        }
        rows.push_back(
            {{.editable = !columns.isEmpty(), .hint = tr("Add a column"), .choices = columns, .isClosed = true}, {}});
        grid_->setRows(rows);
    }

private:
    static QString removal() { return tr("(remove)"); }
    static QStringList directions() { return {tr("Ascending"), tr("Descending")}; }

    static Setting keyOf(const std::string& column, bool descending) {
        return descending ? Setting::object({{"column", column}, {"descending", Setting::boolean(true)}}) : column;
    }

    void edit(int row, int column, const QString& text) {
        std::vector<Setting> keys = value().items();
        keys.resize(std::max<std::size_t>(keys.size(), row + 1));
        Setting& key = keys[row];
        if (column == 1) {
            key = keyOf(columnOf(key), text == directions()[1]);
        } else if (text == removal()) {
            key = {};
        } else if (const auto listed = std::ranges::find(keys, text.toStdString(), columnOf); listed != keys.end()) {
            std::swap(*listed, key);
        } else {
            key = keyOf(text.toStdString(), key["descending"].isTrue());
        }
        std::erase(keys, Setting());
        subject().set(spec(), keys.empty() ? Setting() : Setting::list(keys));
    }

    FieldGrid* grid_;
};

/// Every column with a tick, and for those that have one their place in the order.
class TicksEditor : public SettingEditor {
public:
    TicksEditor(const Subject& owner, const SettingSpec& declared)
        : SettingEditor(owner, declared, LabelPlace::Above), search_(new QLineEdit),
          grid_(new FieldGrid({tr("Column"), tr("Order")})) {
        search_->setPlaceholderText(tr("Search the columns"));
        search_->setAccessibleName(search_->placeholderText());
        search_->setProperty("setting", toQt(declared.name) + ".search");
        grid_->horizontalHeader()->setSectionResizeMode(1, QHeaderView::Fixed);
        grid_->setColumnWidth(1, 64);
        auto* bar = rowLayout(nullptr, 6);
        bar->addWidget(search_, 1);
        bar->addWidget(textButton(tr("Tick all"), "link", [this] { tick(listed_, true); }));
        bar->addWidget(textButton(tr("None"), "link", [this] { tick(listed_, false); }));
        auto* layout = columnLayout(this, 6);
        layout->addLayout(bar);
        layout->addWidget(grid_);
        adopt(grid_);
        connect(search_, &QLineEdit::textChanged, this, &TicksEditor::refresh);
        connect(grid_, &FieldGrid::toggled, this,
                [this](int row) { tick({listed_[row]}, grid_->cell(row, 0).ticked == false); });
        connect(grid_, &FieldGrid::edited, this, [this](int row, int /*column*/, const QString& place) {
            std::vector<std::string> names = tickedWithout({listed_[row]});
            names.insert(names.begin() + place.toInt() - 1, listed_[row]);
            write(names);
        });
    }

    void refresh() override {
        const std::vector<std::string> ticked = tickedWithout({});
        listed_ = subject().columns(spec().from);
        QStringList places;
        for (const std::string& name : ticked) {
            addName(listed_, name);
            places.append(QString::number(places.size() + 1));
        }
        std::erase_if(listed_, [&](const std::string& name) {
            return !toQt(name).contains(search_->text().trimmed(), Qt::CaseInsensitive);
        });
        FieldGrid::Rows rows;
        for (const std::string& name : listed_) {
            const auto place = findName(ticked, name);
            rows.push_back({{.text = toQt(name), .ticked = place.has_value()}, {}});
            if (place) {
                rows.back()[1] = {
                    .text = QString::number(*place + 1), .editable = true, .choices = places, .isClosed = true};
            }
        }
        grid_->setRows(rows);
    }

private:
    std::vector<std::string> tickedWithout(const std::vector<std::string>& columns) const {
        std::vector<std::string> names;
        for (const Setting& name : value().items()) {
            if (!findName(columns, name.text())) {
                names.push_back(name.text());
            }
        }
        return names;
    }

    void tick(const std::vector<std::string>& columns, bool on) const {
        std::vector<std::string> names = tickedWithout(on ? std::vector<std::string>() : columns);
        for (const std::string& column : on ? columns : std::vector<std::string>()) {
            addName(names, column);
        }
        write(names);
    }

    void write(const std::vector<std::string>& names) const {
        subject().set(spec(), names.empty() ? Setting() : Setting::list({names.begin(), names.end()}));
    }

    QLineEdit* search_;
    FieldGrid* grid_;
    std::vector<std::string> listed_;
};

} // namespace

SettingEditor* makeOrderEditor(const Subject& subject, const SettingSpec& spec) {
    if (spec.kind == SettingKind::SortKeys) {
        return new OrderEditor(subject, spec, {QObject::tr("Columns, in order"), QObject::tr("Direction")});
    }
    const Node* node = subject.job().document.job().find(subject.name());
    if (node == nullptr || typeOf(*node).category != Category::Transform) {
        return new OrderEditor(subject, spec, {QObject::tr("Columns, in order")});
    }
    // Keys are a few columns of many; those that a node works on are often most of them.
    if (spec.name == "columns") {
        return new TicksEditor(subject, spec);
    }
    return new OrderEditor(subject, spec, {QObject::tr("Input column")});
}

} // namespace mw
