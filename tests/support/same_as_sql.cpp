#include "tests/support/same_as_sql.h"

#include "core/base/text.h"
#include "tests/support/random_expressions.h"

#include <fmt/core.h>

namespace mw::test {
namespace {

/// Returns the file, and the node that reads it.
std::pair<std::string, std::string> randomRows(Maker& maker) {
    Words names{"k"};
    Words types{R"("k": "integer")"};
    Words rows(30);
    for (const Sort& sort : sorts()) {
        for (std::size_t at = 0; at < sort.columns.size(); ++at) {
            QString type = QString::fromStdString(sort.types[at]).section(' ', 0, 0);
            type.replace("bigint", "integer").replace("numeric", "decimal").replace("float8", "float");
            const int scale = type.startsWith("decimal(") ? type.section(',', 1).chopped(1).toInt() : INT16_MAX;
            names.push_back(sort.columns[at]);
            types.push_back(fmt::format(R"("{}": "{}")", sort.columns[at], type.toStdString()));
            for (std::string& row : rows) {
                std::string value = maker.oneOf(sort.values);
                std::ranges::replace(value, '\'', '"');
                const std::size_t point = std::min(value.find('.'), value.size());
                row += ',' + (maker.oneIn(8) ? "" : value.substr(0, point + 1 + (type == "decimal" ? 16 : scale)));
            }
        }
    }
    std::string file = joined(names, ",") + '\n';
    for (std::size_t row = 0; row < rows.size(); ++row) {
        file += std::to_string(row) + rows[row] + '\n';
    }
    return {file, csvSource("in", R"("types": {)" + joined(types) + '}')};
}

} // namespace

SameAsSqlTest::Both SameAsSqlTest::previewBoth(const std::string& port) {
    given["run_time"] = "2024-02-29 12:34:56.789";
    tuning.pushesDown = false;
    std::string local = preview(port);
    tuning.pushesDown = true;
    return {std::move(local), preview(port)};
}

SameAsSqlTest::Both SameAsSqlTest::valuesOf(const Words& source, const std::string& expression) {
    Words nodes = source;
    nodes.insert(nodes.end(), {node("made", "derive",
                                    R"("input": "in", "max_rejects": "100%", "columns": [{"name": "v", "value": )" +
                                        json(expression) + "}]"),
                               node("all", "union", R"("input": ["made", "made.rejected"])"),
                               node("shown", "select", R"("input": "all", "columns": ["k", "v", "reject_reason"])")});
    setJob(nodes);
    return previewBoth("shown");
}

bool SameAsSqlTest::agree(const std::string& subject, const Both& both) {
    if (both.local == both.pushed && !both.local.starts_with("refused")) {
        return true;
    }
    const auto apart = [](const std::string& one, const std::string& other) {
        QStringList lines = QString::fromStdString(one).split('\n');
        lines.removeIf([&](const QString& line) {
            return one != other && QString::fromStdString(other).split('\n').contains(line);
        });
        return lines.mid(0, 3).join(" | ").toStdString();
    };
    fmt::print(stderr, "{}\n  locally: {}\n  as SQL:  {}\n", subject, apart(both.local, both.pushed),
               apart(both.pushed, both.local));
    return false;
}

int SameAsSqlTest::compareRandomExpressions(int count, const std::function<bool(const Both&)>& mayDiffer) {
    Maker maker(qEnvironmentVariableIntValue("MAPWRIGHT_SEED"));
    const auto [file, source] = randomRows(maker);
    write("in.csv", file);
    int compared = 0;
    int different = 0;
    for (int left = std::max(count, qEnvironmentVariableIntValue("MAPWRIGHT_EXPRESSIONS")); left > 0; --left) {
        const std::string expression = maker.expression(maker.oneOf(std::string_view("iinnnfsssbbdtz")), 3, false);
        if (const Both both = valuesOf({source}, expression); !mayDiffer(both)) {
            ++(agree(expression, both) ? compared : different);
        }
    }
    expect(std::to_string(different), "0");
    return compared;
}

} // namespace mw::test
