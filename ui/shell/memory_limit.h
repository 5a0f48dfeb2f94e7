// The designer's own --memory, which holds for all its previews and runs together.
#pragma once

class QWidget;

namespace mw {

void applySavedMemoryLimit();
void askForMemoryLimit(QWidget& window);

} // namespace mw
