// xlsx_target and its writer: which cells values become, and what a sheet cannot hold.
#include "core/base/text.h"
#include "core/files/xlsx/workbook_writer.h"
#include "core/files/xlsx/xml_pieces.h"
#include "tests/support/job_test.h"

using namespace mw;
using namespace mw::test;

namespace {

std::string typed(const std::string& type) {
    return R"("types": {"x": )" + quote(type) + "}";
}

} // namespace

class XlsxTargetTest : public TunedTest {
    Q_OBJECT

private slots:
    void textStaysText();
    void valuesThatACellHolds();
    void valuesThatKeepTheirDigitsAsText();
    void settings();
    void longText();
    void fullSheet();

private:
    std::string save(const std::string& csv, const std::string& type, const std::string& settings = {}) {
        write("in.csv", csv);
        setJob({csvSource("in", R"("delimiter": ",", )" + typed(type)),
                node("out", "xlsx_target", R"("input": "in", "path": "out.xlsx")" + settings)});
        return run();
    }
    std::string readBack(const std::string& settings = {}) {
        setJob({node("back", "xlsx_source", R"("path": "out.xlsx")" + settings)});
        return preview("back");
    }
    /// Checks that the value reads back the same, and gives the XML of its cell.
    std::string cellOf(const std::string& value, const std::string& type) {
        expect(save("x\n" + value + '\n', type), "done");
        expect(readBack(", " + typed(type)), "x\n" + value + '\n');
        const std::string xml =
            XmlPieces(InputFile::find(folder() / "out.xlsx", "out.xlsx", {}), "xl/worksheets/sheet1.xml").whole();
        return xml.substr(xml.find("<c r=\"A2\""));
    }
};

void XlsxTargetTest::textStaysText() {
    for (const char* text : {"=1+1", "007", "12", "2024-02-29", "true", " a ", "\"a\r\n\"\"b\"\"\"", "<&>", "\x01\x1F",
                             "_x0041_", "\"_x0041\r\"", "a\uFFFF\uFB01😀"}) {
        expect(cellOf(text, "text"), mentions({"inlineStr"}));
    }
}

void XlsxTargetTest::valuesThatACellHolds() {
    expect(cellOf("-999999999999999", "integer"), mentions({"<v>-999999999999999</v>"}));
    expect(cellOf("1.500000000000000000", "decimal(38,18)"), mentions({"<v>1.5"}));
    expect(cellOf("0.30000000000000004", "float"), mentions({"<v>0.30000000000000004</v>"}));
    expect(cellOf("true", "boolean"), mentions({"t=\"b\"><v>1</v>"}));
    expect(cellOf("1900-03-01", "date"), mentions({"<v>61</v>"}));
    expect(cellOf("2024-02-29 00:00:00", "timestamp"), mentions({"<v>45351</v>"}));
    expect(cellOf("9999-12-31 23:59:59.999", "timestamp"), mentions({"<v>2958465.99"}));
}

void XlsxTargetTest::valuesThatKeepTheirDigitsAsText() {
    for (const auto& [value, type] : std::map<std::string, std::string>{{"1234567890123456", "integer"},
                                                                        {"0.1234567890123456", "decimal(20,16)"},
                                                                        {"NaN", "float"},
                                                                        {"-Infinity", "float"},
                                                                        {"1900-02-28", "date"},
                                                                        {"infinity", "date"},
                                                                        {"2024-02-29 00:00:00.000001", "timestamp"},
                                                                        {"2024-02-29 00:00:00+00", "timestamptz"}}) {
        expect(cellOf(value, type), mentions({"<t>" + value + "</t>"}));
    }
}

void XlsxTargetTest::settings() {
    expect(save("x,y\n1,\n,b\n3,c\n4,d\n", "integer",
                R"(, "sheet": "R&D", "columns": ["y", {"from": "x", "to": "n"}, {"value": "crm", "to": "source"}])"),
           "done");
    expect(readBack(R"(, "sheet": "R&D")"), "y,n,source\n,1,crm\nb,,crm\nc,3,crm\nd,4,crm\n");
    expect(save("x,y\n", "integer"), "done");
    expect(readBack(), "x,y\n");
    expect(save("x\n1\n", "integer", R"(, "sheet": "a/b")"), refused({"A sheet cannot be called"}));
}

void XlsxTargetTest::longText() {
    expect(cellOf(repeated("é", 32'767), "text"), mentions({"inlineStr"}));
    const std::string before = read("out.xlsx");
    expect(save("x\na\n" + repeated("😀", 16'384) + '\n', "text"), failed({"in.csv line 3", "32,768 characters"}));
    QVERIFY(read("out.xlsx") == before);
    QVERIFY(files().find(".mapwright") == std::string::npos);
}

void XlsxTargetTest::fullSheet() {
    WorkbookWriter writer({{{"x"}}}, {});
    Batch batch;
    batch.rows = 1'048'575;
    QCOMPARE(writer.reserve(batch), 2);
    batch.rows = 1;
    QVERIFY_THROWS_EXCEPTION(Failure, writer.reserve(batch));
    QVERIFY(!WorkbookWriter::columnsFault({std::vector<Field>(16'384)}));
    QVERIFY_THROWS_EXCEPTION(Failure, WorkbookWriter({std::vector<Field>(16'385)}, {}));
}

QTEST_GUILESS_MAIN(XlsxTargetTest)
#include "xlsx_target_test.moc"
