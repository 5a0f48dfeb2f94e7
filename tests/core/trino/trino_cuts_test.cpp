// Runs on Trino that are killed, stopped or refused part of the way, and runs that meet.
#include "tests/support/loading.h"
#include "tests/support/program.h"
#include "tests/support/test_servers.h"

#include <QProcess>
#include <QTcpServer>
#include <QTcpSocket>

#include <csignal>

using namespace mw;
using namespace mw::test;

/// Passes requests on to Trino, and acts once at the first that has a given text.
class Relay : public QTcpServer {
public:
    Relay() {
        listen(QHostAddress::LocalHost);
        connect(this, &QTcpServer::newConnection, this, [this] {
            QTcpSocket* client = nextPendingConnection();
            auto* server = new QTcpSocket(client);
            server->connectToHost(QHostAddress::LocalHost, static_cast<quint16>(std::stoi(trinoFact("port"))));
            connect(server, &QTcpSocket::readyRead, client, [=] { client->write(server->readAll()); });
            connect(client, &QTcpSocket::readyRead, server, [=, this] { pass(client->readAll(), *server); });
        });
    }

    QByteArray awaited;
    /// Trino starts on that statement first.
    bool letsItStart = false;
    std::function<void()> action;

private:
    void pass(const QByteArray& request, QTcpSocket& server) {
        const bool isAwaited = action && request.contains(awaited);
        if (isAwaited && !letsItStart) {
            std::exchange(action, {})();
        }
        server.write(request);
        if (action && posted_ == &server && request.startsWith("GET")) {
            server.flush();
            std::exchange(action, {})();
        }
        posted_ = isAwaited ? &server : posted_;
    }

    const QTcpSocket* posted_ = nullptr;
};

class TrinoCutsTest : public LoadingTest {
    Q_OBJECT

private slots:
    void cutRunIsCompletedOnce_data();
    void cutRunIsCompletedOnce();
    void newInputFollowsTheCompletedRun();
    void killBeforeWritingLeavesNothingForLong();
    void failureLeavesNothing();
    void failingStatementCanBeGivenUp();
    void runsTakeTurns();
    void sourceThatGrowsDuringTheRunLosesNoRow();

private:
    Words drivers() const override { return {"trino"}; }

    /// An upsert, and an append of the flags that it gave: a plain second run would give other flags.
    void setAuditedLoad(const Relay& relay) {
        connectionChanges = "\"port\": " + json(std::to_string(relay.serverPort()));
        sql("CREATE TABLE t AS SELECT '1' k, 'old' v");
        write("in.csv", "k,v\n1,new\n2,b\n");
        setJob({csvSource("in"), tableTarget("t", "in", byKey),
                tableTarget("audit", "t", R"("columns": ["k", "row_flag"])")});
    }
    std::string loaded() const {
        return sql("SELECT k, v FROM t ORDER BY 1; SELECT k, row_flag FROM audit ORDER BY 1");
    }
    QByteArray writing(const char* verb, const char* table) const {
        return QByteArray(verb) + " INTO \"lake\".\"" + database().name().c_str() + "\".\"" + table + '"';
    }

    void start(QProcess& run) const {
        run.setWorkingDirectory(QString::fromStdString(folder()));
        run.setProcessChannelMode(QProcess::MergedChannels);
        run.start(programPath(), {"run", jobFile, "--pushdown"});
    }
    /// The exit status and all that it printed.
    static std::string outcomeOf(QProcess& run) {
        constexpr int longestWait = 200'000;
        const bool hasEnded = QTest::qWaitFor([&] { return run.state() == QProcess::NotRunning; }, longestWait);
        return (!hasEnded                                 ? "hangs"
                : run.exitStatus() == QProcess::CrashExit ? "killed"
                                                          : std::to_string(run.exitCode())) +
               ' ' + run.readAll().toStdString();
    }
    std::string runProgram() const {
        QProcess run;
        start(run);
        return outcomeOf(run);
    }
    std::string runUntil(Relay& relay, const QByteArray& text, int signal) const {
        QProcess run;
        relay.awaited = text;
        relay.action = [&] { kill(static_cast<pid_t>(run.processId()), signal); };
        start(run);
        return outcomeOf(run);
    }
};

void TrinoCutsTest::cutRunIsCompletedOnce_data() {
    QTest::addColumn<QByteArray>("table");
    QTest::addColumn<bool>("letsItStart");
    QTest::addColumn<int>("signal");
    QTest::newRow("killed during the first statement") << QByteArray("t") << true << SIGKILL;
    QTest::newRow("killed between the statements") << QByteArray("audit") << false << SIGKILL;
    QTest::newRow("killed during the last statement") << QByteArray("audit") << true << SIGKILL;
    QTest::newRow("killed while clearing up") << QByteArray() << false << SIGKILL;
    QTest::newRow("stopped between the statements") << QByteArray("audit") << false << SIGTERM;
}

