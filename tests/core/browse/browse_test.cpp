// Keeping, sorting, filtering, finding, profiling and exporting the rows of a preview.
#include "core/base/fault.h"
#include "core/browse/profile.h"
#include "core/browse/row_export.h"
#include "core/engine/run_trend.h"
#include "core/values/convert.h"

#include <QTemporaryDir>
#include <QTest>

using namespace mw;

namespace {

using Test = ColumnFilter::Test;
using Rows = std::unique_ptr<PreviewRows>;

/// One column, "c". A cell "∅" is null.
Rows columnOf(const std::string& type, std::size_t count, const std::function<std::string(std::size_t)>& cell,
              const std::string& name = "c") {
    const Field field{name, type.empty() ? Type() : *parseType(type)};
    auto rows = std::make_unique<PreviewRows>(Schema{{field}});
    for (std::size_t first = 0; first < count; first += 4096) {
        Batch batch;
        batch.rows = std::min<std::size_t>(4096, count - first);
        Arena& arena = batch.newArena();
        Value* values = arena.column(batch.rows);
        for (std::size_t row = 0; row < batch.rows; ++row) {
            const std::string text = cell(first + row);
            values[row] = text == "∅" ? Value() : readConstant(arena.text(text).text(), field.type, arena).value;
        }
        batch.columns = {values};
        rows->add(batch);
    }
    return rows;
}

Rows columnOf(const std::string& type, const QString& cells) {
    const QStringList parts = cells.split('|');
    return columnOf(type, parts.size(), [&](std::size_t row) { return parts[row].toStdString(); });
}

QString listed(const Rows& rows, const RowQuery& query) {
    QStringList cells;
    for (const RowNumber position : answer(*rows, query, {})) {
        cells.append(QString::fromStdString(rows->row(position).cells[0].text.value_or("∅")));
    }
    return cells.join('|');
}

ColumnProfile profiled(const Rows& rows) {
    return profileOf(*rows, rows->pages(), {}).columns[0];
}

} // namespace

class BrowseTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void rowsAreFoundOnDiskByPlaceAndByFlag() {
        const auto rows = columnOf(
            "text", 2'000'000, [](std::size_t row) { return row % 700'001 == 700'000 ? "delete" : "unchanged"; },
            flagColumnName);
        QVERIFY(rows->bytes() > 16 << 20);
        QCOMPARE(rows->size(Flag::Delete), 2);
        QCOMPARE(rows->row(1, Flag::Delete).number, 1'400'002);
        QCOMPARE(rows->row(1'999'997, Flag::Unchanged).number, 2'000'000);
        QVERIFY(rows->row(1'400'001).flag == Flag::Delete);
        QCOMPARE(answer(*rows, {.flag = Flag::Delete}, {})[0], 700'000);
    }

    void untypedColumnsSortByWhatTheyHold() {
        const RowQuery up{.sort = {{"c"}}};
        QCOMPARE(listed(columnOf("", "10|∅|n/a|9|-2.5|100|007"), up), "-2.5|007|9|10|100|n/a|∅");
        QCOMPARE(listed(columnOf("", "10|∅|n/a|9"), {.sort = {{"c", true}}}), "10|9|n/a|∅");
        QCOMPARE(listed(columnOf("", "1.200,5|9,75|1,250"), up), "1,250|9,75|1.200,5");
        QCOMPARE(listed(columnOf("", "01/02/2024|31/01/2024|15/12/2023"), up), "15/12/2023|31/01/2024|01/02/2024");
        QCOMPARE(listed(columnOf("text", "10|9"), up), "10|9");
        QCOMPARE(listed(columnOf("", "∅|∅"), up), "∅|∅");
    }

    void filtersAndFindPickTheirRows() {
        const auto numbers = columnOf("", "17|7|007|∅|x|70");
        QCOMPARE(listed(numbers, {.filters = {{"c", Test::Is, "7"}}}), "7");
        QCOMPARE(listed(numbers, {.filters = {{"c", Test::Between, "8", "70"}}}), "17|70");
        QCOMPARE(listed(numbers, {.filters = {{"c", Test::Between, "", "7"}}}), "7|007");
        QCOMPARE(listed(numbers, {.filters = {{"c", Test::IsNull}}}), "∅");
        QCOMPARE(listed(numbers, {.find = "7"}), "7|17|007|70");
        QCOMPARE(listed(numbers, {.find = "none", .sort = {{"c"}}}), "");
        QCOMPARE(listed(columnOf("text", "ZÜRICH|Bern"), {.find = "zür"}), "ZÜRICH");
        QCOMPARE(listed(columnOf("decimal(9,2)", "1.5|2"), {.find = ".50"}), "1.50");
        QCOMPARE(listed(columnOf("timestamp", "2024-03-01 23:00:00|2024-03-02 00:00:00"),
                        {.filters = {{"c", Test::Between, "", "2024-03-01"}}}),
                 "2024-03-01 23:00:00");
        QVERIFY_THROWS_EXCEPTION(Failure, listed(numbers, {.filters = {{"c", Test::Between, "soon"}}}));
    }

