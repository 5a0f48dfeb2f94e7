// mapwright preview --profile
#include "core/browse/profile.h"

#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/engine/threads.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw::cli {
namespace {

void printColumn(const ColumnProfile& column) {
    constexpr std::int64_t longestBar = 30;
    fmt::print("\n{}: {}, {}, {} distinct", printable(column.name), column.type, counted(column.nulls, "null"),
               column.distinctText());
    fmt::print("{}\n",
               column.least ? fmt::format(", from {} to {}", quote(*column.least), quote(*column.greatest)) : "");
    if (column.bars.empty()) {
        return;
    }
    const std::int64_t most = std::ranges::max(column.bars, {}, &ColumnProfile::Bar::rows).rows;
    std::vector<std::vector<std::string>> lines{{column.isHistogram        ? "  Value"
                                                 : column.choiceIsEstimate ? "  Frequent (an estimate)"
                                                                           : "  Most frequent",
                                                 "Rows", ""}};
    for (const ColumnProfile::Bar& bar : column.bars) {
        lines.push_back({"  " + bar.filter.describe(), grouped(bar.rows),
                         std::string((bar.rows * longestBar + most - 1) / most, '#')});
    }
    printColumns(lines);
}

} // namespace

int profileCommand(const Arguments& arguments) {
    std::optional<PreviewRows> rows;
    ProgressBar bar;
    PreviewOptions options{.tuning = {.threads = arguments.threads, .pushesDown = arguments.pushesDown},
                           .port = Wire::parse(arguments.port)};
    options.onProgress = [&](const Report& now) { bar.show(now); };
    options.onColumns = [&](const Schema& schema) { rows.emplace(schema); };
    options.onRows = [&](const Batch& batch) {
        rows->add(batch);
        return true;
    };
    const Report report = preview(requestFor(arguments.jobs[0], arguments), options);
    bar.clear();
    if (rows && report.status == Report::Status::Done) {
        Profile profile;
        withThreads(arguments.threads, [&] { profile = profileOf(*rows, rows->pages(), arguments.stop); });
        fmt::print("{}.\n", counted(profile.rows, "row"));
        std::ranges::for_each(profile.columns, printColumn);
    }
    printFaults(arguments.jobs[0], report.faults);
    return exitStatusOf(report);
}

} // namespace mw::cli
