// The manual, which is built into the designer, in a window of its own.
#pragma once

class QString;
class QWidget;

namespace mw {

/// `page` is a file of the manual, perhaps with a heading: "nodes.md#sort".
void showManual(QWidget& owner, const QString& page);

} // namespace mw
