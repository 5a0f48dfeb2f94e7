#include "core/nodes/why/flaggers.h"

#include "core/base/text.h"
#include "core/engine/binder.h"
#include "core/values/flag.h"

#include <algorithm>

namespace mw {
namespace {

bool reads(const std::vector<Pair>& pairs, const std::string& name) {
    return std::ranges::any_of(pairs, [&](const Pair& pair) { return !pair.constant && sameName(pair.from, name); });
}

/// A dynamic lookup returns only a surrogate key and old values. False if that leaves out a column that is written.
bool keepReturns(const Node& lookup, const Schema& reference, const std::vector<Pair>& compared,
                 const std::vector<Pair>& written, Setting& settings) {
    for (const Pair& pair : readPairs(lookup.settings["returns"])) {
        const auto column = reference.find(pair.from);
        const bool isCompared =
            std::ranges::any_of(compared, [&](const Pair& other) { return sameName(other.to, pair.from); });
        const bool isPrefixed = pair.to.size() > pair.from.size() && pair.to.ends_with(pair.from);
        const std::string prefix = isPrefixed ? pair.to.substr(0, pair.to.size() - pair.from.size()) : "";
        if (isCompared && isPrefixed && (!settings.has("old_prefix") || settings["old_prefix"].text() == prefix)) {
            settings.set("old_prefix", prefix);
        } else if (column && reference[*column].type.kind == Kind::Integer && sameName(pair.from, pair.to) &&
                   !isCompared && !settings.has("surrogate_key") && !reads(written, pair.to)) {
            settings.set("surrogate_key", pair.from);
        } else if (reads(written, pair.to)) {
            return false;
        }
    }
    return true;
}

} // namespace

bool flagsRows(const Node& node, const NodeTypes& types) {
    return node.type == "dynamic_lookup" || node.settings["flag"].isTrue() || writesTable(node, types);
}

const Node* flaggerBehind(const Job& job, const Node& node, const NodeTypes& types) {
    const Node* at = &node;
    // The count ends a loop of wires.
    for (std::size_t step = 0; at != nullptr && step < job.nodes.size(); ++step) {
        const auto wires = at->wires("input");
        at = wires.size() == 1 && wires[0].port != rejectedPort ? job.find(wires[0].node) : nullptr;
        if (at != nullptr && flagsRows(*at, types)) {
            return wires[0].port == defaultPort ? at : nullptr;
        }
    }
    return nullptr;
}

std::optional<Fix> dynamicLookupFix(Binder& binder, const std::vector<Pair>& written) {
    const Request& request = binder.session().request();
    const Node* lookup = flaggerBehind(request.job, binder.node(), *request.types);
    if (lookup == nullptr || lookup->type != "static_lookup" || lookup->settings["on_no_match"] == "split") {
        return std::nullopt;
    }
    const auto& sides = binder.earlier().nodes.at(lookup->id).sides;
    const Schema& input = sides.at(Side::Input);
    const Schema& reference = sides.at(Side::Reference);
    const auto keys = readPairs(lookup->settings["keys"]);
    const auto returns = readPairs(lookup->settings["returns"]);
    const bool writesDerived = std::ranges::any_of(written, [&](const Pair& pair) {
        return !pair.constant && !input.find(pair.from) &&
               std::ranges::none_of(returns, [&](const Pair& other) { return sameName(other.to, pair.from); });
    });
    // The static lookup let every match through as an update, so whatever reaches the table has to be compared.
    const bool writesUpdates = binder.setting("mode") == "flags";
    std::vector<Pair> compared;
    for (const Field& field : input.fields) {
        const auto use =
            std::ranges::find_if(written, [&](const Pair& pair) { return sameName(pair.from, field.name); });
        if (reads(keys, field.name) || sameName(field.name, flagColumnName) ||
            (use == written.end() && !writesDerived)) {
            continue;
        }
        const auto partner = reference.find(use == written.end() ? field.name : use->to);
        if (partner && commonType(field.type, reference[*partner].type)) {
            compared.push_back({field.name, reference[*partner].name});
        } else if (writesUpdates) {
            return std::nullopt;
        }
    }
    Setting settings = Setting::object({{"type", "dynamic_lookup"}, {"columns", writePairs(compared)}});
    if (!keepReturns(*lookup, reference, compared, written, settings)) {
        return std::nullopt;
    }
    Fix fix{"Make the lookup dynamic", lookup->id, settings.members()};
    for (const char* name : {"returns", "defaults", "on_no_match", "on_multiple", "flag"}) {
        fix.edits.emplace_back(name, Setting());
    }
    return fix;
}

} // namespace mw
