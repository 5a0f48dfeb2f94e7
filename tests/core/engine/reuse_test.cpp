// With a cache, a preview runs only what an edit has touched, and gives what it would give without one.
#include "core/base/text.h"
#include "core/engine/binder.h"
#include "core/engine/operator.h"
#include "core/engine/source_cache.h"
#include "core/engine/summary.h"
#include "core/files/csv_format.h"
#include "core/job/json.h"
#include "core/nodes/node_types.h"
#include "tests/support/job_test.h"

#include <fmt/core.h>

#include <random>
#include <set>

using namespace mw;
using namespace mw::test;

namespace {

std::set<std::string> started;

void bindAndWatch(Binder& binder) {
    findType(nodeTypes(), binder.node().type)->bind(binder);
    binder.planned().start = [start = binder.planned().start, id = binder.node().id](NodeContext& context) {
        started.insert(id);
        return start(context);
    };
}

std::string derive(const std::string& id, const std::string& input, const std::string& value) {
    return node(id, "derive",
                fmt::format(R"("input": "{}", "columns": [{{"name": "n", "value": "{}"}}])", input, value));
}

} // namespace

class ReuseTest : public JobTest {
    Q_OBJECT

private slots:
    void editRunsOnlyWhatLiesDownstream();
    void changedFileOrParameterIsNoticed();
    void rejectsUpstreamStillStopASnapshot();
    void randomEditsGiveWhatAFreshPreviewGives();

private:
    /// The port's rows, every node's counts, and the faults.
    std::string look(const std::string& port, SourceCache* cache);
    std::string ran(const std::string& port, SourceCache& cache) {
        const std::string fresh = look(port, nullptr);
        started.clear();
        expect(look(port, &cache), fresh);
        return joined({started.begin(), started.end()}, " ");
    }
};

std::string ReuseTest::look(const std::string& port, SourceCache* cache) {
    NodeTypes types = nodeTypes();
    for (NodeType& type : types) {
        type.bind = bindAndWatch;
    }
    Request watched = request();
    watched.types = &types;
    std::string text;
    std::vector<Type> columns;
    PreviewOptions options{.port = Wire::parse(port), .wholeJob = true, .cache = cache};
    options.onColumns = [&](const Schema& schema) { columns = schema.types(); };
    options.onRows = [&](const Batch& batch) {
        Arena arena;
        text += formatCsv(batch.columns, columns, batch.rows, {}, arena);
        return true;
    };
    const Report report = mw::preview(watched, options);
    for (const NodeReport& each : report.nodes) {
        text += fmt::format("{} {} {}\n", each.id, describeOutcome(each), each.finished);
    }
    std::set<std::string> faults;
    std::ranges::transform(report.faults, std::inserter(faults, faults.end()), &Fault::describe);
    return text + joined({faults.begin(), faults.end()}, "\n");
}

void ReuseTest::editRunsOnlyWhatLiesDownstream() {
    write("in.csv", "k,n\na,1\nb,2\n");
    write("ref.csv", "k,n\na,5\n");
    const auto set = [&](const std::string& value) {
        setJob({csvSource("in"), derive("a", "in", "n + 1"), derive("b", "a", value), csvSource("ref"),
                derive("r", "ref", "n * 2"),
                node("find", "static_lookup",
                     R"("input": "b", "reference": "r", "keys": ["k"], "returns": [{"from": "n", "to": "m"}])"),
                tableTarget("t", "find"), derive("side", "in", "0")});
    };
    SourceCache cache;
    set("n * 10");
    expect(ran("b", cache), "a b find in r ref side t");
    set("n * 11");
    expect(ran("b", cache), "b find t");
    expect(ran("t", cache), "t");
}

void ReuseTest::changedFileOrParameterIsNoticed() {
    write("in.csv", "n\n1\n");
    setJob({csvSource("in"), derive("a", "in", "n + 1"), derive("b", "a", "n * :rate"), derive("c", "b", "n")},
           R"({"rate": 2})");
    SourceCache cache;
    expect(ran("c", cache), "a b c in");
    given["rate"] = "3";
    expect(ran("c", cache), "b c");
    write("in.csv", "n\n10\n");
    expect(ran("c", cache), "a b c in");
}

void ReuseTest::rejectsUpstreamStillStopASnapshot() {
    write("in.csv", "k,n\na,1\nb,0\n");
    const auto set = [&](const char* isSnapshot) {
        setJob(
            {csvSource("in"), derive("a", "in", "1 / n"), csvTarget("bad", "a.rejected"), derive("b", "a", "n"),
             tableTarget("t", "b", std::string(R"("mode": "upsert", "keys": ["k"], "full_snapshot": )") + isSnapshot)});
    };
    SourceCache cache;
    set("false");
    ran("t", cache);
    set("true");
    expect(ran("t", cache), "t");
    expect(look("t", &cache), mentions({"\"a\" rejected rows"}));
}

void ReuseTest::randomEditsGiveWhatAFreshPreviewGives() {
    write("in.csv", "k,n\na,1\nb,0\na,3\nc,2\n");
    sql("CREATE TABLE s (k text, n integer); INSERT INTO s VALUES ('a', 3), ('d', 4)");
    std::mt19937 random(7);
    Words nodes{csvSource("in", R"("types": {"n": "integer"})"), tableSource("s", "s")};
    Words wires{"in", "s"};
    constexpr std::size_t made = 7;
    const auto make = [&](std::size_t at) {
        const std::string id = fmt::format("x{}", at);
        const auto wire = [&] { return wires[random() % (at + 2)]; };
        const std::string input = wire();
        const std::string other = wire();
        const Words choices{
            derive(id, input, fmt::format("6 / (n - {})", random() % 12)),
            node(id, "filter", fmt::format(R"("input": "{}", "condition": "n > {}")", input, random() % 3)),
            node(id, "sort", fmt::format(R"("input": "{}", "by": ["n"])", input)),
            node(id, "union", fmt::format(R"("input": ["{}", "{}"])", input, other)),
            node(id, "dynamic_lookup",
                 fmt::format(R"("input": "{}", "reference": "s", "keys": ["k"], "order_by": "n")", input)),
            tableTarget(id, input, R"("mode": "upsert", "keys": ["k"])"),
            derive(id, other + ".rejected", "1")};
        return choices[random() % choices.size()];
    };
    for (std::size_t at = 0; at < made; ++at) {
        nodes.push_back(make(at));
        wires.push_back(fmt::format("x{}", at));
    }
    SourceCache cache;
    for (int edit = 0; edit < 400; ++edit) {
        const std::size_t at = random() % made;
        nodes[at + 2] = make(at);
        setJob(nodes);
        ran(wires[random() % wires.size()], cache);
    }
}

QTEST_GUILESS_MAIN(ReuseTest)
#include "reuse_test.moc"
