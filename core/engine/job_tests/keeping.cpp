// Saves what a port's rows depend on, and those rows.
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/engine/job_tests/saved_rows.h"
#include "core/engine/job_tests/test_file.h"
#include "core/engine/plan.h"
#include "core/engine/session.h"
#include "core/engine/source_cache.h"
#include "core/job/json.h"

#include <QTemporaryDir>

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

namespace fs = std::filesystem;

fs::path lastParts(const fs::path& path, std::ptrdiff_t count) {
    fs::path tail;
    for (auto part = std::prev(path.end(), count); part != path.end(); ++part) {
        tail /= *part;
    }
    return tail;
}

void checkFileSizes(const Plan& plan) {
    for (const PlanNode& node : plan.nodes) {
        std::uintmax_t bytes = 0;
        for (const fs::path& file : node.files) {
            bytes += fs::file_size(file);
        }
        if (bytes > limits::jobFileBytes) {
            failOnTestSize(quote(node.id));
        }
    }
}

/// The files keep as much of their paths as the pattern tells them apart by.
Setting copyFiles(const PlanNode& node, const fs::path& pattern, const fs::path& inputs, const std::string& folder) {
    const auto star = std::ranges::find_if(
        pattern, [](const fs::path& part) { return part.string().find('*') != std::string::npos; });
    const std::ptrdiff_t depth = std::max<std::ptrdiff_t>(std::distance(star, pattern.end()), 1);
    for (const fs::path& file : node.files) {
        const fs::path copy = inputs / folder / lastParts(file, depth);
        fs::create_directories(copy.parent_path());
        fs::copy_file(file, copy);
    }
    return Setting::object({{"path", (folder / lastParts(pattern, depth)).string()}});
}

/// The values that the job's own defaults would not give again, as far as the plan's nodes may use them.
Setting parametersOf(const Plan& plan, Session& session) {
    const Request& request = session.request();
    std::string settings;
    for (const PlanNode& node : plan.nodes) {
        settings += printJson(request.job.find(node.id)->settings);
    }
    Setting saved = Setting::object();
    for (const auto& [name, value] : session.parameters().known()) {
        const bool isUsed =
            settings.find(':' + name) != std::string::npos || settings.find('{' + name + '}') != std::string::npos;
        const bool isOwn = request.parameters.contains(name) || session.parameters()[name].isComputed;
        if (name == runTimeName || (isUsed && isOwn && !namesPassword(name) && !holdsPassword(value))) {
            saved.set(name, value);
        }
    }
    return saved;
}

Setting record(const Request& request, const Wire& port, const fs::path& inputs) {
    Session session(request);
    const Plan plan = bindForPort(session, port);
    checkFileSizes(plan);
    SourceCache cache;
    cache.setRowCap(mostTestRows);
    const Setting expected = rowsOfPort(plan, port, request, &cache);
    Setting saved = Setting::object();
    for (const PlanNode& node : plan.nodes) {
        if (!node.files.empty()) {
            const fs::path pattern =
                session.parameters().substitute(request.job.find(node.id)->settings["path"].text());
            saved.set(node.id, copyFiles(node, pattern, inputs, std::to_string(saved.members().size() + 1)));
        } else if (node.table && node.table->exists && !node.isHidden) {
            if (node.table->rowEstimate > SourceCache::defaultRowCap) {
                failOnTestSize(quote(node.id));
            }
            Setting table = describeTable(*node.table, *node.database, cache.latest(node.id).get(), quote(node.id));
            if (node.mark) {
                table.set("mark", *node.mark);
            }
            saved.set(node.id, table);
        }
    }
    return Setting::object({{"format", Setting::integer(testFormat)},
                            {"port", port.text()},
                            {"parameters", parametersOf(plan, session)},
                            {"inputs", saved},
                            {"expected", expected}});
}

std::string freeName(const fs::path& jobFile, const Wire& port) {
    const std::string stem = Job().freeId(port.text());
    std::string name = stem;
    for (int number = 2; fs::exists(testFileOf(jobFile, name)) || fs::exists(testFolderOf(jobFile) / name); ++number) {
        name = fmt::format("{}_{}", stem, number);
    }
    return name;
}

} // namespace

std::string keepTest(const Request& request, const Wire& port, std::string name) {
    if (request.jobFile.empty()) {
        failJob("Tests are kept beside the job's file. Save the job first.");
    }
    const fs::path folder = testFolderOf(request.jobFile);
    try {
        name = name.empty() ? freeName(request.jobFile, port) : name;
        const fs::path file = testFileOf(request.jobFile, name);
        Request previewed = request;
        previewed.job = withoutSideEffects(request.job);
        // All is tried in a scratch folder, so that a failure leaves the job's own as it was.
        const QTemporaryDir scratch;
        const fs::path inputs = fs::path(scratch.path().toStdString()) / name;
        const Setting test = record(previewed, port, inputs);
        const std::string text = layOutJson(test);
        if (text.size() > limits::jobFileBytes) {
            failOnTestSize(quote(port.text()));
        }
        TestResult trial;
        compareRows(test["expected"], rowsOnInputsOf(test, inputs, request), trial);
        if (!trial.passes()) {
            throw Failure(
                "These rows depend on rules of the database, such as a column's length, that a test cannot keep. " +
                trial.trouble + " Keep a port upstream of the table.");
        }
        fs::create_directories(folder);
        if (fs::exists(file)) {
            fs::remove_all(folder / name);
        }
        if (fs::exists(inputs)) {
            fs::copy(inputs, folder / name, fs::copy_options::recursive);
        }
        saveText(text, file);
        return name;
    } catch (const fs::filesystem_error& error) {
        throw Failure(fmt::format("Cannot keep the test in {}: {}. Check the folder's permissions and free space.",
                                  printable(folder.string()), error.code().message()));
    }
}

} // namespace mw
