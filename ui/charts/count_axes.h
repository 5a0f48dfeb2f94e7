// Axes for bars that count rows.
#pragma once

#include "ui/charts/chart.h"

namespace mw {

/// From 0 to a little over `most`, in whole numbers with their thousands grouped.
void countUpTo(QCPAxis& axis, double most);
/// Label `n` stands at `n`. As many show as have room, with long ones shortened.
void labelBars(QCPAxis& axis, const QStringList& labels);
QCPBars* addBars(QCustomPlot& chart, const QColor& color, double width);

} // namespace mw
