// Reading and printing the values of every type, as a column of a file holds them.
#include "core/job/json.h"
#include "tests/support/job_test.h"

using namespace mw;
using namespace mw::test;

class ValuesTest : public JobTest {
    Q_OBJECT

private slots:
    void text();
    void emptyIsNull();
    void integers();
    void decimals();
    void floats();
    void booleans();
    void dates();
    void timestamps();
    void zonedTimestamps();
    void columnSettlesDayAndMonth();
    void doubtfulDatesAskForAFormat();
    void formats();
    void decimalMarks();
    void unknownTypes();

private:
    /// The values in the output spelling, with a bar between them.
    std::string readAs(const std::string& type, const Words& texts, const std::string& format = {},
                       const std::string& settings = R"("delimiter": ",")") {
        std::string file = "v\n";
        for (const std::string& text : texts) {
            file += '"' + text + "\"\n";
        }
        write("in.csv", file);
        Setting declared = Setting::object({{"type", type}});
        if (!format.empty()) {
            declared.set("format", format);
        }
        setJob({csvSource("in", settings + ", \"types\": " + printJson(Setting::object({{"v", declared}})))});
        std::string values = preview("in");
        if (values.starts_with("v\n")) {
            values = values.substr(2, values.size() - 3);
            std::ranges::replace(values, '\n', '|');
        }
        return values;
    }

    void expectRefusal(const std::string& type, const Words& texts,
                       std::source_location place = std::source_location::current()) {
        for (const std::string& text : texts) {
            expect(readAs(type, {text}), failed({"in.csv line 2", "v is read as " + type, text}), place);
        }
    }
};

void ValuesTest::text() {
    expect(readAs("text", {"007", " a ", "Ünï €", "1e3", "NULL"}), "007| a |Ünï €|1e3|NULL");
}

void ValuesTest::emptyIsNull() {
    for (const char* type :
         {"text", "integer", "decimal(9,2)", "float", "boolean", "date", "timestamp", "timestamptz"}) {
        expect(readAs(type, {""}), "\"\"");
    }
}

void ValuesTest::integers() {
    expect(readAs("integer", {"0", "-0", "007", "+5", " 12 ", "5.0"}), "0|0|7|5|12|5");
    expect(readAs("integer", {"9223372036854775807", "-9223372036854775808"}),
           "9223372036854775807|-9223372036854775808");
    expect(readAs("integer", {"1,234,567", "12,34,567", "1 234", "1'234", "$5", "(42)", "42-", "−3"}),
           "1234567|1234567|1234|1234|5|-42|-42|-3");
    expectRefusal("integer", {"9223372036854775808", "-9223372036854775809", "1.5", "1.2E+11", "abc", "--1", "(-1)",
                              "0x10", "1,23,4", "-", "$", "1 2", "5%", "12abc"});
}

void ValuesTest::decimals() {
    expect(readAs("decimal(9,2)", {"1", "1.5", "-0.05", ".5", "1.2300", "9999999.99", "1e2", "-0.00"}),
           "1.00|1.50|-0.05|0.50|1.23|9999999.99|100.00|0.00");
    expect(readAs("decimal(9,2)", {"$1,234.50", "($1,234.50)", "-€3.10", "3.10 €"}), "1234.50|-1234.50|-3.10|3.10");
    const std::string nines = repeated("9", 38);
    expect(readAs("decimal(38,0)", {nines, '-' + nines}), nines + "|-" + nines);
    expect(readAs("decimal(38,38)", {"-0." + nines, "0"}), "-0." + nines + "|0." + repeated("0", 38));
    expectRefusal("decimal(38,0)", {nines + '9'});
    expectRefusal("decimal(9,2)", {"0.001", "10000000", "1.2.3", "NaN", "1e9", "1e-3", "."});
}

void ValuesTest::floats() {
    expect(readAs("float", {"0.1", "1e3", "-2.5E-3", "0.30000000000000004", "1.7976931348623157e308", "5e-324"}),
           "0.1|1000|-0.0025|0.30000000000000004|1.7976931348623157e+308|5e-324");
    expect(readAs("float", {"nan", "inf", "-Infinity"}), "NaN|Infinity|-Infinity");
    expectRefusal("float", {"1e999", "1e-999", "1e", "one"});
}

void ValuesTest::booleans() {
    expect(readAs("boolean", {"true", "T", "Yes", "y", "1", "on"}), "true|true|true|true|true|true");
    expect(readAs("boolean", {"FALSE", "f", "no", "N", "0", "off"}), "false|false|false|false|false|false");
    expectRefusal("boolean", {"2", "maybe"});
}

void ValuesTest::dates() {
    for (const char* text : {"2006-01-31", "2006/01/31", "31.01.2006", "31 Jan 2006", "31 jan 2006", "Jan 31, 2006",
                             "31-Jan-2006", "31 January 2006", "1/31/2006", "2006-01-31 00:00:00"}) {
        expect(readAs("date", {text}), "2006-01-31");
    }
    expect(readAs("date", {"0001-01-01", "9999-12-31", "2000-02-29", "1969-12-31"}),
           "0001-01-01|9999-12-31|2000-02-29|1969-12-31");
    expectRefusal("date", {"1900-02-29", "2023-02-29", "2006-13-01", "2006-31-01", "0000-01-01", "10000-01-01",
                           "2006-01-31 00:00:01", "13/13/2006", "38748", "2006-01", "31 Janx 2006"});
}

