// Each setting of the three lookups, on rows few enough to check by eye.
#include "tests/support/job_test.h"

using namespace mw;
using namespace mw::test;

class LookupsTest : public TunedTest {
    Q_OBJECT

private slots:
    void staticNoMatch();
    void staticMultiple();
    void tableHasNoFirstOrLast();
    void pairs();
    void keysMatchByType();
    void keyRules();
    void staticKeepsDeletes();
    void rangeEndThatIsADateCoversItsDay();
    void rangeOfEveryOrderedType();
    void dynamicRemembers();
    void dynamicComparesByType();
    void dynamicOrder();
    void dynamicNeedsAnOrderForTableRows();
    void absenceIsNeverGuessed();

private:
    void setRows(const std::string& input, const std::string& reference, const std::string& inputTypes = "{}",
                 const std::string& referenceTypes = "{}") {
        write("in.csv", input);
        write("ref.csv", reference);
        input_ = csvSource("in", "\"types\": " + inputTypes);
        reference_ = csvSource("ref", "\"types\": " + referenceTypes);
    }

    std::string find(const std::string& type, const std::string& settings, const std::string& port = "find") {
        setJob({input_, reference_, lookup(type, settings)});
        return preview(port);
    }

    std::string input_;
    std::string reference_;
};

void LookupsTest::staticNoMatch() {
    setRows("n,k\n1,a\n2,z\n3,\n4,b\n", "k,v\na,A\nb,\n,N\n");
    const std::string base = R"("keys": ["k"], "returns": ["v"])";
    expect(find("static", base), "n,k,v\n1,a,A\n2,z,\n3,,\n4,b,\n");
    expect(find("static", base + R"(, "defaults": {"v": "?"}, "flag": true)"),
           "n,k,v,row_flag\n1,a,A,update\n2,z,?,insert\n3,,?,insert\n4,b,,update\n");
    expect(find("static", base + R"(, "on_no_match": "fail")"),
           failed({"find, on_no_match", "in.csv line 3", "k \"z\""}));
    expect(find("static", base + R"(, "on_no_match": "split")"), "n,k,v\n1,a,A\n4,b,\n");
    expect(preview("find.no_match"), "n,k\n2,z\n3,\n");
    const Report report = runForReport();
    QCOMPARE(report.find("find")->unmatched, 2);
    QCOMPARE(report.find("find")->dropped, 2);
}

void LookupsTest::staticMultiple() {
    setRows("k\nb\na\n", "k,v\na,1\nb,2\na,3\nc,4\nc,5\n");
    const std::string base = R"("keys": ["k"], "returns": ["v"], "on_multiple": )";
    expect(find("static", base + R"("fail")"),
           failed({"find, on_multiple", "k \"a\"", "ref.csv line 2", "ref.csv line 4"}));
    expect(find("static", base + R"("first")"), "k,v\nb,2\na,1\n");
    expect(find("static", base + R"("last")"), "k,v\nb,2\na,3\n");
    expect(find("static", base + R"("all")"), "k,v\nb,2\na,1\na,3\n");
}

void LookupsTest::tableHasNoFirstOrLast() {
    setRows("k\na\n", "");
    reference_ = tableSource("ref", "t");
    sql("CREATE TABLE t (k text, v text); INSERT INTO t VALUES ('a', 'x'), ('a', 'x')");
    const std::string settings = R"("keys": ["k"], "returns": ["v"], "on_multiple": "first")";
    expect(find("static", settings), "k,v\na,x\n");
    sql("INSERT INTO t VALUES ('a', 'y')");
    expect(find("static", settings), failed({"k \"a\"", "no first or last"}));
}

void LookupsTest::pairs() {
    setRows("Code,b\nab,c\na,bc\n", "k,j,source,v\nab,c,crm,1\na,bc,crm,2\nab,c,erp,3\n");
    expect(find("static",
                R"("keys": [{"from": "code", "to": "K"}, {"from": "b", "to": "j"}, {"value": "crm", "to": "source"}],
                             "returns": [{"from": "v", "to": "w"}])"),
           "Code,b,w\nab,c,1\na,bc,2\n");
    setRows("n\n1\n2\n", "v\nx\ny\n");
    expect(find("static", R"("keys": [], "returns": ["v"], "on_multiple": "all")"), "n,v\n1,x\n1,y\n2,x\n2,y\n");
}

