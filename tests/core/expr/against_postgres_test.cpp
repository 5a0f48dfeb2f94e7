// Random expressions over random rows give what a real PostgreSQL gives. MAPWRIGHT_SEED picks other ones.
#include "core/base/text.h"
#include "tests/support/loading.h"

#include <fmt/format.h>

#include <random>

using namespace mw;
using namespace mw::test;

namespace {

/// A way to make an expression. <i> stands for one of the sort i, and {a|b} for a choice.
struct Recipe {
    std::string ours;
    /// Only where PostgreSQL needs another spelling, with the same holes in the same order.
    std::string theirs;
};

const std::string smallCount = "{-2|-1|0|1|2|3|7}";
const std::string comparison = " {=|<>|<|<=|>|>=|IS DISTINCT FROM|IS NOT DISTINCT FROM} ";
const std::string zone = "'{Europe/Oslo|America/New_York|Asia/Kolkata|Australia/Lord_Howe|UTC}'";
const std::string pattern = R"('{a|[a-c]+|^.|\d+|(a|ab)(c|é)?|\w+$|[[:upper:]]|\s*|b.*?c}')";

const std::map<char, std::vector<Recipe>> recipes{
    {'i',
     {{"(<i> {+|-|*|%} <i>)"},
      {"(<i> {+|-|*|%} " + smallCount + ")"},
      {"(- <i>)"},
      {"abs(<i>)"},
      {"CAST({length|ascii|octet_length}(<s>) AS bigint)"},
      {"CAST(position(<s> IN <s>) AS bigint)"},
      {"CAST(regexp_count(<s>, " + pattern + ") AS bigint)"},
      {"CAST({<n>|<f>} AS bigint)"},
      {"CAST(<d> - <d> AS bigint)"},
      {"CAST(extract({year|quarter|month|week|day|dow|isodow|doy|isoyear|century} FROM {<d>|<t>}) AS bigint)"},
      {"CAST(extract({day|hour|minute} FROM <t> - <t>) AS bigint)"},
      {"CAST(extract({year|month|day|hour} FROM age(<t>, <t>)) AS bigint)"}}},
    {'n',
     {{"(<n> {+|-|*|%} {<n>|<i>|0.5|100|-1.25})"},
      {"({<n>|<i>} / {<n>|<i>|3})", "round(CAST({<n>|<i>} AS numeric(900, 400)) / {<n>|<i>|3}, 16)"},
      {"{round|trunc}(<n>, " + smallCount + ")"},
      {"{round|floor|ceil|abs|trunc|- }(<n>)"},
      {"div(<n>, <n>)"},
      {"CAST({<n>|<i>|<f>} AS {decimal(12,3)|decimal(30,0)|decimal})"},
      {"extract({epoch|second} FROM {<t>|<z>|<t> - <t>})"}}},
    {'f',
     {{"(<f> {+|-|*|/} {<f>|<n>|<i>})"},
      {"{abs|floor|ceil|round|trunc|sqrt|sign}(<f>)"},
      {"CAST({<n>|<i>} AS float)"}}},
    {'s',
     {{"(<s> || {<s>|<i>|'é'|<d>|<b>})"},
      {"{upper|lower|initcap|trim|ltrim|rtrim|reverse|md5}(<s>)"},
      {"trim({LEADING|TRAILING|BOTH} 'aé ' FROM <s>)"},
      {"{left|right|substr|repeat|lpad}(<s>, " + smallCount + ")"},
      {"substring(<s> FROM " + smallCount + " FOR " + smallCount + ")"},
      {"overlay(<s> PLACING <s> FROM " + smallCount + "{| FOR 2})"},
      {"{lpad|rpad}(<s>, 9, <s>)"},
      {"{replace|translate}(<s>, {<s>|'a'|'éb'}, <s>)"},
      {"split_part(<s>, {' '|'a'|<s>}, " + smallCount + ")"},
      {"{concat(|concat_ws('-', }<s>, <i>, <b>, <t>)"},
      {"regexp_replace(<s>, " + pattern + R"(, '{|_|(\&)|\1\\}', '{|g|i|gi}'))"},
      {"{substring|regexp_substr}(<s>, " + pattern + ")"},
      {"CAST({<i>|<b>|<d>|<t>|<z>|round(<n>, 2)} AS {text|varchar(3)})"},
      {"to_char(<t>, '{YYYY-MM-DD HH24:MI:SS.US|FMDay, FMDD Month YY|DY MON Q IW IYYY ID D DDD WW|HH12 am MS}')"},
      {"to_char(<n> % 999, '{FM990.00|9,990.99|FM0000|999.9|FM999.99}')"}}},
    {'b',
     {{"(<i>" + comparison + "{<i>|<n>|1})"},
      {"(<n>" + comparison + "{<n>|<f>|0.1})"},
      {"(<s>" + comparison + "{<s>|'ab'})"},
      {"(<t>" + comparison + "{<t>|<d>|'2024-02-29'})"},
      {"(<z>" + comparison + "<z>)"},
      {"(<t> - <t> {<|>=} INTERVAL '{1 day|2 months 3 hours|-36:00}')"},
      {"(<b> {AND|OR} <b> {AND|OR|AND NOT} <b>)"},
      {"(<b> IS {|NOT} {TRUE|FALSE|NULL})"},
      {"({<i>|<s>|<d>} IS {|NOT} NULL)"},
      {"(i {|NOT} IN (1, 7, {j|-3|NULL|2.5}))"},
      {"(<s> {|NOT} IN ('', 'ab', {'é'|NULL}))"},
      {"(<n> {|NOT} BETWEEN -1 AND {n|i})"},
      {R"((<s> {|NOT} {LIKE|ILIKE} '{a%|%b%c|_|%é_%|__%|%\%%|A%}'))"},
      {"(<s> {~|~*|!~} " + pattern + ")"},
      {"starts_with(<s>, <s>)"}}},
    {'d',
     {{"(<d> {+|-} {1|45|400})"},
      {"CAST({<t>|<z>} AS date)"},
      {"to_date(to_char(<d>, 'DD Mon YYYY'), 'DD Mon YYYY')"}}},
    {'t',
     {{"({<t>|<d>} {+|-} {|2 *} INTERVAL '{1 month|1 year 2 days|90 minutes|0.5 seconds|1 week 01:02:03}')"},
      {"date_trunc('{year|quarter|month|week|day|hour|minute|second}', <t>)"},
      {"(<z> AT TIME ZONE " + zone + ")"},
      {"CAST({<d>|<z>} AS timestamp)"}}},
    {'z',
     {{"(<t> AT TIME ZONE " + zone + ")"},
      {"date_trunc('{day|month}', <z>, " + zone + ")"},
      {"(<z> + INTERVAL '{1 month|25 hours}')"}}}};

const std::vector<Recipe> recipesOfEverySort{{"CASE WHEN <b> THEN <*> {|ELSE <*>} END"},
                                             {"CASE <i> WHEN 1 THEN <*> WHEN <i> THEN <*> END"},
                                             {"{coalesce|greatest|least|nullif}(<*>, <*>)"}};

struct Sort {
    char letter;
    Words columns;
    Words types;
    Words values;
};

const std::vector<Sort> sorts{
    {'i',
     {"i", "j"},
     {"bigint", "bigint"},
     {"0", "1", "-1", "2", "7", "-13", "1000", "4000000000", "9223372036854775807", "-9223372036854775808"}},
    {'n',
     {"n", "m", "free"},
     {"numeric(9,2)", "numeric(24,8)", "numeric"},
     {"0", "0.1", "-0.5", "2.5", "1", "-1.25", "0.00499", "33.333333333333333333", "9999999.99", "-1234.5678"}},
    {'f', {"f", "g"}, {"float8", "float8"}, {"0", "0.1", "-2.5", "3.5", "1e10", "123.456", "-1e-3"}},
    {'s',
     {"s", "u"},
     {R"(text COLLATE "C.utf8")", R"(text COLLATE "C.utf8")"},
     {"''", "'a'", "'ab'", "'abc abé'", "' Été 12 '", "'ÅB%c_'", "'straße'", "'a😀b'", "'  '"}},
    {'b', {"b", "c"}, {"boolean", "boolean"}, {"true", "false"}},
    {'d',
     {"d", "e"},
     {"date", "date"},
     {"'2024-02-29'", "'2023-12-31'", "'2021-01-03'", "'1969-01-31'", "'2100-03-01'"}},
    {'t',
     {"t", "w"},
     {"timestamp", "timestamp"},
     {"'2024-03-31 02:30:00'", "'2024-10-27 02:30:00'", "'2024-11-03 01:15:00.25'", "'1969-12-31 23:59:59.999999'",
      "'2024-02-29'", "'2050-07-31 12:00:01'"}},
    {'z',
     {"z"},
     {"timestamptz"},
     {"'2024-03-31 01:00:00+00'", "'1999-12-31 23:30:00.5-05'", "'2024-10-27 00:59:59+00'"}}};

class Maker {
public:
    explicit Maker(unsigned seed) : random_(seed) {}

