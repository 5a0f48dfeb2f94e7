// What dimensions, satellites, hubs and links promise for any rows. MAPWRIGHT_TEST_SEEDS=N tries more of them.
#include "tests/support/history_test.h"

#include <fmt/ranges.h>

#include <random>
#include <set>

using namespace mw;
using namespace mw::test;

namespace {

struct Change {
    std::string id;
    int day = 0;
    std::string city;
    std::string mail;
    bool isDelete = false;
};
using Load = std::vector<Change>;
using Row = std::map<std::string, std::string>;
using Rows = std::vector<Row>;

constexpr int days = 8;
constexpr const char* header = "id,at,city,mail,row_flag";

std::string dateOf(int day) {
    return fmt::format("2024-01-{:02}", day);
}

std::string csvOf(const Load& load) {
    std::string rows;
    for (const Change& row : load) {
        rows += fmt::format("{},{},{},{},{}\n", row.id, dateOf(row.day), row.city, row.mail,
                            row.isDelete ? "delete" : "insert");
    }
    return rows;
}

Words split(const std::string& text, char mark) {
    Words parts;
    for (const QString& part : QString::fromStdString(text).split(mark)) {
        parts.push_back(part.toStdString());
    }
    return parts;
}

Words linesOf(const std::string& text) {
    Words lines = split(text, '\n');
    lines.pop_back();
    return lines;
}

std::string withoutHeader(const std::string& csv) {
    return plain(csv.substr(csv.find('\n') + 1));
}

/// Each key's last row up to that day.
std::map<std::string, Change> newestOf(const Load& rows, int day = days) {
    std::map<std::string, Change> newest;
    for (const Change& row : rows) {
        if (row.day <= day && row.day >= newest[row.id].day) {
            newest[row.id] = row;
        }
    }
    return newest;
}

/// Whether this delete has ended a version, and the key has no other that could overtake it.
bool isRemembered(const Change& removal, const Load& all, const Rows& versions) {
    return std::ranges::count_if(all, [&](const Change& row) { return row.id == removal.id && row.isDelete; }) == 1 &&
           std::ranges::any_of(versions, [&](const Row& row) {
               return row.at("id") == removal.id && row.at("valid_to") == dateOf(removal.day);
           });
}

/// The standard's distributions differ between libraries, so a seed gives the same rows only without them.
class Dice {
public:
    explicit Dice(int seed) : random_(seed) {}

    int below(int end) { return static_cast<int>(random_() % end); }
    bool oneIn(int chances) { return below(chances) == 0; }
    std::string anyOf(const Words& words) { return words[random_() % words.size()]; }

    Load rows(bool hasDeletes) {
        Load rows(2 + below(11));
        for (Change& row : rows) {
            row = {anyOf({"a", "a", "b"}), 1 + below(days), anyOf({"x", "x", "y", "y", ""}), anyOf({"m", "n", ""}),
                   hasDeletes && oneIn(4)};
        }
        return rows;
    }

    /// With `keepsTies`, the rows of one day stay together.
    std::vector<Load> anyLoads(const Load& rows, bool keepsTies) {
        std::vector<int> loadOfDay(days + 1);
        std::ranges::generate(loadOfDay, [&] { return below(4); });
        std::vector<Load> loads(4);
        for (const Change& row : rows) {
            loads[keepsTies ? loadOfDay[row.day] : below(4)].push_back(row);
        }
        std::erase_if(loads, [](const Load& load) { return load.empty(); });
        return loads;
    }

    std::vector<Load> loadsInTimeOrder(const Load& rows) {
        std::vector<Load> loads;
        for (int first = 1; first <= days;) {
            const int end = first + 1 + below(3);
            std::ranges::copy_if(rows, std::back_inserter(loads.emplace_back()),
                                 [&](const Change& row) { return row.day >= first && row.day < end; });
            first = end;
        }
        return loads;
    }

private:
    std::mt19937 random_;
};

struct Dimension {
    explicit Dimension(Dice& dice)
        : overwrites(!dice.oneIn(3)), keepsPrevious(overwrites && dice.oneIn(2)), overwritesAll(!dice.oneIn(3)),
          hasFlag(dice.oneIn(2)), firstFrom(dice.anyOf({"", "1900-01-01"})), openEnd(dice.anyOf({"", "9999-12-31"})) {}

