#include "core/engine/pushdown/translation.h"

#include "core/base/text.h"
#include "core/engine/session.h"

#include <algorithm>

namespace mw {

using namespace sql;

void SqlRefusals::add(const Expr& when, const Expr& reason) {
    conditions_.push_back(isTrue(when));
    branches_.insert(branches_.end(), {when, reason});
}

Expr SqlRefusals::any() const {
    return anyOf(conditions_);
}

Expr SqlRefusals::reason() const {
    return branches_.empty() ? null(textType) : cases(branches_);
}

const Parameters& Translation::parameters() const {
    return state_.session.parameters();
}

const Schema& Translation::inputSchema(std::size_t place) const {
    const PortRef port = node().inputs[place];
    return *state_.plan.nodes[port.node].ports[port.port].schema;
}

bool Translation::wants(std::size_t port) const {
    return node().ports[port].isWired || mode().watched == PortRef{index_, port} ||
           std::ranges::any_of(state_.plan.nodes, [&](const PlanNode& other) {
               return std::ranges::count(other.inputs, PortRef{index_, port}) > 0;
           });
}

const SqlRows& Translation::rowsAt(PortRef port) {
    if (const auto known = state_.ports.find({port.node, port.port}); known != state_.ports.end()) {
        return known->second;
    }
    const PlanNode& owner = state_.plan.nodes[port.node];
    if (!isOutside(state_.plan, port.node, mode().home)) {
        throw Failure(Fault{Fault::Kind::Job,
                            "The port " + owner.ports[port.port].name + " has no SQL. Run the job locally.", owner.id});
    }
    return state_.ports[{port.node, port.port}] = owner.inputs.empty() ? stage(port) : rowsAt(owner.inputs[0]);
}

Query Translation::oneRow(const std::string& what) const {
    return {Relation::Form::Select, node().id, node().id + (what.empty() ? "" : '_' + what)};
}

Query Translation::from(const Query& source, const std::string& what) const {
    return oneRow(what).join(Join::Inner, source);
}

Query Translation::unionOf(const std::vector<Query>& branches, const std::string& what) const {
    Query all(Relation::Form::Union, node().id, oneRow(what)->name);
    for (const Query& branch : branches) {
        all.join(Join::Inner, branch);
    }
    return all;
}

SqlRows Translation::numbered(const SqlRows& rows) const {
    if (rows.isNumbered) {
        return rows;
    }
    SqlRows next = rows.in(from(rows.query, "numbered"));
    next.order = {{next.query.add("mw_row", rowNumber({{}, rows.order}))}};
    next.isNumbered = true;
    return next;
}

SqlRows Translation::appended(const std::vector<SqlRows>& parts, const std::vector<const Schema*>& schemas,
                              const std::vector<std::string>& names, const std::string& what) const {
    std::vector<Query> branches;
    Exprs numbers;
    Exprs origins;
    for (const SqlRows& part : parts) {
        branches.push_back(part.query);
        numbers.push_back(number(std::ssize(numbers)));
        origins.push_back(part.origin);
    }
    SqlRows all{unionOf(branches, what)};
    for (std::size_t column = 0; column < names.size(); ++column) {
        Exprs values;
        std::ranges::transform(parts, std::back_inserter(values),
                               [&](const auto& part) { return part.columns[column]; });
        all.columns.push_back(all.query.unite(names[column], values));
    }
    const Expr input = all.query.unite("mw_input", numbers);
    // Each input's keys are null in the rows of the others.
    const auto own = [&](std::size_t part, SortKeys keys) {
        for (SortKey& key : keys) {
            Exprs values(parts.size(), null(key.value.type()));
            values[part] = key.value;
            key.value = all.query.unite(nameOf(key.value), values);
        }
        return keys;
    };
    all.order = {{input}};
    all.ties = {input};
    const bool hasRanks = std::ranges::any_of(parts, [](const SqlRows& part) { return !part.ranks.empty(); });
    all.ranks = hasRanks ? all.order : SortKeys();
    for (std::size_t at = 0; at < parts.size(); ++at) {
        const SortKeys order = own(at, parts[at].order);
        all.order = all.order + order;
        all.ties = all.ties + valuesOf(schemas[at]->ordered ? order : own(at, ascending(parts[at].ties)));
        all.ranks = all.ranks + own(at, parts[at].ranks);
    }
    // In a script, each file's rows are numbered from 1.
    all.origin = mode().isScript ? all.origin : all.query.unite("mw_origin", origins);
    return all;
}

Expr Translation::parameter(const Parameter& value) const {
    return value.name.empty() ? literal(value.text, value.type) : sql::parameter(value.name, value.type, value.text);
}

Expr Translation::runTime(Type type, std::optional<int> fraction) const {
    const Expr now = parameter(parameters()[runTimeName]);
    const Expr time = fraction ? fractionCut(now, *fraction) : now;
    return neverNull(type.kind == Kind::Date ? call("day of", type, {time})
                     : type.isTextual()      ? asText(time)
                                             : widened(time, type));
}

Expr Translation::asFlag(const Expr& value, bool canBeDelete) {
    state_.flags[value.id()] = {value, canBeDelete};
    return value;
}

Expr Translation::flagIn(const Expr& column) const {
    return state_.flags.contains(column.id()) || column.isAlwaysNull()
               ? column
               : call("lower({0})", textType, {call("trimmed", textType, {column})});
}

Expr Translation::isFlag(const Expr& column) const {
    return state_.flags.contains(column.id())
               ? true
               : isTrue(test("among words", {flagIn(column), verbatim("'insert', 'update', 'unchanged', 'delete'")}));
}

Expr Translation::isDelete(const Expr& column) const {
    const auto known = state_.flags.find(column.id());
    return known != state_.flags.end() && !known->second.second ? false : isTrue(flagIn(column) == "delete");
}

void Translation::output(std::size_t port, SqlRows rows) {
    state_.ports[{index_, port}] = std::move(rows);
}

Query Translation::accept(const SqlRows& rows, const SqlRefusals& refusals, std::size_t rejected) {
    Query refused = from(rows.query, rejectedPort).where(refusals.any());
    output(rejected, rows.in(refused, rows.columns + Exprs{refused.add(rejectReasonName, refusals.reason())}));
    return refusals.any().isAlways(false) ? rows.query : from(rows.query, "accepted").where(!refusals.any());
}

void Translation::load(SqlProgram::Load load) {
    if (mode().writes) {
        load.node = index_;
        state_.program.loads.push_back(std::move(load));
    }
}

Expr quotedValue(const Expr& value) {
    return concat({"\"", asText(value), "\""});
}

Expr describeValues(std::span<const std::string> names, const Exprs& values) {
    constexpr std::size_t mostShown = 8;
    Exprs parts;
    for (std::size_t at = 0; at < std::min(names.size(), mostShown); ++at) {
        parts.insert(parts.end(), {(at == 0 ? "" : ", ") + printable(names[at]) + ' ',
                                   iif(isNull(values[at]), "null", quotedValue(values[at]))});
    }
    return concat(parts);
}

} // namespace mw
