// The Past runs tab: a line for each recorded run of the job's file.
#pragma once

class QWidget;

namespace mw {

class OpenJob;

QWidget* makePastRuns(OpenJob& job);

} // namespace mw
