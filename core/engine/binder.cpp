#include "core/engine/binder.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

/// The setting with the column `wrong` on that side replaced.
Setting withColumnRenamed(const Setting& value, const SettingSpec& spec, Side side, const std::string& wrong,
                          const std::string& meant) {
    if (spec.kind == SettingKind::Types) {
        auto members = value.members();
        for (auto& [name, type] : members) {
            name = name == wrong && !value.has(meant) ? meant : name;
        }
        return Setting::object(members);
    }
    if (spec.kind == SettingKind::Increment) {
        Setting renamed = value;
        renamed.set("column", meant);
        return renamed;
    }
    if (spec.kind == SettingKind::TextList || spec.kind == SettingKind::SortKeys) {
        std::vector<Setting> names = value.items();
        for (Setting& key : names) {
            if (key["column"] == Setting(wrong)) {
                key.set("column", meant);
            }
        }
        std::ranges::replace(names, Setting(wrong), Setting(meant));
        return Setting::list(names);
    }
    if (spec.kind != SettingKind::Pairs && spec.kind != SettingKind::Pair) {
        return meant;
    }
    auto pairs = readPairs(spec.kind == SettingKind::Pair ? Setting::list({value}) : value);
    for (Pair& pair : pairs) {
        pair.from = spec.from == side && pair.from == wrong ? meant : pair.from;
        pair.to = (spec.to == side || spec.to == Side::None) && pair.to == wrong ? meant : pair.to;
    }
    return spec.kind == SettingKind::Pairs ? writePairs(pairs)
           : pairs.empty()                 ? Setting::object({{"to", meant}})
                                           : writePairs(pairs).items()[0];
}

} // namespace

Binder::Binder(Session& session, Plan& plan, Destinations& destinations, const Node& node, const NodeType& type)
    : session_(session), plan_(plan), destinations_(destinations), node_(node), type_(type),
      outputs_(type.outputsOf(node)), settings_(node.settings), planned_{.id = node.id} {}

void Binder::bind() {
    resolveWires();
    checkSettings();
    for (const OutputSpec& output : outputs_) {
        planned_.ports.push_back({.name = output.name, .isSiding = output.isSiding});
    }
    planned_.maxRejects = *Limit::read(settings_["max_rejects"]);
    try {
        type_.bind(*this);
    } catch (const Failure& failure) {
        add(failure.fault());
    } catch (const Unbindable&) {
        canRun_ = false;
    }
    if (!canRun_) {
        planned_.start = {};
    }
    plan_.outline.nodes[node_.id] = std::move(outline_);
    plan_.nodes.push_back(std::move(planned_));
}

void Binder::checkSettings() {
    std::vector<std::string> inputs(type_.inputs.size());
    std::ranges::transform(type_.inputs, inputs.begin(), &InputSpec::name);
    for (Fault& fault : validateSettings(node_.settings, type_.settings, inputs)) {
        isFaulty_ = isFaulty_ || findSpec(type_.settings, fault.setting) != nullptr;
        settings_.remove(fault.setting);
        add(std::move(fault));
    }
}

std::optional<PortRef> Binder::resolveWire(const std::string& input, const Setting& given) {
    if (!given.isText()) {
        fault(input, given.isNull() ? "Nothing is wired to this input. Wire a node to it."
                                    : R"(Give one wire, as "node" or "node.port".)");
        return std::nullopt;
    }
    const Wire wire = Wire::parse(given.text());
    const Job& job = session_.request().job;
    const Node* source = job.find(wire.node);
    if (source == nullptr) {
        std::vector<std::string> ids(job.nodes.size());
        std::ranges::transform(job.nodes, ids.begin(), &Node::id);
        std::erase(ids, node_.id);
        const auto meant = node_.settings[input].isList() ? std::nullopt : closest(wire.node, ids);
        fault(input, fmt::format("There is no node {}. {}", quote(wire.node), suggestion(wire.node, ids)),
              meant ? std::optional(Fix{"Wire it to " + *meant, {}, {{input, Wire{*meant, wire.port}.text()}}})
                    : std::nullopt);
        return std::nullopt;
    }
    const auto port = plan_.find(wire);
    if (const auto planned = plan_.find(wire.node); planned && !port) {
        std::vector<std::string> ports;
        for (const PlanPort& known : plan_.nodes[*planned].ports) {
            ports.push_back(known.name);
        }
        std::erase(ports, "");
        fault(input,
              fmt::format("{} has no port {}. {}", quote(wire.node), quote(wire.port), suggestion(wire.port, ports)));
    }
    return port;
}

void Binder::resolveWires() {
    for (const InputSpec& input : type_.inputs) {
        const Setting& given = node_.settings[input.name];
        if (given.isNull() && input.isOptional) {
            continue;
        }
        const bool isListed = input.isList && given.isList();
        for (const Setting& wire :
             isListed && !given.items().empty() ? given.items() : std::vector{isListed ? Setting() : given}) {
            const auto port = resolveWire(input.name, wire);
            canRun_ = canRun_ && port && plan_.nodes[port->node].start;
            planned_.ownInputs += input.side == Side::Input ? 1 : 0;
            if (port) {
                planned_.inputs.insert(input.side == Side::Input ? planned_.inputs.end() : planned_.inputs.begin(),
                                       *port);
                takeColumns(input, plan_.nodes[port->node].ports[port->port].schema);
            }
        }
    }
}

