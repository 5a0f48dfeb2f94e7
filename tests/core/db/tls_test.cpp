// The TLS settings of the drivers that have them.
#include "tests/support/loading.h"
#include "tests/support/test_servers.h"

#include <fmt/core.h>

using namespace mw;
using namespace mw::test;

class TlsTest : public LoadingTest {
    Q_OBJECT

private slots:
    void modes();
    void unverifiedServerIsRefused();
    void clientCertificate();
    void socketAsHost();

private:
    Words drivers() const override { return {"postgresql", "mysql"}; }

    /// Whether the server finds the session encrypted, or else the outcome.
    std::string connectWith(const std::string& mode, const std::string& authority = {}, const std::string& more = {}) {
        connectionChanges =
            "\"tls\": " + json(mode) + more + (authority.empty() ? "" : ", \"tls_ca\": " + json(serverFile(authority)));
        const std::string answer =
            select(isMysql() ? "SELECT count(*) AS n FROM information_schema.session_status "
                               "WHERE variable_name = 'SSL_CIPHER' AND length(variable_value) > 0"
                             : "SELECT count(*) AS n FROM pg_stat_ssl WHERE pid = pg_backend_pid() AND ssl");
        return answer == "n\n1\n" ? "encrypted" : answer == "n\n0\n" ? "plain" : answer;
    }
};

void TlsTest::modes() {
    expect(connectWith("disable"), "plain");
    expect(connectWith("prefer"), "encrypted");
    expect(connectWith("require"), "encrypted");
    expect(connectWith("verify-ca", "ca.pem"), "encrypted");
    expect(connectWith("verify-full", "ca.pem"), "encrypted");
}

void TlsTest::unverifiedServerIsRefused() {
    const Expected isRefused = mentions({"Cannot reach", "certificate"});
    expect(connectWith("verify-ca", "stranger.pem"), isRefused);
    expect(connectWith("verify-full", "stranger.pem"), isRefused);
    expect(connectWith("verify-full"), isRefused);
    expect(connectWith("verify-full", "ca.pem", R"(, "host": "localhost")"), mentions({"Cannot reach"}));
    expect(connectWith("require", {}, R"(, "host": "localhost")"), "encrypted");
}

void TlsTest::clientCertificate() {
    // The key must be the caller's own.
    std::filesystem::copy(serverFile("client.key"), folder());
    const std::string settings = R"(, "tls_key": "client.key", "tls_cert": )" + json(serverFile("client.pem"));
    if (isMysql()) {
        const std::string user = database().name();
        sql(fmt::format("CREATE USER {0} REQUIRE SUBJECT '/CN=client'; GRANT SELECT ON {0}.* TO {0}", user));
        expect(connectWith("require", {}, ", \"user\": " + json(user)), mentions({"Cannot reach", "denied"}));
        expect(connectWith("require", {}, ", \"user\": " + json(user) + settings), "encrypted");
    } else {
        expect(connectWith("require", {}, settings), "encrypted");
        expect(select("SELECT client_dn FROM pg_stat_ssl WHERE pid = pg_backend_pid()"), "client_dn\n/CN=client\n");
    }
}

void TlsTest::socketAsHost() {
    const std::filesystem::path socket = serverFile("mysql.sock");
    expect(connectWith("prefer", {}, ", \"host\": " + json(isMysql() ? socket : socket.parent_path())), "plain");
}

QTEST_GUILESS_MAIN(TlsTest)
#include "tls_test.moc"