    std::string settings() const {
        return std::string(R"(, "max_rejects": "100%")") + (overwrites ? R"(, "overwrite": ["mail"])" : "") +
               (keepsPrevious ? R"(, "previous": {"mail": "old_mail"})" : "") +
               (overwritesAll ? "" : R"(, "overwrite_scope": "current")") +
               (hasFlag ? R"(, "current_flag": "live")" : "") +
               (firstFrom.empty() ? "" : R"(, "first_from": )" + json(firstFrom)) +
               (openEnd.empty() ? "" : R"(, "open_end": )" + json(openEnd));
    }
    std::string valuesOf(const Change& row) const { return row.city + '/' + (overwrites ? row.mail : ""); }

    bool overwrites;
    bool keepsPrevious;
    bool overwritesAll;
    bool hasFlag;
    std::string firstFrom;
    std::string openEnd;
};

} // namespace

class HistoryPropertiesTest : public HistoryTest {
    Q_OBJECT

private slots:
    void dimensionInOneLoadOrInTimeOrder();
    void dimensionInAnyOrder();
    void dimensionFromSnapshots();
    void satelliteInOneLoadOrInTimeOrder();
    void satelliteInAnyOrder();
    void hubsAndLink();

private:
    /// Stops at the first seed that fails, and tells its loads.
    void forSeeds(const std::function<void(Dice&)>& property) {
        const int more = qEnvironmentVariableIntValue("MAPWRIGHT_TEST_SEEDS");
        for (int seed = 1; seed <= (driver() == "sqlite" ? std::max(more, 40) : 2); ++seed) {
            Dice dice(seed + (driver() == "sqlite" ? 0 : 100 * static_cast<int>(driver().size())));
            tuning = {1 + dice.below(2), std::size_t{1} << dice.below(5)};
            story_.clear();
            property(dice);
            if (QTest::currentTestFailed()) {
                fmt::print(stderr, "seed {}\n{}", seed, story_);
                return;
            }
        }
    }

    void start(const std::string& kind, const std::string& settings) {
        reset();
        setTarget(kind, header, settings, {csvTarget("passed", "t"), csvTarget("rejects", "t.rejected")});
        order_ = kind == "dimension" ? "id, valid_from" : "id, load_dttm";
        table_.clear();
        story_ += settings + '\n';
    }

    /// Runs a load, which must do as its previews said, and then again, which must do nothing.
    Rows apply(const Load& load) {
        feed(csvOf(load));
        const std::string out = preview("t");
        const std::string table = preview("t.table");
        const std::string changes = preview("t.changes");
        const std::string result = run();
        story_ += "load\n" + csvOf(load);
        if (!result.starts_with("done")) {
            expect(result, "done");
            return {};
        }
        const std::string before = std::exchange(table_, stored("SELECT * FROM t ORDER BY " + order_));
        story_ += "gives " + table.substr(0, table.find('\n') + 1) + table_;
        expect(read("passed.csv"), out);
        expect(withoutHeader(table), table_);
        checkChanges(before, withoutHeader(changes), result);
        expect(run(), "done t +0 ~0 -0");
        Rows rows;
        const Words names = split(linesOf(table)[0], ',');
        for (const std::string& line : linesOf(table_)) {
            Row& row = rows.emplace_back();
            for (const std::string& value : split(line, ',')) {
                row.emplace(names.at(row.size()), value);
            }
        }
        return rows;
    }

    void checkChanges(const std::string& before, const std::string& changes, const std::string& result) {
        const Words old = linesOf(before);
        const Words now = linesOf(table_);
        Words changed;
        std::ranges::copy_if(now, std::back_inserter(changed),
                             [&](const std::string& line) { return std::ranges::count(old, line) == 0; });
        Words shown = linesOf(changes);
        std::size_t inserts = 0;
        for (std::string& line : shown) {
            inserts += line.ends_with(",insert") ? 1 : 0;
            line.resize(line.rfind(','));
        }
        expect(fmt::to_string(fmt::join(shown, "\n")), fmt::to_string(fmt::join(changed, "\n")));
        expect(result, fmt::format("done t +{} ~{} -0", inserts, changed.size() - inserts));
        QCOMPARE(old.size() + inserts, now.size());
    }

