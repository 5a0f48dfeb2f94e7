#include "tests/support/random_expressions.h"

#include <algorithm>
#include <map>

namespace mw::test {
namespace {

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

} // namespace

const std::vector<Sort>& sorts() {
    static const std::vector<Sort> all{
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
    return all;
}

std::string Maker::expression(char sort, int depth, bool isTheirs) {
    if (depth == 0 || oneIn(5)) {
        return oneOf(std::ranges::find(sorts(), sort, &Sort::letter)->columns);
    }
    const Recipe& recipe = oneOf(oneIn(6) ? recipesOfEverySort : recipes.at(sort));
    return fill(isTheirs && !recipe.theirs.empty() ? recipe.theirs : recipe.ours, sort, depth, isTheirs);
}

std::string Maker::fill(std::string_view recipe, char sort, int depth, bool isTheirs) {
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

} // namespace mw::test
