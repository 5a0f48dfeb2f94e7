// A job together with all that is needed to check or run it.
#pragma once

#include "core/db/access.h"
#include "core/job/node_type.h"

#include <filesystem>
#include <functional>
#include <map>
#include <stop_token>

namespace mw {

struct Request {
    Job job;
    /// What the job's paths are relative to.
    std::filesystem::path folder;
    const NodeTypes* types = nullptr;
    /// Values for parameters, in place of the job's own.
    std::map<std::string, std::string> parameters;
    std::stop_token stop;
    /// Told why nothing is happening, as when another run has the table. Called on any thread.
    std::function<void(const std::string&)> onWait;
    Access access;
    /// For the run history, which a job without a file does not have.
    std::filesystem::path jobFile;
    std::string environment;
};

} // namespace mw
