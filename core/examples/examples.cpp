#include "core/examples/examples.h"

#include "core/base/text.h"
#include "core/db/qt_connection.h"
#include "core/job/job_file.h"
#include "core/job/json.h"

#include <QDir>

#include <fmt/core.h>
#include <sqlite3.h>

#include <algorithm>

namespace mw {
namespace {

/// A file NAME.sql among an example's files stands for the SQLite database NAME.
constexpr std::string_view scriptSuffix = ".sql";

void makeDatabase(const std::filesystem::path& path, const std::string& script) {
    QtConnection connection("QSQLITE", "libqt6sql6-sqlite");
    connection->setDatabaseName(QString::fromStdString(path.string()));
    auto complaint = connection.open();
    if (!complaint) {
        auto* handle = connection.handle<sqlite3>("sqlite3*");
        if (sqlite3_exec(handle, ("BEGIN;" + script + "COMMIT;").c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) {
            complaint = sqlite3_errmsg(handle);
        }
    }
    if (complaint) {
        throw Failure(fmt::format("Cannot create {}: {}. Choose another folder.", path.string(), *complaint));
    }
}

} // namespace

const std::vector<Example>& examples() {
    static const std::vector<Example> all = [] {
        const Setting index = parseJson(readSmallFile(":/examples/index.json"), "index.json");
        std::vector<Example> listed;
        for (const Setting& entry : index.items()) {
            listed.push_back(
                {entry["name"].text(), entry["title"].text(), entry["summary"].text(), entry["showcase"].text()});
        }
        return listed;
    }();
    return all;
}

std::filesystem::path copyExample(const std::string& name, const std::filesystem::path& folder) {
    std::vector<std::string> names(examples().size());
    std::ranges::transform(examples(), names.begin(), &Example::name);
    if (std::ranges::count(names, name) == 0) {
        failJob(fmt::format("There is no example {}. {}", quote(name), suggestion(name, names)));
    }
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error || !std::filesystem::is_empty(folder, error)) {
        throw Failure(fmt::format("Cannot copy the example to {}: {}. Choose a new folder.", folder.string(),
                                  error ? error.message() : "it has files in it"));
    }
    for (const QFileInfo& file : QDir(":/examples/" + QString::fromStdString(name)).entryInfoList(QDir::Files)) {
        const std::string content = readSmallFile(file.filePath().toStdString());
        std::filesystem::path path = folder / file.fileName().toStdString();
        if (path.extension() == scriptSuffix) {
            makeDatabase(std::filesystem::absolute(path.replace_extension()), content);
        } else if (QFile copy(path); !copy.open(QIODevice::WriteOnly) ||
                                     copy.write(QByteArray::fromStdString(content)) < 0 || !copy.flush()) {
            throw Failure(fmt::format("Cannot write {}: {}. Choose another folder.", path.string(),
                                      copy.errorString().toStdString()));
        }
    }
    return folder / (name + jobSuffix);
}

} // namespace mw
