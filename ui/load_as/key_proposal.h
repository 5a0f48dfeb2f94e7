// Which columns of a source are likely its key, and which the time of its changes.
#pragma once

#include "core/engine/request.h"

#include <functional>

namespace mw {

class SourceCache;

struct KeyProposal {
    std::vector<std::string> keys;
    /// Empty if no column looks like one.
    std::string changedAt;
    /// What the rows show of these keys, proposed or not, given whether a time of change is chosen.
    std::function<std::string(const std::vector<std::string>& keys, bool hasTime)> describe;
};

/// Reads the source's first rows, so it may block.
KeyProposal proposeKeys(const Request& request, const std::string& source, SourceCache* cache);

} // namespace mw
