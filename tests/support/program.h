// Calls the mapwright program as a user would.
#pragma once

#include "tests/support/expect.h"

namespace mw::test {

struct Call {
    /// -1 if the program did not exit by itself.
    int status = -1;
    std::string output;
    std::string errors;
};

const char* programPath();
Call callProgram(const std::string& folder, const Words& arguments);
/// The exit status, the output, and then the messages after "! ".
std::string describeCall(const std::string& folder, const Words& arguments);
/// With both streams on one pseudo-terminal, whose every byte is the `output`.
Call callOnTerminal(const std::string& folder, const Words& arguments);

} // namespace mw::test
