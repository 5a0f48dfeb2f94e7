// The filters on the grid's columns.
#include "ui/preview/filter_bar.h"

#include "ui/document/strings.h"
#include "ui/theme/controls.h"
#include "ui/theme/icons.h"

#include <QKeyEvent>
#include <QLineEdit>

namespace mw {

using Test = ColumnFilter::Test;

FilterBar::FilterBar()
    : chips_(rowLayout(nullptr, 4)), line_(new QWidget), column_(new Picker), test_(new Picker), from_(new QLineEdit),
      to_(new QLineEdit) {
    for (const auto& [text, each] : {std::pair{tr("is"), Test::Is},
                                     {tr("is from"), Test::Between},
                                     {tr("is null"), Test::IsNull},
                                     {tr("is not null"), Test::IsNotNull}}) {
        test_->addItem(text, static_cast<int>(each));
    }
    auto* line = rowLayout(line_, 6);
    for (const auto& [control, name] : {std::pair<QWidget*, QString>{column_, tr("Filtered column")},
                                        {test_, tr("Test")},
                                        {from_, tr("Value")},
                                        {to_, tr("Last value")}}) {
        control->setAccessibleName(name);
        control->setMaximumWidth(170);
        line->addWidget(control, 1);
    }
    to_->setPlaceholderText(tr("up to and including"));
    line->addWidget(textButton(tr("Apply"), "link", [this] { apply(); }));
    line->addWidget(iconButton("x-lg", tr("Cancel the filter"), [this] { closeLine(); }));
    line->addStretch();
    chips_->setAlignment(Qt::AlignLeft);
    auto* layout = columnLayout(this, 4, {12, 0, 8, 6});
    layout->addLayout(chips_);
    layout->addWidget(line_);
    connect(test_, &QComboBox::currentIndexChanged, this, &FilterBar::followTest);
    line_->hide();
    hide();
}

Test FilterBar::test() const {
    return static_cast<Test>(test_->currentData().toInt());
}

void FilterBar::followTest() {
    from_->setVisible(test() == Test::Is || test() == Test::Between);
    from_->setPlaceholderText(test() == Test::Is ? tr("value") : tr("the least"));
    to_->setVisible(test() == Test::Between);
}

void FilterBar::setFilters(std::vector<ColumnFilter> filters) {
    if (filters == filters_) {
        return;
    }
    filters_ = std::move(filters);
    clearLayout(chips_);
    for (const ColumnFilter& filter : filters_) {
        const QString text = toQt(filter.column + ' ' + filter.describe());
        QPushButton* chip = textButton(fontMetrics().elidedText(text, Qt::ElideRight, 420), "filter", [this, filter] {
            std::vector<ColumnFilter> others = filters_;
            std::erase(others, filter);
            setFilters(others);
            Q_EMIT finished();
        });
        chip->setIcon(themedIcon("x-lg", &Colors::accent));
        chip->setIconSize({10, 10});
        chip->setMinimumWidth(40);
        chip->setToolTip(plainTip(tr("Remove the filter: %1").arg(text)));
        chips_->addWidget(chip);
    }
    setVisible(!filters_.empty() || !line_->isHidden());
    Q_EMIT changed();
}

void FilterBar::add(const ColumnFilter& filter) {
    std::vector<ColumnFilter> filters = filters_;
    std::erase_if(filters, [&](const ColumnFilter& other) { return other.column == filter.column; });
    filters.push_back(filter);
    setFilters(filters);
}

void FilterBar::edit(const Schema& schema, const QString& column) {
    Picker::Options names;
    for (const Field& field : schema.fields) {
        names.emplace_back(toQt(field.name), toQt(field.name));
    }
    column_->offer(names, column);
    const auto found = std::ranges::find(filters_, column.toStdString(), &ColumnFilter::column);
    const Type type = schema[schema.find(column.toStdString()).value()].type;
    const ColumnFilter fresh{.test = type.isNumber() || type.isTime() ? Test::Between : Test::Is};
    const ColumnFilter& start = found != filters_.end() && found->test <= Test::Between ? *found : fresh;
    test_->setCurrentIndex(test_->findData(static_cast<int>(start.test)));
    from_->setText(toQt(start.from));
    to_->setText(toQt(start.to));
    followTest();
    line_->show();
    show();
    from_->selectAll();
    from_->setFocus();
}

void FilterBar::apply() {
    ColumnFilter filter{column_->value().toStdString(), test(), from_->isHidden() ? "" : from_->text().toStdString(),
                        to_->isHidden() ? "" : to_->text().toStdString()};
    if (filter.test == Test::Between && filter.from.empty() && filter.to.empty()) {
        filter.test = Test::IsNotNull;
    }
    closeLine();
    add(filter);
}

void FilterBar::closeLine() {
    Q_EMIT finished();
    line_->hide();
    setVisible(!filters_.empty());
}

void FilterBar::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape && !line_->isHidden()) {
        closeLine();
    } else if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && !line_->isHidden()) {
        apply();
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace mw
