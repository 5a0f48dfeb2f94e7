// The jobs and data on which the designer's responsiveness is measured.
#include "tests/benchmarks/large_jobs.h"

#include <QRandomGenerator>

#include <fmt/os.h>

namespace mw {
namespace {

QString writeJob(const Driver& ui, const QString& name, const QString& nodes) {
    const QString text =
        R"({"format": 1, "connections": {"dw": {"driver": "sqlite", "database": "dw.sqlite"}}, "nodes": [%1]})";
    return ui.write(name + ".job.json", text.arg(nodes).replace('`', '"').toUtf8());
}

constexpr const char* longNodes = R"(
{`id`: `orders`, `type`: `csv_source`, `path`: `orders.csv`,
 `types`: {`order_id`: `integer`, `ordered_at`: `timestamp`, `quantity`: `integer`, `amount`: `decimal(9,2)`}},
{`id`: `products`, `type`: `csv_source`, `path`: `products.csv`},
{`id`: `find`, `type`: `static_lookup`, `input`: `orders`, `reference`: `products`, `keys`: [`product_id`],
 `returns`: [`name`], `flag`: true},
{`id`: `total`, `type`: `derive`, `input`: `find`, `columns`: [{`name`: `total`, `value`: `quantity * amount`}]},
{`id`: `few`, `type`: `filter`, `input`: `total`, `condition`: `order_id < 200000`},
{`id`: `sorted`, `type`: `sort`, `input`: `few`, `by`: [`amount`]},
{`id`: `latest`, `type`: `dimension_target`, `input`: `sorted`, `connection`: `dw`, `table`: `latest`,
 `keys`: [`customer_id`], `history`: [`name`], `effective`: `ordered_at`, `surrogate_key`: `sk`})";

/// # is the number of the lane, REST every column but the key and the time, and TYPES the types of all.
constexpr const char* wideLane = R"(
{`id`: `csv#`, `type`: `csv_source`, `path`: `wide.csv`, `types`: {TYPES}},
{`id`: `book#`, `type`: `xlsx_source`, `path`: `wide.xlsx`, `types`: {TYPES}},
{`id`: `stored#`, `type`: `table_source`, `connection`: `dw`, `query`: `select * from wide`},
{`id`: `select#`, `type`: `select`, `input`: `csv#`, `columns`: [`id`, `at`, REST]},
{`id`: `derive#`, `type`: `derive`, `input`: `select#`, `columns`: [{`name`: `twice`, `value`: `id * 2`}]},
{`id`: `filter#`, `type`: `filter`, `input`: `derive#`, `condition`: `id > 1`},
{`id`: `route#`, `type`: `route`, `input`: `filter#`, `routes`: [{`port`: `low`, `condition`: `id < 50`}]},
{`id`: `union#`, `type`: `union`, `input`: [`route#.low`, `route#.otherwise`]},
{`id`: `sort#`, `type`: `sort`, `input`: `union#`, `by`: [`at`]},
{`id`: `once#`, `type`: `deduplicate`, `input`: `sort#`, `keys`: [`id`]},
{`id`: `assert#`, `type`: `assert`, `input`: `once#`, `condition`: `id > 0`},
{`id`: `keys#`, `type`: `select`, `input`: `assert#`, `columns`: [`id`]},
{`id`: `static#`, `type`: `static_lookup`, `input`: `keys#`, `reference`: `book#`, `keys`: [`id`],
 `returns`: [`at`, REST]},
{`id`: `range#`, `type`: `range_lookup`, `input`: `static#`, `reference`: `stored#`, `keys`: [`id`], `at`: `at`,
 `from`: `at`, `returns`: [{`from`: `measure_2`, `to`: `then`}]},
{`id`: `dynamic#`, `type`: `dynamic_lookup`, `input`: `range#`, `reference`: `stored#`, `keys`: [`id`],
 `columns`: [REST]},
{`id`: `table#`, `type`: `table_target`, `input`: `dynamic#`, `connection`: `dw`, `table`: `table#`,
 `mode`: `upsert`, `keys`: [`id`]},
{`id`: `dimension#`, `type`: `dimension_target`, `input`: `assert#`, `connection`: `dw`, `table`: `dimension#`,
 `keys`: [`id`], `history`: [REST], `effective`: `at`, `surrogate_key`: `sk`},
{`id`: `hub#`, `type`: `hub_target`, `input`: `assert#`, `connection`: `dw`, `table`: `hub#`, `keys`: [`id`],
 `key`: `hub_key`},
{`id`: `link#`, `type`: `link_target`, `input`: `hub#`, `connection`: `dw`, `table`: `link#`,
 `keys`: [`hub_key`, `twice`], `key`: `link_key`},
{`id`: `satellite#`, `type`: `satellite_target`, `input`: `hub#`, `connection`: `dw`, `table`: `satellite#`,
 `keys`: [`hub_key`], `columns`: [REST]},
{`id`: `unpivot#`, `type`: `unpivot`, `input`: `select#`, `columns`: [REST], `name_to`: `name`, `value_to`: `value`},
{`id`: `totals#`, `type`: `aggregate`, `input`: `select#`, `group_by`: [`at`],
 `columns`: [{`name`: `total`, `value`: `sum(measure_2)`}]},
{`id`: `long#`, `type`: `csv_target`, `input`: `unpivot#`, `path`: `long#.csv`},
{`id`: `file#`, `type`: `csv_target`, `input`: `assert#`, `path`: `out#.csv`},
{`id`: `sheet#`, `type`: `xlsx_target`, `input`: `assert#`, `path`: `out#.xlsx`})";

