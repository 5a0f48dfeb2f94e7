// Reads a file that a source has just been given, off the UI thread, and writes what it calls for into the job.
#pragma once

#include "ui/document/background_task.h"

#include <map>
#include <string>

namespace mw {

class JobDocument;

class FileProposals {
public:
    explicit FileProposals(JobDocument& document) : document_(document) {}

    /// Right after the edit that set the node's `path`, whose undo step the findings join.
    void start(const std::string& id);
    bool isWorking() const { return !tasks_.empty(); }

private:
    JobDocument& document_;
    std::map<std::string, BackgroundTask> tasks_;
};

} // namespace mw
