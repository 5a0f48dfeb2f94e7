// Files as people save them: many at once, packed, with fixed widths or a total, and what is proposed for a new one.
#include "core/base/limits.h"
#include "core/files/gzip.h"
#include "core/nodes/sources/csv_input.h"
#include "tests/support/job_test.h"

#include <QStringEncoder>

using namespace mw;
using namespace mw::test;
using namespace std::string_literals;

namespace {

std::string packed(const std::string& bytes) {
    Arena arena;
    return std::string(gzipped(bytes, arena));
}

std::string encoded(const char* encoding, const std::string& text) {
    return QByteArray(QStringEncoder(encoding).encode(QString::fromStdString(text))).toStdString();
}

std::string spelt(const Setting& setting) {
    std::string text = setting.text();
    for (const auto& [name, value] : setting.members()) {
        text += value.isNull() ? "" : (text.empty() ? "" : " ") + name + '=' + spelt(value);
    }
    return setting.members().empty() ? text : '{' + text + '}';
}

} // namespace

class SavedFilesTest : public TunedTest {
    Q_OBJECT

private slots:
    void everySavingGoesThroughEveryLookup();
    void headerInDoubt();
    void monthsAndCurrencies();
    void patterns();
    void patternsSurveyAllFiles();
    void patternDoesNotTakeItsOwnOutput();
    void footer();
    void totalIsNeverLoadedUnasked();
    void fixedWidths();
    void gzip();
    void gzipMembersCrossBuffers();
    void longQuotedText();
    void proposedTypes();
    void proposedEncodingAndFooter();

private:
    std::string rowsOf(const std::string& bytes, const std::string& settings = {}) {
        write("in.csv", bytes);
        return rowsAt("in.csv", settings);
    }

    std::string rowsAt(const std::string& path, const std::string& settings = {}, const std::string& port = "in");

    std::string proposalFor(const std::string& bytes, const Setting& node = {}) {
        write("in.csv", bytes);
        return spelt(Setting::object(proposeCsvSettings(folder() / "in.csv", node, {})));
    }
};

