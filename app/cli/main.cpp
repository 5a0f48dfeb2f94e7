// mapwright: reads the arguments and calls a command.
#include "app/cli/commands.h"
#include "app/cli/self_description.h"
#include "app/cli/signals.h"
#include "core/base/text.h"
#include "core/store/memory.h"

#include <QCoreApplication>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

namespace mw::cli {
namespace {

using Command = std::function<int(const Arguments&)>;

class CommandLine {
public:
    CommandLine() {
        app_.set_version_flag("--version", "mapwright " MAPWRIGHT_VERSION);
        app_.require_subcommand(1);
        app_.footer("Exit status: 0 done; 1 failed, and nothing was written; 2 the job or the call is wrong;\n"
                    "3 some places were written, or may have been; the message says which, and what to do.");

        CLI::App& run =
            addJobCommand("run", "Runs the jobs in order, and stops at the first that fails", runCommand, true);
        run.add_flag("--dry-run", arguments_.dryRun, "Counts, and writes nothing");
        run.add_flag("--json", arguments_.json, "Prints each job's summary as a line of JSON");
        addThreads(run);
        addMemory(run);
        addPushdown(run);

        CLI::App& preview = addJobCommand("preview", "Prints the rows of a port, and writes nothing", previewCommand);
        preview.add_option("NODE", arguments_.port, "The node, or NODE.PORT")->required();
        addLimit(preview, "The most rows to print; on a terminal the default is 100");
        preview.add_flag("--explain", arguments_.explains,
                         "Adds a last column with the reason for each row's flag or match");
        addThreads(preview);
        addMemory(preview);
        preview
            .add_flag("--profile", arguments_.profile,
                      "Prints each column's nulls, distinct values, range and histogram")
            ->excludes("--limit", "--explain");
        addPushdown(preview)->excludes("--explain");

        CLI::App& check =
            addJobCommand("check", "Reports every fault that shows without reading the rows", checkCommand);
        addMemory(check);
        check.add_flag("--rows", arguments_.readsRows, "Reads the data too, and reports what would fail the load");
        check.add_flag("--replay", arguments_.replay, "Says what a second run with the same input would write")
            ->excludes("--rows");

        CLI::App& test = addJobCommand("test", "Runs the jobs' tests, which need no database", testCommand, true);
        auto* keep = test.add_option("--keep", arguments_.port, "Keeps that port's rows and their input as a test")
                         ->type_name("NODE[.PORT]");
        test.add_option("--name", arguments_.testName, "The one test to run, or to keep")->type_name("NAME");
        test.add_flag("--accept", arguments_.accept, "Makes tests whose rows differ expect the new ones")
            ->excludes(keep);

        CLI::App& marks =
            addJobCommand("marks", "Shows how far the job's incremental sources have been loaded", marksCommand);
        marks.add_option("SOURCE", arguments_.source, "Only this node's marks");
        auto* reset =
            marks.add_flag("--reset", arguments_.reset, "Forgets them, so that the next run reads everything");
        marks.add_option("--reset-to", arguments_.resetTo, "Sets them back to this value, for a backfill")
            ->type_name("VALUE")
            ->excludes(reset);

        CLI::App& history =
            addJobCommand("history", "Lists this user's runs of a job, the newest first", historyCommand);
        addLimit(history, "The most runs to list; the default is 20");
        history.add_flag("--json", arguments_.json, "Prints each run as a line of JSON");
        history.add_flag("--compare", arguments_.compares, "Says whether a load now would be like the past ones")
            ->excludes("--json", "--limit");

        CLI::App& lineage = addJobCommand("lineage", "Says where a column comes from", lineageCommand);
        lineage.add_option("NODE", arguments_.port, "The node, or NODE.PORT")->required();
        lineage.add_option("COLUMN", arguments_.column, "One of that port's columns")->required();

        CLI::App& exports = addJobCommand(
            "export", "Writes a copy of the job or its mapping sheet, or prints its command line", exportCommand);
        exports
            .add_option(
                "WHAT", arguments_.exported,
                "The job, a folder with its input files, the mapping sheet, or the line for a shell or for cron")
            ->required()
            ->check(CLI::IsMember({"job", "folder", "mapping", "command", "cron"}));
        exports.add_option("TO", arguments_.destination, "A new file, or a new or empty folder");
        exports.add_flag("--pushdown", arguments_.pushesDown, "Puts --pushdown in the line for a shell or for cron");

        addJobCommand("sql", "Prints the job as a script of set-based SQL", sqlCommand)
            .add_option("--dialect", arguments_.dialect, "postgresql, trino, oracle or sqlserver")
            ->type_name("NAME")
            ->required();

        add("functions", "Lists the functions of expressions", functionsCommand);

        add("nodes", "Lists the node types, with their ports and settings", nodesCommand);
        CLI::App& example =
            add("example", "Lists the examples, or copies one with its data to a folder", exampleCommand);
        example.add_option("NAME", arguments_.example, "The example to copy");
        example.add_option("FOLDER", arguments_.folder, "A new or empty folder; the default is the example's name");

        add("schema", "Prints the JSON Schema of job files, for editors", schemaCommand);
        add("manual", "Prints the manual page, in roff", printing(manualPage));
        add("completion", "Prints the script that completes calls in bash", printing(bashCompletion));
    }

