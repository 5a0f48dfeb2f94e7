// Thousands of random edits, undos and previews through the window. MAPWRIGHT_SEED picks another series, and
// MAPWRIGHT_TRACE prints each step.
#include "core/job/json.h"
#include "tests/ui/monkey.h"
#include "ui/canvas/palette_entries.h"
#include "ui/document/strings.h"
#include "ui/inspector/inspector.h"
#include "ui/inspector/setting_editor.h"

#include <QAbstractButton>
#include <QPointer>
#include <QTabBar>
#include <QTableView>

namespace mw {
namespace {

class Analyst {
public:
    Analyst(Driver& ui, quint32 seed) : ui_(ui), monkey_(ui, seed) {
        for (const PaletteEntry& entry : paletteEntries()) {
            typesLeft_.insert(entry.type->name);
            for (const SettingSpec& spec : entry.type->settings) {
                kindsLeft_[spec.kind].emplace_back(&entry, spec.name);
            }
        }
    }

    void step() {
        struct Move {
            const char* name;
            int weight;
            void (Analyst::*make)();
        };
        static const std::vector<Move> moves{{"add", 3, &Analyst::add},
                                             {"wire", 4, &Analyst::wire},
                                             {"delete", 2, &Analyst::remove},
                                             {"paste", 1, &Analyst::paste},
                                             {"move", 2, &Analyst::move},
                                             {"nudge", 8, &Analyst::nudge},
                                             {"select", 3, &Analyst::select},
                                             {"port", 2, &Analyst::pickPort},
                                             {"setting", 10, &Analyst::change},
                                             {"inspector", 19, &Analyst::inspect},
                                             {"fix", 2, &Analyst::fix},
                                             {"results", 10, &Analyst::look},
                                             {"anything", 3, &Analyst::wander},
                                             {"command", 2, &Analyst::command},
                                             {"undo", 16, &Analyst::undo},
                                             {"redo", 10, &Analyst::redo},
                                             {"preview", 3, &Analyst::previewRows}};
        int lot = monkey_.below(100);
        const Move& move = *std::ranges::find_if(moves, [&](const Move& each) { return (lot -= each.weight) < 0; });
        if (qEnvironmentVariableIsSet("MAPWRIGHT_TRACE")) {
            qInfo() << move.name << toQt(ui_.currentId()) << previewsWithRows_ << untried().join(' ');
        }
        const Job before = ui_.job();
        (this->*(ui_.job().nodes.empty() ? &Analyst::add : move.make))();
        monkey_.finishPopups();
        QCoreApplication::processEvents();
        // Without an event loop of its own, a test has to ask for this.
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        if (move.make == &Analyst::change || move.make == &Analyst::inspect) {
            noteChangedKinds(before);
        }
        effects_[move.name] += ui_.job() != before ? 1 : 0;
    }

    /// The node types that were never added, and a setting of each kind that was never changed.
    QStringList untried() const {
        QStringList names;
        for (const std::string& type : typesLeft_) {
            names.append(toQt(type));
        }
        for (const auto& [kind, places] : kindsLeft_) {
            names.append(toQt(places.front().first->type->name + '.' + places.front().second));
        }
        return names;
    }

    /// How often each kind of step changed the job.
    const QMap<QString, int>& effects() const { return effects_; }
    int previewsWithRows() const { return previewsWithRows_; }

private:
    static constexpr std::size_t mostNodes = 14;

    Canvas& canvas() { return ui_.bench().canvas(); }
    Inspector& inspector() { return *ui_.bench().findChild<Inspector*>(); }
    std::string anyNode() { return monkey_.oneOf(ui_.job().nodes).id; }

    void pressOnCanvas(const QKeySequence& keys) {
        canvas().setFocus();
        ui_.press(keys);
    }

    /// A point that is out of view would be on some other panel.
    QPoint onCanvas(QPoint point) {
        return ui_.canvas()->rect().contains(point) ? point : monkey_.pointIn(*ui_.canvas());
    }

    std::optional<QPoint> anyPort(PortEnd end) {
        const std::string node = anyNode();
        const auto& ports = canvas().items().nodes().at(node)->card().ports(end);
        return ports.empty() ? std::nullopt : std::optional(onCanvas(ui_.port(node, monkey_.oneOf(ports), end)));
    }