void ValuesTest::timestamps() {
    expect(readAs("timestamp", {"2006-01-31", "2006-01-31T09:05:00", "2006-01-31 09:05"}),
           "2006-01-31 00:00:00|2006-01-31 09:05:00|2006-01-31 09:05:00");
    expect(
        readAs("timestamp", {"1969-12-31 23:59:59.500", "9999-12-31 23:59:59.999999", "0001-01-01 00:00:00.000001000"}),
        "1969-12-31 23:59:59.5|9999-12-31 23:59:59.999999|0001-01-01 00:00:00.000001");
    expect(readAs("timestamp", {"Jan 31, 2006 12:30 AM", "Jan 31, 2006 12:30 PM", "Jan 31, 2006 1:30 pm"}),
           "2006-01-31 00:30:00|2006-01-31 12:30:00|2006-01-31 13:30:00");
    expectRefusal("timestamp", {"2006-01-31 24:00:01", "2006-01-31 10:60:00", "2006-01-31 10:00:00.0000001",
                                "2006-01-31 10:00:00Z", "2006-01-31 10:00:00+02:00", "2006-01-31 13:00 AM"});
}

void ValuesTest::zonedTimestamps() {
    expect(readAs("timestamptz", {"2006-01-31T10:00:00Z", "2006-01-01 01:00:00+05:30", "2006-01-31 23:00:00.25-0800"}),
           "2006-01-31 10:00:00+00|2005-12-31 19:30:00+00|2006-02-01 07:00:00.25+00");
    expect(readAs("timestamptz", {"2006-01-31 10:00:00-00:30"}), "2006-01-31 10:30:00+00");
    expectRefusal("timestamptz", {"2006-01-31 10:00:00", "0001-01-01 00:00:00+01", "9999-12-31 23:30:00-01",
                                  "2006-01-31 10:00:00+25:00", "2006-01-31 10:00:00+01:75"});
}

void ValuesTest::columnSettlesDayAndMonth() {
    expect(readAs("date", {"03/04/2012", "25/04/2012"}), "2012-04-03|2012-04-25");
    expect(readAs("date", {"03/04/2012", "04/25/2012"}), "2012-03-04|2012-04-25");
    expect(readAs("date", {"04/04/2012"}), "2012-04-04");
    Words farApart(20'000, "03/04/2012");
    farApart.emplace_back("04/25/2012");
    expect(readAs("date", farApart), repeated("2012-03-04|", 20'000) + "2012-04-25");
}

void ValuesTest::doubtfulDatesAskForAFormat() {
    const Expected asks = failed({"in.csv line 2", "03/04/", "format"});
    expect(readAs("date", {"03/04/2012", "2012-04-25"}), asks);
    expect(readAs("date", {"03/04/2012", "25.04.2012"}), asks);
    expect(readAs("date", {"03/04/2012", "25/04/2012", "04/25/2012"}), asks);
    expect(readAs("date", {"03/04/12", "25/04/12"}), asks);
}

void ValuesTest::formats() {
    expect(readAs("date", {"03/04/2012"}, "dd/MM/yyyy"), "2012-04-03");
    expect(readAs("date", {"03/04/2012"}, "MM/dd/yyyy"), "2012-03-04");
    expect(readAs("date", {"20120403"}, "yyyyMMdd"), "2012-04-03");
    expect(readAs("date", {"2012-04-03"}, "yyyy-dd-MM"), "2012-03-04");
    expect(readAs("date", {"3-Apr-12"}, "d-MMM-yy"), "2012-04-03");
    expect(readAs("timestamp", {"03.04.2012 at 17:05"}, "dd.MM.yyyy 'at' HH:mm"), "2012-04-03 17:05:00");
    expect(readAs("date", {"04/25/2012"}, "dd/MM/yyyy"), failed({"line 2", "04/25/2012"}));
    expect(readAs("date", {"03/04/2012"}, "dd/mm/yyyy"), refused({"types", "mm is minutes"}));
}

void ValuesTest::decimalMarks() {
    const std::string semicolons = R"("delimiter": ";")";
    const std::string type = "decimal(12,3)";
    expect(readAs(type, {"1,234", "2,5"}, "", semicolons), "1.234|2.500");
    expect(readAs(type, {"1,234", "2.5"}, "", semicolons), "1234.000|2.500");
    expect(readAs(type, {"1.234", "1.234,5"}, "", semicolons), "1234.000|1234.500");
    expect(readAs(type, {"1.234"}), "1.234");
    expect(readAs(type, {"1.234"}, "", R"("decimal_mark": ",")"), "1234.000");
    expect(readAs(type, {"1,234"}, "", R"("decimal_mark": ".")"), "1234.000");
    expect(readAs(type, {"1.5"}, "", R"("decimal_mark": ",")"), failed({"line 2", "1.5"}));
    const Expected asks = failed({"in.csv line 2", "decimal_mark"});
    expect(readAs(type, {"1,234"}), asks);
    expect(readAs(type, {"1.234"}, "", semicolons), asks);
    expect(readAs(type, {"1.234", "2.5", "2,5"}), asks);
}

void ValuesTest::unknownTypes() {
    for (const char* type : {"number", "decimal(39,0)", "decimal(2,3)", "decimal(0,0)"}) {
        expect(readAs(type, {"1"}), refused({"in, types", type}));
    }
}

QTEST_GUILESS_MAIN(ValuesTest)
#include "values_test.moc"