    int run(int count, char** words, std::stop_token stop) {
        try {
            app_.parse(count, words);
        } catch (const CLI::ParseError& error) {
            return app_.exit(error) == 0 ? Done : WrongCall;
        }
        arguments_.stop = std::move(stop);
        try {
            return command_(arguments_);
        } catch (const Failure& failure) {
            fmt::print(stderr, "error: {}\n", printable(failure.fault().describe()));
            return failure.fault().kind == Fault::Kind::Job ? WrongCall : Failed;
        } catch (const Stopped&) {
            return exitStatusOf({.status = Report::Status::Stopped});
        } catch (const std::exception& error) {
            fmt::print(stderr, "error: {}\n", error.what());
            return Failed;
        }
    }

private:
    Command printing(std::string (*describe)(const CLI::App&)) const {
        return [this, describe](const Arguments& /*arguments*/) {
            fmt::print("{}", describe(app_));
            return Done;
        };
    }

    CLI::App& add(const char* name, const char* help, const Command& command) {
        return *app_.add_subcommand(name, help)->callback([this, command] { command_ = command; });
    }

    CLI::App& addJobCommand(const char* name, const char* help, const Command& command, bool takesSeveral = false) {
        CLI::App& added = add(name, help, command);
        if (takesSeveral) {
            added.add_option("JOB", arguments_.jobs, "Job files")->required();
        } else {
            addOneJob(added);
        }
        added
            .add_option("--env", arguments_.environment,
                        "Takes parameters from NAME.env.json beside the job, or from a file")
            ->type_name("NAME");
        added.add_option("--set", arguments_.assignments, "Gives a parameter a value")
            ->type_name("NAME=VALUE")
            ->allow_extra_args(false);
        return added;
    }

    void addOneJob(CLI::App& command) {
        command
            .add_option_function<std::string>(
                "JOB", [this](const std::string& job) { arguments_.jobs = {job}; }, "A job file")
            ->required();
    }

    void addLimit(CLI::App& command, const char* help) {
        command.add_option("--limit", arguments_.limit, help)
            ->check(CLI::Range(std::int64_t{0}, std::numeric_limits<std::int64_t>::max()).description(""))
            ->type_name("N");
    }

    CLI::Option* addPushdown(CLI::App& command) {
        return command.add_flag("--pushdown", arguments_.pushesDown,
                                "Runs as SQL, inside the job's PostgreSQL or Trino");
    }

    void addThreads(CLI::App& command) {
        constexpr int mostThreads = 256;
        command.add_option("--threads", arguments_.threads, "The default is one for each core")
            ->check(CLI::Range(1, mostThreads))
            ->type_name("N");
    }

    static void addMemory(CLI::App& command) {
        command
            .add_option_function<std::string>(
                "--memory",
                [](const std::string& size) {
                    const auto bytes = memory::readSize(size);
                    if (!bytes) {
                        throw CLI::ValidationError("--memory",
                                                   quote(size) + " is no size. Give one such as 200MB or 1.5GB.");
                    }
                    memory::setLimit(*bytes);
                },
                "The most memory to use, such as 200MB; the default is half the machine's")
            ->type_name("SIZE");
    }

    CLI::App app_{"Runs the data-warehouse loads that are drawn in mapwright-designer.", "mapwright"};
    Arguments arguments_;
    Command command_;
};

} // namespace
} // namespace mw::cli

int main(int count, char** words) {
    const std::stop_token stop = mw::cli::stopOnSignals();
    // Text is UTF-8 whatever the scheduler's locale. Qt gets no arguments, since it would take some for its own.
    qputenv("LC_ALL", "C.UTF-8");
    int programOnly = 1;
    const QCoreApplication application(programOnly, words);
    return mw::cli::CommandLine().run(count, words, stop);
}