    /// Applies the load, and checks what holds of any dimension. Returns each live key's values.
    Row applyTo(const Dimension& dimension, const Load& load, Rows& versions) {
        const Rows before = std::exchange(versions, apply(load));
        for (const Row& old : before) {
            const auto isIt = [&](const Row& row) {
                return row.at("sk") == old.at("sk") && row.at("id") == old.at("id");
            };
            expect(std::to_string(std::ranges::count_if(versions, isIt)), "1");
        }
        Row current;
        Row ends;
        for (Row row : versions) {
            const std::string id = row["id"];
            const bool isOpen = row["valid_to"] == dimension.openEnd;
            const std::string end = isOpen ? "9999" : row["valid_to"];
            expect(row["valid_from"] >= end ? "empty" : row["valid_from"] < ends[id] ? "overlapping" : "", "");
            if (!dimension.firstFrom.empty() && ends[id].empty()) {
                expect(row["valid_from"], dimension.firstFrom);
            }
            expect(row["live"], !dimension.hasFlag ? "" : isOpen ? "1" : "0");
            ends[id] = end;
            if (isOpen) {
                current[id] = row["city"] + '/' + row["mail"];
            }
        }
        return current;
    }

    static std::string cityOn(int day, const std::string& id, const Rows& rows, const std::string& from) {
        std::string city = "none";
        for (Row row : rows) {
            const std::string start = row.contains("first_seen") ? row["first_seen"] : row[from];
            if (row["id"] == id && start <= dateOf(day)) {
                city = row["valid_to"].empty() || row["valid_to"] > dateOf(day) ? row["city"] : "none";
            }
        }
        return city;
    }

    static void checkEveryDay(const Load& load, const Rows& rows, const std::string& from) {
        for (int day = 1; day <= days; ++day) {
            for (const auto& [id, row] : newestOf(load, day)) {
                expect(cityOn(day, id, rows, from), row.isDelete ? "none" : row.city);
            }
        }
    }

    static std::string unnumbered(Rows rows) {
        std::string text;
        for (Row& row : rows) {
            row.erase("sk");
            for (const auto& [name, value] : row) {
                text += value + ',';
            }
            text += '\n';
        }
        return text;
    }

    std::string order_;
    std::string table_;
    std::string story_;
};

void HistoryPropertiesTest::dimensionInOneLoadOrInTimeOrder() {
    forSeeds([&](Dice& dice) {
        const Dimension dimension(dice);
        const Load rows = dice.rows(dice.oneIn(2));
        Rows atOnce;
        start("dimension", cities + dimension.settings());
        applyTo(dimension, rows, atOnce);
        checkEveryDay(rows, atOnce, "valid_from");
        Rows inTurn;
        start("dimension", cities + dimension.settings());
        for (const Load& load : dice.loadsInTimeOrder(rows)) {
            applyTo(dimension, load, inTurn);
        }
        expect(unnumbered(inTurn), unnumbered(atOnce));
    });
}

void HistoryPropertiesTest::dimensionInAnyOrder() {
    forSeeds([&](Dice& dice) {
        const Dimension dimension(dice);
        const bool hasDeletes = dice.oneIn(2);
        start("dimension", cities + dimension.settings());
        Rows versions;
        Load all;
        // A delete at a version's start is rejected, so with deletes a tie has to be settled within its load.
        for (const Load& load : dice.anyLoads(dice.rows(hasDeletes), hasDeletes)) {
            const Rows before = versions;
            Row current = applyTo(dimension, load, versions);
            all.insert(all.end(), load.begin(), load.end());
            for (const auto& [id, newest] : newestOf(all)) {
                if (!newest.isDelete) {
                    expect(current[id], dimension.valuesOf(newest));
                } else if (newestOf(load)[id].day == newest.day || isRemembered(newest, all, before)) {
                    expect(current[id], "");
                }
            }
        }
    });
}

void HistoryPropertiesTest::dimensionFromSnapshots() {
    forSeeds([&](Dice& dice) {
        const Dimension dimension(dice);
        start("dimension", cities + dimension.settings() + R"(, "full_snapshot": true)");
        Rows versions;
        int day = days;
        for (const Load& load : dice.anyLoads(dice.rows(false), false)) {
            given["run_time"] = dateOf(day += 2);
            const Row current = applyTo(dimension, load, versions);
            Row wanted;
            for (const auto& [id, newest] : newestOf(load)) {
                wanted[id] = dimension.valuesOf(newest);
            }
            expect(fmt::format("{}", current), fmt::format("{}", wanted));
            given["run_time"] = dateOf(day + 1);
            expect(run(), "done t +0 ~0 -0");
        }
    });
}

