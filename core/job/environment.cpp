#include "core/job/environment.h"

#include "core/base/fault.h"
#include "core/base/folder.h"
#include "core/base/text.h"
#include "core/job/json.h"
#include "core/job/parameters.h"

#include <fmt/core.h>

namespace mw {
namespace {

constexpr std::string_view suffix = ".env.json";

} // namespace

std::map<std::string, std::string> Environment::valuesFor(const Job& job) const {
    std::vector<std::string> unset;
    for (const auto& [declared, fallback] : job.parameters.members()) {
        if (!parameters.has(declared)) {
            unset.push_back(declared);
        }
    }
    std::map<std::string, std::string> values;
    for (const auto& [given, value] : parameters.members()) {
        if (job.parameters.has(given) || given == runTimeName) {
            values[given] = value.text();
        } else if (const auto meant = closest(given, unset)) {
            failJob(fmt::format(
                "The environment {} sets {}, which the job lacks, and leaves {} unset. Correct the name, or set both.",
                quote(name), quote(given), quote(*meant)));
        }
    }
    return values;
}

std::vector<std::string> listEnvironments(const std::filesystem::path& folder) {
    return namesIn(folder, suffix);
}

Environment loadEnvironment(const std::filesystem::path& folder, const std::string& name) {
    const bool isPath = name.ends_with(".json");
    const std::filesystem::path path = isPath ? std::filesystem::path(name) : folder / (name + std::string(suffix));
    if (std::error_code ignored; !isPath && !std::filesystem::exists(path, ignored)) {
        failJob(fmt::format("There is no environment {}: no {} beside the job. {}", quote(name),
                            path.filename().string(), suggestion(name, listEnvironments(folder))));
    }
    const Setting file = parseJson(readSmallFile(path), path.string());
    bool isRight = file["parameters"].isObject() && file.members().size() == (file["colour"].isText() ? 2U : 1U);
    for (const auto& [parameter, value] : file["parameters"].members()) {
        isRight = isRight && value.isScalar() && !value.isNull();
    }
    if (!isRight) {
        failJob(path.string() +
                R"( is not an environment. Write it as {"colour": "#d93025", "parameters": {"host": "db1"}}.)");
    }
    const std::string fileName = path.filename().string();
    return {fileName.substr(0, fileName.rfind(fileName.ends_with(suffix) ? suffix : ".json")), file["colour"].text(),
            file["parameters"]};
}

void saveEnvironment(const std::filesystem::path& folder, const Environment& environment) {
    if (trimmed(environment.name).empty() || environment.name.find('/') != std::string::npos ||
        environment.name.ends_with(".json")) {
        failJob(quote(environment.name) + " cannot name an environment. Give a plain name, such as production.");
    }
    Setting file = Setting::object();
    if (!environment.colour.empty()) {
        file.set("colour", environment.colour);
    }
    file.set("parameters", environment.parameters);
    saveText(layOutJson(file), folder / (environment.name + std::string(suffix)));
}

} // namespace mw