void TrinoCutsTest::cutRunIsCompletedOnce() {
    QFETCH(const QByteArray, table);
    QFETCH(const bool, letsItStart);
    QFETCH(const int, signal);
    Relay relay;
    relay.letsItStart = letsItStart;
    setAuditedLoad(relay);
    expect(runUntil(relay, table.isEmpty() ? "DROP TABLE" : writing(table == "t" ? "MERGE" : "INSERT", table), signal),
           signal == SIGKILL ? Expected("killed", {}) : Expected("3", {"Written already: t.", "Run the job again"}));
    expect(runProgram(), {"0", {"had been cut short, and is now complete", "not read again"}});
    expect(loaded(), "1,new\n2,b\n1,update\n2,insert\n");
    expect(sql("SHOW TABLES"), "audit\nt\n");
}

void TrinoCutsTest::newInputFollowsTheCompletedRun() {
    Relay relay;
    setAuditedLoad(relay);
    expect(runUntil(relay, writing("INSERT", "audit"), SIGKILL), {"killed", {}});
    const std::string job = read(jobFile);
    setJob({csvSource("in"), tableTarget("t", "in", byKey)});
    expect(runProgram(), {"1", {"Run that job again first"}});
    write(jobFile, job);
    write("in.csv", "k,v\n3,c\n");
    expect(runProgram(), {"0", {"A new load follows"}});
    expect(loaded(), "1,new\n2,b\n3,c\n1,update\n2,insert\n3,insert\n");
}

void TrinoCutsTest::killBeforeWritingLeavesNothingForLong() {
    Relay relay;
    setAuditedLoad(relay);
    expect(runUntil(relay, "_changes\" AS", SIGKILL), {"killed", {}});
    expect(sql("SHOW TABLES"), mentions({"mw_"}));
    expect(runUntil(relay, "_changes\" AS", SIGTERM), {"", {"topped"}});
    expect(sql("SHOW TABLES; SELECT k, v FROM t"), "t\n1,old\n");
}

void TrinoCutsTest::failureLeavesNothing() {
    tuning.pushesDown = true;
    expect(load("k,v\n,a\n", byKey), failed({"in.csv", "the key k is null"}));
    expect(load("k,v\n1,a\n", R"("post_sql": ["DELETE FROM nowhere"])"), failed({"post_sql", "nowhere"}));
    expect(load("k,v\n1,a\n", R"j("pre_sql": ["SELECT fail('no')"])j"), failed({"Trino says: no."}));
    expect(preview("t"), "k,v,row_flag\n1,a,insert\n");
    expect(sql("SHOW TABLES"), "");
}

void TrinoCutsTest::failingStatementCanBeGivenUp() {
    tuning.pushesDown = true;
    expect(load("k\n1\n", R"j("post_sql": ["SELECT fail('no')"])j"), {"partial", {"Written already: t."}});
    const std::string again = load("k\n2\n");
    expect(again, {"partial", {"still cannot be completed", "DROP TABLE"}});
    sql(again.substr(again.find("DROP TABLE"), again.rfind('.') - again.find("DROP TABLE")));
    expect(run(), "done t +1 ~0 -0");
    expect(sql("SHOW TABLES; SELECT k FROM t ORDER BY 1"), "t\n1\n2\n");
}

void TrinoCutsTest::runsTakeTurns() {
    setLoad("k,v\n1,a\n2,b\n", byKey);
    std::array<QProcess, 3> runs;
    std::ranges::for_each(runs, [this](QProcess& each) { start(each); });
    std::ranges::for_each(runs, [](QProcess& each) { expect(outcomeOf(each), {"0", {}}); });
    expect(sql("SHOW TABLES; SELECT k, v FROM t ORDER BY 1"), "t\n1,a\n2,b\n");
}

void TrinoCutsTest::sourceThatGrowsDuringTheRunLosesNoRow() {
    Relay relay;
    connectionChanges = "\"port\": " + json(std::to_string(relay.serverPort()));
    sql("CREATE TABLE s AS SELECT 1 k");
    setJob({tableSource("in", "s", R"("incremental": {"column": "k"})"), tableTarget("t", "in", byKey)});
    relay.awaited = "max(k)";
    relay.action = [this] { sql("INSERT INTO s VALUES 2"); };
    expect(runProgram(), {"0", {}});
    QVERIFY(!relay.action);
    expect(sql("SELECT k FROM t; SELECT mark FROM mapwright_marks"), "1\n1\n");
}

QTEST_GUILESS_MAIN(TrinoCutsTest)
#include "trino_cuts_test.moc"
