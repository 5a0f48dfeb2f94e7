// Oracle 19c. It has no booleans, takes empty text for null, and commits at each DDL statement.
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
    " access add all alter and any as asc audit between by case char check cluster column column_value comment compress"
    " connect create cross current date decimal default delete desc distinct drop else end exclusive exists fetch file"
    " float for from full grant group having identified immediate in increment index initial inner insert integer"
    " intersect into is join left level like lock long maxextents minus mlslabel mode modify natural nested_table_id"
    " noaudit nocompress not nowait null number of offline offset on online option or order outer pctfree prior public"
    " raw rename resource revoke right row rowid rownum rows select session set share size smallint start successful"
    " synonym sysdate table then to trigger uid union unique update user using validate values varchar varchar2 view"
    " when whenever where window with ";

Patterns patterns() {
    const auto clock = [](const std::string& time) {
        return "rtrim(rtrim(to_char(" + time + ", 'YYYY-MM-DD HH24:MI:SS.FF6'), '0'), '.')";
    };
    const std::string blanks = R"(unistr(' \0009\00A0'))";
    const std::string noFloatText = "!does not spell a float as Mapwright does. Give the column a decimal type.";
    const std::string noEmptyText =
        "!takes empty text for null, which could change this result. Use NULL or a text that is not empty, or run the "
        "job locally.";
    return {
        {"no table", "\nFROM dual"},
        {"no order", "NULL"},
        {"is true", "CASE WHEN {0?} THEN 1 ELSE 0 END = 1"},
        {"distinct", "decode({0}, {1}, 0, 1) = 1"},
        {"count where", "count(CASE WHEN {0?} THEN 1 END)"},
        {"fail", "CASE WHEN mw_fail({0}) = 1 THEN CAST(NULL AS {type}) END"},
        {"draw", "!cannot draw from a sequence in the rows' order. Remove the setting sequence, and keys count up from "
                 "the table's greatest."},

        {"text", "to_char({0})"},
        {"text:decimal", "to_char({0}, 'FM{picture}')"},
        {"text:plain decimal", R"(regexp_replace(to_char({0}, 'TM9'), '^(-?)[.]', '\10.'))"},
        {"text:float", noFloatText},
        {"exact decimal", noFloatText},
        {"text:date", "to_char({0}, 'YYYY-MM-DD')"},
        {"text:timestamp", clock("CAST({0} AS timestamp(6))")},
        {"text:timestamptz", "CASE WHEN {0} IS NOT NULL THEN " + clock("sys_extract_utc({0})") + " || '+00' END"},
        {"shortest", "{0}"},
        {"not finite", "({0} IS NAN OR {0} IS INFINITE)"},
        {"fits single", "CAST(CAST({0} AS binary_float) AS binary_double) = {0}"},

        // A DATE has a time of day.
        {"day of", "trunc(CAST({0} AS date))"},
        {"stored:timestamp", "CAST({0} AS {type})"},
        // A day or a week would be that of the value's own zone.
        {"stored:timestamptz", "from_tz(sys_extract_utc({0}), '+00:00')"},
        {"end of day", "CAST({0} AS timestamp(6)) + INTERVAL '0 23:59:59.999999' DAY TO SECOND(6)"},
        {"days later", "{0} + numtodsinterval({1}, 'DAY')"},
        {"fraction cut", "{0} - numtodsinterval(mod(extract(second FROM {0}) * 1000000, {1}) / 1000000, 'SECOND')"},
        {"read:date", "to_date(substr({1}, 1, 10), 'YYYY-MM-DD')"},
        {"read:timestamp", "to_timestamp(replace({1}, 'T', ' '), 'YYYY-MM-DD HH24:MI:SS.FF')"},
        {"read:timestamptz",
         "!cannot read every spelling of a time zone. Give the column its type in its source's types."},

        {"plain", "regexp_like(replace({1}, chr(10), '#'), {2}, 'c')"},
        {"matches", "regexp_like(replace({0}, chr(10), '#'), {1}, 'c')"},
        {"characters", "length4({0})"},
        {"bytes", "lengthb(convert({0}, 'AL32UTF8'))"},
        {"trimmed", fmt::format("ltrim(rtrim({{0}}, to_char({0})), to_char({0}))", blanks)},
        {"not emptied", "CASE WHEN {0} IS NOT NULL OR {1} IS NULL THEN {0} WHEN mw_fail('A key has nothing but spaces, "
                        "which Oracle would trim to null. Correct it.') = 1 THEN NULL END"},
        // With a mark at its end, no text is empty, and all keep their order.
        {"compared empty", "{0} || chr(0)"},
        {"compared with empty", "CASE WHEN {0} IS NOT NULL THEN {0} || chr(0) END"},
        {"compared empty or null", noEmptyText},
        {"examined empty", noEmptyText},
        {"without breaks", "translate({0}, '.' || chr(10) || chr(13) || chr(9) || chr(11), '.')"},
        // A few small letters fold further.
        {"folded", "translate(lower({0}), 'µſςϐϑϕϖϰϱϵ', 'μsσβθφπκρε')"},
        {"capitals", "upper({0})"},
        {"hash", "lower(rawtohex(standard_hash(convert({0}, 'AL32UTF8'), 'MD5')))"},
    };
}

