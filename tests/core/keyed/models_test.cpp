// The lookups and the keyed loads against plain loops, on random rows. RC_PARAMS="seed=N" tries other rows.
#include "tests/support/job_test.h"

#include <fmt/format.h>
#include <rapidcheck.h>

using namespace mw;
using namespace mw::test;

class ModelsTest : public TunedTest {
    Q_OBJECT

private slots:
    void staticLookup();
    void rangeLookup();
    void dynamicLookup();
    void upsert();
    void flagsAfterDynamicLookup();
};

namespace {

using Number = std::optional<int>;

int below(int end) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, end));
}

bool oneIn(int chances) {
    return below(chances) == chances - 1;
}

std::string anyOf(const Words& words) {
    return words[below(static_cast<int>(words.size()))];
}

Number numberOrNull(int end) {
    return oneIn(6) ? Number() : below(end);
}

std::string spelt(Number number) {
    return number ? std::to_string(*number) : "";
}

/// The property returns what the engine gave and what the model wants.
void holdsOnRandomRows(Tuning tuning, const std::function<std::pair<std::string, Expected>()>& property) {
    static const bool isSeeded = qputenv("RC_PARAMS", "seed=1 max_success=50 " + qgetenv("RC_PARAMS"));
    QVERIFY(isSeeded);
    QVERIFY(rc::check([&] {
        // The seed is the same each time, so each tuning passes over its own number of draws to get other rows.
        for (auto draws = std::min<std::size_t>(tuning.batchRows, 4) * 5 + tuning.threads; draws > 0; --draws) {
            below(2);
        }
        const auto [actual, expected] = property();
        if (!expected.matches(actual)) {
            RC_FAIL("got:\n" + actual + "\nwanted:\n" + expected.describe());
        }
    }));
}

struct KeyRules {
    bool ignoresCase = oneIn(3);
    bool trims = oneIn(3);
    bool matchesNulls = oneIn(3);

    static std::string anyKey() {
        return anyOf({"a", "b", "c", "A", "a ", "a key that is longer than a word or two", ""});
    }

    std::string settings() const {
        return fmt::format(R"("keys": ["k"], "ignore_case": {}, "trim": {}, "match_nulls": {})", ignoresCase, trims,
                           matchesNulls);
    }
    bool admits(const std::string& key) const { return matchesNulls || !key.empty(); }
    bool match(const std::string& left, const std::string& right) const {
        return admits(left) && plain(left) == plain(right);
    }
    std::string plain(const std::string& key) const {
        const QString text = trims ? QString::fromStdString(key).trimmed() : QString::fromStdString(key);
        return (ignoresCase ? text.toLower() : text).toStdString();
    }
    std::string plainInSql() const { return fmt::format("{}({}(k))", ignoresCase ? "lower" : "", trims ? "trim" : ""); }
};

/// A static or a range lookup as a nested loop.
struct MatchModel {
    struct Row {
        int id = 0;
        std::string key = KeyRules::anyKey();
        /// In the input, `at`.
        Number from = numberOrNull(12);
        Number to = numberOrNull(12);
    };

    bool isRange = false;
    KeyRules rules;
    bool hasTo = !oneIn(3);
    std::string bounds = anyOf({"[)", "[]", "(]", "()"});
    std::string onMultiple = anyOf({"all", "first", "last", "fail"});
    std::string onNoMatch = anyOf({"keep", "split", "keep", "split", "fail"});
    std::vector<Row> input = anyRows();
    std::vector<Row> reference = anyRows();

    static std::vector<Row> anyRows() {
        std::vector<Row> rows(below(oneIn(2) ? 60 : 6));
        int id = 0;
        for (Row& row : rows) {
            row.id = ++id;
        }
        return rows;
    }

    static std::string csv(const std::vector<Row>& rows) {
        std::string text = "id,k,f,t\n";
        for (const Row& row : rows) {
            text += line(row) + '\n';
        }
        return text;
    }
    static std::string line(const Row& row) {
        return fmt::format("{},{},{},{}", row.id, row.key, spelt(row.from), spelt(row.to));
    }

    std::string settings() const {
        const std::string range =
            fmt::format(R"("at": "f", "from": "f", "bounds": "{}", {})", bounds, hasTo ? R"("to": "t", )" : "");
        return fmt::format(
            R"({}{}, "returns": [{{"from": "id", "to": "found"}}], "flag": true, "on_multiple": "{}", "on_no_match": "{}")",
            isRange ? range : "", rules.settings(), onMultiple, onNoMatch);
    }

    Number nextStart(const Row& version) const {
        Number next;
        for (const Row& other : reference) {
            if (rules.match(version.key, other.key) && other.from > version.from && (!next || other.from < next)) {
                next = other.from;
            }
        }
        return next;
    }

