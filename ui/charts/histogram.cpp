// The bars of a column's profile.
#include "ui/charts/histogram.h"

#include "core/base/text.h"
#include "ui/charts/count_axes.h"
#include "ui/document/strings.h"
#include "ui/theme/theme.h"

namespace mw {

void Histogram::showColumn(ColumnProfile column, std::int64_t rows) {
    column_ = std::move(column);
    rows_ = rows;
    setAccessibleName(tr("Chart of %1").arg(toQt(column_.name)));
    redraw();
    showWhole();
}

void Histogram::draw() {
    constexpr std::size_t mostBytes = 100;
    const double width = column_.isHistogram ? 0.92 : 0.7;
    QCPBars* values = addBars(*this, colors().accent, width);
    QCPBars* others = addBars(*this, colors().line, width);
    const auto& bars = column_.bars;
    const auto most =
        static_cast<double>(bars.empty() ? 0 : std::ranges::max(bars, {}, &ColumnProfile::Bar::rows).rows);
    countUpTo(*yAxis, most);
    QStringList labels;
    for (const ColumnProfile::Bar& bar : bars) {
        const auto at = static_cast<double>(labels.size());
        const auto rows = static_cast<double>(bar.rows);
        // A single row among millions is often the one that matters.
        (bar.filter.test < ColumnFilter::Test::IsNull ? values : others)
            ->addData(at, rows > 0 ? std::max(rows, most / 100) : 0);
        labels.append(toQt(printable(std::string_view(bar.label).substr(0, mostBytes)))
                          .remove(QRegularExpression(" 00:00:00(\\+00(:00)?|Z)?$")));
        addMark({at - 0.5, at + 0.5}, yAxis->range(),
                tr("%1 %2\n%3, %4%")
                    .arg(toQt(column_.name), toQt(bar.filter.describe()), toQt(counted(bar.rows, "row")),
                         QString::number(100 * rows / static_cast<double>(rows_), 'f', 1)));
    }
    labelBars(*xAxis, labels);
    setWhole({-0.7, static_cast<double>(labels.size()) - 0.3});
}

} // namespace mw
