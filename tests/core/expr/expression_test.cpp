// What PostgreSQL cannot vouch for: untyped columns, scales, other tools' functions, faults and limits.
#include "core/engine/check.h"
#include "core/expr/function.h"
#include "tests/support/loading.h"

#include <fmt/core.h>

#include <fstream>
#include <sstream>

using namespace mw;
using namespace mw::test;

class ExpressionTest : public JobTest {
    Q_OBJECT

private slots:
    void decimalsStayExact();
    void overflowIsAnError();
    void untypedTakesTheTypeOfItsPlace();
    void spellingOfTheFileSurvivesTrimming();
    void branchesAreWorkedOutOnlyWhereTaken();
    void otherToolsFunctions();
    void casts();
    void times();
    void hashes();
    void parametersAreValues();
    void faultsNameThePlaceAndTheWayOut();
    void limitsAreRefused();
    void manualListsEveryFunction();

private:
    void setExpression(const std::string& expression);
    /// The values with spaces between, or else the outcome.
    std::string value(const std::string& expression) {
        setExpression(expression);
        std::string rows = preview("v");
        if (rows.starts_with("v\n")) {
            rows = rows.substr(2, rows.size() - 3);
            std::ranges::replace(rows, '\n', ' ');
        }
        return rows;
    }
    /// The part of the expression that its fault points to.
    std::string underlined(const std::string& expression) {
        setExpression(expression);
        const TextSpan span = mw::check(request()).faults.at(0).span.value();
        return expression.substr(span.start, span.end - span.start);
    }

    const std::string oneRow_ = "n,p,u,day,Unit Price,empty\n0,0.10,007,31.01.2024,2.50,\n";
    std::string rows_ = oneRow_;
};

const std::string null = "\"\"";

