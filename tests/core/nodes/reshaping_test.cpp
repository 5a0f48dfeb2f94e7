// derive, filter, route, assert, sort, deduplicate, aggregate and unpivot, at every batch size.
#include "tests/support/loading.h"

#include <fmt/core.h>

#include <random>

using namespace mw;
using namespace mw::test;

class ReshapingTest : public TunedTest {
    Q_OBJECT

private slots:
    void deriveReplacesInPlaceAndRejectsRowsAsTheyCame();
    void zerosAtADecimalsEndAreShownAndNeverCompared();
    void filterAndRouteLoseNoRow();
    void routeNamesAreChecked();
    void assertFailsWithItsMessage();
    void sortIsStableWithNullsLast();
    void sortAgreesWithSqlite();
    void sortSettlesATablesOrderOnlyWhereItDiffers();
    void sortDoesNotChangeTheOrderOfFlags();
    void deduplicateKeepsOneRowInPlace();
    void deduplicateDoesNotGuessATablesOrder();
    void aggregateTotalsGroups();
    void aggregateFaults();
    void unpivotPutsRowsInPlace();

private:
    /// The node `x` after in.csv.
    void set(const std::string& rows, const std::string& types, const std::string& type, const std::string& settings) {
        write("in.csv", rows);
        setJob({csvSource("in", R"("types": )" + types), node("x", type, R"("input": "in", )" + settings)});
    }
    const std::string integers_ = R"({"n": "integer"})";
};

void ReshapingTest::deriveReplacesInPlaceAndRejectsRowsAsTheyCame() {
    set("n,s\n1,a\n2,b\n4,c\n", integers_, "derive",
        R"j("columns": [{"name": "N", "value": "n - 2"}, {"name": "r", "value": "1 / n"}, {"name": "one", "value": 1}])j");
    expect(preview("x.rejected"), {"n,s,reject_reason\n2,b,", {"in r, n is", "divides by zero"}});
    expect(preview("x"), failed({"in.csv line 3", "x.rejected"}));
    write("in.csv", "n,s\n1,a\n4,c\n");
    expect(preview("x"), "n,s,r,one\n-1,a,-1,1\n2,c,0.5,1\n");
    set("n\n", integers_, "derive", R"("columns": [{"name": "a", "value": "b"}, {"name": "", "value": "a +"}])");
    expect(check(), mentions({"no column \"b\"", "Entry 2 has no name", "ends too early"}));
}

void ReshapingTest::zerosAtADecimalsEndAreShownAndNeverCompared() {
    write("in.csv", "k,u\na,2.50\nb,2.5\nc,10\n");
    const std::string fromX = R"("input": "x", )";
    setJob({csvSource("in"), node("x", "derive", R"("input": "in", "columns": [{"name": "u", "value": "u * 2"}])"),
            node("kept", "select", fromX + R"("columns": ["u"])"), csvTarget("out", "kept"),
            node("one", "deduplicate", fromX + R"("keys": ["u"])"), node("sorted", "sort", fromX + R"("by": ["u"])"),
            node("all", "aggregate", fromX + R"j("columns": [{"name": "n", "value": "count(DISTINCT u)"}])j"),
            node("groups", "aggregate", fromX + R"("group_by": ["u"])"),
            tableTarget("t", "x", R"("mode": "upsert", "keys": ["u"])")});
    expect(run(), "done t +2 ~0 -0");
    expect(run(), "done t +0 ~0 -0");
    expect(read("out.csv"), "u\n5.00\n5.0\n20\n");
    expect(preview("one") + preview("sorted"), "k,u\nb,5.0\nc,20\nk,u\na,5.00\nb,5.0\nc,20\n");
    expect(preview("all") + preview("groups"), "n\n2\nu\n5\n20\n");
}

