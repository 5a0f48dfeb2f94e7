// The grid of rows, and for a table the stored rows beside it.
#include "ui/preview/grid_pair.h"

#include "ui/theme/controls.h"

#include <QHeaderView>
#include <QScopedValueRollback>
#include <QScrollBar>

namespace mw {

GridPair::GridPair() : main_(new RowsGrid), before_(new RowsGrid) {
    main_->setObjectName("rows");
    before_->setObjectName("rowsBefore");
    before_->setAccessibleName(tr("Stored rows"));
    before_->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* layout = rowLayout(this);
    const auto addSide = [&](const QString& title, RowsGrid* grid) {
        auto* side = new QWidget;
        QLabel* heading = plainLabel(title, "side");
        auto* column = columnLayout(side);
        column->addWidget(heading);
        column->addWidget(grid);
        layout->addWidget(side, 1);
        extras_.append(grid == before_ ? side : heading);
    };
    addSide(tr("Before: as it is stored"), before_);
    addSide(tr("After: as a run will leave it"), main_);
    follow(main_, before_);
    follow(before_, main_);
}

void GridPair::follow(RowsGrid* leader, RowsGrid* follower) {
    // A value that the follower has to cut short must not come back to the leader.
    const auto oneWay = [this](const std::function<void()>& change) {
        if (!isFollowing_ && before_->model()->columnCount() > 0) {
            const QScopedValueRollback guard(isFollowing_, true);
            change();
        }
    };
    for (const auto bar : {&RowsGrid::verticalScrollBar, &RowsGrid::horizontalScrollBar}) {
        connect((leader->*bar)(), &QScrollBar::valueChanged, follower,
                [=](int value) { oneWay([&] { (follower->*bar)()->setValue(value); }); });
    }
    connect(leader->horizontalHeader(), &QHeaderView::sectionResized, follower,
            [=](int column, int /*was*/, int width) {
                oneWay([&] { follower->setColumnWidth(column, column > 0 ? width : follower->columnWidth(0)); });
            });
    connect(leader->selectionModel(), &QItemSelectionModel::currentChanged, follower, [=](const QModelIndex& now) {
        oneWay([&] { follower->setCurrentIndex(follower->model()->index(now.row(), now.column())); });
    });
}

void GridPair::showRows(const RowList& list, bool sideBySide) {
    using Side = RowsModel::Side;
    for (QWidget* extra : extras_) {
        extra->setVisible(sideBySide);
    }
    for (RowsGrid* grid : {before_, main_}) {
        // Both sides must have room for as many rows.
        grid->setHorizontalScrollBarPolicy(sideBySide ? Qt::ScrollBarAlwaysOn : Qt::ScrollBarAsNeeded);
    }
    const QScopedValueRollback guard(isFollowing_, true);
    main_->showRows(list, sideBySide ? Side::After : Side::Both);
    before_->showRows(sideBySide ? list : RowList(), Side::Before);
    main_->verticalHeader()->setVisible(!sideBySide);
    before_->hideColumn(0);
    for (int column = 1; column < before_->model()->columnCount(); ++column) {
        const int width = std::max(before_->columnWidth(column), main_->columnWidth(column));
        before_->setColumnWidth(column, width);
        main_->setColumnWidth(column, width);
    }
}

} // namespace mw
