// Job files, their parameters, and the faults that `check` finds in them.
#include "core/base/limits.h"
#include "core/job/job_file.h"
#include "core/nodes/node_types.h"
#include "tests/support/job_test.h"

using namespace mw;
using namespace mw::test;

class JobFileTest : public JobTest {
    Q_OBJECT

private slots:
    void brokenJsonNamesItsLine();
    void wrongStructure();
    void sizeLimits();
    void savingGivesTheSameBytes();
    void halfFinishedJobSurvivesSaving();
    void checkGathersEveryFault();
    void checkRefusesImpossibleWiring();
    void jobHoldsNoPassword();
    void parametersInNames();
    void parametersAreBoundAsValues();
    void wrongParameters();
};

namespace {

/// The text as saving would give it, or else the fault.
std::string resaved(const std::string& text) {
    try {
        return printJob(parseJob(text, "x.job.json"), nodeTypes());
    } catch (const Failure& failure) {
        return (failure.fault().kind == Fault::Kind::Job ? "refused: " : "failed: ") + failure.fault().describe();
    }
}

std::string withNodes(const std::string& nodes) {
    return R"({"format": 1, "nodes": [)" + nodes + "]}";
}

} // namespace

void JobFileTest::brokenJsonNamesItsLine() {
    expect(resaved("{\n\"format\": 1,\n\"nodes\": [}\n"), refused({"x.job.json:3"}));
    expect(resaved("{\"format\": 1,\n\"nodes\": [],\n\"nodes\": []}"), refused({"x.job.json:3", "nodes"}));
    expect(resaved("{\"format\": 1,\n\"name\": \"\xE9\"}"), refused({"x.job.json:2"}));
    expect(resaved(withNodes("") + "\nmore"), refused({"x.job.json:2"}));
    expect(resaved(""), refused({"x.job.json:1"}));
}

void JobFileTest::wrongStructure() {
    expect(resaved(R"({"format": 2, "future": true})"), refused({"x.job.json", "format 2", "newer version"}));
    expect(resaved("[]"), refused({"not a job"}));
    expect(resaved(R"({"format": 1, "node": []})"), refused({"\"node\"", "\"nodes\""}));
    expect(resaved(withNodes(R"({"id": "a"})")), refused({"Node 1", "type"}));
    expect(resaved(withNodes(csvSource("a") + ',' + csvSource("a"))), refused({"Two nodes", "\"a\""}));
    expect(resaved(withNodes(csvSource("a.b"))), refused({"a.b", "dot"}));
}

