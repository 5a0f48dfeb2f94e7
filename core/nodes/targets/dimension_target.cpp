// dimension_target: keeps a slowly changing dimension, whatever the order in which its changes come.
#include "core/base/text.h"
#include "core/nodes/shared/pairs.h"
#include "core/nodes/shared/settings.h"
#include "core/nodes/targets/dimension_members.h"
#include "core/store/packed.h"
#include "core/values/convert.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

void bindPrevious(Binder& binder, TargetTable& table, HistoryLoadPlan& plan) {
    const std::vector<Pair> pairs = readPairs(binder.setting("overwrite"));
    for (const auto& [name, keeper] : binder.setting("previous").members()) {
        const std::string& wanted = name;
        auto pair = std::ranges::find_if(pairs, [&](const Pair& other) { return sameName(other.to, wanted); });
        pair = pair != pairs.end()
                   ? pair
                   : std::ranges::find_if(pairs, [&](const Pair& other) { return sameName(other.from, wanted); });
        if (pair == pairs.end()) {
            binder.fault(
                "previous",
                quote(name) +
                    " is not overwritten, so it has no earlier value to keep. Add it to overwrite, or remove it here.");
            continue;
        }
        const auto place = static_cast<std::size_t>(pair - pairs.begin());
        Field field = table.table().schema()[plan.values[plan.history.history + place]];
        field.name = keeper.text();
        if (const auto column = table.column(field, "previous")) {
            const Type kept = table.table().columns[*column].type;
            if (kept != field.type && !(kept.isTextual() && field.type.isTextual())) {
                binder.fault("previous", fmt::format("{} is {}, and {} is {}. Give them one type.", quote(name),
                                                     field.type.name(), quote(field.name), kept.name()));
            }
            plan.values.push_back(*column);
            plan.history.change.storedValues.add(table.stored(*column));
            plan.history.rules.previousOf.push_back(place);
        }
    }
}

void bindValues(Binder& binder, TargetTable& table, HistoryLoadPlan& plan) {
    HistoryPlan& history = plan.history;
    const auto map = [&](const char* setting) {
        return mapVersionValues(table, readPairs(binder.setting(setting)), setting, plan);
    };
    history.history = map("history");
    history.overwrite = map("overwrite");
    history.carry = map("carry");
    history.fixed = map("fixed");
    history.rules.overwritesAll = binder.setting("overwrite_scope") == "all";
    binder.stopIfFaulty();
    bindPrevious(binder, table, plan);
}

Value timeSetting(Binder& binder, const std::string& setting, Type type) {
    ColumnUse use{.from = {setting}, .constant = binder.setting(setting).text()};
    Arena arena;
    return useAs(binder, use, type, setting) ? readConstant(*use.constant, type, arena).value : Value();
}

void bindTimes(Binder& binder, TargetTable& table, HistoryLoadPlan& plan) {
    const std::string& from = binder.setting("valid_from").text();
    const bool hasEffective = binder.has("effective");
    std::vector<std::size_t> columns;
    const auto time = hasEffective ? table.map({binder.setting("effective").text(), from}, "effective", columns)
                                   : table.mapRunTime(from, "valid_from", columns);
    binder.stopIfFaulty();
    setVersionTime(binder, table, *time, columns[0], hasEffective ? "effective" : "valid_from", plan);
    HistoryPlan& history = plan.history;
    const Type type = history.change.timeType();
    plan.parts[ToPart] = table.timeColumn(binder.setting("valid_to").text(), type, "valid_to");
    history.openEnd = timeSetting(binder, "open_end", type);
    history.firstFrom = timeSetting(binder, "first_from", type);
    history.rules.hasFirstFrom = !history.firstFrom.isNull();
    history.change.timesEndAt = history.openEnd.isNull() ? Value::number(infiniteTime) : history.openEnd;
    if (plan.parts[ToPart] && table.table().columns[*plan.parts[ToPart]].notNull && history.openEnd.isNull()) {
        binder.fault(
            "open_end",
            "The table's valid_to may not be null. Give the end that its current versions have, such as 9999-12-31.",
            Fix{"Use 9999-12-31", {}, {{"open_end", "9999-12-31"}}});
    }
    if (!history.openEnd.isNull() && history.openEnd.integer() <= history.runTime.integer()) {
        binder.fault("open_end", "The open end has passed already. Give a far day, such as 9999-12-31.");
    }
}