    template <typename List>
    const auto& oneOf(const List& list) {
        return list[random_() % list.size()];
    }
    bool oneIn(unsigned count) { return random_() % count == 0; }

    std::string expression(char sort, int depth, bool isTheirs) {
        if (depth == 0 || oneIn(5)) {
            return oneOf(std::ranges::find(sorts, sort, &Sort::letter)->columns);
        }
        const Recipe& recipe = oneOf(oneIn(6) ? recipesOfEverySort : recipes.at(sort));
        return fill(isTheirs && !recipe.theirs.empty() ? recipe.theirs : recipe.ours, sort, depth, isTheirs);
    }

private:
    std::string fill(std::string_view recipe, char sort, int depth, bool isTheirs) {
        std::string text;
        for (std::size_t at = 0; at < recipe.size(); ++at) {
            if (recipe[at] == '{') {
                Words choices(1);
                // A bar between brackets belongs to a pattern.
                for (++at; recipe[at] != '}'; ++at) {
                    const bool isInGroup = choices.back().ends_with("(a") || choices.back().ends_with("(c");
                    recipe[at] == '|' && !isInGroup ? choices.emplace_back() : choices.back() += recipe[at];
                }
                text += fill(oneOf(choices), sort, depth, isTheirs);
            } else if (recipe[at] == '<' && at + 2 < recipe.size() && recipe[at + 2] == '>' &&
                       (std::islower(recipe[at + 1]) != 0 || recipe[at + 1] == '*')) {
                text += expression(recipe[at + 1] == '*' ? sort : recipe[at + 1], depth - 1, isTheirs);
                at += 2;
            } else {
                text += recipe[at];
            }
        }
        return text;
    }

    std::mt19937 random_;
};

} // namespace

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
    for (const Sort& sort : sorts) {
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