    bool isInForce(const Row& version, Number at) const {
        const bool includesFrom = bounds[0] == '[';
        // Without `to` the versions leave no gap and do not overlap.
        const bool includesEnd = hasTo ? bounds[1] == ']' : !includesFrom;
        const Number end = hasTo ? version.to : nextStart(version);
        return at && (version.from < at || (includesFrom && version.from == at)) &&
               (!end || at < end || (includesEnd && at == end));
    }

    std::vector<Row> matches(const Row& row) const {
        std::vector<Row> found;
        std::ranges::copy_if(reference, std::back_inserter(found), [&](const Row& other) {
            return rules.match(row.key, other.key) && (!isRange || isInForce(other, row.from));
        });
        if (isRange) {
            std::ranges::stable_sort(found, {}, &Row::from);
        }
        if (!found.empty() && (onMultiple == "first" || onMultiple == "last")) {
            return {onMultiple == "first" ? found.front() : found.back()};
        }
        return found;
    }

    Expected output() const {
        std::string text = "id,k,f,t,found,row_flag\n";
        for (const Row& row : input) {
            const std::vector<Row> found = matches(row);
            if ((found.empty() && onNoMatch == "fail") || (found.size() > 1 && onMultiple == "fail")) {
                return failed({"find, on_", "in.csv line"});
            }
            text += found.empty() && onNoMatch == "keep" ? line(row) + ",,insert\n" : "";
            for (const Row& other : found) {
                text += fmt::format("{},{},update\n", line(row), other.id);
            }
        }
        return text;
    }
};

void matchesNestedLoop(Workspace& workspace, bool isRange) {
    holdsOnRandomRows(workspace.tuning, [&] {
        const MatchModel model{isRange};
        workspace.write("in.csv", MatchModel::csv(model.input));
        workspace.write("ref.csv", MatchModel::csv(model.reference));
        workspace.setJob({csvSource("in", R"("types": {"f": "integer"})"), csvSource("ref"),
                          lookup(isRange ? "range" : "static", model.settings())});
        RC_LOG() << model.settings() << '\n' << workspace.read("in.csv") << workspace.read("ref.csv");
        return std::pair(workspace.preview("find"), model.output());
    });
}

/// A dynamic lookup as a list of keys that is searched for each row.
class ChangeModel {
public:
    ChangeModel() {
        for (int tries = below(8); tries > 0; --tries) {
            if (const Row row; rules_.admits(row.key) && find(row.key) == nullptr) {
                keys_.push_back({row.key, row.values, row.values});
            }
        }
        // A snapshot may not be empty.
        input_.push_back({.key = "a"});
        for (int tries = below(25); tries > 0; --tries) {
            if (const Row row; rules_.admits(row.key)) {
                input_.push_back(row);
            }
        }
        applyAll();
    }

    /// Those that a dynamic lookup and an upsert share.
    std::string settings() const {
        return fmt::format(R"({}, {}, "ignore_nulls": {}, "full_snapshot": {}{})", rules_.settings(), columns(),
                           ignoresNulls_, isSnapshot_, isOrdered_ ? R"(, "order_by": "t")" : "");
    }
    std::string lookupSettings() const { return settings() + (passesLast_ ? R"(, "pass": "last")" : ""); }
    std::string flagsSettings() const { return rules_.settings() + ", " + columns(); }

    std::string input() const {
        std::string text = "k,v,t,row_flag\n";
        for (const Row& row : input_) {
            text += fmt::format("{},{},{}\n", row.key, line(row.values), row.isDelete ? "delete" : "");
        }
        return text;
    }

    std::string reference() const {
        std::string text = "k,v,t\n";
        for (const Key& key : keys_) {
            text += key.stored ? fmt::format("{},{}\n", key.name, line(*key.stored)) : "";
        }
        return text;
    }

    std::string flagged() {
        std::string text = "k,v,t,row_flag\n";
        for (const Row& row : input_) {
            if (const Key& key = *find(row.key); !passesLast_ || key.last == &row) {
                text += fmt::format("{},{},{}\n", row.key, line(row.values), passesLast_ ? netFlag(key) : row.flag);
            }
        }
        for (const Key& key : keys_) {
            if (isSnapshot_ && key.last == nullptr) {
                text += fmt::format("{},{},delete\n", key.name,
                                    line({key.stored->value, storesTime_ ? key.stored->time : Number()}));
            }
        }
        return text;
    }

    /// The outcome of a load, and the table after it by key.
    std::string loaded() const {
        std::map<std::string, int> counts;
        std::map<std::string, std::string> rows;
        for (const Key& key : keys_) {
            ++counts[netFlag(key)];
            if (key.held) {
                rows[rules_.plain(key.name)] = rules_.plain(key.name) + ',' + spelt(key.held->value) + '\n';
            }
        }
        std::string text = fmt::format("done t +{} ~{} -{}\n", counts["insert"], counts["update"], counts["delete"]);
        for (const auto& [name, row] : rows) {
            text += row;
        }
        return text;
    }

