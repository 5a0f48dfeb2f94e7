#include "core/columns/lineage.h"

#include "core/base/text.h"
#include "core/columns/expression_names.h"
#include "core/values/batch.h"
#include "core/values/flag.h"

#include <fmt/format.h>

#include <algorithm>

namespace mw {
namespace {

using StepKind = LineageStep::Kind;

/// How the column that a setting names is made. `of` lists the settings that may name what it is made of; the first
/// that names any does.
struct Recipe {
    std::string setting;
    std::string words;
    std::vector<std::string> of;
    /// If none does.
    std::string otherwise;
};

const Recipe* recipeFor(const Node& node, const std::string& setting) {
    constexpr const char* runTime = "The time of the run";
    static const std::vector<Recipe> recipes{
        {"hash", "A hash of", {"hash_of", "keys"}},
        {"key", "A number generated for each new", {"keys"}},
        {"surrogate_key", "A number generated for rows of", {"keys"}},
        {"hashdiff", "A hash of", {"columns"}},
        {"name_to", "The name of each of", {"columns"}},
        {"value_to", "In turn, the value of", {"columns"}},
        {"valid_from", "The version's start, from", {"effective"}, "The version's start: the time of the run"},
        {"valid_to", "The version's end, from a later", {"effective"}, "The version's end: the time of a later run"},
        {"first_seen", "The earliest", {"effective"}, runTime},
        {"last_seen", "The latest", {"effective", "load_time"}, runTime},
        {"current_flag", {}, {}, "Marks the current version"},
        {"file_column", {}, {}, "The name of the row's file"},
    };
    std::string name = setting == "key_as" ? "key" : setting;
    name = name == "key" && node.settings.has("hash") ? "hash" : name;
    // A hub's, unlike a satellite's, does not go by the load time.
    static const Recipe stamp{.otherwise = "The time of the latest run that had the key"};
    if (name == "last_seen" && node.settings.has("key")) {
        return &stamp;
    }
    const auto recipe = std::ranges::find(recipes, name, &Recipe::setting);
    return recipe == recipes.end() ? nullptr : &*recipe;
}

std::size_t hashOf(const std::string& name) {
    return std::hash<std::string>()(nameKey(name));
}

std::string keyOf(const PortColumn& column) {
    return column.port.text() + '\n' + nameKey(column.name);
}

} // namespace

/// Works out the step of any one column at a node.
class Lineage::NodeSteps {
public:
    NodeSteps(const Lineage& lineage, const Node& node, const NodeType& type, const Index& index)
        : lineage_(lineage), node_(node), type_(type), index_(index), outline_(lineage.outlineOf_(node.id)) {}

    LineageStep on(const PortColumn& column) const {
        const std::vector<OutputSpec> ports = type_.outputsOf(node_);
        const auto port = std::ranges::find(ports, column.port.port, &OutputSpec::name);
        const bool isAsItCame = port != ports.end() && givesInput(*port);
        const bool isOfTable = port != ports.end() && port->isOfTable;
        const bool flags = writesTable(node_, lineage_.types_) ||
                           (type_.category == Category::Lookup &&
                            (findSpec(type_.settings, "flag") == nullptr || node_.settings["flag"].isTrue()));
        if (column.port.port == rejectedPort && sameName(column.name, rejectReasonName)) {
            return {column, StepKind::Made, "Why the row was rejected here"};
        }
        if (flags && !isAsItCame && column.port.port != "table" && sameName(column.name, flagColumnName)) {
            return {column, StepKind::Made, "The flag that this node gives the row"};
        }
        if (isOfTable) {
            return written(column);
        }
        if (auto step = isAsItCame ? std::nullopt : made(column)) {
            return *step;
        }
        if (type_.inputs.empty()) {
            return {column, StepKind::Read, "Read from " + placeOf(node_)};
        }
        LineageStep step{column, StepKind::Passed, "Passed on"};
        take(step, Side::Input, column.name);
        return step;
    }

    LineageStep written(const PortColumn& column) const {
        LineageStep step{column, StepKind::Written};
        if (const auto found = index_.written.find(nameKey(column.name)); found != index_.written.end()) {
            const auto& [spec, pair] = found->second;
            step.role = spec->label;
            if (pair.constant) {
                return {column, StepKind::Made, "The constant " + quote(pair.constant->text()), {}, step.role};
            }
            step.how = fmt::format("Written to {} from {} ({})", placeOf(node_), pair.from, folded(step.role));
            take(step, Side::Input, pair.from);
            return step;
        }
        for (const SettingSpec& spec : type_.settings) {
            if (namesOwnColumn(spec, column.name)) {
                step = byRecipe(column, spec);
                step.role = spec.label;
                return step;
            }
        }
        for (const auto& [overwritten, keeper] : node_.settings["previous"].members()) {
            if (sameName(keeper.text(), column.name) && index_.written.contains(nameKey(overwritten))) {
                const LineageStep current = written({column.port, overwritten});
                return {column, StepKind::Made, "The earlier value of " + overwritten, current.from, "Earlier value"};
            }
        }
        return {column, StepKind::Made, "As the table has it; this node does not write it", {}, "Not written"};
    }

private:
    bool namesOwnColumn(const SettingSpec& spec, const std::string& name) const {
        if (spec.kind == SettingKind::Pair) {
            return sameName(settingOr(node_.settings, spec)["to"].text(), name);
        }
        if (spec.from != Side::Own || spec.kind == SettingKind::Values) {
            return false;
        }
        const auto names = columnsNamedBy(node_, spec, outline_);
        const bool isUsedIfThere = spec.name.ends_with("_seen") && !node_.settings.has(spec.name);
        return names.empty() ? isUsedIfThere && sameName(spec.name, name) : sameName(names.front(), name);
    }

