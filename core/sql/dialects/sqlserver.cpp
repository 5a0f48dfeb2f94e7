// SQL Server 2019. It has no booleans and no regular expressions, sorts nulls first, and compares text without its
// trailing spaces and as a rule without its letter case.
#include "core/base/fault.h"
#include "core/base/text.h"
#include "core/sql/dialects/dialects.h"
#include "core/sql/dialects/functions.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace mw::sql {
namespace {

constexpr std::string_view reserved =
    " add all alter and any as asc authorization backup begin between break browse bulk by cascade case check"
    " checkpoint close clustered coalesce collate column commit compute constraint contains containstable continue"
    " convert create cross current current_date current_time current_timestamp current_user cursor database dbcc"
    " deallocate declare default delete deny desc disk distinct distributed double drop dump else end errlvl escape"
    " except exec execute exists exit external fetch file fillfactor for foreign freetext freetexttable from full"
    " function go goto grant group having holdlock identity identity_insert identitycol if in index inner insert"
    " intersect into is join key kill left like lineno load merge national nocheck nonclustered not null nullif of off"
    " offsets on open opendatasource openquery openrowset openxml option or order outer over percent pivot plan"
    " precision primary print proc procedure public raiserror read readtext reconfigure references replication restore"
    " restrict return revert revoke right rollback rowcount rowguidcol rule save schema securityaudit select"
    " semantickeyphrasetable semanticsimilaritydetailstable semanticsimilaritytable session_user set setuser shutdown"
    " some statistics system_user table tablesample textsize then to top tran transaction trigger truncate try_convert"
    " tsequal union unique unpivot update updatetext use user values varying view waitfor when where while window with"
    " within writetext ";

/// Text as UTF-8, whose bytes are in the order of the code points.
std::string utf8(const std::string& text) {
    return "CAST(CAST(" + text + " AS nvarchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 AS varchar(max))";
}

/// The mark at the end makes trailing spaces count.
std::string exact(const std::string& text) {
    return utf8(text) + " + char(0)";
}

/// The cast stands between this collation and one that the text may end with, which SQL Server would refuse.
std::string collated(const std::string& text, const char* rules) {
    return "CAST(" + text + " AS nvarchar(max)) COLLATE Latin1_General_100_" + rules;
}

/// Of the aggregate min or max. Its result must not keep the collation, which would clash with other texts'.
std::string extreme(const std::string& aggregate) {
    return fmt::format("CAST(substring({0}, 1, len({0}) - 1) AS {{type}}) COLLATE DATABASE_DEFAULT",
                       aggregate + '(' + exact("{0}") + ')');
}

Patterns patterns() {
    const std::string binary = collated("{0}", "BIN2");
    const std::string whole = collated("{0}", "CS_AS_SC");
    const std::string day = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]";
    const std::string clock = "'yyyy-MM-dd HH:mm:ss.FFFFFF', 'en-US')";
    const std::string noFloatText = "!does not spell a float as Mapwright does. Give the column a decimal type.";
    const std::string withoutZeros =
        "replace(rtrim(replace(CAST(CAST({0} AS decimal(38,16)) AS nvarchar(max)), '0', ' ')), ' ', '0')";
    Patterns all{
        {"no order", "(SELECT NULL)"},
        {"is true", "CASE WHEN {0?} THEN 1 ELSE 0 END = 1"},
        {"distinct", "CASE WHEN {0} = {1} OR {0} IS NULL AND {1} IS NULL THEN 0 ELSE 1 END = 1"},
        {"distinct:text",
         "CASE WHEN " + exact("{0}") + " = " + exact("{1}") + " OR {0} IS NULL AND {1} IS NULL THEN 0 ELSE 1 END = 1"},
        {"sort key:text", exact("{0}")},
        {"partition key:text", exact("{0}")},
        {"among words", binary + " IN ({1})"},
        {"group key:text", "{0}, " + exact("{0}")},
        {"min:text", extreme("min")},
        {"max:text", extreme("max")},
        {"min:boolean", "min(CAST({0} AS int))"},
        {"max:boolean", "max(CAST({0} AS int))"},
        {"count(*)", "count_big(*)"},
        {"count where", "count_big(CASE WHEN {0?} THEN 1 END)"},
        {"remainder", "{0} % {1}"},
        {"concat", "{* + }"},
        // The error of the conversion shows the message.
        {"fail", "CASE WHEN CAST({0} AS int) = 0 THEN CAST(NULL AS {type}) END"},
        {"draw", "!cannot draw from a sequence for some rows only. Remove the setting sequence, and keys count up from "
                 "the table's greatest."},

        // SELECT INTO would pass on a column's IDENTITY, and two collations would clash.
        {"stored:integer", "CAST({0} AS bigint)"},
        {"stored:timestamptz", "switchoffset({0}, 0)"},
        {"stored:text", "CAST({0} AS nvarchar(max)) COLLATE DATABASE_DEFAULT"},
        {"stored as text", "CAST({0} AS nvarchar(max)) COLLATE DATABASE_DEFAULT"},
        {"stored padded", "rtrim(CAST({0} AS nvarchar(max))) COLLATE DATABASE_DEFAULT"},

        {"text:boolean", "CASE WHEN {0?} THEN N'true' WHEN NOT {0?} THEN N'false' END"},
        {"text:plain decimal", "replace(rtrim(replace(" + withoutZeros + ", '.', ' ')), ' ', '.')"},
        {"text:float", noFloatText},
        {"exact decimal", noFloatText},
        {"text:date", "CONVERT(nvarchar(max), {0}, 23)"},
        {"text:timestamp", "format({0}, " + clock},
        {"text:timestamptz", "format(switchoffset({0}, 0), " + clock + " + N'+00'"},
        {"shortest", "{0}"},
        {"not finite", "1 = 0"},
        {"fits single", "CAST(CAST({0} AS real) AS float) = {0}"},
        {"end of day", "dateadd(microsecond, 999999, dateadd(second, 86399, CAST({0} AS {type})))"},
        {"days later", "dateadd(day, {1}, {0})"},
        {"fraction cut", "dateadd(microsecond, -(datepart(microsecond, {0}) % {1}), {0})"},

        // These take fewer spellings than the regular expression, and the others fail the run.
        {"plain",
         "!cannot tell whether a text would be rounded as this type. Give the column its type in its source's types."},
        {"plain:integer",
         "(" + utf8("{1}") + " NOT LIKE '%[^0-9-]%' AND {1} LIKE '%[0-9]' AND TRY_CAST({1} AS bigint) IS NOT NULL)"},
        {"plain:date", "({1} LIKE '" + day + "' AND TRY_CAST({1} AS date) IS NOT NULL)"},
        {"plain:timestamp", "(({1} LIKE '" + day + "' OR {1} LIKE '" + day +
                                "[ T][0-9][0-9]:[0-9][0-9]:[0-9][0-9]') AND TRY_CAST({1} AS datetime2) IS NOT NULL)"},
        {"read", "TRY_CAST({1} AS {type})"},
        {"has figures", "({0} LIKE '%[0-9]%' OR lower({0}) LIKE '%inf%' OR lower({0}) LIKE '%nan%')"},
        {"matches", "!has no regular expressions. Do without, or run the job locally."},

        {"characters", "len(" + whole + " + N'.') - 1"},
        {"bytes", "datalength(" + utf8("{0}") + ')'},
        // These search by the collation, to which a wide character may be the same as a narrow one.
        {"trimmed", "trim(N' ' + nchar(9) + nchar(160) FROM " + binary + ") COLLATE DATABASE_DEFAULT"},
        {"replace({*})", "replace(" + binary + ", {1}, {2}) COLLATE DATABASE_DEFAULT"},
        {"without breaks",
         "replace(replace(replace(replace(" + binary +
             ", nchar(10), N''), nchar(13), N''), nchar(9), N''), nchar(11), N'') COLLATE DATABASE_DEFAULT"},
        // The database's own collation may be Turkish, in which I is not the capital of i.
        {"folded", "translate(lower(" + whole +
                       ") COLLATE Latin1_General_100_BIN2, "
                       "N'µſςϐϑϕϖϰϱϵ', N'μsσβθφπκρε') COLLATE DATABASE_DEFAULT"},
        {"capitals", "upper(" + whole + ") COLLATE DATABASE_DEFAULT"},
        {"hash", "lower(CONVERT(nvarchar(32), hashbytes('MD5', " + utf8("{0}") + "), 2))"},
    };
    for (const auto& [name, sign] : {std::pair{"equal", " = "},
                                     {"unequal", " <> "},
                                     {"less", " < "},
                                     {"at most", " <= "},
                                     {"greater", " > "},
                                     {"at least", " >= "}}) {
        all[fmt::format("{}:text", name)] = exact("{0}") + sign + exact("{1}");
    }
    return all;
}

