// Makes environments, and edits the colour and the values of the chosen one. Each change is saved at once.
#pragma once

class QWidget;

namespace mw {

class OpenJob;

QWidget* makeEnvironmentForm(OpenJob& job);

} // namespace mw
