// filter: passes on the rows for which a condition is true.
#include "core/nodes/transforms/router.h"

namespace mw {
namespace {

void bindFilter(Binder& binder) {
    auto condition = bindExpression(binder, "condition", Expression::Purpose::Condition);
    binder.stopIfFaulty();
    planRouter(binder, {std::move(*condition)});
}

} // namespace

NodeType filter() {
    return {
        .name = "filter",
        .title = "Filter",
        .summary = "Passes on the rows that meet a condition",
        .icon = "funnel",
        .aliases = {"Conditional Split", "Filter Transformation", "where"},
        .inputs = {{"input"}},
        .outputs = {{defaultPort}, {.name = "no_match", .isSiding = true}, {rejectedPort}},
        .settings = {{.name = "condition",
                      .label = "Keep rows where",
                      .kind = SettingKind::Expression,
                      .help = "Rows for which it is false or null go to no_match.",
                      .required = true,
                      .from = Side::Input}},
        .caption = [](const Node& node) { return captionOfExpression(node.settings["condition"], "No condition yet"); },
        .bind = bindFilter,
    };
}

} // namespace mw
