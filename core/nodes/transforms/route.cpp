// route: sends each row to the port of the first condition that is true.
#include "core/base/text.h"
#include "core/nodes/transforms/router.h"

#include <set>

namespace mw {
namespace {

constexpr const char* otherwisePort = "otherwise";

SettingSpec routesSetting() {
    return {.name = "routes",
            .label = "Routes",
            .kind = SettingKind::Expressions,
            .help = "A row takes the first route whose condition is true, or else the port otherwise.",
            .required = true,
            .from = Side::Input,
            .members = {"port", "condition"}};
}

std::vector<OutputSpec> routePorts(const Node& node) {
    std::vector<OutputSpec> ports;
    for (const Entry& route : entriesOf(node, routesSetting())) {
        ports.push_back({.name = route.name, .isSiding = true});
    }
    return ports;
}

void bindRoute(Binder& binder) {
    binder.stopIfFaulty();
    std::vector<Expression> conditions;
    std::set<std::string> taken{otherwisePort, rejectedPort};
    for (const Entry& route : entriesOf(binder.node(), routesSetting())) {
        if (!taken.insert(route.name).second) {
            route.fault(binder, "There is a port " + quote(route.name) + " already. Give the route another name.");
        }
        if (auto condition = route.bind(binder, binder.side(Side::Input), Expression::Purpose::Condition)) {
            conditions.push_back(std::move(*condition));
        }
    }
    planRouter(binder, std::move(conditions));
}

} // namespace

NodeType route() {
    return {
        .name = "route",
        .title = "Route",
        .summary = "Sends each row down one of several branches",
        .icon = "signpost-split",
        .aliases = {"Conditional Split", "Router", "switch", "branch"},
        .inputs = {{"input"}},
        .outputs = {{.name = otherwisePort, .isSiding = true}, {rejectedPort}},
        .settings = {routesSetting()},
        .caption = [](const Node& node) { return counted(std::ssize(node.settings["routes"].items()), "route"); },
        .bind = bindRoute,
        .namedOutputs = routePorts,
    };
}

} // namespace mw
