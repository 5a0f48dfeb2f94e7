// Expressions and transforms give the same values, rejects and counts inside PostgreSQL as locally. MAPWRIGHT_SEED and
// MAPWRIGHT_EXPRESSIONS pick other random expressions, and more.
#include "core/base/text.h"
#include "core/engine/summary.h"
#include "core/job/json.h"
#include "tests/support/same_as_sql.h"

#include <fmt/core.h>

using namespace mw;
using namespace mw::test;

class TransformsAsSqlTest : public SameAsSqlTest {
    Q_OBJECT

private slots:
    void randomExpressions();
    void storedColumns();
    void stagedTextIsReadInAnySpelling();
    void longExpressionsStaySmall();
    void whatSqlCannotKeepIsRefused();
    void transforms();
    void tiesOfATableFail();

private:
    Words drivers() const override { return {"postgresql"}; }

    void expectAlike(const Words& source, const Words& expressions) {
        int different = 0;
        for (const std::string& expression : expressions) {
            const Both both = valuesOf(source, expression);
            different += agree(expression, both) && both.local.starts_with("k,v") ? 0 : 1;
        }
        QCOMPARE(different, 0);
    }
};

void TransformsAsSqlTest::randomExpressions() {
    const int compared = compareRandomExpressions(200, [](const Both& both) {
        return both.pushed.starts_with("refused") &&
               both.pushed.find("regexp_") + both.pushed.find("substring") != 2 * std::string::npos;
    });
    QVERIFY(compared > 180);
}

void TransformsAsSqlTest::storedColumns() {
    sql("CREATE TABLE r (k integer, small smallint, i integer, f float8, t text, day text, d date); INSERT INTO r "
        "VALUES "
        "(1, 32767, 2147483647, 1000, '2.50', '1/2/2024 7:05 pm', 'infinity'), (2, -32768, -2147483648, -8, 'x', "
        "'30.02.2024', '9999-12-31'), (3, 0, 2, 0, ' ', '13/13/2024', '0001-01-01'), (4, 3, -2, 1, '12', 'soon', "
        "'2024-01-31'), (5, NULL, NULL, NULL, NULL, NULL, NULL)");
    expectAlike({tableSource("r", "r"), node("in", "sort", R"("input": "r", "by": ["k"])")},
                {"small * small * small + i * i",
                 "-i + abs(small) + length(t) * 2147483647",
                 "small <> 0 AND i / small > 1",
                 "coalesce(nullif(i, 2), 1 / small)",
                 "div(i, small) + mod(i, small)",
                 "1.05 ^ small",
                 "k ^ -2 + 1 / 0",
                 "ln(f) + sqrt(f)",
                 "log(f) + log(2, f)",
                 "exp(f)",
                 "f ^ -1.0",
                 "round(f / 3, k)",
                 "round(i / 7, k)",
                 "CAST(t AS decimal) * 3",
                 "CAST(t AS decimal(2,1))",
                 "TRY_CAST(t AS float)",
                 "is_number(t)",
                 "to_number(t, '9.99')",
                 "to_timestamp(day, 'DD/MM/YYYY HH12:MI AM')",
                 "is_date(day, 'DD/MM/YYYY')",
                 "to_timestamp(i * 1000.5)",
                 "d + 1",
                 "d - small",
                 "add_months(d, k)",
                 "dateadd('hour', i, d)",
                 "last_day(d)",
                 "year(d)",
                 "datediff('week', d, current_date) + datediff('quarter', d, now()) + datediff('hour', d, :run_time)",
                 "d + CASE WHEN k > 2 THEN INTERVAL '1 month' ELSE INTERVAL '-1 hour' END * small",
                 "make_date(2023, k, 28 + k)",
                 "make_timestamp(2024, 2, 29, small, k, 1.5)",
                 "chr(small)",
                 "substr(day, i, 9223372036854775807)",
                 "left(day, i) || right(day, small)",
                 "repeat(day, i * k) IS NULL",
                 "day LIKE '%' || k || '%'",
                 "day LIKE '1#/%' ESCAPE '#'",
                 "regexp_substr(day, '(\\d)\\d*', k, 2, '', 1)",
                 "is_spaces(t)",
                 "sha256(t) || sha512(t)",
                 "ends_with(day, '24')",
                 "decode(t, NULL, 'none', 'x', 'ex')"});
}

void TransformsAsSqlTest::stagedTextIsReadInAnySpelling() {
    write("in.csv", "k;price;day\n1;1.234,50;31/01/2024\n2; 2,5 ;01/02/2024\n3;none;never\n4;;\n");
    expectAlike({csvSource("in", R"("delimiter": ";")")},
                {"price * 2", "CAST(trim(price) AS decimal(9,0))", "CASE WHEN is_number(price) THEN price + k END",
                 "day >= '2024-02-01'", "TRY_CAST(day AS date)", "to_date(day, 'DD/MM/YYYY')"});
}

void TransformsAsSqlTest::longExpressionsStaySmall() {
    write("in.csv", "k\n1\n3\n4611686018427387904\n");
    expectAlike({csvSource("in", R"("types": {"k": "integer"})")}, {joined(Words(60, "k"), " + ")});
}

