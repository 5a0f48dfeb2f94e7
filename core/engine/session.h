// What one check, preview or run holds open: the parameters' values and the connections.
#pragma once

#include "core/db/connections.h"
#include "core/engine/request.h"

namespace mw {

class Session {
public:
    explicit Session(const Request& request);

    const Request& request() const { return request_; }
    const Parameters& parameters() const { return parameters_; }
    Connections& connections() { return connections_; }
    /// Of the parameters.
    const std::vector<Fault>& faults() const { return faults_; }

private:
    Parameter ask(const Setting& declared);

    const Request& request_;
    std::vector<Fault> faults_;
    Parameters parameters_;
    Connections connections_;
};

} // namespace mw