    /// Adds the column of that name on each wire of a side that has it.
    void take(LineageStep& step, Side side, const std::string& name) const {
        const std::vector<Wire> wires = wiresOn(node_, type_, side);
        for (const Wire& wire : wires) {
            const auto& ports = lineage_.outlineOf_(wire.node).ports;
            const auto port = ports.find(wire.port);
            const auto place = port == ports.end() ? std::nullopt : port->second.find(name);
            const PortColumn column{wire, place ? port->second[*place].name : name};
            if ((place || port == ports.end()) && std::ranges::count(step.from, column) == 0) {
                step.from.push_back(column);
            }
        }
    }

    /// The last one of that name, of those before `end` in their list.
    const MadeColumn* findMade(const std::string& name, std::size_t end = SIZE_MAX) const {
        const MadeColumn* last = nullptr;
        const std::size_t hash = hashOf(name);
        for (std::size_t at = 0; at < index_.made.size(); ++at) {
            const MadeColumn& each = index_.made[at];
            if (index_.hashes[at] == hash && each.isPassedOn && each.place < end && sameName(each.name, name)) {
                last = &each;
            }
        }
        return last;
    }

    std::optional<LineageStep> made(const PortColumn& column) const {
        const MadeColumn* own = findMade(column.name);
        if (own == nullptr) {
            return oldValue(column);
        }
        LineageStep step{column};
        if (own->spec->kind == SettingKind::Fields) {
            return std::nullopt;
        }
        if (own->spec->kind == SettingKind::Expressions) {
            std::set<std::size_t> seen{own->place};
            step.how = "Computed as " + own->source;
            addReads(step, *own, seen);
        } else if (own->spec->kind != SettingKind::Pairs) {
            step = byRecipe(column, *own->spec);
        } else if (own->isConstant) {
            step.how = "The constant " + quote(own->source);
        } else if (own->spec->from == Side::Reference) {
            step.how = fmt::format("Looked up: {} of the reference{}", own->source, condition());
            take(step, Side::Reference, own->source);
        } else {
            const bool isKept = own->source == own->name;
            step = {column, isKept ? StepKind::Passed : StepKind::Made,
                    isKept ? "Passed on" : "Renamed from " + own->source};
            take(step, Side::Input, own->source);
        }
        return step;
    }

    /// Through the earlier entries that an expression sees, to the input's columns.
    void addReads(LineageStep& step, const MadeColumn& entry, std::set<std::size_t>& seen) const {
        for (const NameUse& use : namesIn(entry.source)) {
            const MadeColumn* earlier = use.isTotalled ? nullptr : findMade(use.name, entry.place);
            if (earlier == nullptr) {
                take(step, Side::Input, use.name);
            } else if (seen.insert(earlier->place).second) {
                step.how += fmt::format(", where {} is {}", earlier->name, earlier->source);
                addReads(step, *earlier, seen);
            }
        }
    }

    std::optional<LineageStep> oldValue(const PortColumn& column) const {
        const std::string& prefix = node_.settings["old_prefix"].text();
        const SettingSpec* compared = prefix.empty() ? nullptr : findSpec(type_.settings, "columns");
        for (const Pair& pair : compared != nullptr ? pairsOf(node_, *compared, outline_) : std::vector<Pair>()) {
            if (sameName(prefix + pair.to, column.name)) {
                LineageStep step{column, StepKind::Made, fmt::format("What {} was before this row", pair.to)};
                take(step, Side::Reference, pair.to);
                take(step, Side::Input, pair.from);
                return step;
            }
        }
        return std::nullopt;
    }

