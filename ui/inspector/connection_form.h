// The form of a connection, which follows its driver.
#pragma once

#include <QWidget>

namespace mw {

class OpenJob;

QWidget* makeConnectionForm(OpenJob& job, const std::string& connection);

} // namespace mw
