// mapwright manual
#include "app/cli/self_description.h"

#include <CLI/App.hpp>
#include <fmt/core.h>

namespace mw::cli {
namespace {

constexpr const char* closingSections = R"(.SH ENVIRONMENT
.TP
.BI MAPWRIGHT_PASSWORD_ NAME
The password of the connection of that name, which is written in capitals.
.TP
.B XDG_STATE_HOME
Where the run history is kept; the default is ~/.local/state.
.TP
.B TMPDIR
Where rows go that do not fit in memory; the default is /tmp.
.TP
.B NO_COLOR
Turns colour off.
.SH SEE ALSO
.BR mapwright\-designer (1)
.PP
The manual is in share/doc/mapwright under the installation's prefix, which for the Debian package is /usr.
)";

std::string roff(std::string_view text) {
    std::string escaped;
    for (const char letter : text) {
        if ((letter == '.' || letter == '\'') && (escaped.empty() || escaped.back() == '\n')) {
            escaped += "\\&";
        }
        escaped += letter == '-' ? "\\-" : letter == '\\' ? "\\e" : std::string(1, letter);
    }
    return escaped;
}

std::string usageOf(const CLI::Option& option) {
    if (option.get_positional()) {
        return fmt::format("\\fI{}\\fR{}", roff(option.get_name()), option.get_expected_max() > 1 ? "..." : "");
    }
    std::string name = fmt::format("\\fB{}\\fR", roff(option.get_name()));
    if (option.get_expected_min() == 0) {
        return name;
    }
    // After a colon come the checks of the value.
    const std::string type = option.get_type_name();
    return fmt::format("{} \\fI{}\\fR", name, roff(type.substr(0, type.find(':'))));
}

std::string sectionOf(const CLI::App& command) {
    std::string synopsis = fmt::format("\\fB{} {}\\fR", command.get_parent()->get_name(), roff(command.get_name()));
    std::string entries;
    for (const CLI::Option* option : command.get_options()) {
        if (option == command.get_help_ptr()) {
            continue;
        }
        const std::string usage = usageOf(*option);
        if (option->get_required()) {
            synopsis += ' ' + usage;
        } else if (option->get_positional()) {
            synopsis += " [" + usage + ']';
        }
        entries += fmt::format(".TP\n{}\n{}.\n", usage, roff(option->get_description()));
        if (const std::string type = option->get_type_name(); type.ends_with('}')) {
            entries += fmt::format("One of {}.\n", roff(type.substr(type.find('{'))));
        }
    }
    return fmt::format(".SS \"{}\"\n{}.\n{}", synopsis, roff(command.get_description()), entries);
}

} // namespace

std::string manualPage(const CLI::App& program) {
    std::string page = fmt::format(R"(.TH MAPWRIGHT 1 "" "Mapwright {}" "User Commands"
.SH NAME
mapwright \- run data\-warehouse loads
.SH SYNOPSIS
\fBmapwright\fR \fICOMMAND\fR [\fIARGUMENT\fR...] [\fIOPTION\fR...]
.br
\fBmapwright\fR [\fICOMMAND\fR] \fB\-\-help\fR
.br
\fBmapwright \-\-version\fR
.SH DESCRIPTION
{}
.PP
{}
.SH COMMANDS
)",
                                   MAPWRIGHT_VERSION, roff(program.get_description()), roff(program.get_footer()));
    for (const CLI::App* command : program.get_subcommands({})) {
        page += sectionOf(*command);
    }
    return page + closingSections;
}

} // namespace mw::cli
