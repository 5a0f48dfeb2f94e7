// Rows by flag as stacked bars, and durations as a line, over a job's runs. Each run is a mark.
#pragma once

#include "core/engine/run_trend.h"
#include "ui/charts/chart.h"

namespace mw {

class RunsChart : public Chart {
    Q_OBJECT
public:
    /// The runs oldest first. The preview, if any, is the last mark.
    void showRuns(std::vector<RunFigures> runs, const std::optional<PortReport>& preview);

protected:
    void draw() override;

private:
    void drawRows();
    void drawDurations();
    void addMarks();

    std::vector<RunFigures> runs_;
    bool hasPreview_ = false;
};

} // namespace mw