void LookupsTest::keysMatchByType() {
    const std::string settings = R"("keys": ["k"], "returns": ["v"])";
    setRows("k\n007\n", "k,v\n7,x\n");
    expect(find("static", settings), "k,v\n007,\n");
    setRows("k\n007\n", "k,v\n7,x\n", "{}", R"({"k": "integer"})");
    expect(find("static", settings), "k,v\n007,x\n");
    write("in.csv", "k\n7\nseven\n");
    expect(find("static", settings), failed({"in.csv line 3", "seven", "find.rejected"}));
    expect(preview("find.rejected"), mentions({"k,reject_reason\nseven,"}));
    setRows("k\n7\n8\n", "k,v\n7.00,x\n8.01,y\n", R"({"k": "integer"})", R"json({"k": "decimal(5,2)"})json");
    expect(find("static", settings), "k,v\n7,x\n8,\n");
    setRows("k\n9007199254740993\n", "k,v\n9007199254740992,x\n", R"({"k": "integer"})", R"({"k": "integer"})");
    expect(find("static", settings), "k,v\n9007199254740993,\n");
    setRows("k\n7\n", "k,v\n2024-01-01,x\n", R"({"k": "integer"})", R"({"k": "date"})");
    expect(find("static", settings), refused({"find, keys", "integer", "date"}));
}

void LookupsTest::keyRules() {
    setRows("n,k\n1,ÉA\n2, éa \n3,\n", "k,v\néa,x\n,y\n");
    const std::string base = R"("keys": ["k"], "returns": ["v"], )";
    expect(find("static", base + R"("ignore_case": true)"), "n,k,v\n1,ÉA,x\n2, éa ,\n3,,\n");
    expect(find("static", base + R"("trim": true)"), "n,k,v\n1,ÉA,\n2, éa ,x\n3,,\n");
    expect(find("static", base + R"("match_nulls": true)"), "n,k,v\n1,ÉA,\n2, éa ,\n3,,y\n");
}

void LookupsTest::staticKeepsDeletes() {
    setRows("row_flag,k\ndelete,a\ninsert,a\ndelete,z\n", "k\na\n");
    expect(find("static", R"("keys": ["k"], "flag": true)"), "k,row_flag\na,delete\na,update\nz,delete\n");
}

void LookupsTest::rangeEndThatIsADateCoversItsDay() {
    const std::string input = "at\n2024-01-31 23:59:59.999999\n2024-02-01 00:00:00\n";
    const std::string base = R"("keys": [], "at": "at", "from": "f", "to": "t", "returns": ["v"])";
    for (const char* types : {"{}", R"({"f": "date", "t": "date"})"}) {
        setRows(input, "f,t,v\n2024-01-01,2024-01-31,jan\n", R"({"at": "timestamp"})", types);
        expect(find("range", base + R"(, "bounds": "[]")"),
               "at,v\n2024-01-31 23:59:59.999999,jan\n2024-02-01 00:00:00,\n");
        expect(find("range", base), "at,v\n2024-01-31 23:59:59.999999,\n2024-02-01 00:00:00,\n");
    }
}

void LookupsTest::rangeOfEveryOrderedType() {
    const std::string settings = R"("keys": [], "at": "at", "from": "f", "returns": ["v"])";
    for (const std::string type : {"integer", "float", "decimal(30,1)"}) {
        setRows("at\n-11\n-3\n9\n10\n", "f,v\n10,high\n-10,low\n", "{}", R"({"f": ")" + type + "\"}");
        expect(find("range", settings), "at,v\n-11,\n-3,low\n9,low\n10,high\n");
    }
    setRows("at\n9\n10\n", "f,v\n2,late\n1,early\n", R"({"at": "text"})");
    expect(find("range", settings), "at,v\n9,late\n10,early\n");
    setRows("at\n9\n", "f,v\n1,x\n");
    expect(find("range", settings), refused({"find, at", "type"}));
    setRows("at\n9\n", "f,v\n1,x\nsoon,y\n", R"({"at": "integer"})");
    expect(find("range", settings), failed({"ref.csv line 3", "soon"}));
}