void ExpressionTest::setExpression(const std::string& expression) {
    write("in.csv", rows_);
    setJob({csvSource("in", R"j("types": {"n": "integer", "p": "decimal(9,2)"})j"),
            node("e", "derive", R"("input": "in", "columns": [{"name": "v", "value": )" + json(expression) + "}]"),
            node("v", "select", R"("input": "e", "columns": ["v"])")},
           R"({"text": "it's", "count": 3, "none": null})");
}

void ExpressionTest::decimalsStayExact() {
    expect(value("p * 3"), "0.30");
    expect(value("p + 0.2 = 0.3"), "true");
    expect(value("p * p - 1"), "-0.9900");
    expect(value("7 / 2"), "3.5");
    expect(value("2 / 3"), "0.6666666666666667");
    expect(value("1.00 / 0.5"), "2");
    expect(value("round(1 / 2, 2)"), "0.50");
    expect(value("(1000000000000 / 3) * (1000000000000 / 7)"),
           "47619047619047619047619.04762857142857142857142857142857");
    expect(value("1.1 ^ 2 || ' ' || power(2, -2) || ' ' || 4 ^ 0.5"), "1.21 0.25 2");
    expect(value("-9223372036854775808"), "-9223372036854775808");
    expect(value("round(CAST(2.675 AS float), 2)"), "2.68");
}

void ExpressionTest::overflowIsAnError() {
    expect(value("n + 9223372036854775807 + 1"), failed({"in.csv line 2", "in v,", "too large for the type integer"}));
    expect(value("CAST(p + 100 AS decimal(4,2))"), failed({"p + 100 is \"100.10\"", "too large"}));
    expect(value("99999999999999999999999999999999999999 + p"), failed({"too large"}));
    expect(value("CAST(1e308 AS float) * 10"), failed({"too large for the type float"}));
    expect(value("10 ^ 5000"), failed({"more than 1000 digits"}));
    expect(value("DATE '9999-12-31' + 1"), failed({"outside the years"}));
    expect(value("p / n"), failed({"p is \"0.10\" and n is \"0\", so p / n divides by zero"}));
}

void ExpressionTest::untypedTakesTheTypeOfItsPlace() {
    expect(value("u"), "007");
    expect(value("u || '' || (u + 1) || (u = 7) || (u = '7')"), "0078truefalse");
    expect(value(R"("unit price" * u + [Unit Price])"), "20.00");
    expect(
        value(
            R"("Unit Price" * 2 = 5 AND "Unit Price" IN (2.5, 3) AND "Unit Price" <= 2.5 AND sign("Unit Price" * 0) = 0)"),
        "true");
    expect(value("CAST('$1,000.50' AS decimal) || ' ' || to_number('0.0', '9.9') || ' ' || '1.20e1'::decimal"),
           "1000.50 0.0 12.0");
    expect(value("day > DATE '2024-01-30' AND day < '2024-02-01' AND u < '10'"), "true");
    expect(value("year(day) || ' ' || (day + INTERVAL '1 month')"), "2024 2024-02-29 00:00:00");
    expect(value("to_char(day, 'Mon YY') || to_char(u, 'FM0.0')"), "Jan 247.0");
    expect(value("substring('abcdefgh', u) || coalesce(empty, u)"), "gh007");
    expect(value("day * 2"), failed({"day is \"31.01.2024\"", "read as decimal", "not a number"}));
    expect(value("u < day"), refused({"order is not known", "CAST"}));
}

void ExpressionTest::spellingOfTheFileSurvivesTrimming() {
    rows_ = "n;p;a;d\n1;1;1,234;01/02/2024\n1;1;2,5 ;13/02/2024\n";
    expect(value("CAST(trim(a) AS decimal) || '/' || coalesce(a, '0') * 2"), "1.234/2.468 2.5/5.0");
    expect(value("CAST(trim(d) AS date)"), "2024-02-01 2024-02-13");
    expect(value("CAST(replace(a, ',', '.') AS decimal)"), "1.234 2.5");
    expect(value("TRY_CAST(left(a, 5) AS decimal)"), failed({"1,234", "decimal mark"}));
    expect(value("TRY_CAST(left(d, 10) AS date)"), failed({"01/02/2024", "day or the month"}));
    rows_ = oneRow_;
}

void ExpressionTest::branchesAreWorkedOutOnlyWhereTaken() {
    rows_ = "n,p,u\n0,1,x\n2,1,4\n";
    expect(value("CASE WHEN n <> 0 THEN p / n ELSE -1 END"), "-1 0.5");
    expect(value("n = 0 OR p / n > 1"), "true false");
    expect(value("IIF(IS_NUMBER(u), u * 2, 0)"), "0 8");
    expect(value("coalesce(n, 1 / 0)"), "0 2");
    rows_ = oneRow_;
}

void ExpressionTest::otherToolsFunctions() {
    expect(value("ISNULL(empty) || ISNULL(empty, 'x') || NVL(u, 'y') || NVL2(empty, 'a', 'b')"), "truex007b");
    expect(value("DECODE(empty, 'a', 1, NULL, 2, 3) || DECODE(u, 'x', 1, 9) || DECODE(TRUE, n > 0, 'a', n = 0, 'b')"),
           "29b");
    expect(value("IIF(n > 0, 'a')"), null);
    expect(value("concat_ws(' ', IS_NUMBER('1e3'), IS_NUMBER('x'), IS_NUMBER(''), IS_NUMBER(empty))"), "t f f");
    expect(
        value(
            "concat_ws(' ', IS_DATE(day), IS_DATE('03/04/2024'), IS_DATE('2023-02-29'), IS_DATE('1/2', 'DD/MM/YYYY'))"),
        "t t f f");
    expect(value("concat_ws(' ', IS_SPACES(E' \\t'), IS_SPACES(''), IS_SPACES(' a'), IS_SPACES(empty))"), "t f f");
    expect(value("DATEADD(mm, 1, DATE '2024-01-31') || ' ' || DATEDIFF(year, '2023-12-31', '2024-01-01')"),
           "2024-02-29 1");
    expect(value("last_day(add_months(DATE '2024-01-15', 1))"), "2024-02-29");
}

void ExpressionTest::casts() {
    expect(value("CAST('1.25' AS decimal(3,1)) || ' ' || 2.5::int || ' ' || '2024-01-31 10:00'::date"),
           "1.3 3 2024-01-31");
    expect(value("TRY_CAST(day AS integer)"), null);
    expect(value("TRY_CAST(1000 AS decimal(3,0))"), null);
    expect(value("TRY_CAST(p / n AS text)"), failed({"divides by zero"}));
    expect(value("CAST('2024-13-01' AS date)"), refused({"2024-13-01", "not a day"}));
    expect(value("CAST(TRUE AS date)"), refused({"cannot be cast"}));
    expect(value("left(u, 1.5)"), failed({"not a whole number"}));
}

void ExpressionTest::times() {
    expect(value("TIMESTAMP '2024-07-01 12:00' AT TIME ZONE 'W. Europe Standard Time'"), "2024-07-01 10:00:00+00");
    expect(value("now() AT TIME ZONE 'CET'"), refused({"unknown time zone", "Europe/Oslo"}));
    expect(value("now() AT TIME ZONE '../../etc/hostname'"), refused({"unknown time zone"}));
    expect(value("now() > TIMESTAMP '2024-01-01'"), refused({"AT TIME ZONE"}));
    expect(value("now() - now()"), refused({"interval", "datediff"}));
    expect(value("to_timestamp('1 feb 24 3:05 PM', 'DD Mon YY HH:MI AM') || to_timestamp(1.5)"),
           "2024-02-01 15:05:00+001970-01-01 00:00:01.5+00");
    expect(value("to_date('31/02/2024', 'DD/MM/YYYY')"), failed({"not a day"}));
    expect(value("to_date('31/01/24', 'DD/MM/YYYY')"), failed({"does not fit"}));
    expect(value("make_timestamp(2024, 2, 29, 1, 2, 3.5)"), "2024-02-29 01:02:03.5");
}

void ExpressionTest::hashes() {
    expect(value("md5(normalize('e' || chr(769))) = md5('é')"), "true");
    expect(value("md5('é')"), "66ddcd97cfdeabb2f6fb8a999b4bc76f");
    expect(value("sha1('abc')"), "a9993e364706816aba3e25717850c26c9cd0d89d");
    expect(value("sha256('abc')"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

void ExpressionTest::parametersAreValues() {
    given = {{"run_time", "2024-01-31 23:00:00"}, {"text", "' || u || '"}};
    expect(value(":text || :count * 2 || coalesce(:none, '!')"), "' || u || '6!");
    expect(value("current_date || ' ' || now() || ' ' || (now() = :run_time)"),
           "2024-01-31 2024-01-31 23:00:00+00 true");
    expect(value(":txet"), refused({"no parameter", "text"}));
}

void ExpressionTest::faultsNameThePlaceAndTheWayOut() {
    for (const auto& [expression, part, message] :
         std::vector<std::array<std::string, 3>>{{"1 + dey", "dey", "Did you mean \"day\"?"},
                                                 {"u = \"abc\"", "\"abc\"", "single quotes"},
                                                 {"uper(u) || 'x'", "uper", "Did you mean upper?"},
                                                 {"1 + left(u)", "left(u)", "left(text, count)"},
                                                 {"'é' || (upper(u) + 1)", "upper(u) + 1", "||"},
                                                 {"n == 1", "==", "Write ="},
                                                 {"n = 'abc", "'abc", "never closed"},
                                                 {"(n + 1", "1", "needs )"},
                                                 {"CASE WHEN n THEN 1 END", "n", "true or false"},
                                                 {"coalesce(n, TRUE)", "coalesce(n, TRUE)", "do not go together"},
                                                 {"n > 'abc'", "'abc'", "not a number"},
                                                 {"u ~ '('", "u ~ '('", "regular expression"},
                                                 {"sum(n)", "sum(n)", "aggregate node"},
                                                 {"CAST(n AS intger)", "intger", "integer"},
                                                 {"0 < n < 2", "<", "BETWEEN"}}) {
        expect(underlined(expression), part);
        expect(check(), mentions({"e, columns: v: ", message}));
    }
}

void ExpressionTest::limitsAreRefused() {
    expect(value(repeated("(", 100'000) + "1"), refused({"1,000 levels"}));
    expect(value(repeated("n + ", 5000) + "1"), refused({"1,000 levels"}));
    expect(value(repeated(" ", 2'000'000)), refused({"longer than"}));
    expect(value("repeat(u, 9000000000000)"), failed({"16 MB"}));
    expect(value(repeated("n + ", 900) + "1"), "1");
    expect(value(repeated("n = 1 OR ", 20'000) + "TRUE"), "true");
    expect(value(repeated("nullif(", 400) + "n + 1" + repeated(", 5)", 400)), "1");
    expect(value("repeat('a', 3000) ~ '(a*)*b'"), "false");
}

void ExpressionTest::manualListsEveryFunction() {
    std::stringstream page;
    page << std::ifstream(MAPWRIGHT_SOURCE_DIR "/docs/functions.md").rdbuf();
    QVERIFY2(page.str() == functionReference(), "Run: mapwright functions > docs/functions.md");
}

QTEST_GUILESS_MAIN(ExpressionTest)
#include "expression_test.moc"
