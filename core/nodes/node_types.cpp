#include "core/nodes/node_types.h"

#include <algorithm>

namespace mw {

// Each is defined in the file that is named after its type.
NodeType csvSource();
NodeType xlsxSource();
NodeType tableSource();
NodeType staticLookup();
NodeType dynamicLookup();
NodeType rangeLookup();
NodeType selectColumns();
NodeType unionOfInputs();
NodeType tableTarget();
NodeType dimensionTarget();
NodeType hubTarget();
NodeType linkTarget();
NodeType satelliteTarget();
NodeType csvTarget();
NodeType xlsxTarget();

namespace {

NodeType withCommonSettings(NodeType type) {
    if (std::ranges::count(type.outputs, rejectedPort, &OutputSpec::name) > 0) {
        type.settings.push_back(
            {.name = "max_rejects",
             .label = "Most rejected rows",
             .kind = SettingKind::Limit,
             .help = "The run fails past this count or percentage. The default is a quarter, but at least 10.",
             .group = "Rejected rows"});
    }
    type.settings.push_back(
        {.name = "label", .label = "Name", .help = "What the canvas calls the node.", .group = "Notes"});
    type.settings.push_back({.name = "notes",
                             .label = "Notes",
                             .kind = SettingKind::Notes,
                             .help = "For whoever reads the job next.",
                             .group = "Notes"});
    return type;
}

} // namespace

const NodeTypes& nodeTypes() {
    static const NodeTypes types = [] {
        NodeTypes all{csvSource(),   xlsxSource(),    tableSource(),     staticLookup(), dynamicLookup(),
                      rangeLookup(), selectColumns(), unionOfInputs(),   tableTarget(),  dimensionTarget(),
                      hubTarget(),   linkTarget(),    satelliteTarget(), csvTarget(),    xlsxTarget()};
        std::ranges::transform(all, all.begin(), withCommonSettings);
        return all;
    }();
    return types;
}

} // namespace mw
