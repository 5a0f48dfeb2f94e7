#include "core/engine/history.h"

#include "core/base/text.h"
#include "core/engine/summary.h"
#include "core/job/json.h"
#include "core/job/parameters.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QDir>

#include <fmt/core.h>

namespace mw {
namespace {

constexpr int historyFormat = 1;

/// A line of JSON for each run, so that runs at the same moment can each append theirs.
std::filesystem::path historyOf(const std::filesystem::path& jobFile) {
    std::error_code ignored;
    const std::filesystem::path job = std::filesystem::weakly_canonical(std::filesystem::absolute(jobFile), ignored);
    const QByteArray digest =
        QCryptographicHash::hash(QByteArray::fromStdString(job.string()), QCryptographicHash::Sha256);
    return stateFolder() / "history" / (digest.toHex().left(24).toStdString() + ".jsonl");
}

PastRun fromRecord(const Setting& record) {
    PastRun run{record["started"].text(), record["environment"].text(), {}, record};
    for (const auto& [name, value] : record["parameters"].members()) {
        run.parameters[name] = value.text();
    }
    for (const char* own : {"format", "started", "environment", "parameters"}) {
        run.summary.remove(own);
    }
    return run;
}

} // namespace

std::filesystem::path stateFolder() {
    const std::filesystem::path given = qEnvironmentVariable("XDG_STATE_HOME").toStdString();
    return (given.is_absolute() ? given : QDir::home().filesystemPath() / ".local/state") / "mapwright";
}

std::string PastRun::outcome() const {
    if (!summary["errors"].items().empty()) {
        return summary["errors"].items()[0].text();
    }
    std::vector<std::string> parts;
    for (const auto& [id, node] : summary["nodes"].members()) {
        if (const Setting& written = node["written"]; !written.isNull()) {
            parts.push_back(fmt::format("{} +{} ~{} -{}", node["destination"].text(), written["inserted"].text(),
                                        written["updated"].text(), written["deleted"].text()));
        } else if (node.has("destination") && summary["status"] == "ok") {
            parts.push_back(fmt::format("{} +{}", node["destination"].text(), node["rows"]["out"].text()));
        }
    }
    return parts.empty() ? "Nothing was written." : joined(parts);
}

Setting PastRun::record() const {
    Setting values = Setting::object();
    for (const auto& [name, value] : parameters) {
        values.set(name, value);
    }
    Setting line = Setting::object({{"format", Setting::integer(historyFormat)},
                                    {"started", started},
                                    {"environment", environment},
                                    {"parameters", values}});
    for (const auto& [name, value] : summary.members()) {
        line.set(name, value);
    }
    return line;
}

void recordRun(const Request& request, const Report& report) {
    const QDateTime started = QDateTime::currentDateTimeUtc().addMSecs(-qRound64(report.seconds * 1000));
    PastRun run{started.toString("yyyy-MM-dd HH:mm:ss").toStdString(), request.environment, report.parameters,
                summarise(report)};
    run.summary.set("job", request.job.name);
    run.summary.set("file", std::filesystem::absolute(request.jobFile).lexically_normal().string());
    for (auto& [name, value] : run.parameters) {
        value = namesPassword(name) || holdsPassword(value) ? "(not recorded)" : value;
    }
    const std::filesystem::path path = historyOf(request.jobFile);
    std::error_code ignored;
    std::filesystem::create_directories(path.parent_path(), ignored);
    // The line end comes first, so that a line cut short by a crash does not spoil the next.
    const QByteArray line = QByteArray::fromStdString('\n' + printJson(run.record()));
    QFile file(path);
    if (!file.open(QIODevice::Append | QIODevice::Unbuffered, QFile::ReadOwner | QFile::WriteOwner) ||
        file.write(line) != line.size()) {
        throw Failure(
            fmt::format("The run is not in the history, since {} cannot be written: {}. Set XDG_STATE_HOME to "
                        "a folder that can.",
                        path.string(), file.errorString().toStdString()));
    }
}

std::vector<PastRun> pastRuns(const std::filesystem::path& jobFile, std::size_t most) {
    QFile file(historyOf(jobFile));
    if (!file.exists()) {
        return {};
    }
    if (!file.open(QIODevice::ReadOnly)) {
        throw Failure(fmt::format("Cannot read {}: {}. Check its permissions.", file.fileName().toStdString(),
                                  file.errorString().toStdString()));
    }
    const QList<QByteArray> lines = file.readAll().split('\n');
    std::vector<PastRun> runs;
    for (qsizetype at = lines.size(); at-- > 0 && runs.size() < most;) {
        try {
            runs.push_back(fromRecord(parseJson(lines[at].toStdString(), {})));
        } catch (const Failure&) {
            // An empty line, or one that was cut short.
            continue;
        }
    }
    return runs;
}

} // namespace mw
