// The text of scripts for Oracle and SQL Server, which cannot run here, at the places where those would change a
// meaning.
#include "core/exports/sql_script.h"
#include "tests/support/job_test.h"

using namespace mw;
using namespace mw::test;

class VendorScripts : public JobTest {
    Q_OBJECT

    /// Or the refusal.
    QString script(const char* dialect, const Words& nodes) {
        write("in.csv", "a,b,n,z\nx,y,1,2024-01-01 10:00:00+02\n");
        Words all{csvSource("in", R"("types": {"n": "float", "z": "timestamptz"})")};
        all.insert(all.end(), nodes.begin(), nodes.end());
        setJob(all);
        try {
            return QString::fromStdString(sqlScript(request(), dialect));
        } catch (const Failure& failure) {
            return "refused: " + QString::fromStdString(failure.fault().describe());
        }
    }

    QString derived(const char* dialect, const std::string& value) {
        return script(
            dialect,
            {node("d", "derive", R"("input": "in", "columns": [{"name": "v", "value": )" + ('"' + value + '"') + "}]"),
             csvTarget("out", "d")});
    }

    static void expectIn(const QString& script, const char* part) {
        QVERIFY2(script.simplified().contains(QString::fromUtf8(part)), qPrintable(part + ("\nis not in\n" + script)));
    }

private slots:
    void oracleComparesEmptyText() {
        expectIn(derived("oracle", "a <> ''"), "CASE WHEN a IS NOT NULL THEN a || chr(0) END <> ('' || chr(0))");
        expectIn(derived("oracle", "coalesce(a, '') = 'x'"), " || chr(0)) = CASE WHEN 'x' IS NOT NULL");
        expectIn(derived("oracle", "concat(a, b) < b"), " || chr(0)) < CASE WHEN b IS NOT NULL");
        expectIn(derived("oracle", "concat(a, '-') = b"), " || '-') = b");
    }

    void oracleRefusesWhatEmptyTextWouldChange() {
        for (const char* value : {"length(coalesce(a, ''))", "concat(a, b) LIKE '%'", "starts_with(a, '')",
                                  "CASE WHEN n > 1 THEN '' ELSE a END = b"}) {
            expectIn(derived("oracle", value), "Oracle takes empty text for null");
            QVERIFY(!derived("sqlserver", value).startsWith("refused"));
        }
    }

    void oracleRemovesCharacters() {
        expectIn(derived("oracle", "replace(a, '-', '')"), "CASE WHEN 1 = 1 AND 1 = 1 THEN replace(a, '-', '') END");
        expectIn(derived("oracle", "replace(a, '-', b)"), "AND b IS NOT NULL THEN replace(a, '-', b) END");
        expectIn(derived("oracle", "translate(a, '-', '')"), "translate(a, chr(0) || '-', chr(0) || '')");
    }

    void oracleNamesInfinity() {
        expectIn(derived("oracle", "n > CAST('-Infinity' AS float)"), "n > (-binary_double_infinity)");
    }

    void takesStagedTimesInUtc() {
        expectIn(derived("oracle", "a"), "from_tz(sys_extract_utc(z), '+00:00') AS z");
        expectIn(derived("sqlserver", "a"), "switchoffset(z, 0) AS z");
    }

    void sqlPlusGetsLinesThatItKeeps() {
        for (std::size_t shift = 0; shift < 40; ++shift) {
            const QString text =
                derived("oracle", "length('" + std::string(shift, 'x') + "' || a) + extract(isodow FROM z)");
            expectIn(text, "'IW'");
            QVERIFY(!text.contains(" -\n"));
        }
        expectIn(derived("oracle", "a = '" + std::string(2500, 'x') + '\''), "SQL*Plus may skip a line");
        expectIn(script("oracle", {tableTarget("t", "in", R"("post_sql": ["UPDATE t SET n = n -\n1"])")}),
                 "SQL*Plus would take a line");
        expectIn(derived("oracle", "a"), "SET MARKUP CSV ON SET NUMWIDTH 50");
    }

    void sqlServerKeepsItsCollationsApart() {
        expectIn(script("sqlserver", {node("sums", "aggregate",
                                           R"j("input": "in", "columns": [{"name": "v", "value": "min(upper(a))"}])j"),
                                      csvTarget("out", "sums")}),
                 "- 1) AS nvarchar(max)) COLLATE DATABASE_DEFAULT");
        const QString keyed =
            script("sqlserver",
                   {node("once", "deduplicate", R"("input": "in", "keys": ["a"], "trim": true, "ignore_case": true)"),
                    csvTarget("out", "once")});
        expectIn(keyed, "nchar(160) FROM CAST(a AS nvarchar(max)) COLLATE Latin1_General_100_BIN2)");
        QVERIFY(!keyed.contains("COLLATE DATABASE_DEFAULT) COLLATE"));
    }

    void sqlServerSortsByEachKeyOnce() {
        expectIn(script("sqlserver", {node("one", "sort", R"("input": "in", "by": ["n"])"),
                                      node("two", "sort", R"("input": "one", "by": ["n"])"), csvTarget("out", "two")}),
                 "ORDER BY CASE WHEN n IS NULL THEN 1 ELSE 0 END, n, mw_row;");
    }

    void sqlServerCountsWholeCharacters() {
        expectIn(derived("sqlserver", "strpos(a, b)"), "ELSE (len(CAST(left(CAST(a AS nvarchar(max))");
        expectIn(derived("sqlserver", "a LIKE '_'"), "LIKE would take a character for two");
    }
};

QTEST_GUILESS_MAIN(VendorScripts)
#include "vendor_scripts_test.moc"
