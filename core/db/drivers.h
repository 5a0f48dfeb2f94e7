// The kinds of database, and the settings of a connection to each.
#pragma once

#include "core/job/setting_spec.h"

namespace mw {

/// `driver` comes first; the others say through `onlyWhen` which drivers have them.
const SettingSpecs& connectionSettings();

} // namespace mw
