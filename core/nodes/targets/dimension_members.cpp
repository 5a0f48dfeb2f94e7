#include "core/nodes/targets/dimension_members.h"

#include "core/base/text.h"
#include "core/nodes/shared/pairs.h"
#include "core/store/packed.h"
#include "core/values/convert.h"
#include "core/values/print.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

void bindInferKeys(Binder& binder, const TargetTable& table, HistoryLoadPlan& plan) {
    const std::vector<Pair> pairs = readPairs(binder.setting("keys"));
    const Schema& facts = binder.side(Side::Facts);
    plan.inferKeys.emplace();
    for (std::size_t at = 0; at < pairs.size(); ++at) {
        // The facts may name the key as the input does, or as the table does.
        ColumnUse use = plan.history.change.keys.input[at];
        if (use.column) {
            use.column = facts.find(pairs[at].from) || !facts.find(pairs[at].to)
                             ? binder.column(Side::Facts, pairs[at].from, "infer")
                             : facts.find(pairs[at].to);
            use.from = use.column ? facts[*use.column] : use.from;
        }
        if (!isStorable(use.from.type, use.to)) {
            binder.fault("infer", fmt::format("The facts' {} is {}, and the key is {}. Give them one type.",
                                              quote(use.from.name), use.from.type.name(), use.to.name()));
        }
        plan.inferKeys->add(std::move(use));
    }
    for (const std::size_t column : plan.values) {
        if (table.table().columns[column].notNull) {
            binder.fault("infer", fmt::format("A placeholder is all nulls, and the table's {} may not be null. Allow "
                                              "nulls there, or remove this wire.",
                                              quote(table.table().columns[column].name)));
        }
    }
}

/// What the unknown member has where the setting is silent: it is current, and has been since the start.
std::map<std::size_t, std::optional<std::string>> usualValues(const TargetTable& table, const HistoryLoadPlan& plan) {
    const HistoryPlan& history = plan.history;
    const Type time = history.change.timeType();
    std::map<std::size_t, std::optional<std::string>> values;
    values[*plan.parts[FromPart]] = history.firstFrom.isNull() ? "1900-01-01" : print(history.firstFrom, time);
    values[*plan.parts[ToPart]] = history.openEnd.isNull() ? std::nullopt : std::optional(print(history.openEnd, time));
    if (const auto column = plan.parts[CurrentPart]) {
        values[*column] = print(packed::cell(history.currentCell, 0), table.table().columns[*column].type);
    }
    if (const auto column = plan.parts[InferredPart]) {
        values[*column] = "0";
    }
    return values;
}

} // namespace

SettingSpecs memberSettings() {
    constexpr const char* group = "Unknown and late members";
    return {{.name = "inferred_flag",
             .label = "Placeholder flag",
             .kind = SettingKind::Column,
             .help = "A boolean column that marks the placeholders made for keys at the input infer.",
             .from = Side::Own,
             .group = group},
            {.name = "unknown",
             .label = "Unknown member",
             .kind = SettingKind::Values,
             .help = "A row, with a surrogate key of 0 or less, that is inserted if it is missing.",
             .from = Side::Own,
             .group = group}};
}

void bindInferredMembers(Binder& binder, TargetTable& table, HistoryLoadPlan& plan) {
    Projection unused;
    plan.parts[InferredPart] = table.ownColumn("inferred_flag", Kind::Boolean, unused);
    if (binder.node().wires("infer").empty()) {
        return;
    }
    if (!binder.has("inferred_flag")) {
        binder.fault("inferred_flag", "Placeholders need a boolean column that marks them. Name one.",
                     Fix{"Use the column inferred", {}, {{"inferred_flag", "inferred"}}});
    }
    if (plan.history.firstFrom.isNull()) {
        binder.fault("first_from", "Placeholders need a start that is before every fact. Give one, such as 1900-01-01.",
                     Fix{"Use 1900-01-01", {}, {{"first_from", "1900-01-01"}}});
    }
    binder.stopIfFaulty();
    bindInferKeys(binder, table, plan);
}

void bindUnknownMember(Binder& binder, TargetTable& table, HistoryLoadPlan& plan) {
    if (binder.setting("unknown").members().empty()) {
        return;
    }
    binder.stopIfFaulty();
    const Schema schema = table.table().schema();
    auto values = usualValues(table, plan);
    for (const auto& [name, value] : binder.setting("unknown").members()) {
        if (const auto column = schema.find(name)) {
            values[*column] = value.isNull() ? std::nullopt : std::optional(value.text());
        } else {
            binder.fault("unknown",
                         fmt::format("The table has no column {}. {}", quote(name), suggestion(name, schema.names())));
        }
    }
    UnknownMember member;
    const auto useOf = [&](std::size_t column) {
        ColumnUse use{.from = schema[column],
                      .constant = values.contains(column) ? values[column] : std::nullopt,
                      .normalise = table.table().columns[column].normalise};
        useAs(binder, use, schema[column].type, "unknown");
        return use;
    };
    for (const auto& [column, value] : values) {
        member.columns.push_back(column);
        member.values.add(useOf(column));
    }
    for (const std::size_t column : plan.keys) {
        member.keys.add(useOf(column));
    }
    for (const std::size_t column : plan.values) {
        member.described.add(useOf(column));
    }
    Arena arena;
    const auto surrogate = plan.parts[SurrogatePart];
    const Value number =
        surrogate ? readConstant(useOf(*surrogate).constant.value_or(""), {Kind::Integer}, arena).value : Value();
    if (number.isNull() || number.integer() > 0) {
        binder.fault("unknown", "The unknown member needs a surrogate key of 0 or less, such as -1. Name the "
                                "surrogate_key, and give it a value here.");
    }
    member.surrogate = number.integer();
    plan.unknown = std::move(member);
}

} // namespace mw
