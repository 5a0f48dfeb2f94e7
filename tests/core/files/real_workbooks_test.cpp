// Reads the test workbooks of the readxl package, which Excel, LibreOffice and Google Sheets saved.
#include "core/base/text.h"
#include "core/files/xlsx/workbook.h"
#include "tests/support/job_test.h"

using namespace mw;
using namespace mw::test;

class RealWorkbooksTest : public JobTest {
    Q_OBJECT

private slots:
    void initTestCase() {
        if (!std::filesystem::is_directory(folder_)) {
            // A silent run does not show why it skips.
            std::puts((folder_.string() + " is absent, so no real workbook is read.").c_str());
            QSKIP("There are no real workbooks.");
        }
    }

    void everySheetHasAllItsRows() {
        const std::map<std::string, std::string> wanted{{"blanks", "3 2 3"},
                                                        {"datasets", "33 72 1001"},
                                                        {"dates-1900-LibreOffice", "1"},
                                                        {"dates-leap-year-1900-xlsx", "8 11"},
                                                        {"deaths", "19 19"},
                                                        {"geometry", "4"},
                                                        {"inlineStr2", "2"},
                                                        {"iris-google-doc", "151"},
                                                        {"richtext-coloured", "2 empty empty"},
                                                        {"skipping", "3 4 5"},
                                                        {"type-me", "11 8 8 7"},
                                                        {"unnamed-duplicated-columns", "3"},
                                                        {"utf8-sheet-names", "2 2"}};
        for (const auto& [name, counts] : wanted) {
            std::string found;
            for (const std::string& sheet : Workbook::open(InputFile::find(pathOf(name), name, {})).sheetNames()) {
                const std::string rows = rowsOf(name, R"(, "header_row": 0, "sheet": )" + quote(sheet));
                const bool isEmpty = failed({"is empty"}).matches(rows);
                found += ' ' + (isEmpty ? "empty" : std::to_string(std::ranges::count(rows, '\n') - 1));
            }
            expect(name + found, (name + ' ').append(counts));
        }
    }

    void cellsAreAsShown() {
        expect(rowsOf("geometry"), "B3,C3,D3\nB4,C4,D4\nB5,C5,D5\nB6,C6,D6\n");
        expect(rowsOf("deaths"),
               {"Name,Profession,Age,Has kids,Date of birth,Date of death\n", {",1947-01-08,2016-01-10"}});
        expect(rowsOf("datasets"), mentions({"\n21,6,160,110,3.9,2.62,16.46,0,1,4,4\n"}));
        expect(rowsOf("iris-google-doc"), mentions({"\n5.1,3.5,1.4,0.2,setosa\n"}));
        expect(rowsOf("inlineStr2"), mentions({"\n1,+,,1.,RQ11610,"}));
        expect(rowsOf("richtext-coloured"), mentions({"\ntvalrval1rval2,rval1rval2,"}));
        expect(rowsOf("type-me", R"(, "sheet": "date_coercion")"),
               mentions({"\n2016-05-23,", "\n2016-04-28 11:30:00,"}));
        expect(rowsOf("dates-leap-year-1900-xlsx"),
               mentions({"1900-01-01 08:00:00,1900-01-01 08:00:00", "1900-02-28 08:00:00,1900-02-28 08:00:00",
                         "1900-03-01 08:00:00,1900-03-01 08:00:00"}));
        expect(rowsOf("unnamed-duplicated-columns"), {"column1,var2,column3,var2_2\n1,a,1.1,aa\n", {}});
    }

private:
    std::filesystem::path pathOf(const std::string& name) const { return folder_ / ("readxl-" + name + ".xlsx"); }
    std::string rowsOf(const std::string& name, const std::string& settings = {}) {
        given["file"] = pathOf(name).string();
        setJob({node("in", "xlsx_source", R"("path": "${file}")" + settings)}, R"({"file": ""})");
        return preview("in");
    }

    std::filesystem::path folder_ = REAL_WORKBOOKS;
};

QTEST_GUILESS_MAIN(RealWorkbooksTest)
#include "real_workbooks_test.moc"
