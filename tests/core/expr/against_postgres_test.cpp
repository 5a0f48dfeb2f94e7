// Random expressions over random rows give what a real PostgreSQL gives. MAPWRIGHT_SEED picks other ones.
#include "core/base/text.h"
#include "tests/support/loading.h"
#include "tests/support/random_expressions.h"

#include <fmt/format.h>

using namespace mw;
using namespace mw::test;

class AgainstPostgresTest : public LoadingTest {
    Q_OBJECT

private slots:
    void randomExpressionsAgree();
    void aggregatesAgree();

private:
    Words drivers() const override { return {"postgresql"}; }
    void fillTable(Maker& maker);
    const unsigned seed_ = qEnvironmentVariableIntValue("MAPWRIGHT_SEED");
};

void AgainstPostgresTest::fillTable(Maker& maker) {
    Words columns{"k integer"};
    Words rows(40);
    for (const Sort& sort : sorts()) {
        for (std::size_t at = 0; at < sort.columns.size(); ++at) {
            columns.push_back(sort.columns[at] + ' ' + sort.types[at]);
            for (std::string& row : rows) {
                row += ", " + (maker.oneIn(8) ? "NULL" : maker.oneOf(sort.values));
            }
        }
    }
    for (std::size_t row = 0; row < rows.size(); ++row) {
        rows[row] = fmt::format("({}{})", row, rows[row]);
    }
    sql(fmt::format("SET TimeZone = UTC; CREATE TABLE r ({}); INSERT INTO r VALUES {}", joined(columns), joined(rows)));
}

void AgainstPostgresTest::randomExpressionsAgree() {
    constexpr int count = 1500;
    constexpr int atOnce = 50;
    Maker maker(seed_);
    fillTable(maker);
    // No "; " in here, at which the statements would be split.
    sql("CREATE FUNCTION answer(expression text, k integer) RETURNS text LANGUAGE plpgsql AS $$DECLARE found text;\n"
        "BEGIN EXECUTE 'SELECT CAST(' || expression || ' AS text) FROM r WHERE k = $1' INTO found USING k;\n"
        "RETURN found;\nEXCEPTION WHEN data_exception THEN RETURN 'fails';\nEND$$");
    sql("CREATE TABLE made (id integer, sort text, ours text, theirs text); CREATE TABLE got (id integer, k integer, v "
        "text)");
    for (int first = 0; first < count; first += atOnce) {
        Words nodes{tableSource("in", "r")};
        Words wires;
        for (int id = first; id < first + atOnce; ++id) {
            const char sort = maker.oneOf(std::string_view("iinnnfsssbbdtz"));
            const std::string theirs = Maker(maker).expression(sort, 3, true);
            const std::string ours = maker.expression(sort, 3, false);
            sql(fmt::format("INSERT INTO made VALUES ({}, '{}', $x${}$x$, $x${}$x$)", id, sort, ours, theirs));
            nodes.push_back(node(
                fmt::format("e{}", id), "derive",
                fmt::format(
                    R"j("input": "in", "max_rejects": "100%", "columns": [{{"name": "id", "value": {}}}, {{"name": "v", "value": {}}}])j",
                    id, json("CAST(" + ours + " AS text)"))));
            nodes.push_back(node(
                fmt::format("f{}", id), "derive",
                fmt::format(
                    R"j("input": "e{0}.rejected", "columns": [{{"name": "id", "value": {0}}}, {{"name": "v", "value": "'fails ' || reject_reason"}}])j",
                    id)));
            wires.push_back(fmt::format(R"("e{0}", "f{0}")", id));
        }
        nodes.push_back(node("all", "union", fmt::format(R"("input": [{}])", joined(wires))));
        nodes.push_back(tableTarget("got", "all", R"("columns": ["id", "k", "v"])"));
        setJob(nodes);
        expect(run(), "done got +2000 ~0 -0");
    }
    sql("CREATE TABLE answers AS SELECT *, answer(theirs, k) AS wanted FROM got JOIN made USING (id)");
    // A decimal has a fixed scale here and 38 digits at most, and there it has neither.
    expect(
        sql("SELECT DISTINCT ON (id) ours, v, wanted, (SELECT r FROM r WHERE r.k = answers.k) FROM answers WHERE CASE "
            "WHEN v LIKE 'fails %' THEN wanted IS DISTINCT FROM 'fails' AND v NOT LIKE '%too large for the type "
            "decimal(38,%' "
            "WHEN wanted = 'fails' THEN true "
            "WHEN sort = 'n' THEN v::numeric IS DISTINCT FROM wanted::numeric "
            "WHEN sort = 'f' THEN v::float8 IS DISTINCT FROM wanted::float8 "
            "ELSE v IS DISTINCT FROM wanted END LIMIT 30"),
        "");
    expect(sql("SELECT avg((v IS NOT NULL AND v NOT LIKE 'fails %')::integer) > 0.5, bool_or(wanted = 'fails') FROM "
               "answers"),
           {"t", {",t"}});
}

void AgainstPostgresTest::aggregatesAgree() {
    Maker maker(seed_);
    fillTable(maker);
    const std::vector<Recipe> totals{{"count(*)"},
                                     {"count(DISTINCT u)"},
                                     {"sum(n)"},
                                     {"sum(DISTINCT m)"},
                                     {"sum(free)"},
                                     {"min(u)"},
                                     {"max(free)"},
                                     {"max(t)"},
                                     {"min(f)"},
                                     {"bool_or(c)"},
                                     {"sum(i % 100) FILTER (WHERE c)"},
                                     {"max(n) - min(n) + count(d)"},
                                     {"avg(j)", "round(avg(CAST(j AS numeric(60, 30))), 16)"}};
    Words ours;
    Words theirs;
    for (const Recipe& total : totals) {
        ours.push_back(fmt::format(R"({{"name": "c{}", "value": "{}"}})", ours.size(), total.ours));
        theirs.push_back(total.theirs.empty() ? total.ours : total.theirs);
    }
    setJob({tableSource("in", "r"),
            node("sums", "aggregate",
                 fmt::format(R"("input": "in", "group_by": ["b", "e"], "columns": [{}])", joined(ours))),
            tableTarget("got", "sums")});
    expect(run(), {"done got +", {}});
    expect(sql(fmt::format("WITH wanted AS (SELECT b, e, {} FROM r GROUP BY b, e) "
                           "(TABLE wanted EXCEPT TABLE got) UNION ALL (TABLE got EXCEPT TABLE wanted)",
                           joined(theirs))),
           "");
}

QTEST_GUILESS_MAIN(AgainstPostgresTest)
#include "against_postgres_test.moc"
