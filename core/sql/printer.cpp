#include "core/sql/printer.h"

#include "core/base/text.h"
#include "core/sql/statement_printer.h"

#include <algorithm>
#include <ranges>

namespace mw::sql {
namespace {

bool hasWindow(const Expr& value) {
    return value->form == ExprNode::Form::Over ||
           (value->form != ExprNode::Form::Column && std::ranges::any_of(value->arguments, hasWindow));
}

/// Whether it does more than look at each row of one source.
bool isCostly(const Relation& relation, const Usage::Need& need) {
    const auto isWindow = [&](const Expr& column) {
        return owns(relation, column) && std::ranges::any_of(column->arguments, hasWindow);
    };
    return relation.form == Relation::Form::Select &&
           (relation.groups || std::ranges::count(need.joins, true) > 1 || std::ranges::any_of(need.columns, isWindow));
}

/// The steps to store so that no statement has many more than `most` stages, if each use of a step repeats its own.
std::set<const Relation*> cutsOf(const Usage& usage, const std::set<const Relation*>& costly, int most) {
    std::set<const Relation*> cuts;
    std::map<const Relation*, int> stages;
    for (const Relation* relation : usage.relations()) {
        const Usage::Need& need = usage.of(*relation);
        int own = stages[relation] + (relation->sources.empty() || isCostly(*relation, need) ? 1 : 0);
        if (most > 0 && own > most && !need.readers.empty()) {
            cuts.insert(relation);
        }
        own = cuts.contains(relation) || relation->isKept || (costly.contains(relation) && need.readers.size() > 1)
                  ? 1
                  : own;
        for (const Relation* reader : need.readers) {
            stages[reader] = std::min(stages[reader] + own, most + 1);
        }
    }
    return cuts;
}

std::vector<Usage::Root> rootsOf(const std::vector<Query>& results, const std::vector<Write>& writes) {
    std::vector<Usage::Root> roots;
    for (const Query& result : results) {
        roots.push_back({result.relation().get(), result->columns});
    }
    for (const Write& write : writes) {
        roots.push_back({write.pairing.relation().get(), write.pairing->columns});
    }
    return roots;
}

} // namespace

Printer::Printer(const Dialect& dialect, const std::vector<Query>& results, const std::vector<Write>& writes,
                 Options options)
    : dialect_(dialect), options_(std::move(options)),
      usage_(rootsOf(results, writes), [](const Relation& /*relation*/) { return false; }) {
    chooseWorkTables();
}

void Printer::chooseWorkTables() {
    // A cheap step is stored in place of a costly one that only it reads, since it is narrower or shorter.
    std::set<const Relation*> costly;
    for (const Relation* relation : usage_.relations()) {
        const auto isCostlyAlone = [&](const Relation::Source& source) {
            return costly.contains(source.relation.get()) && !source.relation->isKept &&
                   usage_.of(*source.relation).readers.size() == 1;
        };
        if (!relation->isEmpty &&
            (isCostly(*relation, usage_.of(*relation)) || std::ranges::any_of(relation->sources, isCostlyAlone))) {
            costly.insert(relation);
        }
    }
    const auto cuts = cutsOf(usage_, costly, dialect_.traits().mostStages);
    constexpr std::size_t longestStem = 36;
    Names tables(longestStem);
    std::map<const Relation*, int> evaluations;
    for (const Relation* relation : usage_.relations() | std::views::reverse) {
        int count = 0;
        for (const Relation* reader : usage_.of(*relation).readers) {
            count = std::min(count + evaluations[reader], 2);
        }
        const bool isWork = relation->form == Relation::Form::Stage || relation->isKept || cuts.contains(relation) ||
                            (count > 1 && costly.contains(relation));
        evaluations[relation] = isWork ? 1 : std::max(count, 1);
        if (!isWork) {
            continue;
        }
        Stored& stored = stored_[relation] = {options_.workTable(tables.take(
            (relation->form == Relation::Form::Stage ? stagePrefix : stepPrefix) + plainName(relation->name)))};
        Names names(dialect_.traits().longestName);
        // Some databases give every table columns of these names.
        for (const char* own : {"tableoid", "xmin", "xmax", "cmin", "cmax", "ctid"}) {
            names.take(own);
        }
        for (const Expr& column : columnsOf(*relation)) {
            stored.columns.push_back(names.take(column->name));
        }
        stored.columns.resize(std::max<std::size_t>(stored.columns.size(), 1), "one");
    }
}

bool Printer::isStored(const Relation& relation) const {
    return relation.form == Relation::Form::Table || stored_.contains(&relation);
}

std::vector<const Relation*> Printer::toPrepareFor(const Query& result) {
    std::vector<const Relation*> tables;
    const std::function<void(const Relation&, const Exprs&)> visit = [&](const Relation& root, const Exprs& columns) {
        const Usage usage({{&root, columns}}, [this](const Relation& relation) { return isStored(relation); });
        for (const Relation* relation : usage.relations()) {
            if (stored_.contains(relation) && prepared_.insert(relation).second) {
                visit(*relation, columnsOf(*relation));
                tables.push_back(relation);
            }
        }
    };
    visit(*result.relation(), result->columns);
    return tables;
}

std::string Printer::definitionOf(const Relation& stored) const {
    const Exprs& columns = columnsOf(stored);
    std::vector<std::string> parts;
    for (std::size_t at = 0; at < namesOf(stored).size(); ++at) {
        parts.push_back(dialect_.quoted(namesOf(stored)[at]) + ' ' +
                        dialect_.typeName(columns.empty() ? integerType : columns[at].type()));
    }
    return joined(parts);
}

Printed Printer::print(const Relation& query) const {
    return StatementPrinter(*this, query).query();
}

PrintedWrite Printer::print(const Write& write) const {
    return StatementPrinter(*this, *write.pairing.relation()).write(write);
}

} // namespace mw::sql
