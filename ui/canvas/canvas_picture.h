// The whole canvas as a picture, whatever is selected or in view.
#pragma once

#include <QPicture>

namespace mw {

class CanvasScene;

QPicture recordCanvas(const CanvasScene& scene);
/// As SVG if the name ends so, and else as PNG. Any thread; throws a Failure.
void savePicture(const QPicture& picture, const QString& file);

} // namespace mw