void ReshapingTest::filterAndRouteLoseNoRow() {
    const std::string rows = "n,s\n1,a\n0,b\n,c\n5,d\n2,e\n";
    set(rows, integers_, "filter", R"("condition": "n > 1")");
    expect(preview("x"), "n,s\n5,d\n2,e\n");
    expect(preview("x.no_match"), "n,s\n1,a\n0,b\n,c\n");
    QCOMPARE(runForReport().find("x")->dropped, 3);
    write("in.csv", rows);
    setJob(
        {csvSource("in", R"("types": )" + integers_),
         node(
             "x", "route",
             R"("input": "in", "routes": [{"port": "small", "condition": "4 / n > 2"}, {"port": "any", "condition": "n < 3"}])"),
         csvTarget("a", "x.small"), csvTarget("b", "x.any"), csvTarget("c", "x.otherwise"),
         csvTarget("d", "x.rejected")});
    expect(run(), "done");
    expect(read("a.csv") + read("b.csv") + read("c.csv"), "n,s\n1,a\nn,s\n2,e\nn,s\n,c\n5,d\n");
    expect(read("d.csv"), {"n,s,reject_reason\n0,b,", {}});
}

void ReshapingTest::routeNamesAreChecked() {
    set("n\n1\n", integers_, "route",
        R"("routes": [{"port": "rejected", "condition": "TRUE"}, {"port": "a", "condition": "n"}])");
    expect(check(), mentions({"\"rejected\" already", "true or false"}));
    set("n\n1\n", integers_, "route", R"("routes": [{"port": "large", "condition": "TRUE"}])");
    expect(preview("x.lage"), refused({"Did you mean \"large\"?"}));
}

void ReshapingTest::assertFailsWithItsMessage() {
    const std::string rows = "n,s\n1,a\n2,b\n,c\n-1,d\n";
    set(rows, integers_, "assert", R"("condition": "n > 0", "message": "'No count for ' || s")");
    expect(run(), failed({"in.csv line 4: No count for c"}));
    set(rows, integers_, "assert", R"("condition": "s <> 'd'")");
    expect(run(), failed({"in.csv line 5", "s <> 'd'"}));
    set(rows, integers_, "assert", R"("min_rows": 4)");
    expect(preview("x"), rows);
    set("n\n", integers_, "assert", R"("min_rows": 1, "message": "'Empty feed'")");
    expect(run(), failed({"Empty feed", "0 rows"}));
}

void ReshapingTest::sortIsStableWithNullsLast() {
    const std::string rows = "n,s\n2,a\n,b\n10,c\n2,d\n-1,e\n";
    set(rows, integers_, "sort", R"("by": ["n"])");
    expect(preview("x"), "n,s\n-1,e\n2,a\n2,d\n10,c\n,b\n");
    set(rows, integers_, "sort", R"("by": [{"column": "n", "descending": true}])");
    expect(preview("x"), "n,s\n10,c\n2,a\n2,d\n-1,e\n,b\n");
    set("d\n10\n-0.5\n9.5\n-10\n0\n-0.55\n0.05\n9\n", R"({"d": "decimal"})", "sort", R"("by": ["d"])");
    expect(preview("x"), "d\n-10\n-0.55\n-0.5\n0\n0.05\n9\n9.5\n10\n");
    set(rows, "{}", "sort", R"("by": ["n"])");
    expect(check(), mentions({"has no type"}));
    set("n\n", integers_, "sort", R"("by": ["n"])");
    expect(preview("x"), "n\n");
}

void ReshapingTest::sortAgreesWithSqlite() {
    std::mt19937 random(1);
    const Words pieces{"", "a", "a long beginning that many have ", "é", "B", "\1"};
    std::string rows = "k,s,f,d\n";
    for (int k = 0; k < 600; ++k) {
        rows += fmt::format("{},{}{},{},{}\n", k, pieces[random() % 6], pieces[random() % 6],
                            static_cast<int>(random() % 5) - 2.5, static_cast<int>(random() % 3) - 1);
    }
    write("in.csv", rows);
    setJob({csvSource("in", R"j("types": {"k": "integer", "s": "text", "f": "float", "d": "decimal(30,0)"})j"),
            node("x", "sort", R"("input": "in", "by": [{"column": "s", "descending": true}, "f", "d"])"),
            csvTarget("out", "x", R"("columns": ["k"])"), tableTarget("t", "in")});
    expect(run(), "done t +600 ~0 -0");
    expect(read("out.csv"), "k\n" + sql("SELECT k FROM t ORDER BY s DESC NULLS LAST, f, CAST(d AS integer), k"));
}

