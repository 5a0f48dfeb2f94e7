#include "core/db/drivers.h"

namespace mw {

const SettingSpecs& connectionSettings() {
    static const SettingSpecs specs{
        {.name = "driver",
         .label = "Kind",
         .kind = SettingKind::Choice,
         .help = "The kind of database.",
         .required = true,
         .choices = {{"sqlite", "SQLite"}}},
        {.name = "database",
         .label = "File",
         .kind = SettingKind::OutputFile,
         .help = "The database's file. A load creates it if it is missing.",
         .required = true},
        {.name = "lock_timeout",
         .label = "Wait for locks",
         .kind = SettingKind::Count,
         .help = "Seconds to wait for another program's lock. Runs of Mapwright wait for each other without limit.",
         .fallback = Setting::integer(15),
         .group = "Waiting"},
    };
    return specs;
}

} // namespace mw
