// The filters on the grid's columns: a chip for each, and a line in which one is made. Hidden while there is neither.
#pragma once

#include "core/browse/row_query.h"

#include <QWidget>

class QHBoxLayout;
class QLineEdit;

namespace mw {

class Picker;

class FilterBar : public QWidget {
    Q_OBJECT
public:
    FilterBar();

    const std::vector<ColumnFilter>& filters() const { return filters_; }
    void setFilters(std::vector<ColumnFilter> filters);
    /// In place of any other on its column.
    void add(const ColumnFilter& filter);
    /// Opens the line on that column.
    void edit(const Schema& schema, const QString& column);

Q_SIGNALS:
    void changed();
    /// The line has closed, and has no more use for the focus.
    void finished();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    ColumnFilter::Test test() const;
    void followTest();
    void apply();
    void closeLine();

    std::vector<ColumnFilter> filters_;
    QHBoxLayout* chips_;
    QWidget* line_;
    Picker* column_;
    Picker* test_;
    QLineEdit* from_;
    QLineEdit* to_;
};

} // namespace mw
