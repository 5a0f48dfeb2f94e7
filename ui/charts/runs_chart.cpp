// Rows by flag and durations over a job's runs.
#include "ui/charts/runs_chart.h"

#include "core/base/text.h"
#include "ui/charts/count_axes.h"
#include "ui/document/strings.h"
#include "ui/shell/run_panel.h"
#include "ui/theme/theme.h"

namespace mw {

void RunsChart::showRuns(std::vector<RunFigures> runs, const std::optional<PortReport>& preview) {
    runs_ = std::move(runs);
    hasPreview_ = preview.has_value();
    if (preview) {
        runs_.push_back({.status = "ok", .counts = preview});
    }
    redraw();
}

void RunsChart::draw() {
    if (legend->layout() != plotLayout()) {
        plotLayout()->addElement(1, 0, legend);
        plotLayout()->setRowSpacing(0);
        plotLayout()->setRowStretchFactor(1, 0.001);
        legend->setFillOrder(QCPLayoutGrid::foColumnsFirst);
        legend->setMargins({40, 0, 40, 2});
    }
    legend->setVisible(true);
    legend->setBrush(Qt::NoBrush);
    legend->setBorderPen(Qt::NoPen);
    legend->setFont(uiFont(11));
    legend->setTextColor(colors().muted);
    legend->setIconSize(12, 10);
    drawRows();
    drawDurations();
    addMarks();
    setWhole({-0.7, static_cast<double>(runs_.size()) - 0.3});
}

void RunsChart::drawRows() {
    QCPBars* below = nullptr;
    const auto stack = [&](const QString& name, const QColor& color, const auto& rowsOf) {
        QCPBars* bars = addBars(*this, color, 0.7);
        bars->setName(name);
        bars->setStackingGap(0);
        bars->moveAbove(std::exchange(below, bars));
        for (double at = 0; const RunFigures& run : runs_) {
            if (const std::int64_t rows = run.counts ? rowsOf(*run.counts) : 0; rows > 0) {
                bars->addData(at, static_cast<double>(rows));
            }
            ++at;
        }
        if (bars->dataCount() == 0) {
            bars->removeFromLegend();
        }
    };
    for (const Flag flag : {Flag::Insert, Flag::Update, Flag::Delete, Flag::Unchanged}) {
        stack(toQt(flagName(flag)), flagColors(flag).bar, [&](const PortReport& port) {
            return port.flags.value_or(FlagCounts{})[static_cast<std::size_t>(flag)];
        });
    }
    stack(tr("rows"), flagColors(Flag::Unchanged).bar,
          [](const PortReport& port) { return port.flags ? 0 : port.rows; });
    std::int64_t most = 0;
    for (const RunFigures& run : runs_) {
        most = std::max(most, run.counts ? run.counts->rows : 0);
    }
    countUpTo(*yAxis, static_cast<double>(most));
    if (hasPreview_) {
        const auto at = static_cast<double>(runs_.size() - 1);
        auto* band = new QCPItemRect(this);
        band->setLayer("grid");
        band->setPen(QPen(colors().accent, 1, Qt::DashLine));
        band->setBrush(colors().accentSoft);
        band->topLeft->setCoords(at - 0.5, yAxis->range().upper * 0.99);
        band->bottomRight->setCoords(at + 0.5, 0);
    }
}

void RunsChart::drawDurations() {
    QCPGraph* line = addGraph(xAxis, yAxis2);
    line->setName(tr("seconds"));
    line->setPen(QPen(colors().accent, 1.5));
    line->setScatterStyle({QCPScatterStyle::ssDisc, 5});
    QCPGraph* failures = addGraph(xAxis, yAxis);
    failures->setName(tr("failed or stopped"));
    failures->setLineStyle(QCPGraph::lsNone);
    failures->setScatterStyle({QCPScatterStyle::ssCross, QPen(colors().error, 2), Qt::NoBrush, 8});
    double longest = 0.001;
    for (std::size_t run = 0; run + (hasPreview_ ? 1 : 0) < runs_.size(); ++run) {
        if (runs_[run].status == "ok") {
            line->addData(static_cast<double>(run), runs_[run].seconds);
            longest = std::max(longest, runs_[run].seconds);
        } else {
            failures->addData(static_cast<double>(run), yAxis->range().upper / 20);
        }
    }
    if (failures->dataCount() == 0) {
        failures->removeFromLegend();
    }
    yAxis2->setVisible(true);
    yAxis2->setTickLabelColor(colors().accent);
    yAxis2->ticker()->setTickCount(4);
    yAxis2->setRange(0, longest * 1.15);
}

void RunsChart::addMarks() {
    QStringList labels;
    for (const RunFigures& run : runs_) {
        const auto at = static_cast<double>(labels.size());
        const bool isPreview = hasPreview_ && &run == &runs_.back();
        labels.append(isPreview
                          ? tr("Preview")
                          : QLocale::c().toString(QDate::fromString(toQt(run.started).left(10), Qt::ISODate), "d MMM"));
        QStringList lines{
            isPreview ? tr("The preview: what a run would do now")
                      : tr("%1 UTC, %2, %3").arg(toQt(run.started), toQt(run.status), durationText(run.seconds))};
        if (run.counts) {
            lines.append(toQt(describeCounts(*run.counts)));
        }
        addMark({at - 0.5, at + 0.5}, yAxis->range(), lines.join('\n'));
    }
    labelBars(*xAxis, labels);
    // However few labels have room, the last bar has one.
    xAxis->ticker()->setTickOrigin(static_cast<double>(labels.size() - 1));
}

} // namespace mw
