// csv_source and csv_target: dialects, quoting, encodings, line numbers and limits.
#include "core/base/limits.h"
#include "tests/support/job_test.h"

using namespace mw;
using namespace mw::test;

class CsvTest : public TunedTest {
    Q_OBJECT

private slots:
    void dialects();
    void givenDialect();
    void guessedTitleIsWarnedOf();
    void headerWithYears();
    void markThatCouldBeEither();
    void columnNames();
    void quoting();
    void ownOutputReadsBackTheSame();
    void quotingAcrossBlocks();
    void lineEndAcrossBlocks();
    void badLines();
    void encodings();
    void utf16AcrossBlocks();
    void sizeLimits();
    void targetSettings();
    void targetQuotesNumbersThatHoldItsDelimiter();
    void targetReplacesItsSource();
    void lineEndInAColumnName();
    void shortLineBesideTrailingDelimiters();

private:
    std::string rowsOf(const std::string& bytes, const std::string& settings = {}, const std::string& port = "in") {
        write("in.csv", bytes);
        setJob({csvSource("in", settings)});
        return preview(port);
    }

    /// The bytes that a target writes, or else the outcome.
    std::string copyOf(const std::string& bytes, const std::string& settings = {}) {
        write("in.csv", bytes);
        setJob({csvSource("in"), csvTarget("out", "in", settings)});
        const std::string result = run();
        return result == "done" ? read("out.csv") : result;
    }
};

using namespace std::string_literals;

void CsvTest::dialects() {
    for (const char* bytes :
         {"a,b\nx,1\ny,2\n", "a,b\nx,1\ny,2", "a,b\r\nx,1\r\ny,2\r\n", "a,b\rx,1\ry,2\r", "a,b\r\nx,1\ny,2\r\n",
          "a;b\nx;1\ny;2\n", "a\tb\nx\t1\ny\t2\n", "a|b\nx|1\ny|2\n", "a, b\nx, 1\ny, \"2\"\n", "a,b,\nx,1,\ny,2,\n",
          "a,b\nx,1,\ny,2,\n", "\na,b\n\nx,1\n , \ny,2\n\n", "Sales report\n\na,b\nx,1\ny,2\n",
          "\"a\",\"b\"\r\n\"x\",\"1\"\r\ny,\"2\"", "\uFEFFa,b\nx,1\ny,2\n"}) {
        expect(rowsOf(bytes), "a,b\nx,1\ny,2\n");
    }
    expect(rowsOf("a;b\n1,5;2,5\n"), "a,b\n\"1,5\",\"2,5\"\n");
    expect(rowsOf("a,b\n"), "a,b\n");
    expect(rowsOf("a,b;c\n1,2;3\n"), mentions({"in, delimiter", "Set the delimiter"}));
}

void CsvTest::givenDialect() {
    expect(rowsOf("a:b\n1:2\n", R"("delimiter": ":")"), "a,b\n1,2\n");
    expect(rowsOf("1,2\n3,4\n", R"("header_row": 0)"), "column1,column2\n1,2\n3,4\n");
    expect(rowsOf("x,y\na,b\n1,2\n", R"("header_row": 2)"), "a,b\n1,2\n");
    expect(rowsOf("a,b\nNULL,n/a\nnull,1\n", R"("nulls": ["NULL", "n/a"])"), "a,b\n,\nnull,1\n");
    expect(rowsOf("a,b\n", R"("header_row": 5)"), mentions({"header_row", "no header on line 5"}));
    expect(rowsOf("a,b\n", R"("delimiter": "ab")"), refused({"in, delimiter"}));
}

void CsvTest::guessedTitleIsWarnedOf() {
    expect(rowsOf("Sales report\n\na,b\nx,1\n"), "a,b\nx,1\n");
    expect(check(), {"warning: in, header_row", {"Line 3", "title"}});
    expect(rowsOf("Sales report\n\na,b\nx,1\n", R"("header_row": 3)"), "a,b\nx,1\n");
    expect(check(), "");
}

void CsvTest::headerWithYears() {
    expect(rowsOf("Sales report\n\nregion,2023,2024\nnorth,1,2\n"), "region,2023,2024\nnorth,1,2\n");
}

