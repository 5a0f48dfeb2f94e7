// Builds, previews and runs dimensions and vaults through the window.
#include "core/job/job_file.h"
#include "tests/ui/driver.h"
#include "ui/canvas/node_chooser.h"
#include "ui/inspector/field_grid.h"
#include "ui/servers/sql_editor.h"

#include <QComboBox>
#include <QMimeData>

#include <span>

using namespace mw;

namespace {

constexpr const char* changes = "id,name,city,changed\n7,Ann,Oslo,2024-01-01\n8,Bob,Rome,2024-01-01\n"
                                "7,Ann,Porto,2024-01-03\n";

/// The entries of a list or an object in a line, as in "town>city,name".
QString spelt(const Setting& setting) {
    QStringList parts;
    for (const Pair& pair : readPairs(setting)) {
        const std::string from = pair.constant ? '=' + pair.constant->text() : pair.from;
        parts.append(QString::fromStdString(from == pair.to ? from : from + '>' + pair.to));
    }
    for (const auto& [name, value] : setting.members()) {
        parts.append(QString::fromStdString(name + ':' + value.text()));
    }
    return parts.join(',');
}

/// Opens a job in which the node "load", of this type and with these settings, is fed by a file.
void openLoad(Driver& ui, const QByteArray& type, const QByteArray& settings, const QByteArray& rows = changes) {
    ui.write("rows.csv", rows);
    ui.open(
        ui.write("a.job.json", R"({"format": 1, "connections": {"dw": {"driver": "sqlite", "database": "dw.sqlite"}},
        "nodes": [{"id": "rows", "type": "csv_source", "path": "rows.csv", "types": {"changed": "timestamp"}},
        {"id": "load", "input": "rows", "connection": "dw", "table": "t", "type": ")" +
                                   type + "\", " + settings + "}]}"),
        "load");
}

void giveRole(Driver& ui, const QString& column, const QString& role) {
    ui.pickInCell("keys", column, 1, role);
}

void typeInCell(Driver& ui, const QString& setting, const QString& row, int column, const QString& text) {
    ui.clickCell(setting, row, column);
    ui.type(text + '\n');
    ui.settle();
}

void showView(Driver& ui, const QString& view) {
    ui.click(ui.button(view));
    ui.settle();
}

void selectSeveral(Driver& ui, const std::vector<std::string>& nodes) {
    ui.select(nodes.front());
    for (const std::string& node : std::span(nodes).subspan(1)) {
        QTest::mouseClick(ui.canvas(), Qt::LeftButton, Qt::ControlModifier, ui.card(node));
    }
}

void undo(Driver& ui) {
    ui.press({"Ctrl+Z"});
    ui.settle();
}

} // namespace

class DesignerHistory : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void buildsADimensionFromAFileAndChangesARoleLater() {
        Driver ui;
        ui.click(ui.button("New job"));
        ui.dropFile(ui.write("people.csv", changes), {140, 70});
        ui.pickInCell("types", "changed", 1, "timestamp");
        ui.select("people");
        const std::string id = ui.quickAdd("dimension");
        ui.pick("connection", "New connection");
        ui.fill("database", "dw.sqlite\n");
        ui.click(ui.button("Edit the connection"));
        ui.fill("table", "dim_person");
        ui.shot("50-no-roles");
        giveRole(ui, "id", "Key");
        ui.pick("effective", "changed");
        ui.pick("roles.rest", "History");
        QCOMPARE(spelt(ui.setting(id, "history")), "name,city");
        QCOMPARE(qobject_cast<FieldGrid*>(ui.control("keys"))->cell(3, 1).hint, "Changed at");
        typeInCell(ui, "keys", "city", 2, "town");
        ui.fill("surrogate_key", "person_key");
        QCOMPARE(ui.column("person_key"), "1,2,3");
        QVERIFY(ui.shows("A run will insert 3 rows in db.dim_person."));
        ui.shot("51-roles");
        showView(ui, "Table after");
        QCOMPARE(ui.column("town").split(',').size(), 3);

        ui.run();
        const Database dw(ui.path("dw.sqlite"));
        QCOMPARE(dw.query("SELECT town, date(valid_to) FROM dim_person ORDER BY person_key"),
                 "Oslo|2024-01-03;Rome|∅;Porto|∅");

        ui.write("people.csv", "id,name,city,changed\n8,Bob,Bern,2024-02-01\n");
        ui.press({"Ctrl+1"});
        ui.press({"Ctrl+R"});
        showView(ui, "Table changes");
        QCOMPARE(ui.column("row_flag"), "update,insert");
        QVERIFY(ui.shows("insert 1 row and update 1 row"));
        ui.shot("manual-dimension");

        giveRole(ui, "city", "Overwrite");
        QCOMPARE(spelt(ui.setting(id, "overwrite")), "city>town");
        QCOMPARE(ui.column("row_flag"), "update");
        undo(ui);
        QCOMPARE(spelt(ui.setting(id, "history")), "name,city>town");
        QVERIFY(ui.setting(id, "overwrite").isNull());
        ui.press({"Ctrl+Y"});
        ui.run();
        QCOMPARE(dw.query("SELECT town FROM dim_person WHERE id = '8'"), "Bern");
    }

    void keepsConstantsAndKeyOrderAndDropsWhatLosesItsMeaning() {
        Driver ui;
        openLoad(ui, "dimension_target",
                 R"("keys": [{"value": "crm", "to": "system"}, "id"], "overwrite": ["name", "city"],
                    "effective": "changed", "previous": {"name": "old_name"})");
        ui.click(ui.button("Overwriting"));
        typeInCell(ui, "previous", "city", 1, "old_city");
        typeInCell(ui, "keys", "city", 2, "town");
        QCOMPARE(spelt(ui.setting("load", "previous")), "name:old_name,town:old_city");
        giveRole(ui, "city", "Ignore");
        giveRole(ui, "city", "Carry");
        QCOMPARE(spelt(ui.setting("load", "carry")), "city>town");
        QCOMPARE(spelt(ui.setting("load", "previous")), "name:old_name");
        QCOMPARE(spelt(ui.setting("load", "keys")), "=crm>system,id");
        giveRole(ui, "id", "Key 1");
        QCOMPARE(spelt(ui.setting("load", "keys")), "id,=crm>system");
        QVERIFY(!hasError(ui.bench().job().faults()));
    }

    void editsTheVersionColumnsAndTheUnknownMember() {
        Driver ui;
        openLoad(ui, "dimension_target", R"("keys": ["id"], "history": ["city"], "effective": "changed",
                 "surrogate_key": "sk", "first_seen": null)");
        ui.click(ui.button("Version columns"));
        showView(ui, "Table after");
        ui.fill("current_flag", "now");
        ui.pick("current_flag.spelling", "Y / N");
        QCOMPARE(ui.column("now").count('Y'), 2);
        ui.pick("current_flag.spelling", "Other");
        ui.fill("current_flag.false", "old");
        QCOMPARE(spelt(ui.setting("load", "current_flag")), "column:now,true:Y,false:old");
        QVERIFY(!ui.column("last_seen").isEmpty());
        ui.pick("last_seen", "(off)");
        QVERIFY(ui.column("last_seen").isEmpty());
        ui.shot("53-versions");
        ui.pick("last_seen", "(automatic)");
        QVERIFY(!ui.column("last_seen").isEmpty());

        ui.click(ui.button("Unknown and late members"));
        typeInCell(ui, "unknown", "city", 1, "Nowhere");
        typeInCell(ui, "unknown", "sk", 1, "-1");
        QVERIFY(ui.column("city").contains("Nowhere"));
        ui.shot("54-unknown");
        ui.press({"Ctrl+S"});
        const Setting saved = loadJob(ui.path("a.job.json").toStdString()).find("load")->settings;
        QVERIFY(saved.has("unknown") && saved.has("first_seen") && saved["first_seen"].isNull());
    }

    void mapsToATableThatAnotherToolMade() {
        Driver ui;
        Database(ui.path("dw.sqlite"))
            .query("CREATE TABLE t (ID text, NAME text, town text, valid_from timestamp, valid_to timestamp, "
                   "seen timestamp)");
        openLoad(ui, "dimension_target", R"("effective": "changed", "last_seen": "seen")");
        giveRole(ui, "id", "Key");
        ui.pick("roles.rest", "Overwrite");
        QCOMPARE(spelt(ui.setting("load", "overwrite")), "name>NAME");
        ui.control("keys")->setFocus();
        ui.press({"Down, Down, Space"});
        const auto* roles = qobject_cast<FieldGrid*>(ui.control("keys"));
        ui.pick(roles->indexWidget(roles->currentIndex()), "History");
        ui.pickInCell("keys", "city", 2, "town");
        QCOMPARE(spelt(ui.setting("load", "history")), "city>town");
        QVERIFY(ui.bench().job().faults().empty());
        giveRole(ui, "changed", "Carry");
        QVERIFY(ui.shows("changed is also used for: Changed at"));
        undo(ui);
        ui.click(ui.button("Version columns"));
        ui.pick("last_seen", "(off)");
        QVERIFY(ui.setting("load", "last_seen") == Setting(""));

        ui.select("load");
        const std::string audit = ui.quickAdd("csv_target");
        ui.click(ui.button("Wires"));
        ui.pick("input", "load › changes");
        QCOMPARE(ui.setting(audit, "input").text(), "load.changes");
        QCOMPARE(ui.bench().canvas().items().nodes().at("load")->card().outputs.size(), 4);
    }

    void findsAColumnAmongTwoHundred() {
        Driver ui;
        QByteArray header = "changed";
        QByteArray row = "2024-01-01";
        for (int column = 1; column < 200; ++column) {
            header += ",c" + QByteArray::number(column);
            row += ",x";
        }
        openLoad(ui, "dimension_target", R"("keys": ["c1"], "effective": "changed")", header + '\n' + row + '\n');
        giveRole(ui, "c150", "Fixed");
        ui.fill("roles.search", "c19");
        ui.pick("roles.rest", "Carry");
        QCOMPARE(ui.setting("load", "carry").items().size(), 11);
        ui.fill("roles.search", "ignore");
        ui.pick("roles.rest", "History");
        QCOMPARE(ui.setting("load", "history").items().size(), 186);
        ui.fill("roles.search", "c");
        ui.shot("55-wide");
    }

    void feedsAHubAndItsSatelliteFromAUnion() {
        Driver ui;
        ui.write("a.csv", "id,city,staged\n7,Oslo,2024-01-01\n");
        ui.write("b.csv", "id,city,staged\n8,Rome,2024-01-01\n7,Porto,2024-01-02\n");
        ui.open(ui.write("a.job.json",
                         R"({"format": 1, "connections": {"dw": {"driver": "sqlite", "database": "dw.sqlite"}},
            "nodes": [{"id": "a", "type": "csv_source", "path": "a.csv", "types": {"staged": "timestamp"}},
                      {"id": "b", "type": "csv_source", "path": "b.csv", "types": {"staged": "timestamp"}}]})"),
                "a");
        const std::string both = ui.quickAdd("union");
        ui.press({"Ctrl+0"});
        ui.wire("b", both, "input 2");
        ui.select(both);
        QCOMPARE(ui.column("city"), "Oslo,Rome,Porto");
        ui.shot("56-union");

        const std::string hub = ui.quickAdd("hub");
        ui.fill("table", "hub_person");
        giveRole(ui, "id", "Key");
        ui.fill("key", "person_key");
        QCOMPARE(ui.column("person_key"), "1,2,1");
        ui.pick("record_source", "A constant");
        ui.fill("record_source.value", "crm");
        ui.fill("load_time.to", "loaded");
        QCOMPARE(spelt(ui.setting(hub, "load_time")), "to:loaded");
        ui.shot("57-hub");

        ui.select(hub);
        const std::string satellite = ui.quickAdd("satellite");
        ui.fill("table", "sat_person");
        ui.pick("load_time", "staged");
        giveRole(ui, "person_key", "Key");
        giveRole(ui, "id", "Ignore");
        QCOMPARE(spelt(ui.setting(satellite, "columns")), "city");
        ui.press({"Ctrl+L"});
        ui.shot("58-satellite");
        ui.run();
        const Database dw(ui.path("dw.sqlite"));
        QCOMPARE(dw.query("SELECT id, record_source, city FROM hub_person JOIN sat_person USING (person_key) "
                          "ORDER BY id, load_dttm"),
                 "7|crm|Oslo;7|crm|Porto;8|crm|Rome");
    }

