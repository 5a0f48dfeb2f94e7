// mapwright marks
#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/nodes/sources/job_marks.h"

#include <fmt/core.h>

namespace mw::cli {

int marksCommand(const Arguments& arguments) {
    const Request request = requestFor(arguments.jobs[0], arguments);
    if (arguments.reset || arguments.resetTo) {
        resetMarks(request, arguments.source, arguments.resetTo);
    }
    std::vector<std::vector<std::string>> lines{{"source", "column", "table", "mark"}};
    for (const MarkEntry& entry : listMarks(request)) {
        if (!arguments.source || entry.source == arguments.source) {
            lines.push_back({entry.source, entry.column, entry.table, entry.mark.value_or("none")});
        }
    }
    if (lines.size() == 1) {
        fmt::print("The job has no incremental source{}.\n", arguments.source ? " of that name" : "");
        return arguments.source ? WrongCall : Done;
    }
    printColumns(lines);
    return Done;
}

} // namespace mw::cli
