// Which columns of a source are likely its key, and which the time of its changes.
#include "ui/load_as/key_proposal.h"

#include "core/base/text.h"
#include "core/engine/run.h"
#include "core/values/batch.h"
#include "core/values/flag.h"
#include "core/values/print.h"

#include <QHash>
#include <QRegularExpression>

#include <fmt/format.h>

#include <algorithm>

namespace mw {
namespace {

constexpr std::size_t sampledRows = 20'000;
constexpr std::size_t sampledCells = 2'000'000;
constexpr std::size_t mostKeys = 3;

struct Sampled {
    Field field;
    /// Of each row's value.
    std::vector<std::size_t> hashes;
    std::size_t nulls = 0;
};

using Picked = std::vector<const Sampled*>;

std::vector<Sampled> sample(const Request& request, const std::string& source, SourceCache* cache) {
    std::vector<Sampled> columns;
    PreviewOptions options{.port = Wire{source}, .cache = cache};
    options.onColumns = [&](const Schema& schema) {
        std::ranges::transform(schema.fields, std::back_inserter(columns),
                               [](const Field& field) { return Sampled{field}; });
    };
    options.onRows = [&](const Batch& batch) {
        for (std::size_t at = 0; at < columns.size(); ++at) {
            for (const Value value : std::span(batch.columns[at], batch.rows)) {
                columns[at].hashes.push_back(std::hash<std::string>()(print(value, columns[at].field.type)));
                columns[at].nulls += value.isNull() ? 1 : 0;
            }
        }
        return !columns.empty() && columns[0].hashes.size() < std::min(sampledRows, sampledCells / columns.size());
    };
    preview(request, options);
    return columns;
}

std::size_t distinctRows(const Picked& columns) {
    std::vector<std::size_t> hashes(columns.front()->hashes.size());
    for (const Sampled* column : columns) {
        std::ranges::transform(hashes, column->hashes, hashes.begin(),
                               [](std::size_t seed, std::size_t hash) { return qHashMulti(0, seed, hash); });
    }
    std::ranges::sort(hashes);
    return hashes.size() - std::ranges::unique(hashes).size();
}

/// Tries the pattern on the name's words in lower case: "CustomerID" and "customer_id" are both "customer id".
bool isNamed(const Sampled& column, const QRegularExpression& pattern) {
    static const QRegularExpression gap(R"((?<=\p{Ll})(?=\p{Lu})|[\s_.-]+)");
    return pattern.match(QString::fromStdString(column.field.name).replace(gap, " ").trimmed().toLower()).hasMatch();
}

bool isNamedAsKey(const Sampled& column) {
    static const QRegularExpression pattern(R"(\b(id|key|code|no|nr|num|number|sku|uuid|guid|symbol|isin|ean)$|^id\b)");
    return isNamed(column, pattern);
}

/// Only by its name: a date of birth is as full and as varied as a time of change.
bool isTimeOfChange(const Sampled& column) {
    static const QRegularExpression pattern(
        R"(\b(chang|updat|modif|effective|valid from|as ?of|staged|loaded|load d|extract|snapshot))");
    return column.field.type.isTime() && column.nulls == 0 && isNamed(column, pattern);
}

/// The likeliest first.
Picked candidatesOf(const std::vector<Sampled>& columns) {
    std::multimap<double, const Sampled*, std::greater<>> byScore;
    for (std::size_t at = 0; at < columns.size(); ++at) {
        const Sampled& column = columns[at];
        const Type type = column.field.type;
        const auto rows = static_cast<double>(std::max<std::size_t>(column.hashes.size(), 1));
        if ((type.isTextual() || type.kind == Kind::Integer || isNamedAsKey(column)) &&
            !sameName(column.field.name, flagColumnName)) {
            const double score = (isNamedAsKey(column) ? 1 : 0) + static_cast<double>(distinctRows({&column})) / rows +
                                 0.6 / static_cast<double>(at + 1) - (column.nulls > 0 ? 0.4 : 0) -
                                 static_cast<double>(column.nulls) / rows;
            byScore.emplace(score, &column);
        }
    }
    Picked candidates(byScore.size());
    std::ranges::transform(byScore, candidates.begin(), [](const auto& entry) { return entry.second; });
    return candidates;
}

std::string describeKeys(const std::vector<Sampled>& columns, const std::vector<std::string>& keys, bool areProposed,
                         bool hasTime) {
    Picked picked;
    for (const Sampled& column : columns) {
        if (std::ranges::count(keys, column.field.name) > 0) {
            picked.push_back(&column);
        }
    }
    if (picked.empty()) {
        return "No column looks like a key. Tick those that say whose row it is.";
    }
    const auto values = static_cast<std::int64_t>(distinctRows(picked));
    const auto rows = static_cast<std::int64_t>(picked.front()->hashes.size());
    return fmt::format("{}: {} ({} in {}).{}", areProposed ? "Proposed" : "Ticked", joined(keys, " and "),
                       counted(values, "value"), counted(rows, "row"),
                       values < rows && !hasTime
                           ? " Keys repeat, so choose when each row changed, or only a key's last row is kept."
                           : "");
}

} // namespace

KeyProposal proposeKeys(const Request& request, const std::string& source, SourceCache* cache) {
    const auto sampled = std::make_shared<const std::vector<Sampled>>(sample(request, source, cache));
    const std::vector<Sampled>& columns = *sampled;
    const Picked candidates = candidatesOf(columns);
    if (candidates.empty()) {
        return {.describe = [sampled](const std::vector<std::string>& ticked, bool hasTime) {
            return describeKeys(*sampled, ticked, false, hasTime);
        }};
    }
    const std::size_t rows = columns.front().hashes.size();
    KeyProposal proposal;
    const auto time = std::ranges::find_if(columns, isTimeOfChange);
    const auto isUnique = [&](Picked keys) {
        if (time != columns.end()) {
            keys.push_back(&*time);
        }
        return distinctRows(keys) == rows;
    };
    // A further column joins only if its name says so: any value that changes would tell the rows of one key apart.
    Picked keys{candidates.front()};
    for (const Sampled* next : candidates) {
        Picked wider = keys;
        wider.push_back(next);
        if (keys.size() < mostKeys && isNamedAsKey(*next) && !isUnique(keys) &&
            distinctRows(wider) > distinctRows(keys)) {
            keys = wider;
        }
    }
    keys.resize(isUnique(keys) ? keys.size() : 1);
    std::ranges::sort(keys);
    std::ranges::transform(keys, std::back_inserter(proposal.keys), [](const Sampled* key) { return key->field.name; });
    proposal.changedAt = time != columns.end() ? time->field.name : "";
    proposal.describe = [sampled, proposed = proposal.keys](const std::vector<std::string>& ticked, bool hasTime) {
        return describeKeys(*sampled, ticked.empty() ? proposed : ticked, ticked.empty() || ticked == proposed,
                            hasTime);
    };
    return proposal;
}

} // namespace mw
