// mapwright preview
#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/files/csv_format.h"
#include "core/nodes/why/explain.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>

namespace mw::cli {
namespace {

using Previewer = Report (*)(const Request&, const PreviewOptions&);

Report previewAsTable(Previewer look, const Request& request, PreviewOptions options, std::size_t limit) {
    std::optional<PreviewRows> rows;
    ProgressBar bar;
    options.oldValues = true;
    options.onProgress = [&](const Report& now) { bar.show(now); };
    options.onColumns = [&](const Schema& schema) { rows.emplace(schema); };
    options.onRows = [&](const Batch& batch) {
        rows->add(batch);
        return rows->size() <= limit;
    };
    Report report = look(request, options);
    bar.clear();
    if (rows && (report.status == Report::Status::Done || rows->size() > 0)) {
        const auto shown = std::min(rows->size(), limit);
        printTable(*rows, shown, look == previewWithReasons);
        const std::string count = counted(static_cast<std::int64_t>(shown), "row");
        if (report.status == Report::Status::Done) {
            fmt::print("{}\n", rows->size() > limit ? "The first " + count + ". --limit shows more." : count + '.');
        }
    }
    return report;
}

Report previewAsCsv(Previewer look, const Request& request, PreviewOptions options, std::size_t limit) {
    std::vector<Type> types;
    int error = 0;
    const auto put = [&](std::string_view text) {
        if (error == 0 &&
            (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)) {
            error = errno;
        }
    };
    options.onColumns = [&](const Schema& schema) {
        types = schema.types();
        put(formatCsvHeader(schema.names(), {}));
    };
    options.onRows = [&](const Batch& batch) {
        Arena arena;
        const std::size_t count = std::min(batch.rows, limit);
        put(formatCsv(batch.columns, types, count, {}, arena));
        limit -= count;
        return limit > 0 && error == 0;
    };
    Report report = look(request, options);
    // A reader such as head closes the pipe when it has seen enough.
    if (error != 0 && error != EPIPE) {
        throw Failure(fmt::format("Cannot write the rows to standard output: {}.", std::strerror(error)));
    }
    return report;
}

} // namespace

int previewCommand(const Arguments& arguments) {
    if (arguments.profile) {
        return profileCommand(arguments);
    }
    constexpr std::int64_t rowsOnTerminal = 100;
    const Request request = requestFor(arguments.jobs[0], arguments);
    const PreviewOptions options{.tuning = {.threads = arguments.threads, .pushesDown = arguments.pushesDown},
                                 .port = Wire::parse(arguments.port)};
    const Previewer look = arguments.explains ? previewWithReasons : preview;
    const Report report =
        isTerminal(stdout)
            ? previewAsTable(look, request, options, arguments.limit.value_or(rowsOnTerminal))
            : previewAsCsv(look, request, options, arguments.limit.value_or(std::numeric_limits<std::int64_t>::max()));
    printFaults(arguments.jobs[0], report.faults);
    return exitStatusOf(report);
}

} // namespace mw::cli