void bindCurrentFlag(Binder& binder, TargetTable& table, HistoryLoadPlan& plan) {
    const Setting& given = binder.setting("current_flag");
    if (given.isNull()) {
        return;
    }
    const Setting spelt =
        given.isObject()
            ? given
            : Setting::object(
                  {{"column", given}, {"true", Setting::boolean(true)}, {"false", Setting::boolean(false)}});
    const auto column = plan.parts[CurrentPart] =
        table.column({spelt["column"].text(), typeOfConstant(spelt["true"])}, "current_flag");
    const Type type = column ? table.table().columns[*column].type : Type();
    if (column && !given.isObject() && type.isTextual()) {
        binder.fault("current_flag",
                     quote(given.text()) +
                         R"( holds text. Say which, as in {"column": "current", "true": "Y", "false": "N"}.)",
                     Fix{"It holds Y and N",
                         {},
                         {{"current_flag", Setting::object({{"column", given}, {"true", "Y"}, {"false", "N"}})}}});
    }
    for (const auto& [word, cell] : {std::pair{"true", &plan.history.currentCell}, {"false", &plan.notCurrentCell}}) {
        const bool isDigit = spelt[word].shape() == Setting::Shape::Boolean && type.isNumber();
        ColumnUse use{.from = {spelt["column"].text()},
                      .constant = !isDigit               ? spelt[word].text()
                                  : spelt[word].isTrue() ? "1"
                                                         : "0"};
        Arena arena;
        if (column && useAs(binder, use, type, "current_flag")) {
            packed::appendCell(*cell, readConstant(*use.constant, type, arena).value, type);
        }
    }
    if (column && plan.history.currentCell == plan.notCurrentCell) {
        binder.fault("current_flag", "Its true and its false are the same. Give two different values.");
    }
}

void bindDimension(Binder& binder) {
    TargetTable table(binder);
    HistoryLoadPlan plan;
    ChangePlan& change = plan.history.change;
    change.keys.rules = bindKeyRules(binder);
    plan.parts[SurrogatePart] = table.ownColumn("surrogate_key", Kind::Integer, change.storedSurrogate);
    if (plan.parts[SurrogatePart]) {
        table.createKey({*plan.parts[SurrogatePart]}, false);
    }
    table.mapAll(readPairs(binder.setting("keys")), "keys", plan.keys, change.keys.input, change.keys.reference);
    bindValues(binder, table, plan);
    bindTimes(binder, table, plan);
    bindCurrentFlag(binder, table, plan);
    const bool hasFirstFrom = plan.history.rules.hasFirstFrom;
    bindSeenColumn(binder, table, "first_seen", hasFirstFrom, FirstSeenPart, plan);
    bindSeenColumn(binder, table, "last_seen", hasFirstFrom || binder.has("effective"), LastSeenPart, plan);
    if (hasFirstFrom && binder.has("effective") && !plan.parts[FirstSeenPart]) {
        binder.warn("first_seen",
                    "The table does not store when a key was first seen, so a row from before then would be "
                    "taken for a later change. Give it a column first_seen.");
    }
    bindInferredMembers(binder, table, plan);
    bindUnknownMember(binder, table, plan);
    plan.absence = bindAbsence(binder, "full_snapshot");
    change.isSnapshot = plan.absence.has_value();
    plan.sequence = table.sequence(plan.parts[SurrogatePart].has_value());
    finishHistoryLoad(binder, table, std::move(plan));
}

