// The functions with their help, in a list that can be searched.
#pragma once

#include "ui/inspector/expressions/completion.h"

#include <functional>

class QWidget;

namespace mw {

/// Opens beside `anchor`, and closes on a choice, on Escape and on a click elsewhere.
void showFunctionList(QWidget* anchor, const Vocabulary& vocabulary, std::function<void(const Function&)> onChoice);

} // namespace mw
