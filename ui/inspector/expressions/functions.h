// core/expr/function.h, for code that includes Qt, whose macro `slots` is the name of a member there.
#pragma once

#pragma push_macro("slots")
#undef slots
#include "core/expr/function.h"
#pragma pop_macro("slots")
