#include "core/columns/carrier.h"

#include "core/base/text.h"
#include "core/columns/expression_names.h"
#include "core/columns/renamed_settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

namespace mw {
namespace {

/// How the columns of a port differ from what they were.
struct Change {
    Renames names;
    /// There is one more, since a column that used to replace another now stands beside it.
    bool isWider = false;

    bool empty() const { return names.empty() && !isWider; }
};

/// One node while it is rewritten.
struct Visit {
    const Node& before;
    Node& node;
    const NodeType& type;
    const NodeOutline& outline;
    /// Side::Own is the node's table or file.
    std::map<Side, Change> sides;
    Change out;

    bool has(Side side, const std::string& name) const {
        return outline.sides.contains(side) && outline.sides.at(side).find(name);
    }
    void set(const std::string& setting, Setting value) const {
        if (value != node.settings[setting]) {
            node.settings.set(setting, std::move(value));
        }
    }
};

void replaceWire(Node& node, const std::string& input, const Wire& from, const Wire& to) {
    const auto replaced = [&](const Setting& wire) { return Wire::parse(wire.text()) == from ? to.text() : wire; };
    std::vector<Setting> wires = node.settings[input].items();
    std::ranges::transform(wires, wires.begin(), replaced);
    if (node.settings.has(input)) {
        node.settings.set(input, wires.empty() ? replaced(node.settings[input]) : Setting::list(wires));
    }
}

/// From the entry at `first`. One that remakes a column from itself takes its new name; any other takes the old over.
void rewriteFormulas(Visit& visit, const SettingSpec& spec, std::size_t first) {
    std::vector<Setting> entries = visit.node.settings[spec.name].items();
    Renames& scope = visit.out.names;
    for (std::size_t at = first; at < entries.size(); ++at) {
        const std::string name = entries[at][spec.members.first].text();
        const Setting source = entries[at][spec.members.second];
        if (source.isText()) {
            entries[at].set(spec.members.second,
                            renamedExpression(source.text(), scope, visit.sides[Side::Input].names));
        }
        if (spec.members.first != "name" || !scope.has(name)) {
            continue;
        }
        if (std::ranges::any_of(namesIn(source.text()), [&](const NameUse& use) { return sameName(use.name, name); })) {
            entries[at].set("name", scope(name));
        } else {
            scope.remove(name);
            visit.out.isWider = true;
        }
    }
    if (!entries.empty()) {
        visit.set(spec.name, Setting::list(entries));
    }
}

/// Settings whose members are named after the pairs of another.
void rewriteValues(const Visit& visit, const SettingSpec& spec) {
    const auto before = readPairs(visit.before.settings[spec.namesFrom]);
    const auto after = readPairs(visit.node.settings[spec.namesFrom]);
    Renames names;
    for (std::size_t at = 0; at < before.size(); ++at) {
        if (before[at].from != after[at].from && !sameName(before[at].from, before[at].to)) {
            names.add(before[at].from, after[at].to);
        }
    }
    for (std::size_t at = 0; at < before.size(); ++at) {
        names.remove(before[at].to);
        names.add(before[at].to, after[at].to);
    }
    visit.set(spec.name, renamedSetting(visit.node.settings[spec.name], spec.kind, names));
}

class Carrier {
public:
    Carrier(Job& job, const RenameContext& context) : job_(job), context_(context) {}

    RenameNotes fromSetting(const std::string& id, const MadeColumn& column, const std::string& from,
                            const std::string& to, const std::string& spelt) {
        Visit visit = start(*job_.find(id));
        setColumnName(visit.node, column, spelt);
        if (column.isPassedOn) {
            visit.out.names.add(from, to);
        }
        if (column.spec->from == Side::Own || column.spec->kind == SettingKind::Fields) {
            visit.sides[Side::Own].names.add(from, to);
        }
        if (column.spec->kind == SettingKind::Expressions) {
            const auto made = madeColumns(visit.before, visit.type);
            visit.out.isWider = (visit.has(Side::Input, from) && passesColumn(visit.before, visit.type, from)) ||
                                std::ranges::any_of(made, [&](const MadeColumn& other) {
                                    return other.place < column.place && sameName(other.name, from);
                                });
            rewriteFormulas(visit, *column.spec, column.place + 1);
        }
        finish(visit);
        return carry();
    }