void LookupsTest::dynamicRemembers() {
    setRows("k,v\nn,1\na,x\nn,2\na,\nn,2\n", "sk,k,v\n5,a,x\n9,b,y\n");
    expect(find("dynamic", R"("keys": ["k"], "surrogate_key": "sk", "old_prefix": "old_")"),
           "k,v,sk,old_v,row_flag\nn,1,10,,insert\na,x,5,x,unchanged\nn,2,10,1,update\na,,5,x,update\nn,2,10,2,"
           "unchanged\n");
    expect(find("dynamic", R"("keys": ["k"], "pass": "last", "ignore_nulls": true, "full_snapshot": true)"),
           "k,v,row_flag\na,x,unchanged\nn,2,insert\nb,y,delete\n");
}

void LookupsTest::dynamicComparesByType() {
    setRows("k,v\n01,1.50\n", "k,v\n1,1.5\n", "{}", R"json({"k": "integer", "v": "decimal(5,1)"})json");
    expect(find("dynamic", R"("keys": ["k"])"), "k,v,row_flag\n01,1.50,unchanged\n");
}

void LookupsTest::dynamicOrder() {
    setRows("k,v,t\nn,late,10\na,stale,4\nn,early,9\n", "k,v,t\na,x,5\n", "{}", R"({"t": "integer"})");
    const std::string settings = R"("keys": ["k"], "columns": ["v", "t"], "order_by": "t")";
    expect(find("dynamic", settings), "k,v,t,row_flag\nn,late,10,update\na,stale,4,unchanged\nn,early,9,insert\n");
    expect(find("dynamic", R"("keys": ["k"], "columns": ["v"], "order_by": "t")"), refused({"find, order_by", "type"}));
    write("in.csv", "k,v,t\na,x,\n,y,1\n");
    expect(find("dynamic", settings, "find.rejected"), mentions({"\na,x,,\"t is null", "\n,y,1,\"the key k is null"}));
}

void LookupsTest::dynamicNeedsAnOrderForTableRows() {
    setRows("", "k,v\n");
    input_ = tableSource("in", "t");
    sql("CREATE TABLE t (k text, v text); INSERT INTO t VALUES ('a', 'x'), ('a', 'y')");
    expect(find("dynamic", R"("keys": ["k"])"), failed({"find, order_by", "k \"a\""}));
    expect(find("dynamic", R"("keys": ["k"], "order_by": "v", "pass": "last")"), "k,v,row_flag\na,y,insert\n");
}

void LookupsTest::absenceIsNeverGuessed() {
    const std::string snapshot = R"("keys": ["k"], "full_snapshot": true)";
    std::string reference = "k\n";
    for (int key = 1; key <= 12; ++key) {
        reference += std::to_string(key) + '\n';
    }
    setRows("k\n", reference, R"({"k": "integer"})");
    expect(find("dynamic", snapshot), failed({"full_snapshot"}));
    write("in.csv", "k\n1\n");
    expect(find("dynamic", snapshot), failed({"max_deletes", "11"}));
    expect(find("dynamic", snapshot + R"(, "max_deletes": 11)"), mentions({"1,unchanged\n2,delete\n", "12,delete\n"}));
    expect(find("dynamic", snapshot + R"(, "max_deletes": "91%")"), failed({"max_deletes"}));
    write("in.csv", reference + "x\n");
    setJob({input_, reference_, lookup("dynamic", snapshot), csvTarget("bad", "in.rejected")});
    expect(run(), failed({"full_snapshot", "rejected"}));
}

QTEST_GUILESS_MAIN(LookupsTest)
#include "lookups_test.moc"
