// The grid of rows, and for a table the stored rows beside it: the same list on both sides, scrolling together.
#pragma once

#include "ui/preview/rows_grid.h"

namespace mw {

class GridPair : public QWidget {
public:
    GridPair();

    RowsGrid& main() const { return *main_; }
    RowsGrid& before() const { return *before_; }
    void showRows(const RowList& list, bool sideBySide);

private:
    void follow(RowsGrid* leader, RowsGrid* follower);

    RowsGrid* main_;
    RowsGrid* before_;
    /// What shows only when they are side by side.
    QList<QWidget*> extras_;
    bool isFollowing_ = false;
};

} // namespace mw
