#include "core/nodes/shared/pairs.h"

#include "core/base/text.h"
#include "core/values/convert.h"
#include "core/values/flag.h"
#include "core/values/print.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {

std::optional<ColumnUse> bindFrom(Binder& binder, Side side, const Pair& pair, const std::string& setting) {
    if (pair.constant) {
        const Type type = typeOfConstant(*pair.constant);
        ColumnUse use{.from = {pair.to, type},
                      .constant = pair.constant->isNull() ? std::nullopt : std::optional(pair.constant->text())};
        return useAs(binder, use, type, setting) ? std::optional(use) : std::nullopt;
    }
    const auto column = binder.column(side, pair.from, setting);
    const Schema& schema = binder.side(side);
    return column ? std::optional(ColumnUse::of(schema, *column, schema[*column].type)) : std::nullopt;
}

ColumnUse asItCame(ColumnUse use) {
    use.to = use.column && use.from.type.isFreeDecimal() && use.to.isFreeDecimal() ? Type{Kind::Text} : use.to;
    return use;
}

bool useAs(Binder& binder, ColumnUse& use, Type type, const std::string& setting) {
    use.to = type;
    if (!use.constant) {
        return true;
    }
    Arena arena;
    const Reading reading = readConstant(*use.constant, type, arena);
    if (reading.fault != nullptr) {
        binder.fault(setting, fmt::format("{} is {}, and {} {}. Give another value.", quote(use.from.name), type.name(),
                                          quote(*use.constant), reading.fault));
    }
    return reading.fault == nullptr;
}

void bindCompared(Binder& binder, const std::vector<Pair>& pairs, const std::string& setting, Projection& input,
                  Projection& reference) {
    for (const Pair& pair : pairs) {
        auto from = bindFrom(binder, Side::Input, pair, setting);
        auto to = bindFrom(binder, Side::Reference, {pair.to, pair.to}, setting);
        if (!from || !to) {
            continue;
        }
        const auto type = pair.constant ? to->to : commonType(from->to, to->to);
        if (!type) {
            binder.fault(setting, fmt::format("{} is {} and the reference's {} is {}, which cannot be compared. Give "
                                              "them one type in their sources' types.",
                                              quote(pair.from), from->to.name(), quote(pair.to), to->to.name()));
        } else if (useAs(binder, *from, *type, setting) && useAs(binder, *to, *type, setting)) {
            input.add(*from);
            reference.add(*to);
        }
    }
}

KeyRules bindKeyRules(const Binder& binder) {
    return {binder.isOn("ignore_case"), binder.isOn("trim"), binder.isOn("match_nulls")};
}

KeyPlan bindLookupKeys(Binder& binder) {
    KeyPlan keys{.rules = bindKeyRules(binder)};
    bindCompared(binder, readPairs(binder.setting("keys")), "keys", keys.input, keys.reference);
    return keys;
}

std::optional<ColumnUse> bindOrder(Binder& binder, const std::string& setting, const Projection& paired) {
    const std::string& name = binder.setting(setting).text();
    auto use = binder.has(setting) ? bindFrom(binder, Side::Input, {name, name}, setting) : std::nullopt;
    for (const ColumnUse& other : paired.uses()) {
        // A table may keep a time as text, and the column's own type then orders it better.
        if (use && other.column == use->column && use->from.type.isTextual()) {
            use->to = other.to;
        }
    }
    return use && refuseUnorderable(binder, name, use->to, setting) ? std::nullopt : use;
}

bool refuseUnorderable(Binder& binder, const std::string& name, Type type, const std::string& setting) {
    if (type.kind == Kind::Untyped) {
        binder.fault(setting, fmt::format("{} has no type, so its order is not known. Give it one, such as timestamp, "
                                          "in its source's types.",
                                          quote(name)));
    }
    return type.kind == Kind::Untyped;
}

std::vector<std::size_t> bindColumnList(Binder& binder, const std::string& setting, bool needsOne) {
    std::vector<std::size_t> columns;
    for (const Setting& name : binder.setting(setting).items()) {
        const auto column = binder.column(Side::Input, name.text(), setting);
        if (column && std::ranges::count(columns, *column) > 0) {
            binder.fault(setting, quote(name.text()) + " is listed twice. Remove one.");
        } else if (column) {
            columns.push_back(*column);
        }
    }
    if (needsOne && binder.has(setting) && binder.setting(setting).items().empty()) {
        binder.fault(setting, "No column is listed. Choose some.");
    }
    return columns;
}

void addField(Binder& binder, Schema& schema, Field field, const std::string& setting) {
    if (schema.find(field.name)) {
        binder.fault(setting, fmt::format("There would be two columns named {}. Give one of them another name.",
                                          quote(field.name)));
    } else if (trimmed(field.name).empty()) {
        binder.fault(setting, "A column has no name. Give it one.");
    }
    schema.fields.push_back(std::move(field));
}

std::vector<std::size_t> columnsBesidesFlag(const Schema& schema) {
    const auto flag = schema.find(flagColumnName);
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < schema.size(); ++column) {
        if (column != flag) {
            columns.push_back(column);
        }
    }
    return columns;
}

Schema pick(const Schema& schema, const std::vector<std::size_t>& columns) {
    Schema picked{{}, schema.ordered, schema.ranks, schema.isFlaggedInOrder};
    for (const std::size_t column : columns) {
        picked.fields.push_back(schema[column]);
    }
    return picked;
}

std::optional<std::size_t> flagColumnOf(Binder& binder) {
    const Schema& input = binder.side(Side::Input);
    const auto column = input.find(flagColumnName);
    if (column && !input[*column].type.isTextual()) {
        binder.fault("input", fmt::format("row_flag is {}, and a flag is text. Rename the column, or leave it as text.",
                                          input[*column].type.name()));
        return std::nullopt;
    }
    return column;
}

Schema rejectedSchema(Schema input) {
    // Rows that were rejected before keep that reason too, under another name.
    if (const auto earlier = input.find(rejectReasonName)) {
        std::string name = input[*earlier].name;
        while (input.find(name)) {
            name.insert(0, "earlier_");
        }
        input.fields[*earlier].name = name;
    }
    input.fields.push_back({rejectReasonName, {Kind::Text}});
    return input;
}

std::vector<std::size_t> columnsReadBy(std::initializer_list<const Projection*> projections) {
    std::vector<std::size_t> columns;
    for (const Projection* projection : projections) {
        for (const ColumnUse& use : projection->uses()) {
            if (use.column) {
                columns.push_back(*use.column);
            }
        }
    }
    return columns;
}

} // namespace mw
