#include "tests/support/workspace.h"

#include "core/engine/check.h"
#include "core/files/csv_format.h"
#include "core/job/job_file.h"
#include "core/nodes/node_types.h"

#include <QDir>
#include <QJsonDocument>

#include <fmt/format.h>

namespace mw::test {
namespace {

std::string followedBy(const std::string& members, const std::string& more) {
    return members + (members.empty() || more.empty() ? "" : ", ") + more;
}

QVariantMap membersOf(const std::string& json) {
    const QJsonDocument document = QJsonDocument::fromJson(QByteArray::fromStdString(json));
    if (!document.isObject()) {
        throw std::runtime_error("Not a JSON object: " + json);
    }
    return document.toVariant().toMap();
}

std::string describe(const std::vector<Fault>& faults) {
    std::string lines;
    for (const Fault& fault : faults) {
        lines += (fault.isError() ? "" : "warning: ") + fault.describe() + '\n';
    }
    return lines;
}

} // namespace

std::string node(const std::string& id, const std::string& type, const std::string& settings) {
    return '{' + followedBy(fmt::format(R"("id": "{}", "type": "{}")", id, type), settings) + '}';
}

std::string csvSource(const std::string& id, const std::string& settings) {
    return node(id, "csv_source", followedBy(fmt::format(R"("path": "{}.csv")", id), settings));
}

std::string tableSource(const std::string& id, const std::string& table, const std::string& settings) {
    return node(id, "table_source", followedBy(fmt::format(R"("connection": "dw", "table": "{}")", table), settings));
}

std::string csvTarget(const std::string& id, const std::string& input, const std::string& settings) {
    return node(id, "csv_target", followedBy(fmt::format(R"("input": "{}", "path": "{}.csv")", input, id), settings));
}

std::string tableTarget(const std::string& id, const std::string& input, const std::string& settings) {
    return node(id, "table_target",
                followedBy(fmt::format(R"("input": "{}", "connection": "dw", "table": "{}")", input, id), settings));
}

std::string lookup(const std::string& type, const std::string& settings) {
    return node("find", type + "_lookup", followedBy(R"("input": "in", "reference": "ref")", settings));
}

std::string outcome(const Report& report) {
    if (report.status != Report::Status::Done) {
        constexpr std::array names{"running", "done", "failed", "refused", "stopped", "partial"};
        return fmt::format("{}: {}", names.at(static_cast<std::size_t>(report.status)), describe(report.faults));
    }
    std::string text = "done";
    for (const NodeReport& target : report.nodes) {
        if (const auto& written = target.written) {
            text += fmt::format(" {} +{} ~{} -{}", target.id, written->inserted, written->updated, written->deleted);
        }
    }
    return text;
}

Workspace::Workspace() {
    qputenv("XDG_STATE_HOME", state_.path().toUtf8());
    use("sqlite");
}

void Workspace::use(const std::string& driver) {
    std::unique_ptr<TestDatabase>& database = databases_[driver];
    if (!database) {
        database = driver == "sqlite"  ? sqliteDatabase(folder())
                   : driver == "trino" ? trinoDatabase()
                                       : serverDatabase(driver);
    }
    driver_ = driver;
    database_ = database.get();
}

void Workspace::reset() {
    given.clear();
    connectionChanges.clear();
    database_->reset();
    for (const QTemporaryDir* emptied : {&folder_, &state_}) {
        for (const auto& entry : std::filesystem::directory_iterator(emptied->path().toStdString())) {
            std::filesystem::remove_all(entry);
        }
    }
}

std::filesystem::path Workspace::folder() const {
    return folder_.path().toStdString();
}

void Workspace::write(const std::string& name, const std::string& bytes) const {
    QFile file(folder() / name);
    if (!file.open(QFile::WriteOnly) || file.write(bytes.data(), std::ssize(bytes)) != std::ssize(bytes)) {
        throw std::runtime_error("Cannot write " + name);
    }
}

std::string Workspace::read(const std::string& name) const {
    QFile file(folder() / name);
    if (!file.open(QFile::ReadOnly)) {
        throw std::runtime_error("Cannot read " + name);
    }
    return file.readAll().toStdString();
}

std::string Workspace::files() const {
    const auto everything = QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot;
    return QDir(folder_.path()).entryList(everything, QDir::Name).join(' ').toStdString();
}

void Workspace::setJob(const Words& nodes, const std::string& parameters) const {
    QVariantMap connection = membersOf(database_->connection());
    connection.insert(membersOf('{' + connectionChanges + '}'));
    const std::string settings = QJsonDocument::fromVariant(connection).toJson(QJsonDocument::Compact).toStdString();
    write(jobFile, fmt::format(R"({{"format": 1, "parameters": {}, "connections": {{"dw": {}}}, "nodes": [{}]}})",
                               parameters, settings, fmt::join(nodes, ",\n")));
}

Request Workspace::request() const {
    return {.job = loadJob(folder() / jobFile), .folder = folder(), .types = &nodeTypes(), .parameters = given};
}

std::string Workspace::check() const {
    return describe(mw::check(request()).faults);
}

std::string Workspace::preview(const std::string& port, PreviewOptions options) const {
    std::string rows;
    std::vector<Type> types;
    options.tuning = tuning;
    options.port = Wire::parse(port);
    options.onColumns = [&](const Schema& schema) {
        types = schema.types();
        rows = formatCsvHeader(schema.names(), {});
    };
    options.onRows = [&](const Batch& batch) {
        Arena arena;
        rows += formatCsv(batch.columns, types, batch.rows, {}, arena);
        return true;
    };
    const Report report = mw::preview(request(), options);
    return report.status == Report::Status::Done ? rows : outcome(report);
}

Report Workspace::runForReport(RunOptions options) const {
    options.tuning = tuning;
    return mw::run(request(), options);
}

} // namespace mw::test
