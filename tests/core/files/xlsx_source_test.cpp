// xlsx_source: what cells mean, where the table is, and files that are no workbook.
#include "core/base/limits.h"
#include "core/files/xlsx/shared_strings.h"
#include "tests/support/job_test.h"
#include "tests/support/workbooks.h"

#include <QRegularExpression>

using namespace mw;
using namespace mw::test;

class XlsxSourceTest : public TunedTest {
    Q_OBJECT

private slots:
    void strings();
    void stringsOnDisk();
    void sparseCells();
    void numbers();
    void formats();
    void calendars();
    void formulasAndErrors();
    void decimalMarks();
    void decimalMarksDownstream();
    void headers();
    void closingRows();
    void mergedCells();
    void sheets();
    void otherSpellingsOfTheXml();
    void otherFiles();
    void damage();
    void sizeLimits();

private:
    std::string rowsOfFile(const std::string& bytes, const std::string& settings = {}, const std::string& port = "in") {
        write("in.xlsx", bytes);
        setJob({source(settings)});
        return preview(port);
    }
    std::string rowsOf(const std::string& rows, const std::string& settings = {}, const std::string& port = "in") {
        return rowsOfFile(TestBook{{{"Data", rows}}}.bytes(), settings, port);
    }
    /// The value of one stored number in one format.
    std::string shown(const std::string& stored, const std::string& format, const std::string& properties = {}) {
        const TestBook book{{{"Data", row({"x"}) + row({numberCell(stored, 1)})}}, {}, {format}, properties};
        const std::string rows = rowsOfFile(book.bytes());
        return rows.starts_with("x\n") ? rows.substr(2, rows.size() - 3) : rows;
    }
    static std::string source(const std::string& settings) {
        return node("in", "xlsx_source", R"("path": "in.xlsx")" + (settings.empty() ? "" : ", " + settings));
    }
    static std::string column(const Words& cells) {
        std::string rows = row({"x"});
        for (const std::string& cell : cells) {
            rows += row({cell});
        }
        return rows;
    }
    static std::string shared(int number) { return R"(<c t="s"><v>)" + std::to_string(number) + "</v></c>"; }
};

void XlsxSourceTest::strings() {
    const TestBook book{
        {{"Data", column({shared(0), shared(1), shared(2), shared(3), shared(4), shared(5), "007", "&lt;a&#233;&amp;",
                          "a<![CDATA[<row></sheetData>]]>b", R"(<c t="b"><v>1</v></c>)", R"(<c t="b"><v>0</v></c>)"})}},
        {"<r><rPr><b/></rPr><t>bold</t></r><r><t> </t></r><r><t>plain</t></r>",
         "<t>東京</t><rPh><t>トウキョウ</t></rPh>", "<t>a_x000D_\r\nb</t>",
         "<t>_x005F_x0041_ _xD83D__xDE00_ _x12_ _</t>", "<t/>", R"(<t xml:space="preserve"> a </t>)"}};
    expect(rowsOfFile(book.bytes()), "x\nbold plain\n東京\n\"a\r\nb\"\n_x0041_ 😀 _x12_ _\n a \n007\n<aé&\n"
                                     "a<row></sheetData>b\ntrue\nfalse\n");
}