std::string SavedFilesTest::rowsAt(const std::string& path, const std::string& settings, const std::string& port) {
    setJob({node("in", "csv_source", R"("path": ")" + path + '"' + (settings.empty() ? "" : ", ") + settings)});
    return preview(port);
}

void SavedFilesTest::everySavingGoesThroughEveryLookup() {
    const std::string clean = "code,name,amount,day\n007,Café,1234.50,2024-01-31\n8,\"a, b\",-0.10,2024-02-01\n";
    const std::string types = R"j("types": {"amount": "decimal(9,2)", "day": "date"})j";
    const std::string returns = R"("keys": ["code"], "returns": [{"from": "name", "to": "n"}, )"
                                R"({"from": "amount", "to": "a"}, {"from": "day", "to": "d"}])";
    const std::string found = "7,Café,1234.50,2024-01-31,Café,1234.50,2024-01-31\n"
                              "8,\"a, b\",-0.10,2024-02-01,\"a, b\",-0.10,2024-02-01\n";
    const std::vector<std::pair<std::string, std::string>> lookups{
        {lookup("static", returns), "\n00" + found},
        {lookup("range", returns + R"(, "at": "day", "from": "day")"), "\n00" + found},
        {lookup("dynamic", R"("keys": ["code"], "columns": ["name", "amount", "day"])"),
         "\n007,Café,1234.50,2024-01-31,unchanged\n8,\"a, b\",-0.10,2024-02-01,unchanged\n"}};
    for (const std::string& saved :
         Words{"\uFEFFCODE;Name ;Amount;Day\r\n007;Café;1.234,50 €;31.01.2024\r\n;;;\r\n8;a, b;-0,10 €;01.02.2024\r\n",
               "Sales,,,\n,,,\ncode,name,amount,day\n007,Café,\"$1,234.50\",1/31/2024\n8,\"a, b\",($0.10),2/1/2024",
               "code, name, amount, day,\n007, Café, 1234.5, 31-Jan-2024,\n8, \"a, b\", -.1, \"Feb 1, 2024\",\n",
               "sep=|\ncode|name|amount|day\n007|Café|1 234,5|31 janv. 2024\n8|a, b|0,1-|1 févr. 2024\n\x1A",
               "\xFF\xFE" + encoded("UTF-16LE",
                                    "code\tname\tamount\tday\r007\tCafé\t1'234.5\t20240131\r8\ta, b\t-0.1\t2024/2/1\r"),
               packed(clean)}) {
        for (const auto& [find, rows] : lookups) {
            setJob({csvSource("in", types), csvSource("ref", types), find});
            for (const bool isInput : {true, false}) {
                write("in.csv", isInput ? saved : clean);
                write("ref.csv", isInput ? clean : saved);
                expect(preview("find"), mentions({rows}));
            }
        }
    }
}

void SavedFilesTest::headerInDoubt() {
    for (const char* bytes : {"1,Oslo\n2,Bern\n", "Oslo,2024-01-31\nBern,2024-02-01\n", "7\n8\n", "1,Oslo\n"}) {
        expect(rowsOf(bytes), failed({"in, header_row", "line 1", "row of data"}));
    }
    for (const char* bytes :
         {"Sales,January,\nid,town,amount\n1,Oslo,5\n", "Sales, January\na,b,c\nx,y,z\n", "Sales\n\nid\n1\n"}) {
        expect(rowsOf(bytes), failed({"in, header_row", "could be a title"}));
    }
    for (const std::string& title : Words{"Sales\n", "Sales,,\n,,\n"}) {
        expect(rowsOf(title + "id,,n\n1,2,3\n"), "id,column2,n\n1,2,3\n");
    }
    expect(rowsOf("town,1,2\nOslo,3,4\n", R"("header_row": 1)"), "town,1,2\nOslo,3,4\n");
    for (const char* bytes : {"id,1,2\n7,3,4\n", "town,2023,2024\nOslo,3,4\n", "town,2024-01-31\nOslo,3\n"}) {
        expect(rowsOf(bytes), bytes);
    }
    expect(rowsOf(",town\n0,Oslo\n1,Bern\n"), "column1,town\n0,Oslo\n1,Bern\n");
}

void SavedFilesTest::monthsAndCurrencies() {
    expect(rowsOf("d;n\n1. März 2024;CHF 1'000.5\n2 août 2024;2 kr\n3-dic-2024;3 zł\n4 março 2024;4\n5 Sept 2024;5\n",
                  R"j("types": {"d": "date", "n": "decimal(9,1)"})j"),
           "d,n\n2024-03-01,1000.5\n2024-08-02,2.0\n2024-12-03,3.0\n2024-03-04,4.0\n2024-09-05,5.0\n");
}

void SavedFilesTest::patterns() {
    std::filesystem::create_directories(folder() / "in [1]" / "s-folder.csv");
    write("in [1]/s-2.csv", "Town;ID\nBern;2\n");
    write("in [1]/s-1.csv", "id,town\n1,Oslo\n");
    write("in [1]/s-3.csv", "id,town\n");
    write("in [1]/s-4.csv", packed("id,town\nx,Rome\n"));
    write("in [1]/.s-5.csv", "hidden\n");
    expect(rowsAt("in [1]/*.csv", R"("file_column": "f")"),
           "id,town,f\n1,Oslo,s-1.csv\n2,Bern,s-2.csv\nx,Rome,s-4.csv\n");
    expect(rowsAt("*/s-1.csv", R"("file_column": "f")"), "id,town,f\n1,Oslo,in [1]/s-1.csv\n");
    expect(rowsAt("in [1]/s-1.csv", R"("file_column": "f")"), "id,town,f\n1,Oslo,s-1.csv\n");
    expect(rowsAt("*/s-*", R"("types": {"id": "integer"})", "in.rejected"),
           mentions({"\nin [1]/s-4.csv,2,\"x,Rome\""}));
    expect(rowsAt("*/s-*", R"("file_column": "Town")"), refused({"in, file_column", "two columns"}));
    expect(rowsAt("none/*.csv"), failed({"in, path", "No file matches \"none/*.csv\""}));
    write("in [1]/s-3.csv", "id,city\n");
    expect(rowsAt("*/s-*"), failed({"s-3.csv\" lacks the column \"town\""}));
    write("in [1]/s-3.csv", "id,town,more\n");
    expect(rowsAt("*/s-*"), failed({"s-3.csv\" has a column \"more\""}));
}

void SavedFilesTest::patternsSurveyAllFiles() {
    const std::string types = R"j("types": {"d": "date", "n": "decimal(9,3)"})j";
    write("s-1.csv", "d;n\n01/02/2024;1.234\n");
    write("s-2.csv", "n;d\n0,5;13/02/2024\n");
    expect(rowsAt("s-*.csv", types), "d,n\n2024-02-01,1234.000\n2024-02-13,0.500\n");
    write("s-2.csv", "n,d\n0.5,02/13/2024\n");
    expect(rowsAt("s-*.csv", types), failed({"s-1.csv line 2", "format"}));
    expect(rowsAt("s-*.csv", R"j("types": {"n": "decimal(9,3)"})j"), failed({"s-1.csv line 2", "decimal_mark"}));
    expect(rowsAt("s-*.csv", R"("types": {"d": {"type": "date", "format": "MM/dd/yyyy"}})"),
           "d,n\n2024-01-02,1.234\n2024-02-13,0.5\n");
}

void SavedFilesTest::patternDoesNotTakeItsOwnOutput() {
    write("a.csv", "town\nOslo\n");
    setJob({node("in", "csv_source", R"("path": "./*.csv")"), csvTarget("out", "in")});
    expect(run(), refused({"in, path", "also matches \"out.csv\""}));
    setJob({node("in", "csv_source", R"("path": "a*.csv")"), csvTarget("out", "in")});
    expect(run(), "done");
}

void SavedFilesTest::footer() {
    expect(rowsOf("a,b\nx,1\ny,2\n\nTotal,3\n\n\"two\nlines\"\n,\n", R"("footer_rows": 2)"), "a,b\nx,1\ny,2\n");
    expect(rowsOf("a,b\nx,1,\nEND\n", R"("footer_rows": 1)"), "a,b\nx,1\n");
    expect(rowsOf("a,b\nTotal,0\n", R"("footer_rows": 2)"), "a,b\n");
    const std::string rows = "a,b\n" + repeated(repeated("x", 400) + ",1\n", 500);
    expect(rowsOf(rows + repeated(repeated("y", 400) + "\n", 700), R"("footer_rows": 700)"), rows);
    expect(rowsOf(rows, R"("footer_rows": 1001)"), refused({"in, footer_rows", "1,000 rows"}));
    write("in.csv", "a,b\nx,1\nTotal,1\n");
    write("in2.csv", "a,b\ny,2\nTotal,2\n");
    expect(rowsAt("in*.csv", R"("footer_rows": 1)"), "a,b\nx,1\ny,2\n");
}

void SavedFilesTest::totalIsNeverLoadedUnasked() {
    const std::string bytes = "a,b\nx,1\ny,2\nTotal,3\n";
    expect(rowsOf(bytes), failed({"in, footer_rows", "in.csv line 4", "\"Total,3\""}));
    expect(rowsOf(bytes, R"("footer_rows": 0)"), bytes);
    for (const char* data : {"a,b\nx,1\nTotal Oil,3\n", "a,b,c\nShell,UK,1\nTotal,FR,3\n", "a,b\ntotal,1\ntotal,2\n"}) {
        expect(rowsOf(data), data);
    }
    write("in.csv", "a,b\n1,1\n2,2\nTotal,3\n");
    expect(rowsAt("in.csv", R"("types": {"a": "integer"})", "in.rejected"), mentions({"\nin.csv,4,"}));
}

void SavedFilesTest::fixedWidths() {
    const std::string fields =
        R"("fields": [{"name": "id", "start": 1, "width": 3}, {"name": "n", "start": 10, "width": 5},)"
        R"( {"name": "town", "start": 4, "width": 6}])";
    const std::string lines = "007Århus   1.5 more\r\n\r\n  8\"a,b😀   -2\r\n9  Rome\r\n";
    const std::string rows = "id,n,town\n007,1.5,Århus\n8,-2,\"\"\"a,b😀\"\n9,,Rome\n";
    expect(rowsOf(lines, fields), rows);
    expect(rowsOf("ID Town      N\n" + lines, fields), rows);
    expect(rowsOf("Key Place\n--- ---\n" + lines + "END\n", fields + R"(, "header_row": 2, "footer_rows": 1)"), rows);
    expect(rowsOf(lines + "x\n", fields + R"(, "types": {"id": "integer"})"), failed({"in.csv line 5", "\"x\""}));
    expect(rowsOf("", fields), "id,n,town\n");
    expect(rowsOf(lines, fields + R"(, "delimiter": ";")"), refused({"in, delimiter", "not both"}));
    expect(rowsOf(lines, R"("fields": [{"name": "a", "start": 0, "width": 1}])"), refused({"in, fields", "from 1"}));
    expect(rowsOf(lines, R"("fields": [{"name": "", "start": 1, "width": 1}])"), refused({"in, fields", "name"}));
}

void SavedFilesTest::gzip() {
    const std::string whole = packed("a,b\nx,1\n");
    expect(rowsOf(whole + packed("") + packed("y,2\n") + "\0\0\0"s), "a,b\nx,1\ny,2\n");
    expect(rowsOf(packed("\xFE\xFF" + encoded("UTF-16BE", "a\né\n"))), "a\né\n");
    for (std::size_t size = 2; size < whole.size(); ++size) {
        expect(rowsOf(whole.substr(0, size)), failed({"in.csv", "cut short"}));
    }
    expect(rowsOf(whole + "y,2\n"), failed({"in.csv", "damaged"}));
    std::string altered = whole;
    altered[altered.size() - 5] ^= 1;
    expect(rowsOf(altered), failed({"in.csv", "damaged"}));
    expect(rowsOf(repeated(packed(std::string(limits::megabyte, 'x')), 1000)), failed({"64 MB"}));
    expect(rowsOf("PK\x03\x04"), failed({"in, path", "xlsx_source"}));

    write("in.csv", "a\nx\ny\n");
    setJob({csvSource("in"), node("out", "csv_target", R"("input": "in", "path": "out.csv.gz")")});
    expect(run(), "done");
    QVERIFY(isGzip(read("out.csv.gz")));
    expect(rowsAt("out.csv.gz"), "a\nx\ny\n");
}

void SavedFilesTest::gzipMembersCrossBuffers() {
    // The flags and fields of a header that has an extra field, a name and a comment.
    std::string member = packed("y,2\n");
    member[3] = '\x1C';
    member.insert(10, "\4\0BC\0\0in.csv\0saved\0"s);
    const std::string first = packed("a,b\nx,1\n");
    constexpr std::size_t bufferBytes = 32 << 10;
    for (std::size_t before = 0; before <= member.size(); ++before) {
        std::string file = first;
        file.resize(bufferBytes - before);
        expect(rowsOf(file.append(member).append(member)), "a,b\nx,1\ny,2\ny,2\n");
    }
}

void SavedFilesTest::longQuotedText() {
    // Quotes and line breaks at every place in a vector.
    std::string file = "a,b\n";
    constexpr std::size_t rows = 140;
    for (std::size_t length = 0; length < rows; ++length) {
        const std::string plain(length, 'x');
        file.append("\"").append(plain).append("\"\"\n").append(plain).append("\"\"\"\"\",1\n");
    }
    expect(rowsOf(file), file);
    expect(rowsOf(file + '"' + std::string(63, 'x') + "\"y\",2\n"), failed({"in.csv line 282", "closing quote"}));
}

void SavedFilesTest::proposedTypes() {
    expect(proposalFor("i,d,f,b,day,at,tz,none\n1,1.5,1.5e3,true,2024-01-31,2024-01-31 00:00:00,2024-01-31T10:00Z,\n"
                       "-20,0.25,2,FALSE,1 Feb 2024,2024-02-01,,\n"),
           "{types={i=integer d=decimal(18,2) f=float b=boolean day=date at=timestamp tz=timestamptz} "
           "decimal_mark=.}");
    expect(proposalFor("n;at\n1.234;02/01/2024 1:05 PM\n0,5;02/13/2024 11:00 AM\n"),
           "{types={n=decimal(18,1) at={type=timestamp format=MM/dd/yyyy h:mm AP}} decimal_mark=,}");
    expect(proposalFor("code\n" + repeated("10\n", 100'000) + "007\n"), "{}");
    expect(proposalFor("phone;long;part;day;n;money\n+4930123;1234567890123456789012;12E3;01/02/2024;1.234;$1\n"
                       "+4930124;1;13E4;03/04/2024;2.500;€1\n"),
           "{}");
    const Setting given = Setting::object({{"types", Setting::object({{"A", "text"}, {"gone", "date"}})}});
    expect(proposalFor("a,b\n1,2\n", given), "{types={a=text b=integer}}");
}

void SavedFilesTest::proposedEncodingAndFooter() {
    const std::string french = "ville\nOrléans est une ville de France\nBesançon a été la capitale de la région\n";
    expect(proposalFor(french), "{}");
    expect(proposalFor("\xFF\xFE" + encoded("UTF-16LE", french)), "{}");
    expect(proposalFor(encoded("UTF-16LE", french)), "{encoding=UTF-16LE}");
    expect(proposalFor(encoded("windows-1252", french)), "{encoding=windows-1252}");
    expect(proposalFor(packed(encoded("windows-1252", repeated("Paris\n", 50'000) + french))),
           "{encoding=windows-1252}");
    expect(proposalFor(encoded("windows-1251", "город\nМосква является столицей страны\nНовосибирск большой город\n")),
           "{encoding=windows-1251}");
    expect(proposalFor("id,n\n1,2\n2,3\nGrand total:,5\n\nPrinted on Monday\n"),
           "{footer_rows=2 types={id=integer n=integer}}");
    expect(proposalFor("a|b|c\nx|y|z\nTRAILER|000001\n"), "{footer_rows=1}");
}

QTEST_GUILESS_MAIN(SavedFilesTest)
#include "saved_files_test.moc"
