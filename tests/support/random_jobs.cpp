#include "tests/support/random_jobs.h"

#include "tests/support/workspace.h"

#include <fmt/core.h>

namespace mw::test {

RandomJob::RandomJob(const std::string& kind, unsigned seed) : random_(seed) {
    const bool isLookup = kind == "lookup" || kind == "dynamic";
    const bool keepsRejects = chance(70);
    hasNullKeys_ = keepsRejects && chance(30);
    hasLooseKeys_ = chance(25);
    readsTable_ = !hasLooseKeys_ && chance(20);
    firstNight_ = chance(50) ? 4 : 20;
    flags_ = kind == "flags" || chance(50) ? Words() : Words{"", "", "insert", "update", "delete"};
    isInOrder_ = seed % 4 == 3;
    const std::string types = R"("types": {"at": "date", "n": "integer"})";
    nodes_ = {readsTable_ ? tableSource("in", "staged") : csvSource("in", types)};
    std::string input = "in";
    if (isLookup) {
        nodes_.push_back(csvSource("ref", R"("types": {"sk": "integer", "at": "date"})"));
    } else if (kind == "flags") {
        nodes_.push_back(tableSource("ref", "it"));
        nodes_.push_back(node(input = "flag", "dynamic_lookup",
                              R"("input": "in", "reference": "ref", "keys": ["k"], "columns": ["a", "b"])" +
                                  perhaps(50, R"("order_by": "at")") + perhaps(30, R"("pass": "last")") +
                                  perhaps(30, R"("full_snapshot": true)")));
        hasNullKeys_ = false;
        setUp_ = "CREATE TABLE it (k text PRIMARY KEY, a text, b text)";
    }
    const std::string settings = settingsOf(kind);
    ordersItsRows_ = kind != "flags" && (kind != "upsert" || settings.find("full_snapshot") == std::string::npos);
    const std::string type = kind == "lookup"
                                 ? (settings.find("\"at\"") == std::string::npos ? "static_lookup" : "range_lookup")
                             : kind == "dynamic"                   ? "dynamic_lookup"
                             : kind == "upsert" || kind == "flags" ? "table_target"
                                                                   : kind + "_target";
    nodes_.push_back(node("it", type,
                          fmt::format(R"("input": "{}", {}, "max_rejects": 100, {}{})", input,
                                      isLookup ? R"("reference": "ref")" : R"("connection": "dw", "table": "it")",
                                      settings, keyRules())));
    for (const auto& [port, isWired] :
         {std::pair{"out", isLookup || chance(70)}, {"rejected", keepsRejects}, {"table", !isLookup && chance(30)}}) {
        if (isWired) {
            nodes_.push_back(csvTarget(std::string("from_") + port, std::string("it.") + port));
        }
    }
    if (kind == "dimension" && settings.find("infer") != std::string::npos) {
        nodes_.push_back(csvSource("ref"));
    }
}

std::string RandomJob::oneOf(const Words& choices) {
    return choices[std::uniform_int_distribution<std::size_t>(0, choices.size() - 1)(random_)];
}

std::string RandomJob::keyRules() {
    return (hasLooseKeys_ ? perhaps(70, R"("ignore_case": true)") + perhaps(70, R"("trim": true)") : "") +
           (hasNullKeys_ ? perhaps(50, R"("match_nulls": true)") : "");
}

std::string RandomJob::day() {
    return fmt::format("2024-01-{:02}", std::uniform_int_distribution(1, 9)(random_));
}

std::string RandomJob::lookupSettings() {
    std::string settings =
        fmt::format(R"("keys": {}, "returns": ["sk", {{"from": "a", "to": "found"}}], "on_multiple": "{}")",
                    oneOf({R"(["k"])", R"(["k"])", R"(["k", "b"])", "[]"}),
                    oneOf({"fail", "first", "last", "all", "first", "last"}));
    settings += chance(30) ? R"(, "on_no_match": "split")" : perhaps(50, R"("defaults": {"sk": -1, "found": "none"})");
    settings += perhaps(30, R"("flag": true)");
    if (chance(60)) {
        settings += fmt::format(R"(, "at": "at", "from": "at", "bounds": "{}")", oneOf({"[)", "[]", "(]", "()"}));
        settings += perhaps(60, R"("to": "until")");
    }
    return settings;
}

std::string RandomJob::dimensionSettings() {
    std::string settings = R"("keys": ["k"], "history": ["a"])";
    for (const auto& [percent, setting] :
         std::initializer_list<std::pair<int, const char*>>{{85, R"("effective": "at")"},
                                                            {30, R"("full_snapshot": true)"},
                                                            {30, R"("open_end": "9999-12-31")"},
                                                            {30, R"("current_flag": "is_current")"},
                                                            {20, R"("last_seen": null)"},
                                                            {40, R"("carry": ["n"])"}}) {
        settings += perhaps(percent, setting);
    }
    if (chance(50)) {
        settings += R"(, "overwrite": ["b"])" + perhaps(50, R"("previous": {"b": "old_b"})");
        settings += perhaps(50, R"("overwrite_scope": "current")");
    } else {
        settings += perhaps(20, R"("fixed": ["b"])");
    }
    if (chance(85)) {
        settings += R"(, "surrogate_key": "sk")" + perhaps(25, R"("unknown": {"sk": -1, "k": "k3", "a": "x"})");
    }
    if (chance(40)) {
        settings += R"(, "first_from": "1900-01-01")" + perhaps(50, R"("infer": "ref", "inferred_flag": "inferred")");
    }
    return settings;
}

std::string RandomJob::settingsOf(const std::string& kind) {
    std::string settings;
    const auto perhapsEach = [&](const Words& choices) {
        for (const std::string& choice : choices) {
            settings += perhaps(45, choice);
        }
    };
    if (kind == "dynamic") {
        settings = R"("keys": ["k"], "columns": )" + oneOf({R"(["a"])", R"(["a", "b"])", R"(["a", "at"])"});
        perhapsEach({R"("order_by": "at")", R"("surrogate_key": "sk")", R"("pass": "last")", R"("ignore_nulls": true)",
                     R"("old_prefix": "old_")", R"("full_snapshot": true)"});
    } else if (kind == "upsert") {
        settings = R"("mode": "upsert", "keys": ["k"], )" +
                   oneOf({R"("columns": ["a", "b"])", R"("columns": ["a", "at"], "carry": ["b"])",
                          R"("columns": ["a"], "carry": ["at", "n"])"});
        perhapsEach({R"("order_by": "at")", R"("surrogate_key": "sk")", R"("ignore_nulls": true)",
                     R"("full_snapshot": true)", R"("deleted_flag": "gone")"});
    } else if (kind == "hub") {
        settings = R"("key": "sk", "keys": )" + oneOf({R"(["k"])", R"(["k", "a"])"});
        perhapsEach({R"("hash": ")" + oneOf({"exact", "automate_dv", "datavault4dbt"}) + '"',
                     R"("load_time": {"from": "at", "to": "loaded"})",
                     R"("record_source": {"from": "b", "to": "source"})", R"("last_seen": "seen")",
                     R"("last_missed": "missed")"});
    } else if (kind == "satellite") {
        settings = R"("keys": ["k"], "columns": ["a"])" + perhaps(85, R"("load_time": {"from": "at", "to": "loaded"})");
        perhapsEach({R"("record_source": {"from": "b", "to": "source"})", R"("hashdiff": "diff")"});
    } else {
        settings = kind == "flags"    ? R"("mode": "flags", "keys": ["k"], "columns": ["a", "b"])"
                   : kind == "lookup" ? lookupSettings()
                                      : dimensionSettings();
    }
    return settings;
}