    RenameNotes fromPort(const PortColumn& column, const std::string& name) {
        if (columnsAt(column.port) == nullptr) {
            failJob("The columns here are not known. Put the job's problems right first.");
        }
        Change& change = changes_[column.port.text()];
        change.names.add(column.name, name);
        visited_.insert(column.port.node);
        carry();
        const Wire renamed = addSelect(column.port, {}, change.names, "Rename columns");
        for (Node& node : job_.nodes) {
            const NodeType* type = findType(context_.types, node.type);
            for (const InputSpec& input : type != nullptr ? type->inputs : std::vector<InputSpec>()) {
                replaceWire(node, input.name, column.port, renamed);
            }
        }
        job_.nodes.push_back(std::move(spliced_.back()));
        return notes_;
    }

private:
    Visit start(const Node& node) {
        visited_.insert(node.id);
        edited_.push_back(node);
        return {node, edited_.back(), *findType(context_.types, node.type), context_.outlineOf(node.id)};
    }

    RenameNotes carry() {
        std::ranges::for_each(job_.nodes, [this](const Node& node) { reach(node); });
        for (Node& node : edited_) {
            job_.find(node.id)->settings = std::move(node.settings);
        }
        std::ranges::move(std::exchange(spliced_, {}), std::back_inserter(job_.nodes));
        return notes_;
    }

    void note(const Visit& visit, const std::string& words) {
        if (const std::string sentence = quote(visit.before.label()) + ' ' + words;
            std::ranges::count(notes_, sentence) == 0) {
            notes_.push_back(sentence);
        }
    }

    /// As they were.
    const Schema* columnsAt(const Wire& port) const {
        const auto& ports = context_.outlineOf(port.node).ports;
        return ports.contains(port.port) ? &ports.at(port.port) : nullptr;
    }

    /// Takes each of the port's columns by its name in `now`, and passes it on by that in `wanted`.
    Wire addSelect(const Wire& port, const Renames& now, const Renames& wanted, const char* label) {
        std::vector<Pair> pairs;
        for (const Field& field : columnsAt(port)->fields) {
            pairs.push_back({now(field.name), wanted(field.name)});
        }
        const Setting settings =
            Setting::object({{"input", port.text()}, {"columns", writePairs(pairs)}, {"label", label}});
        std::string id = "rename";
        for (int number = 2; job_.find(id) != nullptr || std::ranges::count(spliced_, id, &Node::id) > 0; ++number) {
            id = "rename_" + std::to_string(number);
        }
        return {spliced_.emplace_back(Node{id, "select", settings}).id};
    }

    /// Gives one wire into the node the names that it had, apart from those in `wanted`.
    void adapt(const Visit& visit, const InputSpec& input, const Wire& wire, const Renames& wanted,
               const std::string& why) {
        if (columnsAt(wire) == nullptr) {
            note(visit, why + ". Check its columns.");
            return;
        }
        const Wire select = addSelect(wire, changes_[wire.text()].names, wanted,
                                      wanted.empty() ? "Keep the old name" : "Match the new name");
        replaceWire(visit.node, input.name, wire, select);
        note(visit, why + ", so a select was put before it.");
    }

    void reach(const Node& node) {
        const NodeType* type = findType(context_.types, node.type);
        if (type == nullptr || !visited_.insert(node.id).second) {
            return;
        }
        bool isReached = false;
        for (const Wire& wire : wiresInto(node, context_.types)) {
            if (const Node* source = job_.find(wire.node)) {
                reach(*source);
            }
            isReached = isReached || !changes_[wire.text()].empty();
        }
        if (isReached) {
            Visit visit = start(node);
            for (const InputSpec& input : type->inputs) {
                visit.sides[input.side] = input.isList ? merge(visit, input) : admit(visit, input);
            }
            rewrite(visit);
        }
    }