class Oracle : public Dialect {
public:
    Oracle()
        : Dialect(
              {.name = "oracle", .title = "Oracle", .hasBooleans = false, .hasWindowClause = false, .longestName = 128},
              patterns() + oracleFunctions(), reserved) {}

    /// A plain name stands for its capitals, and so does one that is quoted only for being reserved.
    std::string quoted(std::string_view name) const override {
        if (std::ranges::any_of(name, [](unsigned char letter) { return letter == '"' || letter < ' '; })) {
            failJob(fmt::format("Oracle cannot have a name such as {}. Rename it.", quote(name)));
        }
        std::string sql = Dialect::quoted(name);
        if (reserved.find(fmt::format(" {} ", name)) != std::string_view::npos) {
            std::ranges::transform(sql, sql.begin(), [](unsigned char letter) { return std::toupper(letter); });
        }
        return sql;
    }

    std::string typeName(Type type) const override {
        static constexpr std::array names{"varchar2(4000)", "varchar2(4000)", "number(19)",
                                          "number",         "binary_double",  "number(1)",
                                          "date",           "timestamp(6)",   "timestamp(6) with time zone"};
        return type.precision > 0 ? fmt::format("number({},{})", type.precision, type.scale)
                                  : names[static_cast<std::size_t>(type.kind)];
    }

    std::string literal(const std::string& value, Type type) const override {
        if (type.isTime() && value.ends_with("infinity")) {
            failJob("Oracle has no infinite time. Use 9999-12-31.");
        }
        const std::string time = value.size() == std::string_view("2000-01-01").size() ? value + " 00:00:00" : value;
        switch (type.kind) {
        case Kind::Boolean:
            return value == "true" ? "1" : "0";
        case Kind::Integer:
        case Kind::Decimal:
            return value;
        case Kind::Float:
            return value.ends_with("Infinity") ? (value[0] == '-' ? "-" : "") + std::string("binary_double_infinity")
                                               : "to_binary_double(" + quotedText('\'', value) + ')';
        case Kind::Date:
            return "DATE " + quotedText('\'', value);
        case Kind::Timestamp:
            return "TIMESTAMP " + quotedText('\'', time);
        case Kind::TimestampTz:
            return "TIMESTAMP " + quotedText('\'', time.substr(0, time.find('+')) + " +00:00");
        default:
            return textLiteral(value);
        }
    }

    Statements routinesFor(std::string_view statement) const override {
        if (statement.find("mw_fail(") == std::string_view::npos) {
            return {};
        }
        return {"CREATE OR REPLACE FUNCTION mw_fail(message varchar2) RETURN number IS\nBEGIN\n"
                "    raise_application_error(-20000, substrb(message, 1, 2000));\n    RETURN 1;\nEND;"};
    }

