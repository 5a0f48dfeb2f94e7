// Where columns come from, and what renaming one does downstream.
#include "core/base/text.h"
#include "core/columns/rename.h"
#include "core/job/job_file.h"
#include "core/job/json.h"
#include "tests/support/job_test.h"
#include "tests/support/program.h"

using namespace mw;
using namespace mw::test;

class ColumnsTest : public JobTest {
    Q_OBJECT

    /// Saves the job, and returns the notes or the refusal.
    std::string rename(const std::string& port, const std::string& column, const std::string& name) {
        Request asked = request();
        const Outline outline = mw::check(asked);
        try {
            const RenameNotes notes = renameColumn(asked.job, {*asked.types, outlinesIn(outline), folder()},
                                                   {Wire::parse(port), column}, name);
            saveJob(asked.job, *asked.types, folder() / jobFile);
            return joined(notes, "\n");
        } catch (const Failure& failure) {
            return failure.what();
        }
    }
    std::string setting(const std::string& id, const std::string& name) {
        const Setting value = request().job.find(id)->settings[name];
        return value.isText() ? value.text() : printJson(value);
    }
    std::string lineage(const std::string& port, const std::string& column) {
        return describeCall(folder(), {"lineage", jobFile, port, column});
    }
    void useExample(const std::string& name) {
        expect(describeCall(folder(), {"example", name, "."}), {"0 ", {}});
        std::filesystem::rename(folder() / (name + jobSuffix), folder() / jobFile);
    }
    /// Of every target's table or file, without the names.
    std::string tables() {
        given["run_time"] = "2030-01-01 00:00:00";
        std::string all;
        const Request asked = request();
        for (const Node& each : asked.job.nodes) {
            if (writesTable(each, *asked.types)) {
                const std::string rows = preview(each.id + ".table");
                all += rows.substr(rows.find('\n') + 1);
            }
        }
        return all;
    }

private slots:
    void tracesThroughExpressionsAndTotals() {
        useExample("messy-orders");
        const std::string path = lineage("load.table", "REVENUE");
        expect(path, {"0 ",
                      {"orders, Quantity: Read from orders.csv", "orders, Unit Price: Read",
                       "clean, amount: Computed as TRY_CAST", "split.sales, amount: Passed on",
                       "totals, revenue: Computed as sum(amount)", "Written to dw.sales_by_country from revenue"}});
        QVERIFY(path.find("Status") == std::string::npos);
        expect(lineage("load", "revenu"), {"2 ", {"has no column", "revenue"}});
        expect(lineage("load.tabel", "revenue"), {"2 ", {"has no port", "table"}});
    }

    void tracesThroughLookupsAndGeneratedKeys() {
        useExample("customer-history");
        expect(
            lineage("facts.table", "customer_key"),
            {"0 ",
             {"changes, customer_id: Read", "A number generated for rows of customer_id",
              "where customer_id = customer_id and ordered_at is from valid_from up to but not including valid_to"}});
        expect(lineage("customers.table", "valid_from"), {"0 ", {"changes, changed_at: Read", "The version's start"}});
    }

    void renamingAnyColumnKeepsTheData_data() {
        QTest::addColumn<QString>("example");
        QTest::addColumn<bool>("hasRun");
        for (const char* name : {"messy-orders", "customer-history", "data-vault", "missed-load", "version-in-force"}) {
            QTest::addRow("%s, new", name) << name << false;
            QTest::addRow("%s, loaded", name) << name << true;
        }
    }

    void renamingAnyColumnKeepsTheData() {
        QFETCH(const QString, example);
        QFETCH(const bool, hasRun);
        useExample(example.toStdString());
        if (hasRun) {
            run();
        }
        const std::string saved = read(jobFile);
        const std::string faults = check();
        const std::string before = tables();
        for (const auto& [id, outline] : mw::check(request()).nodes) {
            for (const std::string& column :
                 outline.ports.contains(defaultPort) ? outline.ports.at(defaultPort).names() : Words()) {
                if (column != "row_flag") {
                    rename(id, column, "New name");
                    const std::string place = joined({id, column, ""});
                    QVERIFY2(read(jobFile) != saved, place.c_str());
                    QCOMPARE(place + (check().empty() ? "" : "faults"), place + (faults.empty() ? "" : "faults"));
                    expect(place + tables(), place + before);
                    write(jobFile, saved);
                }
            }
        }
    }

