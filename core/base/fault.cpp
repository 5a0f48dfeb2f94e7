#include "core/base/fault.h"

#include <algorithm>

namespace mw {

std::string Fault::describe() const {
    const std::string place = node + (node.empty() || setting.empty() ? "" : ", ") + setting;
    return place.empty() ? message : place + ": " + message;
}

bool hasError(const std::vector<Fault>& faults) {
    return std::ranges::any_of(faults, &Fault::isError);
}

Failure::Failure(std::string message, std::string setting)
    : fault_{.message = std::move(message), .setting = std::move(setting)} {}

void failJob(std::string message, std::string setting) {
    throw Failure(Fault{.kind = Fault::Kind::Job, .message = std::move(message), .setting = std::move(setting)});
}

void throwIfStopped(const std::stop_token& stop) {
    if (stop.stop_requested()) {
        throw Stopped();
    }
}

} // namespace mw
