#include "core/exports/script/psql_routines.h"

#include <algorithm>

namespace mw::script {

const char* const recordsRoutine = R"sql(
-- Joins lines into records and splits those into fields. A quote counts only at the start of a field.
CREATE OR REPLACE FUNCTION pg_temp.mw_records(lines regclass, delimiter text, escaped text, is_spaced boolean)
RETURNS TABLE (line bigint, record text, fields text[], is_sound boolean) LANGUAGE plpgsql AS $$
DECLARE
    gap     text := escaped || CASE WHEN is_spaced THEN '(?: |(?! ))' ELSE '' END;
    bare    text := format('(?:[^"%1$s][^%1$s]*)?', escaped);
    opened  text := '"(?:[^"]|"")*';
    field   text := format('(?:%s")?%s', opened, bare);
    unended text := format('^(?:%s%s)*%s$', field, gap, opened);
    sound   text := format('^(?:%1$s" *|%2$s)(?:%3$s(?:%1$s" *|%2$s))*$', opened, bare, gap);
    pending text[];
    number  bigint;
    content text;
BEGIN
    FOR number, content IN EXECUTE format('SELECT line, content FROM %s ORDER BY line', lines) LOOP
        IF pending IS NULL THEN
            line := number;
            record := CASE WHEN number = 1 THEN ltrim(content, U&'\FEFF') ELSE content END;
            IF strpos(record, '"') > 0 AND record ~ unended THEN
                pending := ARRAY[record];
                CONTINUE;
            END IF;
        ELSE
            pending := pending || content;
            CONTINUE WHEN '"' || content ~ unended;
            record := array_to_string(pending, E'\n');
            pending := NULL;
        END IF;
        record := rtrim(record, E'\r');
        CONTINUE WHEN ltrim(record, delimiter || E' \t\r\x1A') = '';
        IF strpos(record, '"') = 0 AND NOT is_spaced THEN
            is_sound := TRUE;
            fields := string_to_array(record, delimiter, '');
        ELSE
            is_sound := record ~ sound;
            fields := ARRAY(
                SELECT nullif(CASE WHEN part LIKE '"%' THEN replace(left(substr(rtrim(part), 2), -1), '""', '"')
                                   ELSE part END, '')
                FROM regexp_matches(delimiter || CASE WHEN is_spaced THEN ' ' ELSE '' END || record, gap || field, 'g') m,
                     substr(m[1], CASE WHEN is_spaced AND substr(m[1], 2, 1) = ' ' THEN 3 ELSE 2 END) part);
        END IF;
        RETURN NEXT;
    END LOOP;
    IF pending IS NOT NULL THEN
        RAISE EXCEPTION 'Line %: A quote opens here and never closes. Close it, or double it if it is part of the text.', line;
    END IF;
END $$;
)sql";

const char* const numberRoutines = R"sql(
-- The number that a text spells with this decimal mark, perhaps with thousands marks, a currency and brackets.
CREATE OR REPLACE FUNCTION pg_temp.mw_spelt(given text, mark text) RETURNS numeric LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    parts  text[] := regexp_match(given, '^([^0-9.,]*)([0-9.,](?:.*[0-9.,])?)([^0-9.,]*)$');
    around text := regexp_replace(translate(parts[1] || '#' || parts[3], U&'\2212 \0009\00A0', '-'),
                                  'US\$|R\$|CHF|kr|zł|Kč|[$€£¥₹₩₽₺₪₫₴₦฿₱￥]', '');
    gaps   text := CASE mark WHEN '.' THEN ',' ELSE '.' END || U&' ''\2019\00A0\202F';
BEGIN
    IF around IN ('#', '+#', '-#', '#-', '(#)') AND parts[2] ~ '^[^eE]*[0-9]' AND parts[2] ~ format(
        '^(?:[0-9]*|[1-9][0-9]{0,2}([%1$s])(?:[0-9]{3}\1)*[0-9]{3}|[1-9][0-9]?([%1$s])(?:[0-9]{2}\2)+[0-9]{3})'
        '(?:[%2$s][0-9]*)?(?:[eE][+-]?[0-9]{1,4})?$', gaps, mark) THEN
        RETURN CAST(translate(parts[2], mark || gaps, '.') AS numeric) * CASE WHEN around IN ('#', '+#') THEN 1 ELSE -1 END;
    END IF;
    RETURN NULL;
END $$;

-- A number's plain spelling; or ! and why its row is rejected; or ? and why the script cannot judge it.
CREATE OR REPLACE FUNCTION pg_temp.mw_number(given text, kind text, whole integer, decimals integer, mark text,
                                             favours_point boolean) RETURNS text LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    number numeric;
    other  numeric;
