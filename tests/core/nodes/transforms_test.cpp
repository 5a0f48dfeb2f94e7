// union and select: their columns, types and order.
#include "tests/support/history_test.h"

using namespace mw;
using namespace mw::test;

class TransformsTest : public HistoryTest {
    Q_OBJECT

protected:
    bool isTuned() const override { return true; }

private slots:
    void unionMatchesByNameAndKeepsTheOrder();
    void unionFindsOneType();
    void unionKeepsEachFilesSpelling();
    void unionOfAFileAndATable();
    void selectKeepsRenamesAndAdds();
    void selectKeepsTypesAndTheLackOfOrder();
    void halfMadeNodesAreRefused();

private:
    static std::string both() { return node("both", "union", R"("input": ["a", "b"])"); }
    static std::string pick(const std::string& columns) {
        return node("pick", "select", R"("input": "in", "columns": )" + columns);
    }
    /// The union of two files with the one column v.
    std::string united(const std::string& oneType, const std::string& one, const std::string& otherType,
                       const std::string& other, const std::string& port = "both") {
        const auto typed = [](const std::string& type) {
            return type.empty() ? "" : R"("types": {"v": )" + json(type) + '}';
        };
        write("a.csv", "v\n" + one + '\n');
        write("b.csv", "v\n" + other + '\n');
        setJob({csvSource("a", typed(oneType)), csvSource("b", typed(otherType)), both()});
        return preview(port);
    }
};

void TransformsTest::unionMatchesByNameAndKeepsTheOrder() {
    write("a.csv", "id,x\n4,p\n3,q\n2,r\n007,s\n");
    write("b.csv", "y,ID\nu,9\nv,8\n");
    setJob({csvSource("a"), csvSource("b"), both()});
    expect(preview("both"), "id,x,y\n4,p,\n3,q,\n2,r,\n007,s,\n9,,u\n8,,v\n");
    setJob({csvSource("a"), csvSource("b"), node("both", "union", R"("input": ["b", "a", "b"])")});
    expect(preview("both"), "y,ID,x\nu,9,\nv,8,\n,4,p\n,3,q\n,2,r\n,007,s\nu,9,\nv,8,\n");
}

void TransformsTest::unionFindsOneType() {
    expect(united("integer", "9223372036854775807", "decimal(5,2)", "1.5"), "v\n9223372036854775807.00\n1.50\n");
    expect(united("decimal(3,0)", "999", "decimal(3,2)", "1.25"), "v\n999.00\n1.25\n");
    expect(united("date", "2024-01-31", "timestamp", "2024-01-31 08:00:00"),
           "v\n2024-01-31 00:00:00\n2024-01-31 08:00:00\n");
    expect(united("", "31.01.2024", "date", "2024-02-01"), "v\n2024-01-31\n2024-02-01\n");
    expect(united("integer", "1", "", "many"), failed({"b.csv", "many"}));
    expect(united("integer", "1", "", "many", "both.rejected"), {"v,reject_reason\nmany,", {}});
    expect(united("integer", "1", "date", "2024-01-31"), refused({"both, input", "\"v\"", "integer", "date"}));
    expect(united("timestamp", "2024-01-31", "timestamptz", "2024-01-31 00:00:00+01"), refused({"both, input"}));
}

void TransformsTest::unionKeepsEachFilesSpelling() {
    sql("CREATE TABLE t (v date)");
    write("a.csv", "v\n31/01/2024\n03/04/2024\n");
    write("b.csv", "v\n2024-05-26\n");
    setJob({csvSource("a"), csvSource("b"), both(), tableTarget("t", "both")});
    expect(run(), "done t +3 ~0 -0");
    expect(sql("SELECT v FROM t ORDER BY v"), "2024-01-31\n2024-04-03\n2024-05-26\n");
    // Here the files disagree about which comes first, the day or the month.
    write("b.csv", "v\n01/31/2024\n03/04/2024\n");
    expect(run(), failed({"03/04/2024"}));
}

void TransformsTest::unionOfAFileAndATable() {
    sql("CREATE TABLE s (k integer, v varchar(3)); INSERT INTO s VALUES (1, 'old')");
    write("b.csv", "k,v\n01,first\n1,longer\n");
    setJob({tableSource("a", "s"), csvSource("b"), both(), tableTarget("t", "both", byKey)});
    expect(run(), "done t +1 ~0 -0");
    expect(sql("SELECT k, v FROM t"), "1,longer\n");
}

void TransformsTest::selectKeepsRenamesAndAdds() {
    write("in.csv", "a,b,c\n007,x,p\n2,,q\n3,y,r\n1,z,s\n");
    setJob({csvSource("in"), pick(R"(["b", {"from": "A", "to": "id"}, {"value": "crm", "to": "origin"}, "a",
                                      {"value": 1.5, "to": "rate"}, {"value": null, "to": "none"}])")});
    expect(preview("pick"), "b,id,origin,a,rate,none\nx,007,crm,007,1.5,\n,2,crm,2,1.5,\ny,3,crm,3,1.5,\n"
                            "z,1,crm,1,1.5,\n");
}

void TransformsTest::selectKeepsTypesAndTheLackOfOrder() {
    sql("CREATE TABLE s (id integer, v decimal(5,2)); INSERT INTO s VALUES (1, 1.5)");
    setJob({tableSource("in", "s"), pick(R"([{"from": "id", "to": "k"}, "v"])"), tableTarget("t", "pick", byKey)});
    expect(preview("pick"), "k,v\n1,1.50\n");
    sql("INSERT INTO s VALUES (1, 2.5)");
    expect(run(), failed({"no order"}));
}

void TransformsTest::halfMadeNodesAreRefused() {
    write("in.csv", "a,b\n1,2\n");
    for (const char* columns : {"null", "[]", "[{}]", R"(["absent"])", R"(["a", {"from": "b", "to": "A"}])"}) {
        setJob({csvSource("in"), pick(columns)});
        expect(check(), {"pick, columns", {}});
    }
    for (const char* input : {"null", "[]", R"([""])", R"(["in", "absent"])", R"(["in", "both"])"}) {
        setJob({csvSource("in"), node("both", "union", std::string(R"("input": )") + input)});
        expect(preview("both"), refused({"both"}));
    }
}

QTEST_GUILESS_MAIN(TransformsTest)
#include "transforms_test.moc"
