// Puts a job's SQL in the order of a script.
#pragma once

#include "core/exports/script/client.h"

namespace mw::script {

std::string write(Context& context, Client& client);

} // namespace mw::script
