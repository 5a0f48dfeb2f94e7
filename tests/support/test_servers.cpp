#include "tests/support/test_servers.h"

#include <QFile>
#include <QJsonDocument>

#include <filesystem>
#include <stdexcept>

namespace mw::test {
namespace {

std::string recorded(const std::string& name) {
    QFile file(QString::fromStdString(serverFile("servers.json")));
    file.open(QFile::ReadOnly);
    return QJsonDocument::fromJson(file.readAll())[QString::fromStdString(name)].toString().toStdString();
}

} // namespace

std::string serverPort(const std::string& driver) {
    return recorded(driver);
}

std::string loaderPassword() {
    return recorded("password");
}

std::string serverFile(const std::string& name) {
    const std::filesystem::path link = qEnvironmentVariable("MAPWRIGHT_TEST_SERVERS", DEFAULT_SERVERS).toStdString();
    if (!std::filesystem::exists(link / "servers.json")) {
        throw std::runtime_error("The test servers are not running. Use ctest, or tests/support/servers start.");
    }
    return std::filesystem::canonical(link) / name;
}

} // namespace mw::test