SettingSpec role(const char* name, const char* label, const char* help, bool isRequired = false) {
    return {.name = name,
            .label = label,
            .kind = SettingKind::Pairs,
            .help = help,
            .required = isRequired,
            .from = Side::Input,
            .to = Side::Own};
}

SettingSpecs ownSettings() {
    constexpr const char* dates = "Version columns";
    constexpr const char* overwriting = "Overwriting";
    const auto column = [](const char* name, const char* label, const char* help, Setting fallback = {}) {
        return SettingSpec{.name = name,
                           .label = label,
                           .kind = SettingKind::Column,
                           .help = help,
                           .fallback = std::move(fallback),
                           .from = Side::Own,
                           .group = dates};
    };
    return {
        role("keys", "Key", "The natural key: the columns that say whose version a row is.", true),
        role("history", "History", "A change starts a new version (type 2)."),
        role("overwrite", "Overwrite", "The newest value is written over the old (type 1)."),
        role("carry", "Carry", "Written with each new version, and never compared."),
        role("fixed", "Fixed", "Must not change. A row that changes it is rejected."),
        {.name = "effective",
         .label = "Changed at",
         .kind = SettingKind::Column,
         .help = "The column with the time of the change. Without it, that is the time of the run.",
         .from = Side::Input},
        {.name = "surrogate_key",
         .label = "Surrogate key",
         .kind = SettingKind::Column,
         .help = "The column that numbers the versions.",
         .from = Side::Own},
        column("valid_from", "Valid from", "The column with a version's start.", "valid_from"),
        column("valid_to", "Valid to", "The column with a version's end, which is not part of it.", "valid_to"),
        {.name = "open_end",
         .label = "Open end",
         .help = "The end of a current version. Without it, that is null.",
         .choices = {{"9999-12-31", "9999-12-31"}},
         .group = dates},
        {.name = "first_from",
         .label = "First starts at",
         .help = "The start of a key's first version, so that older facts find it.",
         .choices = {{"1900-01-01", "1900-01-01"}},
         .group = dates},
        {.name = "current_flag",
         .label = "Current flag",
         .kind = SettingKind::FlagColumn,
         .help = "A column that marks the current version, and how it spells true and false.",
         .from = Side::Own,
         .group = dates},
        column("first_seen", "First seen",
               "The column with the earliest time seen for a version. One of this name is used if the table has it."),
        column("last_seen", "Last seen",
               "The column with the latest time seen for a version. One of this name is used if the table has it."),
        {.name = "overwrite_scope",
         .label = "Overwrite in",
         .kind = SettingKind::Choice,
         .help = "Which versions get the newest value.",
         .fallback = "all",
         .choices = {{"all", "All versions"}, {"current", "The current version"}},
         .group = overwriting},
        {.name = "previous",
         .label = "Keep the earlier value in",
         .kind = SettingKind::Values,
         .help = "From an overwritten column to the column that keeps its earlier value (type 3).",
         .namesFrom = "overwrite",
         .group = overwriting},
    };
}

} // namespace

NodeType dimensionTarget() {
    SettingSpecs snapshot = snapshotSettings();
    snapshot[0].help = "The current version of each key that the input lacks ends at the time of the run.";
    return {
        .name = "dimension_target",
        .title = "Dimension",
        .summary = "Keeps the history of each key as versions",
        .category = Category::Target,
        .icon = "clock-history",
        .aliases = {"Slowly Changing Dimension", "SCD", "type 2", "type 1", "type 3", "history",
                    "Dimension lookup/update"},
        .inputs = {{"input"}, {.name = "infer", .side = Side::Facts, .isOptional = true}},
        .outputs = targetOutputs(),
        .settings = tableSettings() + ownSettings() + memberSettings() + snapshot + SettingSpecs{sequenceSetting()} +
                    keyRuleSettings() + aroundSettings(),
        .hasRoles = true,
        .caption = captionOfTable,
        .bind = bindDimension,
    };
}

} // namespace mw