void CsvTest::markThatCouldBeEither() {
    const std::string whole = R"("types": {"n": "integer"})";
    expect(rowsOf("k;n\na;1.000\n", whole), failed({"1.000", "decimal_mark"}));
    expect(rowsOf("k;n\na;1.000\n", whole + R"(, "decimal_mark": ",")"), "k,n\na,1000\n");
    expect(rowsOf("k;n\na;1.000\n", whole + R"(, "decimal_mark": ".")"), "k,n\na,1\n");
}

void CsvTest::columnNames() {
    expect(rowsOf(" a ,,A,a\n1,2,3,4\n"), "a,column2,A_2,a_3\n1,2,3,4\n");
    expect(rowsOf("Id ,b\n007,007\n", R"("types": {"ID": "integer"})"), "Id,b\n7,007\n");
}

void CsvTest::quoting() {
    const std::string bytes = "a,b\n\"x,y\",\"say \"\"hi\"\"\"\n\"two\nlines\",\"cr\r\nlf\"\n x ,\"\"\"\"\n";
    expect(copyOf(bytes), bytes);
    expect(copyOf("a,b\n5\" disk,x\ny,3\" nail\n"), "a,b\n\"5\"\" disk\",x\ny,\"3\"\" nail\"\n");
    expect(copyOf("a,b\n\"\",\"x\"\n"), "a,b\n,x\n");
    expect(copyOf("a\n\"\"\nx\n"), "a\n\"\"\nx\n");
}

void CsvTest::ownOutputReadsBackTheSame() {
    for (const char* value : {" ", "red;green", "a|b", "a\tb", "x\ry"}) {
        const std::string source = "tags\n" + repeated('"' + std::string(value) + "\"\n", 2);
        const std::string written = copyOf(source);
        expect(rowsOf(written, R"("delimiter": ",")"), rowsOf(source));
    }
    expect(rowsOf("tags\nred;green\nred;green\n"), failed({"in, header_row", "title"}));
}