class SqlServer : public Dialect {
public:
    SqlServer()
        : Dialect({.name = "sqlserver",
                   .title = "SQL Server",
                   .hasBooleans = false,
                   .hasWindowClause = false,
                   .longestName = 128},
                  patterns() + sqlServerFunctions(), reserved) {}

    std::string quoted(std::string_view name) const override {
        if (name.find("$(") != std::string_view::npos || printable(name) != name) {
            failJob(fmt::format("sqlcmd would take a part of the name {} for a command. Rename it.", quote(name)));
        }
        return Dialect::quoted(name) == name ? std::string(name) : '[' + quotedText(']', name).substr(1);
    }

    std::string typeName(Type type) const override {
        static constexpr std::array names{"nvarchar(max)", "nvarchar(max)", "bigint",       "decimal(38,16)",   "float",
                                          "bit",           "date",          "datetime2(6)", "datetimeoffset(6)"};
        return type.precision > 0 ? type.name() : names[static_cast<std::size_t>(type.kind)];
    }

    std::string literal(const std::string& value, Type type) const override {
        if (type.isTextual()) {
            return textLiteral(value);
        }
        if (value.find_first_of("0123456789") == std::string::npos && type.kind != Kind::Boolean) {
            failJob(fmt::format("SQL Server has no {} such as {}. Use another value.", type.name(), quote(value)));
        }
        return type.kind == Kind::Boolean ? (value == "true" ? "1" : "0")
               : type.isFreeDecimal()     ? value + (value.find('.') == std::string::npos ? ".0" : "")
                                          : Dialect::literal(value.ends_with("+00") ? value + ":00" : value, type);
    }

