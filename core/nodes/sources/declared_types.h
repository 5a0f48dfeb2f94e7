// A source's setting `types`.
#pragma once

#include "core/engine/binder.h"

namespace mw {

struct DeclaredType {
    Type type;
    std::string format;
};

/// One for each of the node's own columns: what `types` says, or else the type that the column has.
std::vector<DeclaredType> bindDeclaredTypes(Binder& binder);

} // namespace mw
