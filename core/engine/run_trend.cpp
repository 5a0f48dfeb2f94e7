#include "core/engine/run_trend.h"

#include "core/base/text.h"

#include <QByteArray>

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

/// Of one flag, or of all.
std::int64_t rowsOf(const PortReport& counts, std::optional<Flag> flag) {
    return flag ? counts.flags.value_or(FlagCounts{})[static_cast<std::size_t>(*flag)] : counts.rows;
}

} // namespace

std::vector<RunFigures> figuresOf(const std::vector<PastRun>& runs, const std::string& node) {
    const auto bytes = [](const Setting& setting) { return QByteArray::fromStdString(setting.text()); };
    std::vector<RunFigures> all;
    for (const PastRun& run : runs) {
        RunFigures& figures = all.emplace_back(RunFigures{run.started, run.environment, run.summary["status"].text(),
                                                          bytes(run.summary["seconds"]).toDouble()});
        const Setting& own = run.summary["nodes"][node];
        if (figures.status != "ok" || !own["rows"].has(defaultPort)) {
            continue;
        }
        figures.counts = {bytes(own["rows"][defaultPort]).toLongLong()};
        if (own.has("flags")) {
            std::ranges::transform(allFlags, figures.counts->flags.emplace().begin(),
                                   [&](Flag flag) { return bytes(own["flags"][flagName(flag)]).toLongLong(); });
        }
    }
    std::ranges::reverse(all);
    return all;
}

std::string describeCounts(const PortReport& counts) {
    std::vector<std::string> parts;
    for (const Flag flag : allFlags) {
        if (rowsOf(counts, flag) > 0) {
            parts.push_back(fmt::format("{} {}", grouped(rowsOf(counts, flag)), flagName(flag)));
        }
    }
    return counted(counts.rows, "row") + (parts.empty() ? "" : ": " + joined(parts));
}

Verdict compareWithPast(const PortReport& preview, std::span<const RunFigures> runs, const std::string& environment) {
    constexpr std::size_t fewestRuns = 3;
    constexpr std::size_t mostRuns = 14;
    std::vector<PortReport> past;
    for (auto run = runs.rbegin(); run != runs.rend() && past.size() < mostRuns; ++run) {
        if (run->counts && run->environment == environment) {
            past.push_back(*run->counts);
        }
    }
    if (past.size() < fewestRuns) {
        return {false,
                fmt::format("The preview has {}. There are too few runs to compare it with.", describeCounts(preview))};
    }
    std::vector<std::string> oddities;
    const auto compare = [&](std::optional<Flag> flag) {
        const auto [least, most] =
            std::ranges::minmax(past, {}, [&](const PortReport& run) { return rowsOf(run, flag); });
        const std::int64_t now = rowsOf(preview, flag);
        const std::int64_t low = rowsOf(least, flag);
        const std::int64_t high = rowsOf(most, flag);
        if (2 * now < low || now > 2 * high) {
            oddities.push_back(fmt::format(
                "{}, against {}", flag ? fmt::format("{} {}", grouped(now), flagName(*flag)) : counted(now, "row"),
                low == high ? grouped(low) : grouped(low) + " to " + grouped(high)));
        }
    };
    compare({});
    std::ranges::for_each(allFlags, compare);
    if (oddities.empty()) {
        return {false,
                fmt::format("The preview is like the last {} runs, with {}.", past.size(), describeCounts(preview))};
    }
    return {true, fmt::format("The preview is unlike the last {} runs: {}.", past.size(), joined(oddities, "; "))};
}

} // namespace mw