std::string RandomJob::nextInput() {
    Words keys{"k1", "k2", "k3", "k4"};
    keys = hasLooseKeys_ ? Words{"k1", "K1", "k1 ", "ké", "KÉ", "k3", "k4"} : keys;
    keys.resize(keys.size() + (hasNullKeys_ ? 1 : 0));
    std::string rows = flags_.empty() ? "k,a,b,at,n\n" : "k,a,b,at,n,row_flag\n";
    for (int row = std::uniform_int_distribution(1, readsTable_ ? 4 : 14)(random_); row > 0; --row) {
        for (const std::string& field :
             {oneOf(keys), oneOf({"x", "x", "y", "y", "z", ""}), oneOf({"p", "p", "p", "q", ""}),
              isInOrder_ ? fmt::format("{}-01-01", 1950 + ++lastDay_) : day()}) {
            rows += field + ',';
        }
        rows += std::to_string(night_ * 100 + row) + (flags_.empty() ? "" : ',' + oneOf(flags_)) + '\n';
    }
    return rows;
}

std::string RandomJob::nextReference() {
    std::string rows = "sk,k,a,b,at,until\n";
    int number = 0;
    const bool repeats = std::ranges::any_of(
        nodes_, [](const std::string& each) { return each.find("on_multiple") != std::string::npos; });
    for (const char* key : {"k1", "k2", "k5", "", "KÉ", "k6"}) {
        for (bool again = chance(70); again; again = repeats && chance(50)) {
            rows += fmt::format("{},{}", number += 3, key);
            for (const std::string& field :
                 {oneOf({"x", "y", ""}), oneOf({"p", "q"}), chance(85) ? day() : "", chance(70) ? day() : ""}) {
                rows += ',' + field;
            }
            rows += '\n';
        }
    }
    return rows;
}

std::string RandomJob::nextRunTime() {
    return fmt::format("2024-01-{:02}", firstNight_ + night_++ + (chance(15) ? -2 : 0));
}

} // namespace mw::test