void ReshapingTest::sortSettlesATablesOrderOnlyWhereItDiffers() {
    sql("CREATE TABLE s (k integer, n integer, v text); INSERT INTO s VALUES (1, 2, 'new'), (1, 1, 'old'), (2, 1, "
        "'x')");
    write("in.csv", "k\n1\n");
    setJob({tableSource("s", "s"), node("ref", "sort", R"("input": "s", "by": ["n"])"), csvSource("in"),
            lookup("static", R"("keys": ["k"], "returns": ["v"], "on_multiple": "last")"),
            node("one", "deduplicate", R"("input": "ref", "keys": ["k"])"),
            tableTarget("t", "ref", R"("mode": "upsert", "keys": ["k"])")});
    expect(preview("find"), "k,v\n1,new\n");
    expect(preview("one"), "k,n,v\n2,1,x\n1,2,new\n");
    expect(preview("t.table"), "k,n,v\n1,2,new\n2,1,x\n");
    sql("INSERT INTO s VALUES (1, 2, 'rival')");
    for (const char* port : {"find", "one", "t.table"}) {
        expect(preview(port), failed({"k \"1\"", "from a table"}));
    }
}

void ReshapingTest::sortDoesNotChangeTheOrderOfFlags() {
    write("in.csv", "k,n\na,3\na,2\na,1\n");
    write("ref.csv", "k,n\n");
    setJob({csvSource("in", R"("types": )" + integers_), csvSource("ref"), lookup("dynamic", R"("keys": ["k"])"),
            node("x", "sort", R"("input": "find", "by": ["n"])"),
            tableTarget("t", "x", R"("mode": "flags", "keys": ["k"])")});
    expect(run(), "done t +1 ~0 -0");
    expect(sql("SELECT * FROM t"), "a,1\n");
}

void ReshapingTest::deduplicateKeepsOneRowInPlace() {
    const std::string rows = "k,n,s\na,2,p\nb,1,q\nA,2,r\na,1,s\n";
    set(rows, integers_, "deduplicate", R"("keys": ["k"])");
    expect(preview("x"), "k,n,s\nb,1,q\nA,2,r\na,1,s\n");
    set(rows, integers_, "deduplicate", R"("keys": ["k"], "order_by": "n", "ignore_case": true)");
    expect(preview("x"), "k,n,s\nb,1,q\nA,2,r\n");
    expect(preview("x.duplicates"), "k,n,s\na,2,p\na,1,s\n");
    set(rows, integers_, "deduplicate", R"("keys": ["k"], "order_by": "n", "ignore_case": true, "keep": "first")");
    expect(preview("x"), "k,n,s\nb,1,q\na,1,s\n");
    write("in.csv", "k,n,s\n,1,p\na,,q\n");
    expect(preview("x.rejected"), mentions({",1,p,", "key k is null", "a,,q,", "n is null"}));
}

void ReshapingTest::deduplicateDoesNotGuessATablesOrder() {
    sql("CREATE TABLE s (k integer, n integer, v text); INSERT INTO s VALUES (1, 1, 'a'), (1, 1, 'b'), (1, 2, 'c'), "
        "(1, 2, 'c')");
    const auto keeping = [&](const std::string& which) {
        setJob({tableSource("in", "s"),
                node("x", "deduplicate", R"("input": "in", "keys": ["k"], "order_by": "n", "keep": )" + json(which))});
        return preview("x");
    };
    expect(keeping("last"), "k,n,v\n1,2,c\n");
    expect(keeping("first"), failed({"k \"1\"", "same n", "order_by"}));
}