BEGIN
    IF given ~ '^-?[0-9]+$' OR (mark IS DISTINCT FROM ',' AND given ~ '^-?[0-9]+[.][0-9][0-9]?$') THEN
        number := CAST(given AS numeric);
    ELSIF coalesce(btrim(given, U&' \0009\00A0'), '') = '' THEN
        RETURN NULL;
    ELSE
        number := pg_temp.mw_spelt(given, coalesce(mark, '.'));
        other := CASE WHEN mark IS NULL THEN pg_temp.mw_spelt(given, ',') END;
        IF (number <> other AND NOT (favours_point AND (given LIKE '%.%') <> (kind = 'integer')))
           OR (favours_point AND number IS NULL AND other IS NOT NULL) THEN
            RETURN '?could have a decimal mark or a thousands mark. Set the source''s decimal_mark';
        END IF;
        number := coalesce(number, other);
    END IF;
    RETURN CASE
        WHEN number IS NULL AND kind = 'float' AND btrim(given) ~* '^(nan|-?inf(inity)?)$' THEN given
        WHEN number IS NULL THEN '!is not a number'
        WHEN kind = 'integer' AND given ~ '[0-9.,][eE]' THEN '!has an exponent, which is how a spreadsheet shortens a long number'
        WHEN kind = 'integer' AND number <> trunc(number) THEN '!is not a whole number'
        WHEN kind = 'integer' AND number NOT BETWEEN -9223372036854775808 AND 9223372036854775807 THEN '!is too large'
        WHEN number <> trunc(number, decimals) THEN '!has more decimals than its type holds'
        WHEN length(ltrim(CAST(trunc(number) AS text), '-0')) > whole THEN '!is too large'
        WHEN kind = 'decimal' THEN CAST(number AS text)
        ELSE CAST(trim_scale(number) AS text) END;
END $$;
)sql";

const char* const timeRoutine = R"sql(
-- A time's plain spelling; or ! and why its row is rejected; or ? and why the script cannot judge it. Where the column
-- has a format, each of the letters says what a group of the pattern holds.
CREATE OR REPLACE FUNCTION pg_temp.mw_time(given text, kind text, pattern text, letters text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
    parts text[];
    clock text;
    zone  text;
    y integer; m integer; d integer; h integer;
BEGIN
    IF pattern IS NULL AND kind <> 'timestamptz' AND (kind = 'timestamp' OR length(given) = 10) AND
       given ~ '^[12][0-9]{3}-(0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])([ T]([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9])?$' THEN
        RETURN given;
    END IF;
    given := nullif(btrim(given, U&' \0009\00A0'), '');
    IF given IS NULL OR given IN ('infinity', '-infinity') THEN
        RETURN given;
    ELSIF pattern IS NOT NULL THEN
        parts := regexp_match(given, pattern);
    ELSE
        clock := '(?:(?:T|[, ]+)([0-9][0-9]?):([0-9]{2})(?::([0-9]{2})(?:[.,]([0-9]+))?)? *([AaPp][Mm])? *'
                 '(Z|UTC|GMT|[+-](?:0[0-9]|1[0-5])(?::?[0-5][0-9])?)?)?$';
        FOR pattern, letters IN VALUES ('^([0-9]{4})[-/.]([0-9][0-9]?)[-/.]([0-9][0-9]?)', 'yMd'),
                                       ('^((?:1[89]|2[01])[0-9]{2})([0-9]{2})([0-9]{2})', 'yMd'),
                                       ('^([0-9][0-9]?)[-/.]([0-9][0-9]?)[-/.]([0-9]{4})', 'dOy'),
                                       ('^([0-9][0-9]?)[-/. ]*([A-Za-z]{3,})[-/., ]*([0-9]{4})', 'dNy'),
                                       ('^([A-Za-z]{3,})[-/., ]*([0-9][0-9]?)[-/., ]+([0-9]{4})', 'Ndy') LOOP
            parts := regexp_match(given, pattern || clock);
            EXIT WHEN parts IS NOT NULL;
        END LOOP;
        letters := letters || 'HmsSaX';
    END IF;
    IF parts IS NULL THEN
        RETURN CASE WHEN clock IS NULL THEN '!does not fit the column''s format'
                    WHEN given !~ '[0-9].*[0-9].*[0-9]' THEN '!is not a date'
                    ELSE '?is in a spelling that the script does not know. Give the column a format in the source''s types' END;
    END IF;
    y := parts[strpos(letters, 'y')];
    y := y + CASE WHEN length(parts[strpos(letters, 'y')]) = 4 THEN 0 WHEN y < 50 THEN 2000 ELSE 1900 END;
    m := coalesce(parts[strpos(letters, 'M')], parts[strpos(letters, 'O')]);
    d := coalesce(parts[strpos(letters, 'd')], '1');
    h := coalesce(parts[strpos(letters, 'H')], '0');
    IF letters LIKE '%N%' THEN
        m := (SELECT month FROM generate_series(1, 12) month
              WHERE starts_with(to_char(make_date(2000, month, 1), 'month'), lower(parts[strpos(letters, 'N')])));
        IF m IS NULL THEN
            RETURN '?has no English name of a month, and the script knows no others. Correct it';
        END IF;
    ELSIF letters LIKE '%O%' AND d <> m AND d BETWEEN 1 AND 12 AND m BETWEEN 1 AND 12 THEN
        RETURN '?could have the day or the month first. Give the column a format in the source''s types';
    ELSIF letters LIKE '%O%' AND m > 12 THEN
        SELECT m, d INTO d, m;
    END IF;
    IF parts[strpos(letters, 'a')] IS NOT NULL THEN
        IF h NOT BETWEEN 1 AND 12 THEN
            RETURN CASE WHEN clock IS NULL THEN '!does not fit the column''s format' ELSE '!is not a date' END;
        END IF;
        h := h % 12 + CASE lower(parts[strpos(letters, 'a')]) WHEN 'pm' THEN 12 ELSE 0 END;
    END IF;
    clock := format('%s:%s:%s.%s', h, coalesce(parts[strpos(letters, 'm')], '0'), coalesce(parts[strpos(letters, 's')], '0'),
                    coalesce(rtrim(parts[strpos(letters, 'S')], '0'), ''));
    zone := parts[strpos(letters, 'X')];
    RETURN CASE
        WHEN y < 1 OR m NOT BETWEEN 1 AND 12 THEN '!is not a day of the calendar'
        WHEN extract(day FROM make_date(y, m, 1) + d - 1) <> d THEN '!is not a day of the calendar'
        WHEN h > 23 OR clock ~ ':[6-9][0-9]' THEN '!is not a time of day'
        WHEN clock ~ '[0-9]{7}' THEN '!is finer than a microsecond'
        WHEN kind <> 'timestamptz' AND zone IS NOT NULL THEN '!has a time zone, which only a timestamptz keeps'
        WHEN kind = 'timestamptz' AND zone IS NULL THEN '!has no time zone, which a timestamptz needs'
        WHEN kind = 'date' AND clock ~ '[1-9]' THEN '!has a time of day, which only a timestamp keeps'
        ELSE concat(make_date(y, m, d), ' ', rtrim(clock, '.'), ' ', zone) END;
END $$;
)sql";