void Binder::takeColumns(const InputSpec& input, const std::optional<Schema>& schema) {
    if (!schema) {
        return;
    }
    (input.isList ? listed_.emplace_back() : outline_.sides[input.side]) = *schema;
    if (input.side == Side::Reference && schema->incremental) {
        fault(input.name, "These rows come from an incremental source, so keys that have not changed lately would be "
                          "missing from them. Use a source that reads all rows.");
    }
}

const std::vector<Schema>& Binder::listedInputs() const {
    if (listed_.size() != planned_.ownInputs) {
        throw Unbindable();
    }
    return listed_;
}

bool Binder::follows(const std::string& id) const {
    const auto upstream = upstreamOf(session_.request().job, node_.id, *session_.request().types);
    return std::ranges::find(upstream, id) != upstream.end();
}

const Setting& Binder::setting(std::string_view name) const {
    const SettingSpec* spec = findSpec(type_.settings, name);
    return spec != nullptr ? settingOr(settings_, *spec) : settings_[name];
}

std::string Binder::text(const std::string& name) const {
    if (!has(name)) {
        throw Unbindable();
    }
    return blaming(name, [&] { return session_.parameters().substitute(setting(name).text()); });
}

std::filesystem::path Binder::path(const std::string& name) const {
    return std::filesystem::absolute(session_.request().folder / text(name));
}

Connections::Entry& Binder::connection() {
    return *blaming("connection", [&] { return &session_.connections()[text("connection")]; });
}

const Schema& Binder::side(Side side) const {
    const auto schema = outline_.sides.find(side);
    if (schema == outline_.sides.end()) {
        throw Unbindable();
    }
    return schema->second;
}

std::optional<std::size_t> Binder::column(Side which, const std::string& name, const std::string& settingName) {
    const Schema& schema = side(which);
    const auto found = schema.find(name);
    if (!found) {
        const char* owner = which == Side::Input                           ? "input"
                            : which == Side::Reference                     ? "reference"
                            : which == Side::Facts                         ? "second input"
                            : findSpec(type_.settings, "table") != nullptr ? "table"
                                                                           : "file";
        std::optional<Fix> fix;
        if (const auto meant = closest(name, schema.names());
            meant && has(settingName) && findSpec(type_.settings, settingName) != nullptr) {
            const SettingSpec& spec = *findSpec(type_.settings, settingName);
            const bool isOnThatSide = spec.from == which || spec.to == which;
            if (isOnThatSide && spec.kind != SettingKind::Values && spec.kind != SettingKind::FlagColumn) {
                fix = Fix{"Use " + *meant,
                          {},
                          {{settingName, withColumnRenamed(setting(settingName), spec, which, name, *meant)}}};
            }
        }
        fault(settingName,
              fmt::format("The {} has no column {}. {}", owner, quote(name), suggestion(name, schema.names())), fix);
    }
    return found;
}

void Binder::add(Fault fault) {
    fault.node = node_.id;
    if (fault.fix && fault.fix->node.empty()) {
        fault.fix->node = node_.id;
    }
    canRun_ = canRun_ && !fault.isError();
    if (auto& faults = plan_.outline.faults; std::ranges::find(faults, fault) == faults.end()) {
        faults.push_back(std::move(fault));
    }
}

void Binder::fault(const std::string& setting, std::string message, std::optional<Fix> fix) {
    isFaulty_ = true;
    add({Fault::Kind::Job, std::move(message), {}, setting, std::move(fix)});
}

void Binder::fault(Fault fault) {
    isFaulty_ = true;
    add(std::move(fault));
}

void Binder::faultOfRuns(const std::string& setting, std::string message) {
    plan_.outline.faults.push_back({Fault::Kind::Job, std::move(message), node_.id, setting});
}

void Binder::warn(const std::string& setting, std::string message, std::optional<Fix> fix) {
    add({Fault::Kind::Warning, std::move(message), {}, setting, std::move(fix)});
}

void Binder::stopIfFaulty() const {
    if (isFaulty_) {
        throw Unbindable();
    }
}

void Binder::output(std::size_t port, Schema schema) {
    const OutputSpec spec = port < outputs_.size() ? outputs_[port] : OutputSpec{.isOfTable = true};
    if (const auto input = outline_.sides.find(Side::Input); input != outline_.sides.end() && !spec.isOfTable) {
        schema.incremental = input->second.incremental;
        schema.rejects = input->second.rejects;
    }
    schema.rejects = schema.rejects || spec.name == rejectedPort;
    planned_.ports.resize(std::max(planned_.ports.size(), port + 1));
    if (!planned_.ports[port].name.empty()) {
        outline_.ports[planned_.ports[port].name] = schema;
    }
    planned_.ports[port].schema = std::move(schema);
}

PortRef Binder::addHiddenSource(Schema schema, OperatorFactory start, std::optional<double> weight) {
    plan_.nodes.push_back({.id = node_.id,
                           .isHidden = true,
                           .ports = {{{}, std::move(schema)}},
                           .start = std::move(start),
                           .weight = weight});
    return {plan_.nodes.size() - 1, 0};
}

} // namespace mw