    void expressionsChangeByToken() {
        write("in.csv", "year,day\n1,2024-01-02\n");
        setJob({csvSource("in", R"("types": {"day": "date"})"), node("d", "derive", R"j("input": "in", "columns": [
                    {"name": "a", "value": "(YEAR) || 'year' /* year */ || extract(year from day) || [year] -- year"},
                    {"name": "year", "value": "'other'"}, {"name": "b", "value": "year"}])j"),
                csvTarget("out", "d")});
        expect(run(), {"done", {}});
        const std::string before = read("out.csv");
        rename("in", "year", "the year");
        expect(setting("d", "columns"),
               mentions({R"((\"the year\") || 'year' /* year */ || extract(year from day) || \"the year\" -- year)"}));
        expect(run(), {"done", {}});
        expect(read("out.csv"), before);
    }

    void existingTablesAndComparisonsStay() {
        write("in.csv", "id,city,note\n1,Oslo,x\n");
        sql("CREATE TABLE t (id TEXT, city TEXT, note TEXT, town TEXT); CREATE TABLE r (id TEXT, city TEXT, remark "
            "TEXT); INSERT INTO r VALUES ('1', 'Oslo', 'y')");
        setJob({csvSource("in"), tableSource("ref", "r"), lookup("dynamic", R"("keys": ["id"], "old_prefix": "old_")"),
                node("f", "filter", R"("input": "find", "condition": "old_city = 'Oslo'")"), tableTarget("t", "in")});
        expect(rename("in", "city", "town"), mentions({"still writes it to \"city\" of dw.t"}));
        rename("find", "note", "remark");
        rename("ref", "city", "place");
        expect(preview("f"), "id,town,remark,old_place,row_flag\n1,Oslo,x,Oslo,unchanged\n");
        expect(run(), {"done", {}});
        expect(preview("t.table"), "id,city,note,town\n1,Oslo,x,\n1,Oslo,x,\n");
    }

    void takenNamesAreNeverCaptured() {
        write("in.csv", "id,city\n1,Oslo\n");
        setJob(
            {csvSource("in"),
             node(
                 "d", "derive",
                 R"("input": "in", "columns": [{"name": "town", "value": "'x'"}, {"name": "both", "value": "city || town"}])")});
        expect(rename("in", "city", "ID"), mentions({"has a column \"ID\" already"}));
        expect(rename("in", "city", "row_flag"), mentions({"Choose another name"}));
        expect(rename("in", "city", "town"), mentions({"has a column \"town\" of its own"}));
        expect(preview("d"), "id,city,town,both\n1,Oslo,x,Oslox\n");
    }

    void settingsThatMakeColumnsAreRenamedInPlace() {
        write("in.csv", "21ab\n10cd\n");
        setJob(
            {csvSource(
                 "in",
                 R"("header_row": 0, "file_column": "file", "types": {"n": "integer", "a": "text"}, "fields": [{"name": "n", "start": 1, "width": 2}, {"name": "a", "start": 3, "width": 2}])"),
             node("u", "unpivot", R"("input": "in", "columns": ["a"])"),
             node("s", "sort", R"("input": "u", "by": [{"column": "n", "descending": false}, "value", "file"])")});
        rename("s", "n", "number");
        rename("s", "value", "letters");
        rename("s", "file", "origin");
        QCOMPARE(request().job.nodes.size(), 3U);
        expect(preview("s"), "number,name,letters,origin\n10,a,cd,in.csv\n21,a,ab,in.csv\n");
    }
};

QTEST_GUILESS_MAIN(ColumnsTest)
#include "columns_test.moc"