void ReshapingTest::aggregateTotalsGroups() {
    const std::string totals =
        R"j("columns": [{"name": "rows", "value": "count(*)"}, {"name": "total", "value": "sum(u)"},
        {"name": "mean", "value": "avg(n)"}, {"name": "each", "value": "total / rows"}])j";
    set("k,n,u\nb,1,0.10\n,2,\nb,,1.4\nb,2,3\n", integers_, "aggregate", R"("group_by": ["k"], )" + totals);
    expect(preview("x"), "k,rows,total,mean,each\nb,3,4.50,1.5,1.5\n,1,,2,\n");
    write("in.csv", "k,n,u\n");
    expect(preview("x"), "k,rows,total,mean,each\n");
    set("k,n,u\n", integers_, "aggregate", totals);
    expect(preview("x"), "rows,total,mean,each\n0,,,\n");
    write("in.csv", "k,n,u\na,9223372036854775807,9e37\na,9223372036854775807,9e37\na,,0.001\n");
    expect(preview("x"),
           {"rows,total,mean,each\n3,180000000000000000000000000000000000000.001,9223372036854775807,", {}});
    set("k,n\nb,1\na,1\nb,2\n", integers_, "aggregate", R"("group_by": ["k"])");
    expect(preview("x"), "k\nb\na\n");
}

void ReshapingTest::aggregateFaults() {
    const auto total = [&](const std::string& rows, const std::string& expression) {
        set(rows, integers_, "aggregate",
            R"("group_by": ["k"], "columns": [{"name": "v", "value": )" + json(expression) + "}]");
        return preview("x");
    };
    expect(total("k,n\na,9223372036854775807\na,1\n", "sum(n)"), failed({"group k \"a\"", "too large"}));
    expect(total("k,n\na,1\nb,0\n", "1 / sum(n)"), failed({"group k \"b\"", "divides by zero"}));
    expect(total("k,n\na,1\na,0\n", "sum(1 / n)"), failed({"in.csv line 3", "x.rejected"}));
    expect(total("k,n\n", "n + 1"), refused({"group_by", "max(n)"}));
    expect(total("k,n\n", "max(k)"), refused({"order is not known"}));
    expect(total("k,n\n", "sum(count(*))"), refused({"inside another"}));
    sql("CREATE TABLE s (n integer)");
    setJob({tableSource("in", "s", R"("incremental": {"column": "n"})"),
            node("x", "aggregate", R"("input": "in", "group_by": ["n"])"),
            tableTarget("t", "x", R"("mode": "upsert", "keys": ["n"])")});
    expect(check(), mentions({"x, input", "incremental"}));
}

void ReshapingTest::unpivotPutsRowsInPlace() {
    const std::string rows = "k,jan,note,n\na,1,x,2\nb,,y,4\n";
    set(rows, "{}", "unpivot", R"("columns": ["n", "JAN"], "name_to": "month", "value_to": "sales")");
    expect(preview("x"), "k,month,sales,note\na,n,2,x\na,jan,1,x\nb,n,4,y\nb,jan,,y\n");
    set(rows, integers_, "unpivot", R"("columns": ["note", "n"])");
    expect(preview("x.rejected"), {"k,jan,note,n,reject_reason\na,1,x,2,", {"read as integer"}});
    set(rows, R"({"n": "integer", "note": "text"})", "unpivot", R"("columns": ["note", "n"])");
    expect(preview("x"), "k,jan,name,value\na,1,note,x\na,1,n,2\nb,,note,y\nb,,n,4\n");
    set(rows, "{}", "unpivot", R"("columns": ["n"], "name_to": "k")");
    expect(check(), mentions({"two columns named \"k\""}));
}

QTEST_GUILESS_MAIN(ReshapingTest)
#include "reshaping_test.moc"