void XlsxSourceTest::stringsOnDisk() {
    constexpr int count = 30'000;
    const auto text = [](int number) {
        return std::to_string(number) + std::string(number % 997 == 0 ? 9000 : 9, 'a');
    };
    TestBook book{{{"Data"}}};
    std::vector<Value> cells;
    std::string wanted;
    for (int number = 0; number < count; ++number) {
        book.strings.push_back("<t>" + text(number) + "</t>");
        cells.push_back(Value::number(number * 7919 % count));
        wanted += text(number * 7919 % count);
    }
    write("in.xlsx", book.bytes());
    const Workbook opened = Workbook::open(InputFile::find(folder() / "in.xlsx", "in.xlsx", {}));
    SharedStrings table(opened, 200'000);
    Arena arena;
    std::string found;
    for (Value& cell : cells) {
        table.resolve(std::array{&cell}, arena);
        found += cell.text();
    }
    QVERIFY(found == wanted);
}

void XlsxSourceTest::sparseCells() {
    const std::string rows = row({R"(<c r="C3" t="str"><v>a</v></c>)", "b", "c"}, 3) + R"(<row r="4"/>)" +
                             row({R"(<c r="E9"><v>1</v></c>)"}) + row({R"(<c r="C10" s="0"/>)", "x"}) + row({" "}) +
                             row({"", "", R"(<c t="e"><v>#REF!</v></c>)"});
    expect(rowsOf(rows, {}, "in.rejected"),
           "file,line,text,reject_reason\nin.xlsx,12,#REF!,cell C12 holds the error #REF!\n");
    expect(rowsOf(rows, R"("nulls": ["#REF!"])"), "a,b,c\n,,1\n,x,\n,,\n");
    expect(rowsOf(row({"a", "b"}) + repeated(row({"1", "2"}), 300) + row({"1", "2", "note"}), {}, "in.rejected"),
           mentions({"302", "\"1,2,note\"", "cell C302 is outside the table"}));
}

void XlsxSourceTest::numbers() {
    for (const auto& [stored, wanted] :
         std::map<std::string, std::string>{{"1.1000000000000001", "1.1"},
                                            {"12.0", "12"},
                                            {"-0", "0"},
                                            {"0.30000000000000004", "0.30000000000000004"},
                                            {"1.2E-7", "0.00000012"},
                                            {"1.5E+20", "150000000000000000000"},
                                            {"1E+300", "1e+300"},
                                            {"9007199254740993", "9007199254740993"}}) {
        expect(shown(stored, "0.00"), wanted);
    }
    expect(rowsOf(column({numberCell("0.30000000000000004"), numberCell("1.2E+3")}),
                  R"j("types": {"x": "decimal(9,2)"})j"),
           "x\n0.30\n1200.00\n");
    expect(rowsOf(column({numberCell("0.305")}), R"j("types": {"x": "decimal(9,2)"})j", "in.rejected"),
           mentions({"more decimals"}));
    expect(rowsOf(column({numberCell("abc")}), {}, "in.rejected"), mentions({"cell A2 is stored as a number"}));
    expect(rowsOf(column({numberCell("45294")}), R"("types": {"x": "date"})", "in.rejected"),
           mentions({"45294", "no date format"}));
}

void XlsxSourceTest::formats() {
    for (const char* format : {"14", "31", "d/m/yy", "[$-409]mmmm\\ d,\\ yyyy;@", "yyyy\"年\"m\"月\"", "MMM"}) {
        expect(shown("45351", format), "2024-02-29");
    }
    for (const char* format : {"4", "49", "General", "0.0\" days\"", "[Red]#,##0\\m", "0.00E+00", "0_h", "[$USD] 0"}) {
        expect(shown("45351", format), "45351");
    }
    expect(shown("45351", "22"), "2024-02-29 00:00:00");
    expect(shown("45351.5", "14"), "2024-02-29 12:00:00");
    expect(shown("45351.9999999999", "22"), "2024-03-01 00:00:00");
    expect(shown("45351.000001423614", "yyyy-mm-dd hh:mm:ss.000"), "2024-02-29 00:00:00.123");
    expect(shown("0.57291666666666663", "h:mm AM/PM"), "13:45:00");
    expect(shown("45351.25", "20"), "2024-02-29 06:00:00");
    expect(shown("1.5", "46"), "36:00:00");
    expect(shown("-0.03125", "[mm]:ss"), "-00:45:00");
    const TestBook mixed{{{"Data", column({numberCell("45351", 1), "03/04/2024", numberCell("1e9", 1)})}}, {}, {"14"}};
    const std::string dayFirst = R"("types": {"x": {"type": "date", "format": "dd/MM/yyyy"}})";
    expect(rowsOfFile(mixed.bytes(), dayFirst + R"(, "nulls": ["1e9"])"), "x\n2024-02-29\n2024-04-03\n\"\"\n");
    expect(rowsOfFile(mixed.bytes(), dayFirst, "in.rejected"), mentions({"cell A4 is formatted as a date"}));
}

void XlsxSourceTest::calendars() {
    expect(shown("1", "14"), "1900-01-01");
    expect(shown("59", "14"), "1900-02-28");
    expect(shown("60", "14"), "1900-02-29");
    expect(shown("61", "14"), "1900-03-01");
    expect(shown("2958465", "14"), "9999-12-31");
    expect(shown("0", "14", R"(<workbookPr date1904="1"/>)"), "1904-01-01");
    expect(shown("43889", "14", R"(<workbookPr date1904="true"/>)"), "2024-02-29");
    expect(shown("2", "14", R"(<fileVersion appName="Calc"/><workbookPr date1904="false"/>)"), "1900-01-01");
    expect(shown("-363", "14", R"(<fileVersion appName="Calc"/>)"), "1899-01-01");
}

void XlsxSourceTest::formulasAndErrors() {
    expect(rowsOf(row({"a", "b", "c"}) + row({"<c><f>1-1</f><v>0</v></c>", R"(<c t="str"><f>""</f><v></v></c>)",
                                              R"(<c t="str"><f>"x"</f><v>x</v></c>)"})),
           "a,b,c\n0,,x\n");
    for (const char* cell : {"<c><f>1+1</f></c>", "<c><f>1+1</f><v/></c>", R"(<c t="str"><f>A1</f></c>)"}) {
        expect(rowsOf(column({cell}), {}, "in.rejected"), mentions({"cell A2 has a formula without a stored result"}));
    }
    const TestBook unworked{
        {{"Data", column({"<c><f>1+1</f><v>0</v></c>"})}}, {}, {}, R"(<calcPr fullCalcOnLoad="1"/>)"};
    expect(rowsOfFile(unworked.bytes(), {}, "in.rejected"), mentions({"without a stored result"}));
    write("in.xlsx", TestBook{{{"Data", column({"1", R"(<c t="e"><f>1/0</f><v>#DIV/0!</v></c>)"})}}}.bytes());
    setJob({source({}), csvTarget("out", "in")});
    expect(run(), failed({"in.xlsx sheet \"Data\" row 3", "cell A3 holds the error #DIV/0!"}));
}

void XlsxSourceTest::decimalMarks() {
    const std::string typed = R"j("types": {"x": "decimal(9,3)"})j";
    expect(rowsOf(column({numberCell("1.234")}), typed), "x\n1.234\n");
    expect(rowsOf(column({numberCell("1.234"), "1.234", "2,5"}), typed), "x\n1.234\n1234.000\n2.500\n");
    expect(rowsOf(column({numberCell("1.234"), "1.234"}), typed + R"(, "decimal_mark": ",")"), "x\n1.234\n1234.000\n");
    expect(rowsOf(column({numberCell("2.5"), "1.234"}), typed), failed({"row 3", "decimal_mark"}));
}

void XlsxSourceTest::decimalMarksDownstream() {
    write("ref.csv", "x,size\n1.234,small\n1234,large\n");
    const auto found = [&](const Words& cells, const std::string& settings = {}) {
        write("in.xlsx", TestBook{{{"Data", column(cells)}}}.bytes());
        setJob({source(settings), csvSource("ref", R"j("types": {"x": "decimal(9,3)"}, "decimal_mark": ".")j"),
                lookup("static", R"("keys": ["x"], "returns": ["size"])")});
        return preview("find");
    };
    expect(found({numberCell("1.234")}), "x,size\n1.234,small\n");
    expect(found({numberCell("1.234")}, R"("decimal_mark": ",")"), "x,size\n1.234,small\n");
    expect(found({numberCell("2.5"), "1.234"}, R"("decimal_mark": ",")"), "x,size\n2.5,\n1.234,large\n");
    expect(found({numberCell("2.5"), "1.234"}), failed({"decimal_mark"}));
    expect(found({numberCell("1.234"), "2,5"}), failed({"decimal_mark"}));
    expect(found({numberCell("1.234"), "1,234"}), failed({"decimal_mark"}));
}

void XlsxSourceTest::headers() {
    const std::string table = row({"", "id", "name"}, 4) + row({"", numberCell("1"), "Ann"});
    expect(rowsOf(row({"Staff"}, 1) + table), "id,name\n1,Ann\n");
    expect(check(), mentions({"Row 4 is taken for the header"}));
    expect(rowsOf(row({"Staff"}, 1) + table, R"("header_row": 4)"), "id,name\n1,Ann\n");
    expect(check(), "");
    expect(rowsOf(table, R"("header_row": 0)"), "column1,column2\nid,name\n1,Ann\n");
    expect(rowsOf(table, R"("header_row": 2)"), failed({"no header in row 2"}));
    expect(rowsOf(row({"", "a", "A"}) + row({"1", "2", "3"})), "column1,a,A_2\n1,2,3\n");
    expect(rowsOf(row({"Person", "", "Pay", ""}) + row({"id", "name", "net", "tax"}) +
                  row({numberCell("1"), "Ann", numberCell("2"), numberCell("3")})),
           "id,name,net,tax\n1,Ann,2,3\n");
    expect(rowsOf(row({"a", "b"})), "a,b\n");
    expect(rowsOf(""), failed({"is empty"}));
}

void XlsxSourceTest::closingRows() {
    const std::string rows = row({"city", "sales"}) + row({"Oslo", numberCell("1")}) + row({"Bern", numberCell("2")}) +
                             row({"Total", numberCell("3")});
    expect(rowsOf(rows), failed({"row 4", "looks like a total", "footer_rows"}));
    expect(rowsOf(rows, R"("footer_rows": 0)"), "city,sales\nOslo,1\nBern,2\nTotal,3\n");
    expect(rowsOf(rows + repeated(row({"", ""}), 20'000), R"("footer_rows": 1)"), "city,sales\nOslo,1\nBern,2\n");
    expect(rowsOf(rows, R"("footer_rows": 9)"), "city,sales\n");
}

void XlsxSourceTest::mergedCells() {
    const TestBook book{{{"Data",
                          row({"region", "city", "note"}) + row({"North", "Oslo", "a"}) + row({"", "Bergen", ""}) +
                              row({"", "Bodø", "b"}) + row({"Elsewhere", "", "c"}) + row({"", "Bern", ""}),
                          R"(<mergeCells><mergeCell ref="A2:A4"/><mergeCell ref="A5:B5"/></mergeCells>)"}}};
    expect(rowsOfFile(book.bytes()),
           "region,city,note\nNorth,Oslo,a\nNorth,Bergen,\nNorth,Bodø,b\nElsewhere,,c\n,Bern,\n");
    const TestBook header{{{"Data", row({"id", "Pay"}) + row({"", "net", "tax"}) + row({"1", "2", "3"}),
                            R"(<mergeCells><mergeCell ref="A1:A2"/><mergeCell ref="B1:C1"/></mergeCells>)"}}};
    expect(rowsOfFile(header.bytes(), R"("header_row": 2)"), "id,net,tax\n1,2,3\n");
}

void XlsxSourceTest::sheets() {
    const std::string book = TestBook{
        {{.name = "Chart", .kind = "chartsheet"},
         {.name = "Lists", .rows = column({"hidden"}), .state = "veryHidden"},
         {"Sales", column({"first"})},
         {"R&amp;D",
          column({"second"})}}}.bytes();
    expect(rowsOfFile(book), "x\nfirst\n");
    expect(check(), mentions({"\"Sales\"", "R&D"}));
    expect(rowsOfFile(book, R"("sheet": "r&d")"), "x\nsecond\n");
    expect(rowsOfFile(book, R"("sheet": "Lists")"), "x\nhidden\n");
    expect(rowsOfFile(book, R"("sheet": "Chart")"), failed({"is a chart"}));
    expect(rowsOfFile(book, R"("sheet": "Sale")"), failed({"no sheet \"Sale\"", "Sales"}));
}

void XlsxSourceTest::otherSpellingsOfTheXml() {
    const auto iso = [](const std::string& time, const char* style) {
        return std::string(R"(<c t="d" s=")") + style + "\"><v>" + time + "</v></c>";
    };
    const TestBook book{{{"Data", column({shared(0), iso("2024-02-29T00:00:00", "1"), iso("2024-02-29", "0"),
                                          iso("2024-02-29T10:29:59.99999999999680", "2"), iso("13:45:00.000", "3")}) +
                                      "<!-- <row><c><v>1</v></c></row> -->"}},
                        {"<t>a</t>"},
                        {"14", "22", "20"}};
    std::map<std::string, std::string> parts;
    for (const auto& [name, xml] : book.parts()) {
        QString text = QString::fromStdString(xml);
        text.replace("schemas.openxmlformats.org/officeDocument/2006", "purl.oclc.org/ooxml/officeDocument");
        text.replace("Target=\"worksheets/sheet1", "Target=\"/XL/worksheets/../worksheets/Sheet%31");
        text.replace(QRegularExpression("<(/?)(\\w)"), "<\\1x:\\2").replace("><x:", ">\r\n <x:");
        parts[name] = "\uFEFF<?xml version='1.0'?>\n" + text.toStdString();
    }
    expect(rowsOfFile(zipped(parts)), "x\na\n2024-02-29\n2024-02-29\n2024-02-29 10:30:00\n13:45:00\n");
}

void XlsxSourceTest::otherFiles() {
    const std::string compound = "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1" + std::string(600, '\0');
    const std::u16string stream = u"EncryptedPackage";
    expect(rowsOfFile(compound), failed({"old .xls format"}));
    expect(rowsOfFile(compound + std::string(reinterpret_cast<const char*>(stream.data()), stream.size() * 2)),
           failed({"is encrypted"}));
    expect(rowsOfFile("a,b\n1,2\n"), failed({"not a workbook", "csv_source"}));
    expect(rowsOfFile("<html><table>"), failed({"web page"}));
    expect(rowsOfFile(""), failed({"is empty"}));
    expect(rowsOfFile(zipped({{"content.xml", "<a/>"}})), failed({".ods"}));
    expect(rowsOfFile(zipped({{"in.csv", "a"}})), failed({"zip archive, but not a workbook"}));
}

void XlsxSourceTest::damage() {
    const TestBook book{{{"Data", column({shared(0)})}}, {"<t>a</t>"}};
    const std::string whole = book.bytes();
    expect(rowsOfFile(whole.substr(0, whole.size() / 2)), failed({"cut short"}));
    for (const char* part : {"xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"}) {
        constexpr std::size_t checksumToName = 30;
        std::string bytes = whole;
        bytes[bytes.rfind(part) - checksumToName] ^= 1;
        expect(rowsOfFile(bytes), failed({part, "CRC"}));
    }
    expect(rowsOf(column({shared(7)})), failed({"shared string that is not there"}));
    expect(rowsOf(row({"a"}) + "<row><c>"), failed({"not well-formed"}));
    expect(rowsOf(row({"a\xFF"})), failed({"not UTF-8"}));
    expect(rowsOf(row({R"(<c r="XFE1"><v>1</v></c>)"})), failed({"outside the sheet"}));
    auto parts = book.parts();
    parts["xl/worksheets/sheet1.xml"] = "<worksheet><sheetData>" + column({"a"});
    expect(rowsOfFile(zipped(parts)), failed({"cut short"}));
    parts.erase("xl/worksheets/sheet1.xml");
    expect(rowsOfFile(zipped(parts)), failed({"sheet1.xml is missing"}));
}

void XlsxSourceTest::sizeLimits() {
    expect(rowsOf(row({std::string(limits::workbookElementBytes * 3 / 2, 'a')})), failed({"over 16 MB"}));
    expect(rowsOf(row({"a", R"(<c r="XFD1"><v>1</v></c>)"})), failed({"over 10,000 columns"}));
    const TestBook repeats{{{"Data", row(Words(100, shared(0)))}},
                           {"<t>" + std::string(limits::megabyte, 'a') + "</t>"}};
    expect(rowsOfFile(repeats.bytes()), failed({"over 64 MB of text"}));
    constexpr std::size_t sizesLastByteToName = 19;
    std::string bytes = TestBook{{{"Data", column({"a"})}}}.bytes();
    bytes[bytes.rfind("xl/worksheets/sheet1.xml") - sizesLastByteToName] = '\xFE';
    expect(rowsOfFile(bytes), failed({"over 4,000 MB once unpacked"}));
}

QTEST_GUILESS_MAIN(XlsxSourceTest)
#include "xlsx_source_test.moc"
