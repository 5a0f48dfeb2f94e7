#include "app/cli/signals.h"

#include "app/cli/commands.h"

#include <csignal>
#include <thread>

namespace mw::cli {

std::stop_token stopOnSignals() {
    // A closed pipe or a size limit is met as an error of the write, and not as the end of the process.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        // What was started with nohup stays deaf to a hang-up.
        struct sigaction current{};
        if (sigaction(signal, nullptr, &current) == 0 && (signal != SIGHUP || current.sa_handler != SIG_IGN)) {
            sigaddset(&signals, signal);
        }
    }
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    const std::stop_source source;
    std::thread([signals, source] {
        int signal = 0;
        sigwait(&signals, &signal);
        source.request_stop();
        sigwait(&signals, &signal);
        std::_Exit(Failed);
    }).detach();
    return source.get_token();
}

} // namespace mw::cli