/// The rows' lengths vary, so that quotes and line ends fall on every place in a vector and across blocks.
void CsvTest::quotingAcrossBlocks() {
    std::string bytes = "n,text\n";
    for (std::size_t row = 0; row < 4000; ++row) {
        bytes += std::to_string(row) + ",\"" + repeated("é", row % 131) + repeated("\"\"", row % 5) + "\n,\"\n";
    }
    bytes += "4000,\"" + repeated("long,\"\"\n", 50'000) + "\"\n";
    expect(copyOf(bytes), bytes);
    expect(rowsOf(bytes + "x,y\n", R"("types": {"n": "integer"})"), failed({"in.csv line 58003:", "\"x\""}));
}

void CsvTest::lineEndAcrossBlocks() {
    for (std::size_t shift = 0; shift < 3; ++shift) {
        const std::string rows = repeated("x", (std::size_t{128} << 10) - 10 + shift) + ",1";
        expect(rowsOf("a,b\r\n" + rows + "\r\ny,2\r\n"), "a,b\n" + rows + "\ny,2\n");
    }
}

void CsvTest::badLines() {
    const std::string bytes = "n,b\n1,\"x\ny\"\n\n2\n3,b,c\nfour,d\n5,\"e\"f\n6,g\n7,h\n8,i\n9,j\n";
    const std::string types = R"("types": {"n": "integer"})";
    expect(rowsOf(bytes, types), failed({"in.csv line 5:", "1 field", "in.rejected"}));
    expect(rowsOf(bytes, types, "in.rejected"),
           mentions({"file,line,text,reject_reason\nin.csv,5,2,", "\nin.csv,6,\"3,b,c\",", "\nin.csv,7,\"four,d\",",
                     "\nin.csv,8,", "closing quote"}));
    setJob({csvSource("in", types), csvTarget("bad", "in.rejected")});
    expect(preview("in"), "n,b\n1,\"x\ny\"\n6,g\n7,h\n8,i\n9,j\n");
    expect(rowsOf("a,b\n1,2\n3,\"open\n4,5\n"), failed({"in.csv line 3:", "never closes"}));
    expect(rowsOf(""), mentions({"in.csv", "is empty"}));
}

void CsvTest::encodings() {
    expect(rowsOf("a\n\xE9\x80\n", R"("encoding": "windows-1252")"), "a\né€\n");
    expect(rowsOf("\xFF\xFEn\0\n\0\xE9\0\n\0"s), "n\né\n");
    expect(rowsOf("\xFE\xFF\0n\0\n\0\xE9\0\n"s), "n\né\n");
    for (const char* bad : {"\xE9", "\xC0\x80", "\xED\xA0\x80", "\xE2\x82"}) {
        expect(rowsOf("a\nx\ny\n"s + bad + "\n"), failed({"in, encoding", "in.csv line 4:"}));
    }
    for (const std::string& bad : {"\x3D\xD8\n\0"s, "\x3D\xDC\n\0"s, "\x3D\xD8"s, "x"s}) {
        expect(rowsOf("\xFF\xFEn\0\n\0x\0"s + bad), failed({"in, encoding", "in.csv line 2:"}));
    }
    expect(rowsOf("a\n\x82\xA0\n", R"("encoding": "Shift_JIS")"), "a\nあ\n");
    for (const char* bad : {"a\nx\x82 y\n", "a\nx\x82"}) {
        expect(rowsOf(bad, R"("encoding": "Shift_JIS")"), failed({"in, encoding", "in.csv line 2:"}));
    }
    expect(rowsOf("a\n", R"("encoding": "klingon")"), refused({"in, encoding", "klingon"}));
}

void CsvTest::utf16AcrossBlocks() {
    const std::string bytes = "a,b\n" + repeated(repeated("😀é", 300) + ",x\n", 300);
    expect(rowsOf(copyOf(bytes, R"("encoding": "UTF-16LE")")), bytes);
}

void CsvTest::sizeLimits() {
    expect(rowsOf(repeated("c,", limits::columns) + "c\n"), mentions({"in.csv", "10,000 columns"}));
    expect(rowsOf(repeated("a,b\n", 9) + "1,\"" + std::string(limits::rowBytes + limits::megabyte, 'x')),
           failed({"in.csv line 10:", "64 MB", "quote"}));
}

void CsvTest::targetSettings() {
    const std::string bytes = "a,b\né,\"x;y,z\"\n";
    expect(copyOf(bytes, R"("delimiter": ";", "line_end": "crlf")"), "a;b\r\né;\"x;y,z\"\r\n");
    expect(copyOf(bytes, R"("delimiter": "\t", "byte_order_mark": true)"), "\uFEFFa\tb\né\tx;y,z\n");
    expect(copyOf(bytes, R"("columns": [{"value": "crm", "to": "source"}, {"from": "A", "to": "c"}])"),
           "source,c\ncrm,é\n");
    expect(copyOf(bytes, R"("columns": ["a"], "encoding": "ISO-8859-1")"), "a\n\xE9\n");
    expect(copyOf(bytes, R"("columns": ["a"], "encoding": "UTF-16LE")"), "\xFF\xFE"s + "a\0\n\0\xE9\0\n\0"s);
    expect(copyOf("a\nx\n→\n", R"("encoding": "windows-1252")"), failed({"out, encoding", "in.csv line 3:"}));
    expect(copyOf(bytes, R"("columns": ["c"])"), refused({"out, columns", "\"c\""}));
    expect(copyOf("a,b\n"), "a,b\n");
}

void CsvTest::targetQuotesNumbersThatHoldItsDelimiter() {
    write("in.csv", "d,n\n2024-01-31,-1\n");
    setJob(
        {csvSource("in", R"("types": {"d": "date", "n": "integer"})"), csvTarget("out", "in", R"("delimiter": "-")")});
    expect(run(), "done");
    expect(read("out.csv"), "d-n\n\"2024-01-31\"-\"-1\"\n");
}

void CsvTest::targetReplacesItsSource() {
    write("in.csv", "a;b\n1;2\n");
    setJob({csvSource("in"), node("out", "csv_target", R"("input": "in", "path": "in.csv")")});
    expect(run(), "done");
    expect(read("in.csv"), "a,b\n1,2\n");
    expect(files(), "in.csv load.job.json");
}

void CsvTest::lineEndInAColumnName() {
    expect(rowsOf("\"a\rb\",c\n1,2\n"), "\"a\rb\",c\n1,2\n");
    expect(rowsOf("\"a\nb\",c\r1,2\r"), "\"a\nb\",c\n1,2\n");
}

void CsvTest::shortLineBesideTrailingDelimiters() {
    expect(rowsOf("a,b,\n1,2,\n4,\n"), failed({"in.csv line 3:", "1 field"}));
}

QTEST_GUILESS_MAIN(CsvTest)
#include "csv_test.moc"