void TransformsAsSqlTest::whatSqlCannotKeepIsRefused() {
    write("in.csv", "k,t\n1,a\n");
    expect(valuesOf({csvSource("in")}, "sha1(t)").pushed, {"refused", {"made", "PostgreSQL has no SHA-1", "locally"}});
    expect(valuesOf({csvSource("in")}, "t ~ k").pushed, {"refused", {"made", "needs a constant for its pattern"}});
}

void TransformsAsSqlTest::transforms() {
    write("in.csv",
          "k,g,n,x,f\n1,b,5,2.50,0.1\n2,B,0,2.5,0.2\n3,,7,oops,0.3\n4,b,,1,1e16\n5,é,7,,-1e16\n6,a,2,3,\n7, B,5,4,1\n");
    write("more.csv", "n,extra\n1.5,yes\nx,no\n");
    const Words sources{csvSource("in", R"("types": {"k": "integer", "n": "integer", "g": "text", "f": "float"})"),
                        csvSource("more"),
                        node("sorted", "sort", R"("input": "in", "by": [{"column": "n", "descending": true}, "g"])")};
    const std::vector<std::tuple<std::string, std::string, Words>> nodes{
        {"filter", R"("input": "sorted", "condition": "10 / n > 1.5")", {"out", "no_match", "rejected"}},
        {"route",
         R"("input": "in", "routes": [{"port": "a", "condition": "n = 0"}, {"port": "b", "condition": "x / n < 1"}])",
         {"a", "b", "otherwise", "rejected"}},
        {"assert", R"("input": "in", "condition": "k / coalesce(n, 1) > 0", "min_rows": 6)", {"out", "rejected"}},
        {"aggregate",
         R"j("input": "sorted", "group_by": ["g"], "columns": [{"name": "c", "value": "count(*)"},
            {"name": "s", "value": "sum(x) / c"}, {"name": "d", "value": "sum(DISTINCT n) + count(DISTINCT k)"}])j",
         {"out", "rejected"}},
        {"aggregate",
         R"j("input": "in", "columns": [{"name": "s", "value": "sum(f)"}, {"name": "m", "value": "max(g)"},
            {"name": "a", "value": "avg(n) FILTER (WHERE k > 9)"}, {"name": "b", "value": "bool_or(n > 6)"},
            {"name": "first", "value": "max(CAST(x AS decimal)) FILTER (WHERE k < 3)"}])j",
         {"out", "rejected"}},
        {"union", R"("input": ["sorted", "more"])", {"out", "rejected"}},
        {"deduplicate", R"("input": "sorted", "keys": ["n"], "keep": "first")", {"out", "duplicates", "rejected"}},
        {"deduplicate",
         R"("input": "in", "keys": ["g"], "order_by": "n", "trim": true, "ignore_case": true)",
         {"out", "duplicates", "rejected"}},
        {"unpivot", R"("input": "sorted", "columns": ["x", "n"])", {"out", "rejected"}}};
    for (const auto& [type, settings, ports] : nodes) {
        Words job = sources;
        job.push_back(node("it", type, settings + R"(, "max_rejects": "100%")"));
        for (const std::string& port : ports) {
            job.push_back(csvTarget("from_" + port, "it." + port));
        }
        setJob(job);
        Both both;
        for (std::string* result : {&both.local, &both.pushed}) {
            tuning.pushesDown = result == &both.pushed;
            const Report report = runForReport();
            expect(outcome(report), {"done", {}});
            *result = printJson(summarise(report)["nodes"]["it"]);
            for (const std::string& port : ports) {
                *result += read("from_" + port + ".csv");
            }
        }
        expect(both.pushed, both.local);
    }
    for (const auto& [type, settings] :
         {std::pair{"assert", R"("condition": "n < 7", "message": "'Too many in ' || k")"},
          {"assert", R"("min_rows": 8)"},
          {"aggregate", R"j("group_by": ["g"], "columns": [{"name": "r", "value": "1 / sum(n)"}])j"}}) {
        setJob({sources[0], node("it", type, R"("input": "in", )" + std::string(settings))});
        const Both both = previewBoth("it");
        expect(both.local, {"failed", {}});
        expect(both.pushed, both.local);
    }
}

void TransformsAsSqlTest::tiesOfATableFail() {
    sql("CREATE TABLE r (k integer, a integer, b integer); INSERT INTO r VALUES (1, 1, 2), (1, 1, 1), (1, 0, 3), (1, "
        "1, 2)");
    for (const auto& [by, start] : {std::pair{R"("a")", "failed"}, {R"("a", "b")", "k,a,b\n1,1,2\n"}}) {
        setJob({tableSource("r", "r"), node("in", "sort", fmt::format(R"("input": "r", "by": [{}])", by)),
                node("it", "deduplicate", R"("input": "in", "keys": ["k"])")});
        const Both both = previewBoth("it");
        expect(both.local, {start, {}});
        expect(both.pushed, both.local);
    }
}

QTEST_GUILESS_MAIN(TransformsAsSqlTest)
#include "transforms_as_sql_test.moc"
