// The bars of a column's profile. Each is a mark.
#pragma once

#include "core/browse/profile.h"
#include "ui/charts/chart.h"

namespace mw {

class Histogram : public Chart {
    Q_OBJECT
public:
    void showColumn(ColumnProfile column, std::int64_t rows);

protected:
    void draw() override;

private:
    ColumnProfile column_;
    std::int64_t rows_ = 0;
};

} // namespace mw
