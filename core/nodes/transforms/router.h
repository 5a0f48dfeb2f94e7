// The operator of filter and route: a port for each condition, then one for the other rows, then `rejected`.
#pragma once

#include "core/nodes/shared/expressions.h"

namespace mw {

void planRouter(Binder& binder, std::vector<Expression> conditions);

} // namespace mw
