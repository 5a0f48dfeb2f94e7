// mapwright completion
#include "app/cli/self_description.h"
#include "core/base/text.h"
#include "core/examples/examples.h"

#include <CLI/App.hpp>
#include <fmt/core.h>

namespace mw::cli {
namespace {

// Each case sets the command's options, those of them that take a value, and what each argument is. It needs only
// bash, so it can be sourced where the package bash-completion is missing.
constexpr std::string_view script = R"bash(# Completes calls of mapwright in bash. Made by `mapwright completion`.
_mapwright() {{
    local current=$2 options= valued= arguments=() place=0 index word wanted
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        mapfile -t COMPREPLY < <(compgen -W '{}' -- "$current")
        return
    fi
    case ${{COMP_WORDS[1]}} in
{}    esac

    for ((index = 2; index < COMP_CWORD; ++index)); do
        word=${{COMP_WORDS[index]}}
        if [[ " $valued " == *" $word "* ]]; then
            wanted=$word
        elif [[ $word == = ]]; then
            # Bash splits NAME=VALUE and --option=VALUE into three words.
            wanted=${{wanted:-value}}
        elif [[ -n ${{wanted-}} ]]; then
            wanted=
        elif [[ $word != -* ]]; then
            place=$((place + 1))
        fi
    done
    if [[ -z ${{wanted-}} && $current == -* ]]; then
        wanted="words $options"
    elif [[ -z ${{wanted-}} && ${{arguments[0]-}} == JOB... ]]; then
        wanted=JOB
    fi

    case ${{wanted:=${{arguments[place]-}}}} in
    words\ *)
        mapfile -t COMPREPLY < <(compgen -W "${{wanted#words }}" -- "$current")
        ;;
    JOB | --env)
        [[ $wanted == JOB ]] && word=job || word=env
        compopt -o filenames 2>/dev/null
        mapfile -t COMPREPLY < <(compgen -o plusdirs -f -X "!*.$word.json" -- "$current")
        ;;
    TO | FOLDER)
        compopt -o filenames 2>/dev/null
        mapfile -t COMPREPLY < <(compgen -f -- "$current")
        ;;
    esac
}}
complete -F _mapwright mapwright
)bash";

/// "words" and the values that it can have, or else its name.
std::string kindOf(const CLI::Option& argument, const CLI::App& command) {
    if (command.get_name() == "example" && argument.get_name() == "NAME") {
        std::string words = "words";
        for (const Example& example : examples()) {
            words += ' ' + example.name;
        }
        return words;
    }
    // CLI11 tells the members of a set only as TEXT:{one,two}.
    if (std::string type = argument.get_type_name(); type.ends_with('}')) {
        type.pop_back();
        std::ranges::replace(type, ',', ' ');
        return "words " + type.substr(type.find('{') + 1);
    }
    return argument.get_name() + (argument.get_expected_max() > 1 ? "..." : "");
}

std::string caseOf(const CLI::App& command) {
    std::vector<std::string> options;
    std::vector<std::string> valued;
    std::vector<std::string> arguments;
    for (const CLI::Option* option : command.get_options()) {
        if (option->get_positional()) {
            arguments.push_back('\'' + kindOf(*option, command) + '\'');
            continue;
        }
        options.push_back(option->get_name());
        if (option->get_expected_min() > 0) {
            valued.push_back(option->get_name());
        }
    }
    return fmt::format("    {}) options='{}' valued='{}' arguments=({}) ;;\n", command.get_name(), joined(options, " "),
                       joined(valued, " "), joined(arguments, " "));
}

} // namespace

std::string bashCompletion(const CLI::App& program) {
    std::vector<std::string> firstWords;
    std::string cases;
    for (const CLI::App* command : program.get_subcommands({})) {
        firstWords.push_back(command->get_name());
        cases += caseOf(*command);
    }
    for (const CLI::Option* option : program.get_options()) {
        firstWords.push_back(option->get_name());
    }
    return fmt::format(script, joined(firstWords, " "), cases);
}

} // namespace mw::cli