    /// A new key that the input spells in several ways may be stored in any of them.
    std::string tableQuery() const {
        return fmt::format("SELECT {0}, v FROM t ORDER BY coalesce({0}, '')", rules_.plainInSql());
    }

private:
    struct Values {
        Number value = numberOrNull(3);
        Number time = below(5);
    };
    struct Row {
        std::string key = KeyRules::anyKey();
        Values values;
        bool isDelete = oneIn(5);
        std::string flag = "unchanged";
    };
    struct Key {
        std::string name;
        std::optional<Values> stored;
        std::optional<Values> held;
        const Row* last = nullptr;
    };

    static std::string line(const Values& values) { return spelt(values.value) + ',' + spelt(values.time); }
    std::string columns() const { return storesTime_ ? R"("columns": ["v", "t"])" : R"("columns": ["v"])"; }

    Key* find(const std::string& name) {
        const auto found = std::ranges::find_if(keys_, [&](const Key& key) { return rules_.match(name, key.name); });
        return found == keys_.end() ? nullptr : &*found;
    }

    std::string flagOfChange(const std::optional<Values>& before, const std::optional<Values>& after) const {
        if (before && after) {
            return before->value != after->value || (storesTime_ && before->time != after->time) ? "update"
                                                                                                 : "unchanged";
        }
        return before ? "delete" : after ? "insert" : "unchanged";
    }
    std::string netFlag(const Key& key) const { return flagOfChange(key.stored, key.held); }

    void apply(Row& row) {
        Key& key = *find(row.key);
        key.last = &row;
        const std::optional<Values> before = key.held;
        const bool isStale = isOrdered_ && storesTime_ && before && row.values.time < before->time;
        if (ignoresNulls_ && before && !row.values.value && (isStale || !row.isDelete)) {
            row.values.value = before->value;
        }
        if (!isStale) {
            key.held = row.isDelete ? std::nullopt : std::optional(row.values);
            row.flag = flagOfChange(before, key.held);
        }
    }

    void applyAll() {
        std::vector<Row*> order;
        for (Row& row : input_) {
            order.push_back(&row);
            if (find(row.key) == nullptr) {
                keys_.push_back({row.key});
            }
        }
        std::ranges::stable_sort(order, {}, [&](const Row* row) { return isOrdered_ ? row->values.time : Number(); });
        for (Row* row : order) {
            apply(*row);
        }
        for (Key& key : keys_) {
            key.held = isSnapshot_ && key.last == nullptr ? std::nullopt : key.held;
        }
    }

    KeyRules rules_;
    bool isOrdered_ = oneIn(2);
    bool storesTime_ = oneIn(2);
    bool ignoresNulls_ = oneIn(3);
    bool isSnapshot_ = oneIn(3);
    bool passesLast_ = oneIn(3);
    std::vector<Key> keys_;
    std::vector<Row> input_;
};

/// Writes the model's rows, and returns the source `in`.
std::string prepare(const Workspace& workspace, const ChangeModel& model) {
    workspace.write("in.csv", model.input());
    workspace.write("ref.csv", model.reference());
    RC_LOG() << model.lookupSettings() << '\n' << model.input() << model.reference();
    return csvSource("in", R"("types": {"v": "integer", "t": "integer"})");
}

void loadsAsTheModel(Workspace& workspace, const std::function<Words(const ChangeModel&)>& nodesFor) {
    holdsOnRandomRows(workspace.tuning, [&] {
        const ChangeModel model;
        workspace.reset();
        const std::string source = prepare(workspace, model);
        workspace.setJob({csvSource("ref", R"("types": {"v": "integer", "t": "integer"})"), tableTarget("t", "ref")});
        RC_ASSERT(workspace.run().starts_with("done"));
        Words nodes = nodesFor(model);
        nodes.push_back(source);
        workspace.setJob(nodes);
        const std::string result = workspace.run();
        return std::pair(result + '\n' + workspace.sql(model.tableQuery()), Expected(model.loaded()));
    });
}

} // namespace

void ModelsTest::staticLookup() {
    matchesNestedLoop(*this, false);
}

void ModelsTest::rangeLookup() {
    matchesNestedLoop(*this, true);
}

void ModelsTest::dynamicLookup() {
    holdsOnRandomRows(tuning, [&] {
        ChangeModel model;
        setJob({prepare(*this, model), csvSource("ref"), lookup("dynamic", model.lookupSettings())});
        return std::pair(preview("find"), Expected(model.flagged()));
    });
}

void ModelsTest::upsert() {
    loadsAsTheModel(*this, [](const ChangeModel& model) {
        return Words{tableTarget("t", "in", R"("mode": "upsert", )" + model.settings())};
    });
}

void ModelsTest::flagsAfterDynamicLookup() {
    loadsAsTheModel(*this, [](const ChangeModel& model) {
        return Words{tableSource("ref", "t"), lookup("dynamic", model.lookupSettings()),
                     tableTarget("t", "find", R"("mode": "flags", )" + model.flagsSettings())};
    });
}

QTEST_GUILESS_MAIN(ModelsTest)
#include "models_test.moc"