    void ordersTheColumnsOfAHash() {
        Driver ui;
        openLoad(ui, "hub_target", R"("keys": ["id", "name"], "key": "hk")");
        QVERIFY(ui.shows("keys are numbered"));
        auto* hash = qobject_cast<QComboBox*>(ui.control("hash"));
        ui.pick(hash, hash->itemText(1));
        ui.pickInCell("hash_of", "", 0, "id");
        ui.pickInCell("hash_of", "", 0, "name");
        const QString keys = ui.column("hk");
        ui.pickInCell("hash_of", "id", 0, "name");
        QCOMPARE(spelt(ui.setting("load", "hash_of")), "name,id");
        QVERIFY(ui.column("hk").size() == keys.size() && ui.column("hk") != keys);
        ui.pickInCell("hash_of", "name", 0, "(remove)");
        QCOMPARE(spelt(ui.setting("load", "hash_of")), "id");
        ui.pick(hash, "None");
        QCOMPARE(ui.column("hk"), "1,2,1");
    }

    void reordersSplicesCopiesAndRemovesTheWiresOfAUnion() {
        Driver ui;
        ui.open(ui.write("a.job.json", R"({"format": 1, "nodes": [{"id": "a", "type": "csv_source"},
            {"id": "b", "type": "csv_source"}, {"id": "c", "type": "csv_source"},
            {"id": "all", "type": "union", "input": ["a", "b", "c"]}]})"),
                "all");
        const auto wires = [&](const std::string& node = "all") { return spelt(ui.setting(node, "input")); };
        const auto socket = [&](const std::string& name) { return ui.port("all", name, PortEnd::Input); };
        ui.click(ui.button("Read input 3 earlier"));
        QCOMPARE(wires(), "a,c,b");
        ui.drag(ui.canvas(), socket("input 1"), socket("input 3"));
        QCOMPARE(wires(), "c,b,a");
        ui.pick("input 1", "Not wired");
        QCOMPARE(wires(), "b,a");
        ui.pick("input 3", "c");
        QCOMPARE(wires(), "b,a,c");

        QMimeData entry;
        entry.setData(paletteMimeType, QByteArray::number(searchPalette("union").front().entry));
        ui.drop(entry, (ui.port("c", "out", PortEnd::Output) + socket("input 3")) / 2);
        QCOMPARE(wires(), "b,a,union");
        QCOMPARE(wires("union"), "c");
        undo(ui);

        selectSeveral(ui, {"a", "c", "all"});
        ui.press({"Ctrl+C"});
        ui.press({"Ctrl+V"});
        const std::vector<Node> nodes = ui.job().nodes;
        QCOMPARE(nodes.size(), 7);
        QCOMPARE(wires(nodes[6].id).toStdString(), nodes[4].id + ',' + nodes[5].id);
        undo(ui);
        selectSeveral(ui, {"b", "a"});
        ui.press(Qt::Key_Delete);
        QCOMPARE(wires(), "c");
    }

    void appliesSqlOnlyWhenTypingEnds() {
        Driver ui;
        ui.open(ui.write("a.job.json", R"({"format": 1, "nodes": [{"id": "read", "type": "table_source",
            "query": "select 1"}]})"),
                "read");
        QStringList applied;
        const QObject listener;
        connect(&ui.bench().job().document, &JobDocument::changed, &listener,
                [&] { applied.append(QString::fromStdString(ui.setting("read", "query").text())); });
        ui.fill("query", "select 2");
        QCOMPARE(applied, QStringList{"select 2"});
        ui.type("3");
        ui.press({"Ctrl+S"});
        QCOMPARE(loadJob(ui.path("a.job.json").toStdString()).find("read")->settings["query"].text(), "select 23");
        ui.type("4");
        undo(ui);
        QCOMPARE(static_cast<SqlEditor*>(ui.control("query"))->text(), "select 23");
    }

    void opensAndRunsTheExample_data() {
        QTest::addColumn<QString>("example");
        QTest::newRow("dimension") << "customer-history";
        QTest::newRow("vault") << "data-vault";
    }

    void opensAndRunsTheExample() {
        QFETCH(const QString, example);
        Driver ui;
        ui.shot("59-start");
        ui.click(ui.button(example));
        ui.settle();
        QVERIFY(ui.bench().job().faults().empty());
        QVERIFY(ui.shows("A run will insert"));
        showView(ui, "Table changes");
        QVERIFY(ui.column("row_flag").startsWith("insert"));
        ui.shot("60-" + example);
        ui.run();
        QVERIFY(ui.shows("Done in"));
        ui.press({"Ctrl+1"});
        QVERIFY(ui.shows("A run will change no row"));
    }
};

QTEST_MAIN(DesignerHistory)
#include "designer_history_test.moc"
