// mapwright example
#include "app/cli/commands.h"
#include "core/examples/examples.h"

#include <fmt/core.h>

namespace mw::cli {

int exampleCommand(const Arguments& arguments) {
    if (arguments.example.empty()) {
        for (const Example& example : examples()) {
            fmt::print("{}\n    {}\n", example.name, example.summary);
        }
    } else {
        fmt::print(
            "{}\n",
            copyExample(arguments.example, arguments.folder.empty() ? arguments.example : arguments.folder).string());
    }
    return Done;
}

} // namespace mw::cli
