// Which columns of a source are likely its key, and which the time of its changes.
#pragma once

#include "core/engine/request.h"

namespace mw {

class SourceCache;

struct KeyProposal {
    std::vector<std::string> keys;
    /// Empty if no column looks like one.
    std::string changedAt;
    /// What the rows showed, as a sentence.
    std::string reason;
};

/// Reads the source's first rows, so it may block.
KeyProposal proposeKeys(const Request& request, const std::string& source, SourceCache* cache);

} // namespace mw
