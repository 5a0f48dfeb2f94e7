#include "core/nodes/node_types.h"

#include <algorithm>

namespace mw {

// In the order of the palette. Each is defined in the file that is named after its type.
#define MAPWRIGHT_NODE_TYPES(EACH)                                                                                     \
    EACH(csvSource)                                                                                                    \
    EACH(xlsxSource)                                                                                                   \
    EACH(tableSource)                                                                                                  \
    EACH(staticLookup)                                                                                                 \
    EACH(dynamicLookup)                                                                                                \
    EACH(rangeLookup)                                                                                                  \
    EACH(derive)                                                                                                       \
    EACH(filter)                                                                                                       \
    EACH(route)                                                                                                        \
    EACH(selectColumns)                                                                                                \
    EACH(unionOfInputs)                                                                                                \
    EACH(sort)                                                                                                         \
    EACH(deduplicate)                                                                                                  \
    EACH(aggregate)                                                                                                    \
    EACH(unpivot)                                                                                                      \
    EACH(assertion)                                                                                                    \
    EACH(tableTarget)                                                                                                  \
    EACH(dimensionTarget)                                                                                              \
    EACH(hubTarget)                                                                                                    \
    EACH(linkTarget)                                                                                                   \
    EACH(satelliteTarget)                                                                                              \
    EACH(csvTarget)                                                                                                    \
    EACH(xlsxTarget)

#define MAPWRIGHT_DECLARE(function) NodeType function();
MAPWRIGHT_NODE_TYPES(MAPWRIGHT_DECLARE)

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
#define MAPWRIGHT_CALL(function) function(),
        NodeTypes all{MAPWRIGHT_NODE_TYPES(MAPWRIGHT_CALL)};
        std::ranges::transform(all, all.begin(), withCommonSettings);
        return all;
    }();
    return types;
}

} // namespace mw
