// The commands, each in a file of its name. They return the exit status, or throw a Failure.
#pragma once

#include "core/engine/run.h"

namespace mw::cli {

enum ExitStatus { Done = 0, Failed = 1, WrongCall = 2, PartlyWritten = 3 };

struct Arguments {
    std::vector<std::string> jobs;
    /// Each is name=value.
    std::vector<std::string> assignments;
    std::optional<std::string> environment;
    int threads = 0;
    bool pushesDown = false;
    bool dryRun = false;
    bool profile = false;
    bool json = false;
    bool explains = false;
    bool readsRows = false;
    std::string port;
    std::optional<std::int64_t> limit;
    std::optional<std::string> source;
    bool reset = false;
    std::optional<std::string> resetTo;
    std::string testName;
    bool accept = false;
    bool replay = false;
    bool compares = false;
    std::string example;
    std::string folder;
    std::string column;
    std::string dialect;
    /// What to export, and where to.
    std::string exported;
    std::string destination;
    std::stop_token stop;
};

int runCommand(const Arguments& arguments);
int previewCommand(const Arguments& arguments);
int profileCommand(const Arguments& arguments);
int checkCommand(const Arguments& arguments);
int replayCommand(const Arguments& arguments);
int testCommand(const Arguments& arguments);
int marksCommand(const Arguments& arguments);
int historyCommand(const Arguments& arguments);
int exampleCommand(const Arguments& arguments);
int exportCommand(const Arguments& arguments);
int sqlCommand(const Arguments& arguments);
int nodesCommand(const Arguments& arguments);
int lineageCommand(const Arguments& arguments);
int functionsCommand(const Arguments& arguments);
int schemaCommand(const Arguments& arguments);

/// Loads the job. A value for a parameter that only another of the call's jobs has is left out.
Request requestFor(const std::string& jobFile, const Arguments& arguments);
void printFaults(const std::string& jobFile, const std::vector<Fault>& faults);
/// Also says so if the work was stopped.
int exitStatusOf(const Report& report);

} // namespace mw::cli