void HistoryPropertiesTest::satelliteInOneLoadOrInTimeOrder() {
    forSeeds([&](Dice& dice) {
        const Load rows = dice.rows(false);
        const std::string settings = citySatellite + (dice.oneIn(2) ? R"(, "hashdiff": "diff")" : "");
        start("satellite", settings);
        const Rows atOnce = apply(rows);
        checkEveryDay(rows, atOnce, "load_dttm");
        const auto repeats = [](const Row& one, const Row& next) {
            return one.at("id") == next.at("id") && one.at("city") == next.at("city");
        };
        QVERIFY(std::ranges::adjacent_find(atOnce, repeats) == atOnce.end());
        Rows inTurn;
        start("satellite", settings);
        for (const Load& load : dice.loadsInTimeOrder(rows)) {
            inTurn = apply(load);
        }
        expect(unnumbered(inTurn), unnumbered(atOnce));
    });
}

void HistoryPropertiesTest::satelliteInAnyOrder() {
    forSeeds([&](Dice& dice) {
        start("satellite", citySatellite);
        std::set<std::string> kept;
        Load all;
        for (const Load& load : dice.anyLoads(dice.rows(false), true)) {
            const Rows rows = apply(load);
            all.insert(all.end(), load.begin(), load.end());
            for (const auto& [id, newest] : newestOf(all)) {
                expect(cityOn(days, id, rows, "load_dttm"), newest.city);
            }
            for (const Row& row : rows) {
                kept.insert(row.at("id") + ',' + row.at("load_dttm") + ',' + row.at("city"));
            }
            QCOMPARE(kept.size(), rows.size());
        }
    });
}

void HistoryPropertiesTest::hubsAndLink() {
    forSeeds([&](Dice& dice) {
        const std::string stamps = R"(, "load_time": {"from": "at", "to": "load_dttm"}, "record_source": "mail")";
        reset();
        setTarget("hub", header, R"("keys": ["id"], "key": "id_no")" + stamps,
                  {target("hub", "u", "t", R"("keys": ["city"], "key": "city_no", "match_nulls": true)" + stamps),
                   target("link", "l", "u", R"("keys": ["id_no", "city_no"], "key": "link_no")" + stamps)});
        struct Table {
            /// Returns the key's number.
            std::string add(const std::string& key, const Change& row) {
                const auto place = std::ranges::find(keys, key) - keys.begin();
                if (place == std::ssize(keys)) {
                    keys.push_back(key);
                    rows.push_back(row);
                } else if (place >= settled && row.day < rows[place].day) {
                    rows[place] = row;
                }
                return std::to_string(place + 1);
            }
            std::string settle() {
                std::string text;
                for (settled = 0; settled < std::ssize(keys); ++settled) {
                    text += fmt::format("{},{},{},{}\n", settled + 1, keys[settled], dateOf(rows[settled].day),
                                        rows[settled].mail);
                }
                return text;
            }
            Words keys;
            Load rows;
            std::ptrdiff_t settled = 0;
        } ids, towns, links;
        for (const Load& load : dice.anyLoads(dice.rows(false), false)) {
            story_ += "load\n" + csvOf(load);
            expect(night(csvOf(load)), {"done", {}});
            for (const Change& row : load) {
                links.add(ids.add(row.id, row) + ',' + towns.add(row.city, row), row);
            }
            expect(stored("SELECT id_no, id, load_dttm, mail FROM t ORDER BY 1"), ids.settle());
            expect(stored("SELECT city_no, city, load_dttm, mail FROM u ORDER BY 1"), towns.settle());
            expect(stored("SELECT link_no, id_no, city_no, load_dttm, mail FROM l ORDER BY 1"), links.settle());
            expect(run(), "done t +0 ~0 -0 u +0 ~0 -0 l +0 ~0 -0");
        }
    });
}

QTEST_GUILESS_MAIN(HistoryPropertiesTest)
#include "history_properties_test.moc"
