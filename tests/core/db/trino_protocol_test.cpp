// Trino's client protocol, against a stand-in on loopback that gives the answers which a real server seldom does.
#include "core/base/text.h"
#include "core/db/database.h"
#include "core/db/drivers.h"
#include "tests/support/expect.h"

#include <QRegularExpression>
#include <QTcpServer>
#include <QTcpSocket>
#include <QTest>

#include <fmt/core.h>

#include <future>

using namespace mw;
using namespace mw::test;

class TrinoProtocolTest : public QObject {
    Q_OBJECT

private slots:
    void asksAgainWithoutLosingOrRepeatingRows();
    void errorAfterRows();
    void answerThatIsNotTrinos();
    void followsNoOtherServer();
    void passwordNeedsTls();
    void stopCancels();
    void valuesStayOutOfTheStatement();
};

namespace {

/// `head` is the status, and perhaps headers.
std::string answer(const std::string& head, const std::string& body = {}) {
    return fmt::format("HTTP/1.1 {}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{}", head, body.size(), body);
}

/// Gives its answers in turn, and then no more.
class StandIn : public QTcpServer {
public:
    StandIn() {
        listen(QHostAddress::LocalHost);
        connect(this, &QTcpServer::newConnection, this, [this] {
            QTcpSocket* socket = nextPendingConnection();
            connect(socket, &QTcpSocket::readyRead, this, [this, socket] { serve(*socket); });
        });
    }

    std::string address() const { return fmt::format("http://127.0.0.1:{}", serverPort()); }
    /// With the column `a`. `next` is a path here, or empty.
    std::string page(const std::string& rows, const std::string& next) const {
        return answer("200 OK",
                      fmt::format(R"({{"id": "q", "data": [{}], "columns": [{{"name": "a", "type": "bigint"}}]{}}})",
                                  rows, next.empty() ? "" : R"(, "nextUri": ")" + address() + next + '"'));
    }

    Words answers;
    /// The verb and the path of each.
    Words requests;
    std::string lastRequest;
    std::stop_source stopsWhenOutOfAnswers;

private:
    void serve(QTcpSocket& socket) {
        const QByteArray request = socket.peek(socket.bytesAvailable());
        static const QRegularExpression length(R"(Content-Length: (\d+))");
        if (const qsizetype end = request.indexOf("\r\n\r\n");
            end < 0 || request.size() < end + 4 + length.match(request).captured(1).toInt()) {
            return;
        }
        lastRequest = socket.readAll().toStdString();
        requests.push_back(lastRequest.substr(0, lastRequest.find(" HTTP")));
        if (requests.size() > answers.size() && !requests.back().starts_with("DELETE")) {
            stopsWhenOutOfAnswers.request_stop();
            return;
        }
        socket.write(requests.back().starts_with("DELETE") ? answer("204 No Content").c_str()
                                                           : answers[requests.size() - 1].c_str());
        socket.disconnectFromHost();
    }
};

/// The values with a space after each, or the failure.
std::string ask(StandIn& server, ConnectionSettings settings = {}, const Statement& query = "SELECT a") {
    settings.driver = "trino";
    settings.host = settings.host.empty() ? "127.0.0.1" : settings.host;
    settings.port = std::to_string(server.serverPort());
    settings.connectTimeout = std::chrono::seconds(5);
    auto result = std::async(std::launch::async, [&]() -> std::string {
        try {
            std::string values;
            for (const auto& row : openDatabase(settings, {server.stopsWhenOutOfAnswers.get_token()})->rowsOf(query)) {
                values += row[0].value_or("null") + ' ';
            }
            return values;
        } catch (const std::exception& error) {
            return error.what();
        }
    });
    while (result.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
        QCoreApplication::processEvents();
    }
    return result.get();
}

} // namespace

void TrinoProtocolTest::asksAgainWithoutLosingOrRepeatingRows() {
    StandIn server;
    const std::string last = server.page("[3]", "");
    server.answers = {answer("503 Busy"),
                      server.page("", "/1"),
                      answer("429 Slow\r\nRetry-After: 1"),
                      server.page("[9007199254740993], [null]", "/2"),
                      answer("502 Bad"),
                      answer("504 Late"),
                      last.substr(0, last.size() - 5),
                      last};
    expect(ask(server), "9007199254740993 null 3 ");
    expect(joined(server.requests),
           "POST /v1/statement, POST /v1/statement, GET /1, GET /1, GET /2, GET /2, GET /2, GET /2");

    StandIn busy;
    busy.answers = {answer("429 Slow\r\nRetry-After: 86400")};
    expect(ask(busy), mentions({"Cannot reach", "stays busy"}));
}

void TrinoProtocolTest::errorAfterRows() {
    StandIn server;
    server.answers = {
        server.page("[1]", "/1"),
        answer("200 OK", R"({"id": "q", "error": {"message": "No\u001b", "failureInfo": {"message": "x"}}})")};
    expect(ask(server), "Trino says: " + printable("No\x1b") + '.');
}

void TrinoProtocolTest::answerThatIsNotTrinos() {
    for (const char* body :
         {"<html>", "{}", "[]", R"({"id": "q", "data": [[1]]})", R"({"id": "q", "data": {"segments": []}})",
          R"({"id": "q", "columns": [{"name": "a"}], "data": [[1, 2], []]})"}) {
        StandIn server;
        server.answers = {answer("200 OK", body)};
        expect(ask(server), mentions({"Cannot reach", "not Trino's"}));
    }
}

void TrinoProtocolTest::followsNoOtherServer() {
    StandIn other;
    StandIn redirects;
    redirects.answers = {answer("307 Moved\r\nLocation: " + other.address() + "/v1/statement")};
    expect(ask(redirects), mentions({"no redirect is followed"}));
    StandIn sendsOn;
    sendsOn.answers = {other.page("[1]", "/1")};
    expect(ask(sendsOn), mentions({other.address(), "no other server is followed"}));
    expect(joined(other.requests), "");
}

void TrinoProtocolTest::passwordNeedsTls() {
    StandIn server;
    expect(ask(server, {.tls = "disable", .password = "secret"}), mentions({"never sent without TLS"}));
    // It answers TLS as a plain server does.
    connect(&server, &QTcpServer::newConnection, this,
            [&] { server.findChildren<QTcpSocket*>().back()->write(answer("400 Bad").c_str()); });
    expect(ask(server, {.password = "secret"}), mentions({"Cannot reach", "https://"}));
    expect(ask(server, {.user = "a\r\nX-Trino-Role: b"}), mentions({"control character"}));
    expect(ask(server, {.host = "https://127.0.0.1"}), mentions({"without https://"}));
    expect(joined(server.requests), "");
}

void TrinoProtocolTest::stopCancels() {
    StandIn server;
    server.answers = {server.page("[1]", "/1")};
    expect(ask(server), "Stopped.");
    expect(joined(server.requests), "POST /v1/statement, GET /1, DELETE /1");
}

void TrinoProtocolTest::valuesStayOutOfTheStatement() {
    StandIn server;
    server.answers = {server.page("", "")};
    ask(server, {.database = "Lake.Vault", .user = "etl"}, Statement("SELECT 'a', ") << textValue("it's"));
    expect(server.lastRequest, mentions({"X-Trino-User: etl", "X-Trino-Catalog: lake", "X-Trino-Schema: vault",
                                         "EXECUTE IMMEDIATE 'SELECT ''a'', ?' USING 'it''s'"}));
}

QTEST_GUILESS_MAIN(TrinoProtocolTest)
#include "trino_protocol_test.moc"
