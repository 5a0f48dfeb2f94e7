// Keeps a job's relative paths pointing at the same files when the job moves.
#include "core/exports/job_paths.h"

#include "core/db/drivers.h"
#include "core/nodes/node_types.h"

#include <functional>

namespace mw {
namespace {

namespace fs = std::filesystem;
using Respell = std::function<std::string(const std::string&)>;

/// ".." goes by where a folder really is, not by the link through which it was reached.
fs::path withoutLinks(const fs::path& folder) {
    std::error_code error;
    const fs::path real = fs::weakly_canonical(folder, error);
    return error ? folder : real;
}

bool isRelative(const std::string& path, const Setting& parameters) {
    const std::string& start = path.starts_with("${") ? parameters[path.substr(2, path.find('}') - 2)].text() : path;
    return !path.empty() && fs::path(start).is_relative();
}

void respellRelativePaths(Job& job, const Respell& respell) {
    respellPaths(
        job, [&](const PathUse& use) { return isRelative(use.path, job.parameters) ? respell(use.path) : use.path; });
}

} // namespace

void respellPaths(Job& job, const std::function<std::string(const PathUse&)>& respell) {
    const auto visit = [&](const std::string& owner, bool isOfConnection, Setting& settings,
                           const SettingSpecs& specs) {
        for (const SettingSpec& spec : specs) {
            const bool isPath = spec.kind == SettingKind::InputFile || spec.kind == SettingKind::OutputFile;
            const std::string& path = settings[spec.name].text();
            if (isPath && applies(spec, specs, settings) && !path.empty()) {
                settings.set(spec.name, respell({path, owner, isOfConnection, spec.kind == SettingKind::OutputFile}));
            }
        }
    };
    for (auto [name, settings] : std::vector(job.connections.members())) {
        visit(name, true, settings, connectionSettings());
        job.connections.set(name, settings);
    }
    for (Node& node : job.nodes) {
        if (const NodeType* type = findType(nodeTypes(), node.type)) {
            visit(node.id, false, node.settings, type->settings);
        }
    }
}

std::string relativePath(const fs::path& file, const fs::path& folder) {
    return (withoutLinks(file.parent_path()) / file.filename()).lexically_proximate(withoutLinks(folder)).string();
}

bool hasRelativePaths(Job job) {
    bool found = false;
    respellRelativePaths(job, [&](const std::string& path) {
        found = true;
        return path;
    });
    return found;
}

Job rebased(Job job, const fs::path& from, const fs::path& to) {
    if (from != to) {
        respellRelativePaths(job, [&](const std::string& path) { return relativePath(from / path, to); });
    }
    return job;
}

} // namespace mw