    /// Why the node must go on getting the column under its old name, if it must.
    std::optional<std::string> objection(const Visit& visit, const std::string& from, const std::string& to) const {
        const Setting& settings = visit.before.settings;
        if (settings.has("hashdiff") && settings.has("hash") && settings["hash"] != "exact" &&
            !visit.outline.createsTable) {
            return "makes its hashdiff in the order of the names";
        }
        if (!sameName(from, to) && passesColumn(visit.before, visit.type, from) &&
            hasColumn(visit.before, context_, defaultPort, to)) {
            return fmt::format("has a column {} of its own", quote(to));
        }
        return std::nullopt;
    }

    Change admit(const Visit& visit, const InputSpec& input) {
        for (const Wire& wire : visit.before.wires(input.name)) {
            const Change& change = changes_[wire.text()];
            for (const auto& [key, names] : change.names.entries()) {
                if (const auto why =
                        input.side == Side::Input ? objection(visit, names.first, names.second) : std::nullopt) {
                    adapt(visit, input, wire, {}, *why);
                    return {};
                }
            }
            return change;
        }
        return {};
    }

    /// Columns of a union meet by name, so those of its other inputs must follow.
    Change merge(const Visit& visit, const InputSpec& input) {
        const std::vector<Wire> wires = visit.before.wires(input.name);
        Change all;
        for (const Wire& wire : wires) {
            all.isWider = all.isWider || changes_[wire.text()].isWider;
            for (const auto& [key, names] : changes_[wire.text()].names.entries()) {
                if (visit.has(Side::Input, names.second) && !sameName(names.first, names.second)) {
                    note(visit, fmt::format("now joins it with the {} of another input. Check the nodes after it.",
                                            quote(names.second)));
                } else {
                    all.names.add(names.first, names.second);
                }
            }
        }
        for (const Wire& wire : wires) {
            const Schema* columns = columnsAt(wire);
            if (std::ranges::any_of(all.names.entries(), [&](const auto& entry) {
                    return !changes_[wire.text()].names.has(entry.first) &&
                           (columns == nullptr || columns->find(entry.first));
                })) {
                adapt(visit, input, wire, all.names, "has the old name on another input");
            }
        }
        return all;
    }

    /// Whether what the node writes has no column of that name yet, here or in any other environment.
    bool isFreeToName(const Visit& visit, const std::string& from, const std::string& to) const {
        const Setting& settings = visit.before.settings;
        const std::string place = placeOf(visit.before);
        const bool isShared = std::ranges::any_of(job_.nodes, [&](const Node& other) {
            return other.id != visit.before.id && sameName(placeOf(other), place);
        });
        const bool varies =
            place.find("${") != std::string::npos ||
            std::ranges::any_of(job_.connections[settings["connection"].text()].members(), [](const auto& member) {
                return member.second.text().find("${") != std::string::npos;
            });
        if (settings.has("path")) {
            std::error_code error;
            return !isShared && !varies && !std::filesystem::exists(context_.folder / settings["path"].text(), error) &&
                   !error;
        }
        if (visit.outline.createsTable) {
            const Schema* table = columnsAt({visit.before.id, "table"});
            return !isShared && !varies && !settings.has("infer") && (table == nullptr || !table->find(to));
        }
        return visit.outline.sides.contains(Side::Own) && !visit.has(Side::Own, from);
    }

