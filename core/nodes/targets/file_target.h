// What the targets that write a file have in common: their `path` and `columns`.
#pragma once

#include "core/engine/binder.h"
#include "core/values/projection.h"

namespace mw {

struct FileTarget {
    std::filesystem::path path;
    /// As the job spells it.
    std::string name;
    Projection columns;
    /// The columns as the file has them.
    Schema written;
};

/// Passes the input on to the first port, and claims the file for this node.
FileTarget bindFileTarget(Binder& binder);
/// `kinds` are what a file dialog offers.
SettingSpecs fileTargetSettings(std::vector<Choice> kinds);

} // namespace mw
