// The examples of a dimension and of a vault, day by day.
#include "tests/support/job_test.h"
#include "tests/support/program.h"

using namespace mw;
using namespace mw::test;

class HistoryExamplesTest : public JobTest {
    Q_OBJECT

private slots:
    void customerHistory();
    void dataVault();

private:
    void copy(const std::string& example) {
        job_ = example + ".job.json";
        expect(describeCall(folder(), {"example", example, "."}), {"0 ", {job_}});
        expect(describeCall(folder(), {"check", job_}), "0 " + job_ + ": no errors.\n");
    }
    std::string load(const std::string& day) {
        return describeCall(folder(),
                            {"run", job_, "--set", "day=" + day, "--set", "run_time=2024-03-0" + day + " 23:00:00"});
    }

    std::string job_;
};

void HistoryExamplesTest::customerHistory() {
    copy("customer-history");
    expect(load("1"), {"0 ", {"dw.dim_customer: 4 inserted"}});
    expect(load("2"), {"0 ", {"dw.dim_customer: 2 inserted, 3 updated"}});
    expect(sql("SELECT customer_key, customer_id FROM dim_customer WHERE inferred"), "5,C3\n");
    expect(load("3"), {"0 ", {"dw.dim_customer: 1 inserted, 2 updated"}});
    expect(sql("SELECT customer_key, name, city, valid_from, valid_to, is_current FROM dim_customer ORDER BY "
               "customer_id, valid_from"),
           "-1,Unknown,,1900-01-01 00:00:00,,1\n"
           "1,Fjord Tools,Oslo,1900-01-01 00:00:00,2024-03-02 07:00:00,0\n"
           "6,Fjord Tools,Stavanger,2024-03-02 07:00:00,2024-03-02 16:00:00,0\n"
           "4,Fjord Tools,Bergen,2024-03-02 16:00:00,,1\n"
           "2,Tejo Ceramica,Porto,1900-01-01 00:00:00,2024-03-01 15:00:00,0\n"
           "3,Tejo Ceramica,Lisbon,2024-03-01 15:00:00,,1\n"
           "5,Alpen Glas,Graz,1900-01-01 00:00:00,,1\n");
    expect(sql("SELECT group_concat(customer_key, ' ') FROM (SELECT * FROM fact_order ORDER BY order_id)"),
           "1 2 3 4 5 -1 6 5\n");
    expect(load("3"), {"0 ", {"dw.dim_customer: 0 inserted, 0 updated", "dw.fact_order: 0 inserted, 0 updated"}});
}

void HistoryExamplesTest::dataVault() {
    const char* const owners = "SELECT owner_sqn, owner, source, last_missed FROM hub_owner ORDER BY 1";
    const char* const allThere =
        "1,HR,erp,2024-03-01 01:00:00\n2,SALES,erp,2024-03-01 01:00:00\n3,WEB,crm,2024-03-01 02:00:00\n";
    copy("data-vault");
    expect(load("1"),
           {"0 ", {"dw.hub_database: 2 inserted", "dw.hub_table_name: 4 inserted", "dw.lnk_table: 5 inserted"}});
    expect(sql(owners), allThere);
    expect(load("2"), {"0 ", {"dw.lnk_table: 0 inserted, 1 updated", "dw.sat_table_size: 2 inserted"}});
    expect(sql("SELECT owner, last_missed FROM hub_owner WHERE last_missed <> load_dttm"),
           "SALES,2024-03-02 23:00:00\n");
    expect(load("3"), {"0 ", {"dw.hub_owner: 0 inserted, 1 updated"}});
    expect(sql(owners), allThere);
    expect(sql("SELECT row_count FROM sat_table_size WHERE table_sqn = 1 ORDER BY load_dttm"), "120\n122\n120\n");
    expect(load("3"), {"0 ", {"dw.lnk_table: 0 inserted, 0 updated", "dw.sat_table_size: 0 inserted, 0 updated"}});
}

QTEST_GUILESS_MAIN(HistoryExamplesTest)
#include "history_examples_test.moc"
