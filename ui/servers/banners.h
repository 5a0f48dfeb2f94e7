// The strips above the canvas: the question of trust, and the servers that do not answer.
#pragma once

class QWidget;

namespace mw {

class OpenJob;

/// Each is hidden while it has nothing to say.
QWidget* makeTrustBanner(OpenJob& job, QWidget* parent);
QWidget* makeOfflineBanner(OpenJob& job);

} // namespace mw