    void rewritePair(Visit& visit, const SettingSpec& spec, Pair& pair, const std::vector<Pair>& all) {
        if (!visit.sides[spec.from].names.has(pair.from) && !visit.sides[spec.to].names.has(pair.to)) {
            return;
        }
        const Pair was = pair;
        pair.from = pair.constant ? pair.from : visit.sides[spec.from].names(pair.from);
        if (spec.to == Side::Reference) {
            pair.to = visit.sides[spec.to].names(pair.to);
        }
        if (spec.to == Side::Reference || pair.from == was.from || !sameName(was.from, was.to)) {
            return;
        }
        const bool isTarget = visit.type.category == Category::Target;
        const bool isTaken =
            !sameName(was.to, pair.from) &&
            (isTarget ? std::ranges::any_of(all, [&](const Pair& other) { return sameName(other.to, pair.from); })
                      : hasColumn(visit.before, context_, defaultPort, pair.from));
        if (!isTaken && (!isTarget || isFreeToName(visit, was.to, pair.from))) {
            pair.to = pair.from;
            (isTarget ? visit.sides[Side::Own] : visit.out).names.add(was.to, pair.to);
        } else if (isTarget) {
            note(visit, fmt::format("still writes it to {} of {}.", quote(was.to), placeOf(visit.before)));
        }
    }

    void rewritePairs(Visit& visit, const SettingSpec& spec) {
        const std::vector<Pair> before = pairsOf(visit.before, spec, visit.outline);
        std::vector<Pair> pairs = before;
        const std::size_t notesBefore = notes_.size();
        bool defaultWouldDiffer = visit.sides[spec.from].isWider || visit.sides[spec.to].isWider;
        const std::string& prefix = visit.before.settings["old_prefix"].text();
        for (std::size_t at = 0; at < pairs.size(); ++at) {
            rewritePair(visit, spec, pairs[at], before);
            defaultWouldDiffer =
                defaultWouldDiffer || (pairs[at].from != pairs[at].to && !sameName(pairs[at].from, pairs[at].to));
            if (!prefix.empty() && spec.name == "columns") {
                visit.out.names.add(prefix + before[at].to, prefix + pairs[at].to);
            }
        }
        for (const auto& [side, other] : {std::pair{spec.from, spec.to}, {spec.to, spec.from}}) {
            for (const auto& [key, names] : visit.sides[side].names.entries()) {
                defaultWouldDiffer =
                    defaultWouldDiffer || (spec.to == Side::Reference && visit.has(other, names.second));
            }
        }
        if (!visit.before.settings[spec.name].isNull()) {
            if (pairs != before) {
                visit.set(spec.name,
                          spec.kind == SettingKind::Pair ? writePairs(pairs).items().front() : writePairs(pairs));
            }
        } else if (visit.outline.implied.has(spec.name)) {
            if (defaultWouldDiffer) {
                visit.set(spec.name, writePairs(pairs));
            }
            if (defaultWouldDiffer && notes_.size() == notesBefore) {
                note(visit, "now lists its columns, so that they stay the same ones.");
            }
        } else if (spec.name == "columns" && !spec.required) {
            note(visit, "takes its columns by name, and they are not known just now. Check them.");
        }
    }

    /// The facts of a dimension have its key under the input's name for it, or else the table's.
    void keepFactsMatched(const Visit& visit, const InputSpec& input, const Wire& wire) {
        const auto before = readPairs(visit.before.settings["keys"]);
        const auto after = readPairs(visit.node.settings["keys"]);
        const Renames& now = changes_[wire.text()].names;
        Renames wanted;
        bool isLost = false;
        for (std::size_t at = 0; at < before.size(); ++at) {
            const std::string& used = visit.has(Side::Facts, before[at].from) ? before[at].from : before[at].to;
            const bool isCaptured = !sameName(after[at].from, used) && visit.has(Side::Facts, after[at].from);
            const bool isFound =
                sameName(now(used), after[at].from) || (sameName(now(used), after[at].to) && !isCaptured);
            if (!isFound && !before[at].constant) {
                isLost = true;
                wanted.add(used, after[at].from);
            }
        }
        if (isLost) {
            adapt(visit, input, wire, wanted, "finds the facts' key by its name");
        }
    }

