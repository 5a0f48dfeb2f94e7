// The nightly example, and the commands around a scheduled job: marks, history and environments.
#include "tests/support/job_test.h"
#include "tests/support/program.h"

using namespace mw;
using namespace mw::test;

class NightlyCommandsTest : public JobTest {
    Q_OBJECT

private slots:
    void init() { expect(call({"example", "nightly-increment", "."}), {"0 ", {job}}); }
    void nextNightCatchesUp();
    void backfill();
    void environments();
    void unusualNight();
    void profile();
    void passwordsStayOutOfJobsAndHistory();
    void unwritableHistoryDoesNotFailTheRun();

private:
    static constexpr const char* job = "nightly-increment.job.json";

    std::string call(const Words& arguments) { return describeCall(folder(), arguments); }
    std::string night(const std::string& day) { return call({"run", job, "--set", "run_time=" + day + " 03:00:00"}); }
    void inShop(const std::string& statement) {
        sql("ATTACH '" + (folder() / "shop.sqlite").string() + "' AS shop; " + statement + "; DETACH shop");
    }
};

void NightlyCommandsTest::nextNightCatchesUp() {
    expect(night("2024-03-02"), {"0 ", {"dw.customer: 4 inserted, 0 updated"}});

    inShop("UPDATE shop.customer SET city = 'Bergen', updated = '2024-03-02 10:00:00' WHERE id = 1; "
           "INSERT INTO shop.customer VALUES (5, NULL, 'Brno', '2024-03-02 11:00:00')");
    expect(night("2024-03-03"), {"1 ", {"name is null", "nothing was written"}});
    expect(sql("SELECT count(*), max(updated) FROM stage_customer; SELECT city FROM customer WHERE id = 1"),
           "4,2024-03-01 17:30:00\nOslo\n");
    expect(call({"marks", job}), "0 source   column   table              mark\n"
                                 "changes  updated  dw.stage_customer  2024-03-01 17:30:00\n"
                                 "changes  updated  dw.customer        2024-03-01 17:30:00\n");

    // By the next good night, the failed night's change is older than the look-back.
    inShop("UPDATE shop.customer SET name = 'Morava Wood', updated = '2024-03-08 09:00:00' WHERE id = 5");
    expect(night("2024-03-09"), {"0 ", {"dw.customer: 1 inserted, 1 updated"}});
    expect(sql("SELECT customer_key, name, city FROM customer WHERE id IN (1, 5)"),
           "1,Fjord Tools,Bergen\n5,Morava Wood,Brno\n");
    expect(night("2024-03-09"), {"0 ", {"dw.customer: 0 inserted, 0 updated"}});

    expect(call({"history", job}),
           {"0 started", {"failed", "name is null", "run_time=2024-03-03 03:00:00", "dw.customer +1 ~1 -0"}});
    const std::string newest = call({"history", job, "--json", "--limit", "1"});
    expect(newest, {"0 {\"format\": 1", {R"("run_time": "2024-03-09 03:00:00")", R"("status": "ok")"}});
    QCOMPARE(std::ranges::count(newest, '\n'), 1);
}

void NightlyCommandsTest::backfill() {
    expect(night("2024-03-02"), {"0 ", {"changes  4 rows"}});
    expect(night("2024-03-03"), {"0 ", {"changes  1 row"}});
    expect(call({"marks", job, "changes", "--reset-to", "2024-02-22"}), {"0 ", {"2024-02-22 00:00:00"}});
    expect(night("2024-03-04"), {"0 ", {"changes  3 rows"}});
    expect(call({"marks", job, "--reset"}), {"0 ", {"none"}});
    expect(night("2024-03-05"), {"0 ", {"changes  4 rows"}});
    expect(call({"marks", job, "chnges", "--reset"}), {"2 ", {"\"changes\""}});
}

void NightlyCommandsTest::unusualNight() {
    write("copy.job.json", R"({"format": 1, "nodes": [{"id": "in", "type": "csv_source", "path": "in.csv"},
        {"id": "out", "type": "csv_target", "input": "in", "path": "out.csv"}]})");
    write("in.csv", "n\n1\n2\n3\n");
    for (int run = 0; run < 3; ++run) {
        expect(call({"history", "copy.job.json", "--compare"}), {"0 ", {"too few runs"}});
        expect(call({"run", "copy.job.json"}), {"0 ", {"3 rows"}});
    }
    expect(call({"history", "copy.job.json", "--compare"}), {"0 in: The preview is like the last 3 runs", {}});
    write("in.csv", "n\n1\n");
    expect(call({"history", "copy.job.json", "--compare"}), {"1 in: The preview is unlike", {"1 row, against 3"}});
}

void NightlyCommandsTest::profile() {
    inShop("UPDATE shop.customer SET city = CASE WHEN id > 1 THEN 'Oslo' END");
    expect(call({"preview", job, "changes", "--profile"}),
           {"0 4 rows.", {R"(id: integer, 0 nulls, 4 distinct, from "1" to "4")", "city: text, 1 null, 1 distinct"}});
}

void NightlyCommandsTest::environments() {
    expect(call({"run", job, "--env", "test"}), {"0 ", {"4 inserted"}});
    expect(sql("SELECT count(*) FROM customer") + files(), {"0\n", {"dw-test.sqlite"}});
    expect(call({"history", job}), {"0 ", {"environment", "test", "warehouse=dw-test.sqlite"}});
    expect(call({"run", job, "--env", "tset"}), {"2 ", {"tset.env.json", "\"test\""}});
    write("typo.env.json", R"({"parameters": {"warehuse": "other.sqlite"}})");
    expect(call({"run", job, "--env", "typo"}), {"2 ", {"\"warehuse\"", "\"warehouse\""}});
    expect(call({"run", job, "--env", "test.env.json", "--set", "warehouse=dw.sqlite"}), {"0 ", {"4 inserted"}});
    expect(sql("SELECT count(*) FROM customer"), "4\n");
}

void NightlyCommandsTest::passwordsStayOutOfJobsAndHistory() {
    write("held.job.json", R"({"format": 1, "parameters": {"source": "", "api_token": ""}, "nodes": [], "connections": {
        "one": {"driver": "postgresql", "password": "hunter2"}, "two": {"driver": "odbc", "database": "${source}"}}})");
    const std::string said =
        call({"run", "held.job.json", "--set", "source=DSN=x;PWD=hunter2", "--set", "api_token=hunter2"});
    expect(said, {"2 ", {"MAPWRIGHT_PASSWORD_ONE", "MAPWRIGHT_PASSWORD_TWO"}});
    const std::string recorded = call({"history", "held.job.json", "--json"});
    expect(recorded, {"0 ", {"failed", "not recorded"}});
    QVERIFY((said + recorded).find("hunter2") == std::string::npos);
}

void NightlyCommandsTest::unwritableHistoryDoesNotFailTheRun() {
    const QByteArray state = qgetenv("XDG_STATE_HOME");
    qputenv("XDG_STATE_HOME", (folder() / job).c_str());
    expect(night("2024-03-02"), {"0 ", {"4 inserted", "warning", "XDG_STATE_HOME"}});
    qputenv("XDG_STATE_HOME", state);
}

QTEST_GUILESS_MAIN(NightlyCommandsTest)
#include "nightly_commands_test.moc"
