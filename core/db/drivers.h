// The kinds of database, and the settings of a connection to each.
#pragma once

#include "core/job/setting_spec.h"

#include <memory>

namespace mw {

class Database;
struct ConnectionSettings;
struct Patience;

/// `driver` comes first; the others say through `onlyWhen` which drivers have them.
/// Two of them may have one name, for different drivers.
const SettingSpecs& connectionSettings();
/// Those that this connection's driver has.
SettingSpecs connectionSettingsFor(const Setting& settings);

/// Contacts nothing yet.
std::unique_ptr<Database> openDatabase(const ConnectionSettings& settings, const Patience& patience);

} // namespace mw
