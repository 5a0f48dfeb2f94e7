// Tries a job on a test's inputs, and compares the rows.
#include "core/base/folder.h"
#include "core/base/text.h"
#include "core/engine/bind.h"
#include "core/engine/job_tests/saved_rows.h"
#include "core/engine/job_tests/test_file.h"
#include "core/engine/run.h"
#include "core/engine/scheduler.h"
#include "core/engine/session.h"
#include "core/job/job_file.h"
#include "core/job/json.h"

#include <QTemporaryDir>

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

std::string hashOf(const std::string& name) {
    return std::to_string(std::hash<std::string>()(name));
}

Setting loadTest(const std::filesystem::path& file) {
    Setting test = parseJson(readSmallFile(file), file.filename().string());
    if (test["format"] != Setting::integer(testFormat)) {
        throw Failure(quote(file.filename().string()) +
                      " is not a test that this version of Mapwright knows. Keep it again.");
    }
    return test;
}

/// Has the node read what the test has for it.
void redirectSource(Node& node, const Setting& input, const std::filesystem::path& inputs, bool readsFiles) {
    if (!input.has(readsFiles ? "path" : "columns")) {
        throw Failure(fmt::format("The test has no input for {}. Keep it again.", quote(node.id)));
    }
    const std::filesystem::path path = std::filesystem::path(input["path"].text()).lexically_normal();
    if (path.is_absolute() || path.string().starts_with("..")) {
        throw Failure(quote(path.string()) + " lies outside the test's folder. Keep the test again.");
    }
    if (readsFiles) {
        node.settings.set("path", (inputs.filename() / path).string());
    }
}

std::vector<std::string> linesOf(const Setting& port) {
    std::vector<std::string> lines;
    std::ranges::transform(port["rows"].items(), std::back_inserter(lines), printJson);
    return lines;
}

/// Those of `lines` that `others` has fewer of.
std::vector<std::size_t> surplus(const std::vector<std::string>& lines, const std::vector<std::string>& others) {
    std::map<std::string_view, std::int64_t> counts;
    for (const std::string& line : others) {
        ++counts[line];
    }
    std::vector<std::size_t> places;
    for (std::size_t at = 0; at < lines.size(); ++at) {
        if (--counts[lines[at]] < 0) {
            places.push_back(at);
        }
    }
    return places;
}

} // namespace

std::filesystem::path testFolderOf(const std::filesystem::path& jobFile) {
    std::string name = jobFile.filename().string();
    name.resize(name.size() - (name.ends_with(jobSuffix) ? std::string_view(jobSuffix).size() : 0));
    return std::filesystem::absolute(jobFile).parent_path() / (name + ".tests");
}

std::filesystem::path testFileOf(const std::filesystem::path& jobFile, const std::string& name) {
    if (name.empty() || name.starts_with('.') || name.find_first_of("/*$") != std::string::npos) {
        failJob(quote(name) + " cannot be the name of a test. Use letters, digits, - and _.");
    }
    return testFolderOf(jobFile) / (name + testSuffix);
}

std::vector<std::string> listTests(const std::filesystem::path& jobFile) {
    return namesIn(testFolderOf(jobFile), testSuffix);
}

Job withoutSideEffects(Job job) {
    for (Node& node : job.nodes) {
        for (const char* name : {"pre_sql", "post_sql", "sequence", "rebuild_indexes"}) {
            node.settings.remove(name);
        }
    }
    return job;
}

Plan bindForPort(Session& session, const Wire& port) {
    Plan plan = bindJob(session, port.node);
    if (const auto fault = std::ranges::find_if(plan.outline.faults, &Fault::isError);
        fault != plan.outline.faults.end()) {
        throw Failure(*fault);
    }
    if (!plan.find(port)) {
        failJob(fmt::format("The job has no port {}. Name a node, or NODE.PORT.", quote(port.text())));
    }
    return plan;
}

Setting rowsOfPort(const Plan& plan, const Wire& port, const Request& request, SourceCache* cache) {
    const PortRef watched = *plan.find(port);
    const Schema& schema = *plan.nodes[watched.node].ports[watched.port].schema;
    Setting rows = Setting::list();
    Reporter reporter({});
    execute(plan,
            {.mode = {Tuning().batchRows, false, cache, request.stop},
             .watched = watched,
             .runsEverything = false,
             .onRows =
                 [&, types = schema.types()](const Batch& batch) {
                     appendRows(rows, batch, types, quote(port.text()));
                     return true;
                 }},
            reporter);
    for (const NodeReport& node : reporter.snapshot().nodes) {
        if (node.capped) {
            failOnTestSize(quote(node.id));
        }
    }
    const std::vector<std::string> names = schema.names();
    return Setting::object({{"columns", Setting::list({names.begin(), names.end()})},
                            {"ordered", Setting::boolean(schema.ordered)},
                            {"rows", rows}});
}