    void eachBarFiltersToItsOwnRows_data() {
        QTest::addColumn<QString>("type");
        QTest::addColumn<QString>("cells");
        QTest::addColumn<int>("fewestBars");
        QTest::newRow("integers") << "integer" << "1|2|2|3|∅" << 4;
        QTest::newRow("huge") << "integer" << "-9223372036854775807|9223372036854775807|0" << 10;
        QTest::newRow("one value") << "integer" << "5|5" << 1;
        QTest::newRow("decimals") << "decimal(4,2)" << "0.1|0.3|-99.99|99.99|10" << 10;
        QTest::newRow("floats") << "float" << "0.1|0.3|0.7|NaN|-Infinity" << 10;
        QTest::newRow("vast") << "float" << "-1e308|1e308|1e-300" << 1;
        QTest::newRow("open end") << "date" << "1969-05-05|2024-01-01|9999-12-31" << 10;
        QTest::newRow("times") << "timestamp" << "2024-01-01 00:00:00|2024-01-01 13:00:00|2024-01-02 00:00:00" << 10;
        QTest::newRow("commas") << "" << "0,125|1,250|9,75|n/a| |∅" << 10;
        QTest::newRow("day first") << "" << "31/01/2024|01/02/2024|15/12/2023" << 5;
        QTest::newRow("words") << "" << "a|A|a||∅" << 4;
        QTest::newRow("booleans") << "boolean" << "true|false|true" << 2;
        QTest::newRow("nulls") << "integer" << "∅|∅" << 1;
    }

    void eachBarFiltersToItsOwnRows() {
        QFETCH(QString, type);
        QFETCH(QString, cells);
        QFETCH(int, fewestBars);
        const auto rows = columnOf(type.toStdString(), cells);
        const ColumnProfile profile = profiled(rows);
        std::int64_t all = 0;
        for (const ColumnProfile::Bar& bar : profile.bars) {
            QCOMPARE(answer(*rows, {.filters = {bar.filter}}, {}).size(), bar.rows);
            all += bar.rows;
        }
        QCOMPARE(all, rows->size());
        QCOMPARE_GE(std::ssize(profile.bars), fewestBars);
        QCOMPARE(profile.nulls, cells.count("∅"));
    }

    void zerosAtTheEndOfADecimalDoNotCount() {
        PreviewRows rows(Schema{{{"c", {Kind::Decimal}}}});
        Batch batch;
        Arena& arena = batch.newArena();
        const std::array cells{arena.text("7.50"), arena.text("7.5")};
        batch.rows = cells.size();
        batch.columns = {cells.data()};
        rows.add(batch);
        QCOMPARE(answer(rows, {.filters = {{"c", Test::Is, "7.5"}}}, {}).size(), 2);
        QCOMPARE(profileOf(rows, 1, {}).columns[0].distinct, 1);
    }

    void manyDistinctValuesAreEstimated() {
        const ColumnProfile few =
            profiled(columnOf("", 50'000, [](std::size_t row) { return std::to_string(row % 1234); }));
        QCOMPARE(few.distinctText(), "1,234");
        QVERIFY(few.least == "0" && few.greatest == "1233");
        const ColumnProfile many = profiled(columnOf("text", 500'000, [](std::size_t row) {
            return row > 400'000 && row % 50 == 0 ? "late" : 'k' + std::to_string(row);
        }));
        QCOMPARE(many.distinctText(), "about 500,000");
        QVERIFY(many.choiceIsEstimate);
        QCOMPARE(many.bars[0].label, "late");
        QCOMPARE(many.bars[0].rows, 1999);
    }

    void anExportTooLongForASheetLeavesNoFile() {
        const QTemporaryDir folder;
        const std::filesystem::path path = folder.filePath("rows").toStdString();
        const auto rows = columnOf("integer", 1 << 20, [](std::size_t row) { return std::to_string(row); });
        QVERIFY_THROWS_EXCEPTION(Failure, exportRows(*rows, {}, ExportFormat::Workbook, path, {}));
        QVERIFY(std::filesystem::is_empty(path.parent_path()));
        QCOMPARE(exportRows(*rows, {.sort = {{"c", true}}}, ExportFormat::Csv, path, {}), 1 << 20);
        QFile file(path);
        QVERIFY(file.open(QIODevice::ReadOnly));
        const QByteArray text = file.readAll();
        QVERIFY(text.startsWith("c\n1048575\n1048574\n") && text.endsWith("\n1\n0\n"));
    }

    void aPreviewIsComparedWithRunsOfItsEnvironment() {
        std::vector<RunFigures> runs{{.environment = "test", .counts = PortReport{5}}};
        for (const std::int64_t rows : {100, 120, 90}) {
            QVERIFY(!compareWithPast({5}, runs, "").isUnusual);
            runs.push_back({.counts = PortReport{rows}});
        }
        QVERIFY(!compareWithPast({200}, runs, "").isUnusual);
        QCOMPARE(compareWithPast({5}, runs, "").text,
                 "The preview is unlike the last 3 runs: 5 rows, against 90 to 120.");
    }
};

QTEST_GUILESS_MAIN(BrowseTest)
#include "browse_test.moc"
