#include "core/nodes/targets/file_target.h"

#include "core/base/text.h"
#include "core/files/links.h"
#include "core/files/pending_file.h"
#include "core/nodes/shared/pairs.h"

#include <fmt/core.h>

namespace mw {
namespace {

void bindColumns(Binder& binder, FileTarget& plan) {
    std::vector<Pair> pairs = readPairs(binder.setting("columns"));
    if (!binder.has("columns")) {
        for (const Field& field : binder.side(Side::Input).fields) {
            pairs.push_back({field.name, field.name});
        }
        binder.outline().implied.set("columns", writePairs(pairs));
    } else if (pairs.empty()) {
        binder.fault("columns", "No column is written. Choose some, or leave the setting out for all.");
    }
    for (const Pair& pair : pairs) {
        if (const auto use = bindFrom(binder, Side::Input, pair, "columns")) {
            plan.columns.add(asItCame(*use));
            addField(binder, plan.written, {pair.to, use->to}, "columns");
        }
    }
}

} // namespace

FileTarget bindFileTarget(Binder& binder) {
    FileTarget plan;
    bindColumns(binder, plan);
    binder.output(0, binder.side(Side::Input));
    plan.path = binder.path("path");
    plan.name = binder.text("path");
    PendingFile::checkPlace(plan.path, plan.name);
    std::error_code ignored;
    const std::filesystem::path canonical = std::filesystem::weakly_canonical(followLinks(plan.path), ignored);
    if (binder.session().connections().isDatabase(canonical)) {
        binder.fault("path", quote(plan.name) + " belongs to one of the job's databases. Name another file.");
    }
    if (std::filesystem::equivalent(canonical, binder.session().request().jobFile, ignored)) {
        binder.fault("path", quote(plan.name) + " is the job's own file. Name another file.");
    }
    const auto [other, isFirst] = binder.destinations().files.emplace(canonical.string(), binder.node().id);
    if (!isFirst) {
        binder.fault("path", fmt::format("{} writes {} too. Give each target its own file.", quote(other->second),
                                         quote(plan.name)));
    }
    binder.planned().destination = plan.name;
    return plan;
}

SettingSpecs fileTargetSettings(std::vector<Choice> kinds) {
    return {
        {.name = "path",
         .label = "File",
         .kind = SettingKind::OutputFile,
         .help = "The file to write, relative to the job. It is replaced only when the whole run has succeeded.",
         .required = true,
         .choices = std::move(kinds)},
        {.name = "columns",
         .label = "Columns",
         .kind = SettingKind::Pairs,
         .help = "The columns to write, and their names. The default is all.",
         .from = Side::Input},
    };
}

} // namespace mw