Setting rowsOnInputsOf(const Setting& test, const std::filesystem::path& inputs, const Request& request) {
    const QTemporaryDir nowhere;
    const std::filesystem::path scratch = nowhere.path().toStdString();
    const Wire port = Wire::parse(test["port"].text());
    Request trial{.job = withoutSideEffects(request.job),
                  .folder = inputs.parent_path(),
                  .types = request.types,
                  .stop = request.stop};
    // The job's own SQL never runs, and an empty database only lends its dialect.
    trial.access.isTrusted = false;
    for (const auto& [name, settings] : request.job.connections.members()) {
        saveText({}, scratch / hashOf(name));
        trial.job.connections.set(
            name, Setting::object({{"driver", "sqlite"}, {"database", (scratch / hashOf(name)).string()}}));
    }
    for (const auto& [name, value] : test["parameters"].members()) {
        if (name == runTimeName || trial.job.parameters.has(name)) {
            trial.parameters[name] = value.text();
        }
    }
    StandIns standIns;
    for (const std::string& id : upstreamOf(trial.job, port.node, *trial.types)) {
        Node* node = trial.job.find(id);
        const NodeType* type = node != nullptr ? findType(*trial.types, node->type) : nullptr;
        const bool hasFile = type != nullptr && findSpec(type->settings, "path") != nullptr;
        const Setting& input = test["inputs"][id];
        if (type != nullptr && type->category == Category::Source) {
            redirectSource(*node, input, inputs, hasFile);
        } else if (hasFile) {
            node->settings.set("path", (scratch / (hashOf(id) + ".out")).string());
        }
        if (node != nullptr && !node->settings["table"].text().empty()) {
            // SQLite has no schemas to put it in.
            node->settings.set("table", "table_" + hashOf(folded(node->settings["table"].text())));
        }
        if (input.has("columns")) {
            standIns[id] = standInFor(input);
        }
    }
    Session session(trial, standIns);
    return rowsOfPort(bindForPort(session, port), port, trial, nullptr);
}

void compareRows(const Setting& expected, const Setting& actual, TestResult& result) {
    result.rows = std::ssize(expected["rows"].items());
    if (expected["columns"] != actual["columns"]) {
        result.trouble = "The columns differ.";
        result.differences = {"- " + printJson(expected["columns"]), "+ " + printJson(actual["columns"])};
        return;
    }
    const std::vector<std::string> before = linesOf(expected);
    const std::vector<std::string> now = linesOf(actual);
    std::vector<std::size_t> gone = surplus(before, now);
    std::vector<std::size_t> added = surplus(now, before);
    if (!gone.empty() || !added.empty()) {
        result.trouble = fmt::format("Of {}, {} no longer come, and {} are new.", counted(result.rows, "row"),
                                     grouped(std::ssize(gone)), grouped(std::ssize(added)));
    } else if (before != now && actual["ordered"].isTrue()) {
        gone = added = {static_cast<std::size_t>(std::ranges::mismatch(before, now).in1 - before.begin())};
        result.trouble = fmt::format("The rows are the same, but in another order from row {} on.",
                                     grouped(static_cast<std::int64_t>(gone[0]) + 1));
    } else {
        return;
    }
    constexpr std::size_t mostShown = 20;
    result.differences = {"  " + printJson(actual["columns"])};
    for (std::size_t at = 0; at < mostShown; ++at) {
        if (at < gone.size()) {
            result.differences.push_back("- " + before[gone[at]]);
        }
        if (at < added.size()) {
            result.differences.push_back("+ " + now[added[at]]);
        }
    }
}

TestResult runTest(const Request& request, const std::string& name) {
    TestResult result{name};
    try {
        const Setting test = loadTest(testFileOf(request.jobFile, name));
        result.port = test["port"].text();
        compareRows(test["expected"], rowsOnInputsOf(test, testFolderOf(request.jobFile) / name, request), result);
    } catch (...) {
        result.trouble = faultFrom(std::current_exception()).describe();
    }
    return result;
}

void acceptTest(const Request& request, const std::string& name) {
    const std::filesystem::path file = testFileOf(request.jobFile, name);
    Setting test = loadTest(file);
    test.set("expected", rowsOnInputsOf(test, testFolderOf(request.jobFile) / name, request));
    saveText(layOutJson(test), file);
}

} // namespace mw