void JobFileTest::sizeLimits() {
    expect(resaved(repeated("[", 100'000)), refused({"x.job.json:1"}));
    expect(resaved(withNodes(repeated("{},", limits::nodes) + "{}")), refused({"1,000 nodes"}));
    write(jobFile, withNodes("") + std::string(limits::jobFileBytes, ' '));
    QVERIFY_THROWS_EXCEPTION(Failure, request());
}

void JobFileTest::savingGivesTheSameBytes() {
    const std::string saved = resaved(R"({"layout": {"a": [1, -2]}, "format": 1, "name": "Ü \"x\"\n",
        "parameters": {"rate": 1.10, "big": 123456789012345678901234567890},
        "nodes": [{"delimiter": "\t", "path": "a.csv", "type": "csv_source", "id": "a"}]})");
    expect(saved, R"({
  "format": 1,
  "name": "Ü \"x\"\n",
  "parameters": {
    "rate": 1.10,
    "big": 123456789012345678901234567890
  },
  "nodes": [
    {
      "id": "a",
      "type": "csv_source",
      "path": "a.csv",
      "delimiter": "\t"
    }
  ],
  "layout": {
    "a": [1, -2]
  }
}
)");
    expect(resaved(saved), saved);
}

void JobFileTest::halfFinishedJobSurvivesSaving() {
    setJob({node("a", "static_lookup", R"("input": "gone", "keys": 5, "odd": [null, {}])"), node("b", "future", "")});
    const Job job = request().job;
    saveJob(job, nodeTypes(), folder() / jobFile);
    QVERIFY(request().job == job);
    expect(check(), mentions({"a, input", "gone", "a, reference", "a, keys", "odd", "future"}));
    QVERIFY_THROWS_EXCEPTION(Failure, saveJob(job, nodeTypes(), folder() / "absent" / jobFile));
    expect(files(), jobFile);
}

void JobFileTest::checkGathersEveryFault() {
    write("in.csv", "id,city\n");
    write("ref.csv", "id,city\n");
    setJob({csvSource("in"), csvSource("ref"), lookup("static", R"("keys": ["idd"], "returns": ["city"])"),
            csvTarget("a", "in.nowhere"), csvTarget("b", "in", R"("delimter": ";")"),
            tableTarget("c", "in", R"("mode": "merge")"), csvSource("absent")});
    expect(check(), mentions({"find, keys", "\"idd\"", "\"id\"", "find, returns", "a, input", "nowhere", "delimter",
                              "\"delimiter\"", "c, mode", "merge", "absent.csv"}));
}

void JobFileTest::checkRefusesImpossibleWiring() {
    write("in.csv", "id\n");
    setJob({csvTarget("a", "b"), csvTarget("b", "a")});
    expect(run(), refused({"loop", "a → b → a"}));
    setJob({csvSource("in"), csvTarget("a", "in"), node("b", "csv_target", R"("input": "in", "path": "./a.csv")")});
    expect(run(), refused({"b, path", "own file"}));
    setJob({csvSource("in"), tableTarget("t", "in"),
            node("u", "table_target", R"("input": "in", "connection": "dw", "table": "T")")});
    expect(run(), refused({"u, table", "neither comes first"}));
    setJob({node("s", "table_source", R"("connection": "dwh", "table": "t")")});
    expect(run(), refused({"s, connection", "dwh"}));
}

void JobFileTest::jobHoldsNoPassword() {
    write(jobFile, R"({"format": 1, "nodes": [],
        "connections": {"dw": {"driver": "sqlite", "database": "dw.sqlite", "password": "x"}}})");
    expect(check(), mentions({"password"}));
}

void JobFileTest::parametersInNames() {
    write("a.csv", "n\n1\n");
    write("b.csv", "n\n2\n");
    setJob({node("in", "csv_source", R"("path": "${name}.csv")"),
            node("t", "table_target", R"("input": "in", "connection": "dw", "table": "from_${name}")")},
           R"({"name": "a"})");
    expect(run(), "done t +1 ~0 -0");
    given["name"] = "b";
    expect(run(), "done t +1 ~0 -0");
    expect(sql("SELECT n FROM from_a; SELECT n FROM from_b"), "1\n2\n");
}

void JobFileTest::parametersAreBoundAsValues() {
    sql("CREATE TABLE t (n integer, name text); INSERT INTO t VALUES (1, 'O''Hara'), (2, 'O''Hara'), (3, 'x')");
    setJob({node("in", "table_source", R"("connection": "dw", "query":
        "SELECT n, ':who' AS literal, :run_time AS at FROM t WHERE name = :who AND n > :least -- :none")")},
           R"({"who": "x", "least": 0})");
    given = {{"who", "O'Hara"}, {"least", "1"}, {"run_time", "2024-01-31T03:00:00+01:00"}};
    expect(preview("in"), "n,literal,at\n2,:who,2024-01-31 02:00:00\n");
}

void JobFileTest::wrongParameters() {
    setJob({node("in", "csv_source", R"("path": "${nme}${open")")}, R"({"name": "a", "count": 1})");
    given = {{"cont", "2"}, {"count", "many"}, {"run_time", "soon"}};
    expect(run(), refused({"cont", "many", "soon"}));
    given.clear();
    expect(run(), refused({"in, path", "\"nme\"", "\"name\""}));
    setJob({node("in", "csv_source", R"("path": "${name}")")}, R"({"name": null})");
    expect(run(), refused({"--set name=VALUE"}));
}

QTEST_GUILESS_MAIN(JobFileTest)
#include "job_file_test.moc"
