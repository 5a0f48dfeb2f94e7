// The Past runs tab: a line for each recorded run of the job's file, and a chart of them beside the preview.
#pragma once

#include <functional>
#include <string>

class QWidget;

namespace mw {

class OpenJob;

/// `showRows` is for a click on the preview's bar.
QWidget* makePastRuns(OpenJob& job, std::function<void(const std::string& node)> showRows);

} // namespace mw