    LineageStep byRecipe(const PortColumn& column, const SettingSpec& spec) const {
        LineageStep step{column, StepKind::Made, spec.kind == SettingKind::Pair ? "The time of the run" : spec.label};
        if (spec.from == Side::Reference) {
            step.how = "Looked up" + condition() + ", or numbered if the key is new";
            take(step, Side::Reference, column.name);
        } else if (const Recipe* recipe = recipeFor(node_, spec.name)) {
            step.how = recipe->otherwise.empty() ? step.how : recipe->otherwise;
            for (const std::string& setting : recipe->of) {
                const SettingSpec* of = findSpec(type_.settings, setting);
                const auto names = of != nullptr ? columnsNamedBy(node_, *of, outline_) : std::vector<std::string>();
                if (!names.empty()) {
                    step.how = recipe->words + ' ' + joined(names);
                    std::ranges::for_each(names, [&](const std::string& name) { take(step, Side::Input, name); });
                    break;
                }
            }
        }
        return step;
    }

    /// What a lookup matches by, from " where".
    std::string condition() const {
        std::vector<std::string> parts;
        for (const Pair& key : readPairs(node_.settings["keys"])) {
            parts.push_back((key.constant ? quote(key.constant->text()) : key.from) + " = " + key.to);
        }
        std::string sentence = type_.sentence;
        for (const SettingSpec& spec : type_.settings) {
            if (const std::size_t blank = sentence.find('{' + spec.name + '}'); blank != std::string::npos) {
                const std::string& value = settingOr(node_.settings, spec).text();
                const auto choice = std::ranges::find(spec.choices, value, &Choice::value);
                const std::string& words = choice != spec.choices.end() ? choice->label : value;
                sentence.replace(blank, spec.name.size() + 2, words.empty() ? "the next" : words);
            }
        }
        parts.push_back(sentence);
        std::erase(parts, "");
        return parts.empty() ? "" : " where " + joined(parts, " and ");
    }

    const Lineage& lineage_;
    const Node& node_;
    const NodeType& type_;
    const Index& index_;
    const NodeOutline& outline_;
};

Lineage::Lineage(const Job& job, const NodeTypes& types, OutlineOf outlineOf)
    : job_(job), types_(types), outlineOf_(std::move(outlineOf)) {}

Lineage::NodeSteps Lineage::at(const Node& node) {
    const NodeType& type = *findType(types_, node.type);
    const auto [index, isNew] = indexes_.try_emplace(node.id);
    if (isNew) {
        index->second.made = madeColumns(node, type);
        std::ranges::transform(index->second.made, std::back_inserter(index->second.hashes), hashOf, &MadeColumn::name);
        for (const SettingSpec& spec : type.settings) {
            const bool writes = type.category == Category::Target;
            for (const Pair& pair : writes ? pairsOf(node, spec, outlineOf_(node.id)) : std::vector<Pair>()) {
                index->second.written.try_emplace(nameKey(pair.to), &spec, pair);
            }
        }
    }
    return {*this, node, type, index->second};
}

const LineageStep& Lineage::stepOf(const PortColumn& column, const std::string& key) {
    const auto [step, isNew] = steps_.try_emplace(key, LineageStep{column, StepKind::Made, "Not known"});
    if (const Node* node = isNew ? job_.find(column.port.node) : nullptr;
        node != nullptr && findType(types_, node->type) != nullptr) {
        step->second = at(*node).on(column);
    }
    return step->second;
}

void Lineage::follow(const LineageStep& step, ColumnPath& path, std::set<std::string>& seen) {
    for (const PortColumn& column : step.from) {
        if (const auto [key, isNew] = seen.insert(keyOf(column)); isNew) {
            follow(stepOf(column, *key), path, seen);
        }
    }
    path.push_back(step);
}

ColumnPath Lineage::trace(const PortColumn& column) {
    ColumnPath path;
    std::set<std::string> seen{keyOf(column)};
    follow(stepOf(column, keyOf(column)), path, seen);
    return path;
}

ColumnPath Lineage::traceWritten(const Node& target, const std::string& name) {
    ColumnPath path;
    std::set<std::string> seen;
    follow(at(target).written({{target.id}, name}), path, seen);
    return path;
}

std::vector<Field> Lineage::written(const Node& target) const {
    const NodeOutline& outline = outlineOf_(target.id);
    if (writesTable(target, types_)) {
        return outline.ports.contains("table") ? outline.ports.at("table").fields : std::vector<Field>();
    }
    std::vector<Field> fields;
    const auto input = outline.sides.find(Side::Input);
    const SettingSpec* columns = findSpec(findType(types_, target.type)->settings, "columns");
    if (input != outline.sides.end() && columns != nullptr) {
        for (const Pair& pair : pairsOf(target, *columns, outline)) {
            const auto place = pair.constant ? std::nullopt : input->second.find(pair.from);
            fields.push_back({pair.to, place ? input->second[*place].type : Type()});
        }
    }
    return fields;
}

std::string placeOf(const Node& node) {
    const Setting& settings = node.settings;
    if (settings.has("path")) {
        return settings["path"].text() + (settings.has("sheet") ? ", sheet " + settings["sheet"].text() : "");
    }
    const std::string& connection = settings["connection"].text();
    return settings["table"].text().empty() ? "a query on " + connection : connection + '.' + settings["table"].text();
}

} // namespace mw
