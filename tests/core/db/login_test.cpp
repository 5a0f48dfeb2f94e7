// Where passwords come from, and where they must not go.
#include "tests/support/loading.h"
#include "tests/support/program.h"
#include "tests/support/test_servers.h"

using namespace mw;
using namespace mw::test;

class LoginTest : public LoadingTest {
    Q_OBJECT

private slots:
    void password();
    void storedPasswordIsTheOnlyOne();

private:
    Words drivers() const override { return {"postgresql", "mysql", "odbc"}; }
};

void LoginTest::password() {
    sql("CREATE TABLE t (k text); GRANT ALL ON t TO loader");
    connectionChanges = R"("user": "loader")";
    setLoad("k\na\n");
    expect(run(), failed({"Cannot reach \"dw\"", "password"}));

    const auto restore = qScopeGuard([] { qunsetenv("MAPWRIGHT_PASSWORD_DW"); });
    qputenv("MAPWRIGHT_PASSWORD_DW", "wrong;'}guess");
    const Call wrong = callProgram(folder(), {"run", jobFile});
    QCOMPARE(wrong.status, 1);
    expect(wrong.errors, mentions({"Cannot reach \"dw\"", "loader"}));
    qputenv("MAPWRIGHT_PASSWORD_DW", loaderPassword().c_str());
    const Call right = callProgram(folder(), {"run", jobFile});
    QCOMPARE(right.status, 0);
    expect(sql("SELECT * FROM t"), "a\n");

    const Call history = callProgram(folder(), {"history", jobFile});
    expect(history.output, mentions({"Cannot reach"}));
    const std::string said = wrong.output + wrong.errors + right.output + right.errors + history.output;
    QVERIFY(said.find("guess") == std::string::npos);
    QVERIFY(said.find(loaderPassword()) == std::string::npos);
}

void LoginTest::storedPasswordIsTheOnlyOne() {
    connectionChanges = R"("user": "loader")";
    sql("CREATE TABLE t (k text); GRANT ALL ON t TO loader");
    setLoad("k\na\n");
    const auto restore = qScopeGuard([] { qunsetenv("MAPWRIGHT_PASSWORD_DW"); });
    qputenv("MAPWRIGHT_PASSWORD_DW", loaderPassword().c_str());
    Request asked = request();
    std::optional<std::string> stored;
    asked.access.password = [&](const std::string& /*serverKey*/) { return stored; };
    expect(outcome(mw::run(asked)), failed({"Cannot reach"}));
    stored = loaderPassword();
    expect(outcome(mw::run(asked)), "done t +1 ~0 -0");
}

QTEST_GUILESS_MAIN(LoginTest)
#include "login_test.moc"