const char* const booleanRoutine = R"sql(
CREATE OR REPLACE FUNCTION pg_temp.mw_boolean(given text) RETURNS text LANGUAGE sql IMMUTABLE RETURN
    CASE WHEN lower(btrim(given, U&' \0009\00A0')) IN ('true', 't', 'yes', 'y', '1', 'on') THEN 'true'
         WHEN lower(btrim(given, U&' \0009\00A0')) IN ('false', 'f', 'no', 'n', '0', 'off') THEN 'false'
         WHEN btrim(given, U&' \0009\00A0') <> '' THEN '!is neither true nor false' END;
)sql";

std::string regexOf(std::string_view text) {
    std::string regex;
    for (const char letter : text) {
        regex.append(std::string_view("\\^$.|?*+()[]{}-").find(letter) != std::string_view::npos ? "\\" : "") += letter;
    }
    return regex;
}

std::pair<std::string, std::string> timePattern(std::string_view format) {
    // Two figures are taken where there are two.
    constexpr const char* figures = "([0-9]{2}|[0-9](?![0-9]))";
    std::string pattern = "^";
    std::string letters;
    const auto group = [&](char letter, const char* regex) {
        letters += letter;
        pattern += regex;
    };
    while (!format.empty()) {
        const char letter = format[0];
        const std::size_t width =
            std::min(letter == '\'' ? format.find('\'', 1) : format.find_first_not_of(letter), format.size());
        if (letter == 'y') {
            group('y', width == 2 ? "([0-9]{2})" : "([0-9]{4})");
        } else if (letter == 'M' && width > 2) {
            group('N', R"(([A-Za-z\u0080-\uFFFF]{3,}))");
        } else if (letter == 'd' && width > 2) {
            pattern += "(?:[Mm][Oo][Nn]|[Tt][Uu][Ee]|[Ww][Ee][Dd]|[Tt][Hh][Uu]|[Ff][Rr][Ii]|[Ss][Aa][Tt]|[Ss][Uu][Nn])["
                       "A-Za-z]*";
        } else if (std::string_view("MdHhms").find(letter) != std::string_view::npos) {
            group(letter == 'h' ? 'H' : letter, figures);
        } else if (letter == 'S' || letter == 'z') {
            group('S', "([0-9]+)");
        } else if (letter == 'a' || letter == 'A') {
            group('a', "([AaPp][Mm])?");
        } else if (letter == 'X') {
            group('X', "([Zz]|UTC|GMT|[+-](?:0[0-9]|1[0-5])(?::?[0-5][0-9])?)?");
        } else if (letter != 'P' && letter != 'p') {
            pattern += regexOf(letter == '\'' ? format.substr(1, width - 1) : format.substr(0, width));
        }
        format.remove_prefix(std::min(width + (letter == '\'' ? 1 : 0), format.size()));
    }
    return {pattern + '$', letters};
}

} // namespace mw::script
