#include "core/nodes/shared/expressions.h"

#include "core/base/text.h"
#include "core/engine/session.h"
#include "core/expr/cast.h"

#include <algorithm>

namespace mw {
namespace {

std::optional<Expression> attempt(Binder& binder, const Fault& place, const std::function<Expression()>& compile) {
    try {
        return compile();
    } catch (const Failure& failure) {
        Fault fault = failure.fault();
        fault.message.insert(0, place.message);
        fault.setting = place.setting;
        fault.entry = place.entry;
        binder.fault(std::move(fault));
        return std::nullopt;
    }
}

} // namespace

SettingSpec formulasSetting(std::string help) {
    return {.name = "columns",
            .label = "Columns",
            .kind = SettingKind::Expressions,
            .help = std::move(help),
            .from = Side::Input,
            .members = {"name", "value"}};
}

std::optional<Expression> bindExpression(Binder& binder, const std::string& setting, Expression::Purpose purpose) {
    if (binder.setting(setting).text().empty()) {
        return std::nullopt;
    }
    return attempt(binder, {.setting = setting}, [&] {
        return Expression(binder.setting(setting).text(), {binder.side(Side::Input), binder.session().parameters()},
                          purpose);
    });
}

void Entry::fault(Binder& binder, std::string message) const {
    binder.fault({.kind = Fault::Kind::Job, .message = std::move(message), .setting = setting, .entry = place});
}

std::optional<Expression> Entry::bind(Binder& binder, const Schema& columns, Expression::Purpose purpose,
                                      const Schema* totalled) const {
    if (trimmed(name).empty()) {
        fault(binder, "Entry " + std::to_string(place + 1) + " has no name. Give it one.");
    }
    return attempt(
        binder, {.message = name.empty() ? "" : printable(name) + ": ", .setting = setting, .entry = place},
        [&] { return Expression(source, {columns, binder.session().parameters(), totalled}, purpose, name); });
}

std::vector<Entry> entriesOf(const Node& node, const SettingSpec& spec) {
    std::vector<Entry> entries;
    for (const Setting& item : node.settings[spec.name].items()) {
        entries.push_back(
            {spec.name, entries.size(), item[spec.members.first].text(), item[spec.members.second].text()});
    }
    return entries;
}

void Formula::apply(Batch& batch, Refusals& refusals, std::span<const Column> totals) const {
    const Column values = value.evaluate(batch, refusals, totals);
    batch.columns.resize(std::max(batch.columns.size(), column + 1));
    batch.columns[column] = values;
}

void Formula::apply(TermSql& terms, SqlRows& rows, const Schema& out, const sql::Exprs& totals) const {
    const sql::Expr result = terms.named(out[column].name, terms.valueOf(value, rows.columns, totals));
    rows.query = terms.query();
    rows.columns.resize(std::max(rows.columns.size(), column + 1));
    rows.columns[column] = result;
    std::erase_if(rows.uniqueBy, [&](const auto& columns) { return std::ranges::count(columns, column) > 0; });
}

std::vector<Formula> bindFormulas(Binder& binder, Schema& columns, const Schema* totalled) {
    std::vector<Formula> formulas;
    for (const Entry& entry :
         binder.has("columns") ? entriesOf(binder.node(), formulasSetting({})) : std::vector<Entry>()) {
        auto value = entry.bind(binder, columns, Expression::Purpose::Column, totalled);
        // One with a fault counts as untyped, so that those after it are checked too.
        Field field = value ? value->field() : Field();
        const std::size_t column = columns.find(entry.name).value_or(columns.size());
        field.name = column < columns.size() ? columns[column].name : entry.name;
        columns.fields.resize(std::max(columns.size(), column + 1));
        columns.fields[column] = std::move(field);
        if (value) {
            formulas.push_back({std::move(*value), column});
        }
    }
    return formulas;
}

std::string captionOfExpression(const Setting& expression, const std::string& otherwise) {
    constexpr std::size_t longest = 80;
    const std::string_view line = trimmed(std::string_view(expression.text()).substr(0, expression.text().find('\n')));
    return line.empty() ? otherwise : std::string(firstCharacters(line, longest));
}

} // namespace mw
