// What one check, preview or run holds open: the parameters' values and the connections.
#pragma once

#include "core/db/connections.h"
#include "core/engine/request.h"
#include "core/engine/stand_in.h"

namespace mw {

class Session {
public:
    explicit Session(const Request& request, StandIns standIns = {});

    const Request& request() const { return request_; }
    const Parameters& parameters() const { return parameters_; }
    Connections& connections() { return connections_; }
    /// For most nodes an empty one.
    const StandIn& standIn(const std::string& node) { return standIns_[node]; }
    /// Locks the tables that the job writes. It comes before the first look at any, so that what is read still holds
    /// when it is written.
    void claimTargets();
    /// Of the parameters.
    const std::vector<Fault>& faults() const { return faults_; }

private:
    Parameter ask(const Setting& declared);

    const Request& request_;
    std::vector<Fault> faults_;
    Parameters parameters_;
    Connections connections_;
    StandIns standIns_;
};

} // namespace mw