    void drag(QPoint from, QPoint to) {
        QWindow* window = ui_.window().windowHandle();
        QTest::mousePress(window, Qt::LeftButton, {}, ui_.canvas()->mapTo(&ui_.window(), from));
        QTest::mouseMove(window, ui_.canvas()->mapTo(&ui_.window(), to));
        if (monkey_.oneIn(6)) {
            ui_.press(monkey_.oneIn(2) ? QKeySequence::Undo : QKeySequence::Delete);
        }
        QTest::mouseRelease(window, Qt::LeftButton, {}, ui_.canvas()->mapTo(&ui_.window(), to));
    }

    void addNode(const PaletteEntry& entry) {
        canvas().add(entry);
        typesLeft_.erase(entry.type->name);
    }

    void add() {
        if (typesLeft_.empty() && ui_.job().nodes.size() >= mostNodes) {
            remove();
        } else if (monkey_.oneIn(8)) {
            canvas().commands().addSource(toPath(ui_.path("job/orders-1.csv")), canvas().mapToScene(40, 40));
        } else {
            const auto isNew = [this](const PaletteEntry& entry) { return typesLeft_.contains(entry.type->name); };
            addNode(typesLeft_.empty() ? monkey_.oneOf(paletteEntries())
                                       : *std::ranges::find_if(paletteEntries(), isNew));
        }
    }

    void wire() {
        canvas().fit();
        const auto from = anyPort(PortEnd::Output);
        if (const auto to = anyPort(PortEnd::Input); from && to) {
            drag(*from, *to);
        } else if (from || to) {
            drag(from ? *from : *to, monkey_.pointIn(*ui_.canvas()));
        }
    }

    /// The later nodes go first, so that some rows keep flowing.
    void remove() {
        ui_.bench().job().document.setCurrentNode(monkey_.oneIn(12) ? anyNode() : ui_.job().nodes.back().id);
        pressOnCanvas(monkey_.oneIn(3) ? QKeySequence::Cut : QKeySequence::Delete);
    }

    void paste() {
        if (monkey_.oneIn(2)) {
            pressOnCanvas(QKeySequence::Copy);
        }
        if (ui_.job().nodes.size() < mostNodes) {
            pressOnCanvas(QKeySequence::Paste);
        }
    }

    void move() {
        const QPoint from = monkey_.oneIn(3) ? monkey_.pointIn(*ui_.canvas()) : onCanvas(ui_.card(anyNode()));
        drag(from, monkey_.pointIn(*ui_.canvas()));
    }

    void nudge() { pressOnCanvas({monkey_.oneIn(2) ? "Shift+Right" : "Shift+Up"}); }
    void select() { ui_.click(ui_.canvas(), onCanvas(ui_.card(anyNode()))); }

    void pickPort() {
        if (const auto port = anyPort(PortEnd::Output)) {
            ui_.click(ui_.canvas(), port);
        }
    }

    /// Goes for a kind of setting that is yet to be changed, while there is one.
    void change() {
        std::string setting;
        const bool isAimed = !kindsLeft_.empty() && monkey_.oneIn(2);
        if (isAimed) {
            const auto [entry, name] = monkey_.oneOf(monkey_.oneOf(kindsLeft_).second);
            // After a source of its own, since the job's may be broken by now.
            canvas().commands().addSource(toPath(ui_.path("job/orders-1.csv")), {});
            PaletteEntry readable = *entry;
            if (entry->type->name == "table_source") {
                readable = tableEntry("dw", "dim_customer");
            } else if (entry->type->name == "csv_source") {
                readable.preset.settings.set("path", "orders-1.csv");
            }
            addNode(readable);
            preview();
            setting = name;
        } else if (const Node* node = ui_.job().find(ui_.currentId())) {
            setting = monkey_.oneOf(typeOf(*node).settings).name;
        }
        inspector().reveal(setting);
        QCoreApplication::processEvents();
        QPointer<QWidget> editor = QApplication::focusWidget();
        while (editor && !dynamic_cast<SettingEditor*>(editor.get())) {
            editor = editor->parentWidget();
        }
        for (int round = isAimed ? 5 : 1; round > 0; --round) {
            const Job before = ui_.job();
            monkey_.workIn(editor ? *editor : inspector());
            ui_.bench().finishEditing();
            noteChangedKinds(before);
        }
        for (int added = 0; isAimed && added < 2 && ui_.job().nodes.size() > mostNodes; ++added) {
            remove();
        }
    }

    void noteChangedKinds(const Job& before) {
        for (const Node& node : ui_.job().nodes) {
            for (const SettingSpec& spec : typeOf(node).settings) {
                if (const Node* old = before.find(node.id);
                    old && old->settings[spec.name] != node.settings[spec.name]) {
                    kindsLeft_.erase(spec.kind);
                }
            }
        }
    }