    Statements prepareSession() const override {
        return {"ALTER SESSION SET TIME_ZONE = '+00:00'",
                "ALTER SESSION SET NLS_SORT = BINARY",
                "ALTER SESSION SET NLS_COMP = BINARY",
                "ALTER SESSION SET NLS_NUMERIC_CHARACTERS = '.,'",
                "ALTER SESSION SET NLS_DATE_FORMAT = 'YYYY-MM-DD'",
                "ALTER SESSION SET NLS_TIMESTAMP_FORMAT = 'YYYY-MM-DD HH24:MI:SS.FF'",
                "ALTER SESSION SET NLS_TIMESTAMP_TZ_FORMAT = 'YYYY-MM-DD HH24:MI:SS.FFTZH:TZM'"};
    }

    std::string workTable(const std::string& name) const override { return name; }

    Statements createWork(const std::string& table, const std::string& columns) const override {
        return {fmt::format("CREATE GLOBAL TEMPORARY TABLE {} (\n    {}\n) ON COMMIT DELETE ROWS", table, columns)};
    }

    /// The first statement commits, so it belongs before the load.
    Statements keep(const std::string& table, const Printed& query) const override {
        std::vector<std::string> columns;
        for (std::size_t at = 0; at < query.names.size(); ++at) {
            columns.push_back(quoted(query.names[at]) + ' ' + typeName(query.types[at]));
        }
        return createWork(table, joined(columns, ",\n    ")) +
               Statements{"INSERT INTO " + table + '\n' + query.whole()};
    }

    /// It takes one update and one insert at most.
    std::string merge(const PrintedWrite& write) const override {
        std::string actions;
        bool movesMatch = false;
        for (const PrintedWrite::Action& action : write.actions) {
            std::vector<std::string> assignments;
            for (std::size_t at = 0; action.kind != PrintedWrite::Insert && at < action.columns.size(); ++at) {
                assignments.push_back(action.columns[at] + " = " + action.values[at]);
                movesMatch = movesMatch || write.match.find("t." + action.columns[at]) != std::string::npos;
            }
            actions += action.kind == PrintedWrite::Insert
                           ? fmt::format("\nWHEN NOT MATCHED THEN\n    INSERT ({})\n    VALUES ({})",
                                         joined(action.columns), joined(action.values))
                           : "\nWHEN MATCHED THEN\n    UPDATE SET " + joined(assignments);
            actions += action.when.empty() ? "" : "\n    WHERE " + action.when;
        }
        // A column of the ON clause cannot be updated, so such rows are found beforehand.
        return movesMatch ? fmt::format("MERGE INTO {0} t\nUSING (SELECT t.ROWID AS mw_rowid, s.* FROM {1} s LEFT JOIN "
                                        "{0} t ON {2}) s\n"
                                        "ON (t.ROWID = s.mw_rowid){3}",
                                        write.table, write.changes, write.match, actions)
                          : fmt::format("MERGE INTO {} t\nUSING {} s\nON ({}){}", write.table, write.changes,
                                        write.match, actions);
    }

    /// MERGE deletes only rows that it has updated.
    std::string apply(const PrintedWrite& write, const PrintedWrite::Action& action) const override {
        return action.kind != PrintedWrite::Delete
                   ? Dialect::apply(write, action)
                   : fmt::format("DELETE FROM {} t\nWHERE EXISTS (SELECT 1 FROM {} s WHERE ({}){})", write.table,
                                 write.changes, write.match, action.when.empty() ? "" : " AND (" + action.when + ')');
    }

private:
    /// SQL*Plus would take some lines for its own, even within quotes.
    static std::string textLiteral(const std::string& value) {
        std::string sql = "'";
        bool isSplit = false;
        for (const char letter : value) {
            const bool isControl = static_cast<unsigned char>(letter) < ' ';
            sql += isControl ? fmt::format("' || chr({}) || '", static_cast<int>(letter))
                             : std::string(letter == '\'' ? 2 : 1, letter);
            isSplit = isSplit || isControl;
        }
        return isSplit ? '(' + sql + "')" : sql + '\'';
    }
};

} // namespace

const Dialect& oracle() {
    static const Oracle dialect;
    return dialect;
}

} // namespace mw::sql