    std::string sortKey(const std::string& key, const SortKey& how) const override {
        const bool isTurned =
            how.nulls != SortKey::Nulls::Any && (how.nulls == SortKey::Nulls::Last) != how.isDescending;
        const char* direction = how.isDescending ? " DESC" : "";
        return (isTurned ? fmt::format("CASE WHEN {} IS NULL THEN 1 ELSE 0 END{}, ", key, direction) : "") + key +
               direction;
    }

    std::string firstRow(const Printed& query) const override {
        return query.with + "SELECT TOP (1) " + query.columns + query.from;
    }

    Statements prepareSession() const override {
        return {"SET XACT_ABORT ON",
                "SET NOCOUNT ON",
                "SET ANSI_NULLS ON",
                "SET ANSI_WARNINGS ON",
                "SET ARITHABORT ON",
                "SET QUOTED_IDENTIFIER ON",
                "SET CONCAT_NULL_YIELDS_NULL ON"};
    }

    std::string workTable(const std::string& name) const override { return '#' + name; }

    Statements createWork(const std::string& table, const std::string& columns) const override {
        return {fmt::format("CREATE TABLE {} ({})", table, columns)};
    }

    Statements keep(const std::string& table, const Printed& query) const override {
        return {query.with + "SELECT " + query.columns + "\nINTO " + table + query.from};
    }

private:
    /// sqlcmd would act on $(name) and on some lines, even within quotes; a backslash would join two lines.
    static std::string textLiteral(const std::string& value) {
        std::string sql = "N'";
        bool isSplit = false;
        for (std::size_t at = 0; at < value.size(); ++at) {
            const bool splits = static_cast<unsigned char>(value[at]) < ' ' || value.compare(at, 2, "$(") == 0;
            sql += splits ? fmt::format("' + nchar({}) + N'", static_cast<int>(value[at]))
                          : std::string(value[at] == '\'' ? 2 : 1, value[at]);
            isSplit = isSplit || splits;
        }
        return isSplit ? "(CAST(N'' AS nvarchar(max)) + " + sql + "')" : sql + '\'';
    }
};

} // namespace

const Dialect& sqlServer() {
    static const SqlServer dialect;
    return dialect;
}

} // namespace mw::sql