    void inspect() { monkey_.workIn(inspector()); }
    void look() { monkey_.workIn(*ui_.bench().findChild<QTabBar*>("resultTabs")->parentWidget()); }
    void wander() { monkey_.workIn(ui_.window()); }
    void command() { monkey_.command(); }
    void undo() { ui_.press(QKeySequence::Undo); }
    void redo() { ui_.press({"Ctrl+Y"}); }

    /// Misspells a column if there is nothing to fix.
    void fix() {
        ui_.bench().showTab(Workbench::ProblemsTab);
        QCoreApplication::processEvents();
        auto fixes = ui_.bench().findChildren<QAbstractButton*>("fix");
        fixes.removeIf([](const QWidget* button) { return !button->isVisible(); });
        if (!fixes.isEmpty()) {
            monkey_.work(*monkey_.oneOf(fixes));
            return;
        }
        ui_.bench().job().document.edit("Misspell", [](Job& job) {
            job.nodes.front().settings.set("types", Setting::object({{"customer_ix", "text"}}));
        });
    }

    /// Of a node whose columns are known, if there is one, and then goes to a row.
    void previewRows() {
        std::vector<std::string> known;
        for (const Node& node : ui_.job().nodes) {
            if (!ui_.bench().job().check.outlineOf(node.id).ports.empty()) {
                known.push_back(node.id);
            }
        }
        ui_.bench().job().document.setCurrentNode(known.empty() ? anyNode() : monkey_.oneOf(known));
        preview();
        monkey_.workIn(ui_.grid());
    }

    void preview() {
        LivePreview& live = ui_.bench().job().preview;
        if (live.isPaused()) {
            ui_.press({"Ctrl+P"});
        }
        ui_.bench().showTab(Workbench::RowsTab);
        ui_.settle();
        previewsWithRows_ += live.rows() && live.rows()->size() > 0 ? 1 : 0;
    }

    Driver& ui_;
    Monkey monkey_;
    std::set<std::string> typesLeft_;
    std::map<SettingKind, std::vector<std::pair<const PaletteEntry*, std::string>>> kindsLeft_;
    QMap<QString, int> effects_;
    int previewsWithRows_ = 0;
};

} // namespace

class DesignerRandomTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void undoesEverythingToTheFirstFile_data() {
        QTest::addColumn<quint32>("seed");
        const auto seed = static_cast<quint32>(qEnvironmentVariableIntValue("MAPWRIGHT_SEED"));
        QTest::addRow("seed %u", seed) << seed;
    }

    void undoesEverythingToTheFirstFile() {
        constexpr int steps = 5000;
        // A job that is edited at random soon has no rows, so each stretch is undone before the next.
        constexpr int stretch = 250;
        QFETCH(const quint32, seed);
        Driver ui;
        const QString file = ui.copyOf("customer-history", "job");
        QCOMPARE(runCommandLine({"run", file}), 0);
        ui.open(file);
        ui.press(QKeySequence::Save);
        const std::string first = readSmallFile(toPath(file));
        QUndoStack& stack = ui.bench().job().document.undoStack();
        Analyst analyst(ui, seed);
        // Previews end when they will, so how many steps it takes to reach every editor differs from run to run.
        const auto goesOn = [&](int done) {
            return done < steps || done % stretch != 0 || (done < 4 * steps && !analyst.untried().isEmpty());
        };
        for (int step = 1; goesOn(step - 1); ++step) {
            analyst.step();
            if (step % stretch != 0) {
                continue;
            }
            ui.bench().canvas().setFocus();
            ui.settle();
            ui.press(QKeySequence::Save);
            const std::string last = readSmallFile(toPath(file));
            const int top = stack.index();
            for (const int index : {0, top, 0}) {
                stack.setIndex(index);
                ui.press(QKeySequence::Save);
                QCOMPARE(readSmallFile(toPath(file)), index == 0 ? first : last);
            }
        }
        qInfo() << "Steps that changed the job:" << analyst.effects() << "Previews:" << analyst.previewsWithRows();
        QCOMPARE(analyst.untried().join(' '), "");
        for (const char* move : {"add", "wire", "delete", "paste", "move", "setting", "fix", "undo", "redo"}) {
            QVERIFY2(analyst.effects()[move] > 0, move);
        }
        QVERIFY(analyst.previewsWithRows() > 20);
    }
};

} // namespace mw

QTEST_MAIN(mw::DesignerRandomTest)
#include "designer_random_test.moc"
