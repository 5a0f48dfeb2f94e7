// A chip for each flag, which counts its rows and filters by it.
#pragma once

#include "core/values/flag.h"

#include <QWidget>

class QAbstractButton;

namespace mw {

class FlagChips : public QWidget {
    Q_OBJECT
public:
    FlagChips();

    void showCounts(const std::optional<FlagCounts>& counts, bool whole);
    std::optional<Flag> filter() const { return filter_; }
    void setFilter(std::optional<Flag> flag);

Q_SIGNALS:
    void filterChanged();

private:
    std::array<QAbstractButton*, allFlags.size()> chips_{};
    std::optional<Flag> filter_;
};

} // namespace mw