constexpr const char* wideCopies = R"(
{`id`: `csv`, `type`: `csv_source`, `path`: `wide.csv`, `types`: {TYPES}},
{`id`: `book`, `type`: `xlsx_target`, `input`: `csv`, `path`: `wide.xlsx`},
{`id`: `table`, `type`: `table_target`, `input`: `csv`, `connection`: `dw`, `table`: `wide`})";

constexpr int wideColumns = 500;

/// Every column of the wide file but the key and the time.
QStringList measures() {
    QStringList names;
    for (int column = 2; column < wideColumns; ++column) {
        names.append("measure_" + QString::number(column));
    }
    return names;
}

QString filled(QString nodes) {
    const QStringList rest = measures();
    return nodes.replace("REST", '`' + rest.join("`, `") + '`')
        .replace("TYPES", "`id`: `integer`, `at`: `date`, `" + rest.join("`: `integer`, `") + "`: `integer`");
}

void writeWideFile(const Driver& ui) {
    constexpr int rows = 100;
    QByteArray data = "id,at," + measures().join(',').toUtf8();
    for (int row = 1; row <= rows; ++row) {
        data += '\n' + QByteArray::number(row) + ",2024-01-31";
        for (int column = 2; column < wideColumns; ++column) {
            data += ',' + QByteArray::number(row * column);
        }
    }
    ui.write("wide.csv", data);
}

} // namespace

QString makeLongJob(const Driver& ui) {
    constexpr int orders = 5'000'000;
    constexpr int products = 20'000;
    QRandomGenerator random(1);
    auto file = fmt::output_file(ui.path("orders.csv").toStdString());
    file.print("order_id,customer_id,product_id,ordered_at,quantity,amount,note\n");
    for (int order = 0; order < orders; ++order) {
        file.print("{},C{:09},P{},2023-{:02}-{:02} 12:00:{:02},{},{}.50,web\n", order, random.bounded(1'000'000),
                   random.bounded(products + 100), 1 + order % 12, 1 + order % 28, order % 60, 1 + order % 9,
                   random.bounded(1000));
    }
    auto reference = fmt::output_file(ui.path("products.csv").toStdString());
    reference.print("product_id,name\n");
    for (int product = 0; product < products; ++product) {
        reference.print("P{0},Product {0}\n", product);
    }
    return writeJob(ui, "long", longNodes);
}

QString makeWideJob(const Driver& ui) {
    constexpr int lanes = 8;
    writeWideFile(ui);
    if (runCommandLine({"run", writeJob(ui, "copies", filled(wideCopies))}) != 0) {
        throw std::runtime_error("The workbook and the table could not be made");
    }
    QStringList nodes;
    for (int lane = 0; lane < lanes; ++lane) {
        nodes.append(filled(wideLane).replace('#', QString::number(lane)));
    }
    return writeJob(ui, "wide", nodes.join(','));
}

QString makeDeepJob(const Driver& ui) {
    constexpr int selects = 199;
    writeWideFile(ui);
    const QString select =
        filled("{`id`: `step%1`, `type`: `select`, `input`: `step%2`, `columns`: [`id`, `at`, REST]}");
    QStringList nodes{"{`id`: `step0`, `type`: `csv_source`, `path`: `wide.csv`}"};
    for (int step = 1; step <= selects; ++step) {
        nodes.append(select.arg(step).arg(step - 1));
    }
    return writeJob(ui, "deep", nodes.join(','));
}

} // namespace mw
