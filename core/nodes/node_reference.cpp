#include "core/nodes/node_reference.h"

#include "core/base/text.h"
#include "core/job/json.h"
#include "core/nodes/node_types.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace mw {
namespace {

std::string code(std::string_view text) {
    return fmt::format("`{}`", trimmed(text));
}

template <typename Items, typename Name>
std::string listOf(const Items& items, const Name& name) {
    std::vector<std::string> names;
    std::ranges::transform(items, std::back_inserter(names),
                           [&](const auto& item) { return code(std::invoke(name, item)); });
    return joined(names);
}

/// A bar would end the cell, and a star or a bracket would be taken for markup.
std::string cell(std::string_view text) {
    std::string escaped;
    for (const char letter : text) {
        escaped.append(std::string_view("|*<").find(letter) == std::string_view::npos ? "" : "\\").append(1, letter);
    }
    return escaped;
}

std::string rowOf(const SettingSpec& spec) {
    std::string meaning = cell(spec.help);
    if (spec.kind == SettingKind::Choice) {
        meaning += fmt::format(" One of {}.", listOf(spec.choices, &Choice::value));
    }
    if (spec.onlyWhen) {
        meaning +=
            fmt::format(" Only with `{}` {}.", spec.onlyWhen->setting, listOf(spec.onlyWhen->values, std::identity()));
    }
    std::string fallback = spec.fallback.isNull() ? "" : printJson(spec.fallback);
    std::erase(fallback, '\n');
    return fmt::format("| `{}` | {} | {} | {} |\n", spec.name, cell(spec.label),
                       spec.required      ? "Needed"
                       : fallback.empty() ? ""
                                          : code(fallback),
                       trimmed(meaning));
}

std::string sectionOf(const NodeType& type) {
    std::string section = fmt::format("\n## {0}\n\n**{1}**: {2}. [How it works](nodes.md#{0}).\n\n", type.name,
                                      type.title, cell(type.summary));
    if (!type.inputs.empty()) {
        section += fmt::format("Inputs: {}. ", listOf(type.inputs, &InputSpec::name));
    }
    section +=
        fmt::format("Ports: {}{}.\n\n| Setting | In the designer | Default | Meaning |\n| --- | --- | --- | --- |\n",
                    type.namedOutputs != nullptr ? "those that its settings name, " : "",
                    type.outputs.empty() ? "none" : listOf(type.outputs, &OutputSpec::name));
    for (const SettingSpec& spec : type.settings) {
        section += spec.name == "label" || spec.name == "notes" ? "" : rowOf(spec);
    }
    return section;
}

} // namespace

std::string nodeReference() {
    std::string page =
        "# Node reference\n\n`mapwright nodes` prints this page, from the nodes' own declarations. Every node "
        "can also have a `label` and `notes`.\n";
    for (const NodeType& type : nodeTypes()) {
        page += sectionOf(type);
    }
    return page;
}

} // namespace mw