    void rewrite(Visit& visit) {
        const Change& input = visit.sides[Side::Input];
        visit.out.isWider = input.isWider;
        for (const auto& [key, names] : input.names.entries()) {
            if (passesColumn(visit.before, visit.type, names.first)) {
                visit.out.names.add(names.first, names.second);
            }
        }
        for (const SettingSpec& spec : visit.type.settings) {
            const Setting& value = visit.before.settings[spec.name];
            if (spec.kind == SettingKind::Pairs || spec.kind == SettingKind::Pair) {
                rewritePairs(visit, spec);
            } else if (spec.kind == SettingKind::Expressions) {
                rewriteFormulas(visit, spec, 0);
            } else if (spec.kind == SettingKind::Expression || spec.from == Side::Input) {
                visit.set(spec.name, renamedSetting(value, spec.kind, input.names));
            } else if (spec.from == Side::Reference) {
                visit.set(spec.name, renamedSetting(value, spec.kind, visit.sides[spec.from].names));
            }
            if (spec.name == "surrogate_key" && spec.from == Side::Reference) {
                visit.out.names.add(value.text(), visit.node.settings[spec.name].text());
            }
            if (unpivots(visit.type, spec) && value != visit.node.settings[spec.name]) {
                note(visit, "turns names into values, and now gives the new one.");
            }
        }
        for (const InputSpec& facts : visit.type.inputs) {
            for (const Wire& wire : facts.side == Side::Facts ? visit.before.wires(facts.name) : std::vector<Wire>()) {
                keepFactsMatched(visit, facts, wire);
            }
        }
        finish(visit);
    }

    /// Rewrites what refers to the node's own names, and says what its ports now have.
    void finish(Visit& visit) {
        for (const SettingSpec& spec : visit.type.settings) {
            if (!spec.namesFrom.empty()) {
                rewriteValues(visit, spec);
            } else if (spec.kind == SettingKind::Types || spec.kind == SettingKind::Values) {
                visit.set(spec.name,
                          renamedSetting(visit.node.settings[spec.name], spec.kind, visit.sides[spec.from].names));
            }
        }
        for (const OutputSpec& port : visit.type.outputsOf(visit.before)) {
            changes_[Wire{visit.before.id, port.name}.text()] = port.isOfTable     ? visit.sides[Side::Own]
                                                                : givesInput(port) ? visit.sides[Side::Input]
                                                                                   : visit.out;
        }
    }

    /// It stays as it was until all nodes have been reached.
    Job& job_;
    const RenameContext& context_;
    std::deque<Node> edited_;
    std::vector<Node> spliced_;
    std::set<std::string> visited_;
    /// By port.
    std::map<std::string, Change> changes_;
    RenameNotes notes_;
};

} // namespace

bool hasColumn(const Node& node, const RenameContext& context, const std::string& port, const std::string& name) {
    const NodeOutline& outline = context.outlineOf(node.id);
    const NodeType* type = findType(context.types, node.type);
    if (type == nullptr || outline.ports.contains(port)) {
        return type != nullptr && outline.ports.at(port).find(name);
    }
    // A fault hides the ports, but not what they would have.
    const auto input = outline.sides.find(Side::Input);
    const auto isIt = [&](const MadeColumn& made) { return made.isPassedOn && sameName(made.name, name); };
    return port == defaultPort &&
           (std::ranges::any_of(madeColumns(node, *type), isIt) ||
            (input != outline.sides.end() && input->second.find(name) && passesColumn(node, *type, name)));
}

RenameNotes carryFromSetting(Job& job, const RenameContext& context, const std::string& node, const MadeColumn& column,
                             const std::pair<std::string, std::string>& names, const std::string& spelt) {
    return Carrier(job, context).fromSetting(node, column, names.first, names.second, spelt);
}

RenameNotes carryFromPort(Job& job, const RenameContext& context, const PortColumn& column, const std::string& name) {
    return Carrier(job, context).fromPort(column, name);
}

} // namespace mw
