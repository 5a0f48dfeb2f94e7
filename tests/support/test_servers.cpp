#include "tests/support/test_servers.h"

#include <QFile>
#include <QJsonDocument>

#include <filesystem>
#include <stdexcept>

namespace mw::test {
namespace {

/// `script` has started them, and made the link of the same name.
std::filesystem::path folderOf(const std::string& script, const char* variable) {
    const std::filesystem::path link =
        qEnvironmentVariable(variable, (DEFAULT_LINKS "/" + script).c_str()).toStdString();
    if (!std::filesystem::exists(link / "servers.json")) {
        throw std::runtime_error("The test servers are not running. Use ctest, or tests/support/" + script + " start.");
    }
    return std::filesystem::canonical(link);
}

std::string recorded(const std::string& path, const std::string& name) {
    QFile file(QString::fromStdString(path));
    file.open(QFile::ReadOnly);
    return QJsonDocument::fromJson(file.readAll())[QString::fromStdString(name)].toString().toStdString();
}

} // namespace

std::string serverPort(const std::string& driver) {
    return recorded(serverFile("servers.json"), driver);
}

std::string loaderPassword() {
    return recorded(serverFile("servers.json"), "password");
}

std::string serverFile(const std::string& name) {
    return folderOf("servers", "MAPWRIGHT_TEST_SERVERS") / name;
}

std::string trinoFact(const std::string& name) {
    return recorded(trinoFile("servers.json"), name);
}

std::string trinoFile(const std::string& name) {
    return folderOf("trino", "MAPWRIGHT_TEST_TRINO") / name;
}

} // namespace mw::test
