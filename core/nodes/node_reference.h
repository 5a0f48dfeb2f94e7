// The manual's page of every node's ports and settings, made from their declarations.
#pragma once

#include <string>

namespace mw {

/// As Markdown, with each type's name as a heading.
std::string nodeReference();

} // namespace mw
