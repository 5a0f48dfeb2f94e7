#include "core/db/trino/trino_run.h"

#include "core/db/trino/trino_session.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QRegularExpression>
#include <QUuid>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace mw {
namespace {

using Json = nlohmann::json;

constexpr const char* timeInName = "yyyyMMddHHmmss";

std::vector<std::string> tablesStartingWith(Database& trino, const TrinoName& start) {
    std::vector<std::string> names;
    for (const auto& row : trino.rowsOf(fmt::format("SHOW TABLES FROM {} LIKE 'mw%'", start.schemaSql()))) {
        if (row.at(0).value_or("").starts_with(start.table)) {
            names.push_back(*row[0]);
        }
    }
    return names;
}

std::string noteOf(const TrinoRun& run) {
    Json note{{"catalog", run.home.catalog},
              {"schema", run.home.schema},
              {"targets", run.targets},
              {"beat", run.beat},
              {"job", run.job},
              {"input", run.input},
              {"query", run.query},
              {"done", run.isDone}};
    if (run.step) {
        note["step"] = *run.step;
    }
    return note.dump();
}

TrinoRun runOf(const std::string& start, bool isLeft, const std::string& comment) {
    const Json note = Json::parse(comment);
    return {{note.at("catalog"), note.at("schema"), start},
            isLeft,
            note.at("targets"),
            note.at("beat"),
            note.at("job"),
            note.at("input"),
            note.contains("step") ? std::optional(note["step"].get<std::size_t>()) : std::nullopt,
            note.at("query"),
            note.at("done")};
}

/// What the schema of `place` has, which may only lead to the record.
std::optional<TrinoRun> noteIn(Database& trino, const TrinoName& place) {
    for (const bool isLeft : {false, true}) {
        const TrinoName record = TrinoRun{place, isLeft}.record();
        std::optional<std::string> comment = commentOn(trino, record);
        // Trino leaves out the comment of a table that it cannot read just now, which must not pass for no run.
        if (comment.value_or("").empty() && tablesStartingWith(trino, record).empty()) {
            continue;
        }
        try {
            return runOf(place.table, isLeft, comment.value_or(""));
        } catch (const Json::exception&) {
            throw Failure(fmt::format("The comment of the work table {} cannot be read. Try again; or if no run is at "
                                      "work, drop that table.",
                                      record.sql()));
        }
    }
    return std::nullopt;
}

} // namespace

TrinoRun TrinoRun::starting(const TrinoName& schema, const std::vector<TrinoName>& written) {
    const QDateTime now = QDateTime::currentDateTimeUtc();
    TrinoRun run{.home = schema.beside(fmt::format("mw_{}_{}_", now.toString(timeInName).toStdString(),
                                                   QUuid::createUuid().toString(QUuid::Id128).left(8).toStdString())),
                 .beat = now.toSecsSinceEpoch()};
    // A comment has room for about 2,000 characters.
    for (const TrinoName& table : written) {
        run.targets.push_back(
            QCryptographicHash::hash(table.sql(), QCryptographicHash::Sha256).toHex().left(8).toStdString());
    }
    std::ranges::sort(run.targets);
    run.targets.erase(std::unique(run.targets.begin(), run.targets.end()), run.targets.end());
    return run;
}

std::optional<TrinoRun> TrinoRun::find(Database& trino, const TrinoName& place) {
    const auto run = noteIn(trino, place);
    return run && run->home != place ? noteIn(trino, run->home) : run;
}

std::string TrinoRun::time() const {
    return QDateTime::fromString(QString::fromStdString(home.table).section('_', 1, 1) + 'Z', QString(timeInName) + 't')
        .toString("yyyy-MM-dd HH:mm:ss")
        .toStdString();
}

bool TrinoRun::sharesTargetWith(const TrinoRun& other) const {
    return std::ranges::find_first_of(targets, other.targets) != targets.end();
}

void TrinoRun::announce(Database& trino, const TrinoName& schema) const {
    trino.execute(fmt::format("CREATE TABLE {} (unused integer) COMMENT {}", schema.beside(record().table).sql(),
                              quotedWith('\'', noteOf(*this))));
}

void TrinoRun::save(Database& trino) const {
    trino.execute(settingComment(record(), noteOf(*this)));
}

void TrinoRun::leave(Database& trino) {
    trino.execute(fmt::format("ALTER TABLE {} RENAME TO {}", record().sql(), TrinoRun{home, true}.record().sql()));
    isLeft = true;
}

std::vector<TrinoName> runsIn(Database& trino, const TrinoName& schema) {
    static const QRegularExpression prefix(trinoWorkPrefix);
    std::vector<TrinoName> runs;
    for (const std::string& name : tablesStartingWith(trino, schema.beside("mw_"))) {
        const TrinoName run = schema.beside(prefix.match(QString::fromStdString(name)).captured().toStdString());
        if (!run.table.empty() && std::ranges::count(runs, run) == 0) {
            runs.push_back(run);
        }
    }
    return runs;
}

void dropTablesOf(Database& trino, const TrinoName& place, bool keepsRecord) {
    std::vector<std::string> names = tablesStartingWith(trino, place);
    const auto records = std::ranges::partition(names, [&](const std::string& name) {
        return name != TrinoRun{place, false}.record().table && name != TrinoRun{place, true}.record().table;
    });
    for (const std::string& name : std::span(names.begin(), keepsRecord ? records.begin() : names.end())) {
        trino.execute("DROP TABLE IF EXISTS " + place.beside(name).sql());
    }
}

} // namespace mw
