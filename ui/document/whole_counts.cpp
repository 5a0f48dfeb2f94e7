// Which counts of a report are of the whole input.
#include "ui/document/whole_counts.h"

namespace mw {

NodeIds wholeNodes(const Report& report, const Job& job) {
    NodeIds whole;
    NodeIds spoilt;
    for (const NodeReport& node : report.nodes) {
        if (node.capped) {
            spoilt.insert(node.id);
        } else if (node.finished) {
            whole.insert(node.id);
        }
    }
    for (const Fault& fault : report.faults) {
        if (fault.isError()) {
            spoilt.insert(fault.node);
        }
    }
    for (const std::string& id : downstreamOfAll(job, spoilt)) {
        whole.erase(id);
    }
    return whole;
}

} // namespace mw
