// The part of TargetTable that deals with columns of times.
#include "core/base/text.h"
#include "core/nodes/targets/target_table.h"
#include "core/values/convert.h"
#include "core/values/print.h"
#include "core/values/read_time.h"

#include <fmt/core.h>

namespace mw {

std::optional<std::size_t> TargetTable::timeColumn(const std::string& name, Type type, const std::string& setting) {
    const auto place = column({name, type}, setting);
    if (place && !isStorable(type, table_.columns[*place].type)) {
        binder_.fault(setting, fmt::format("{} is {}, which cannot hold a {}. Choose another column.", quote(name),
                                           table_.columns[*place].declared, type.name()));
    }
    return place;
}

std::string TargetTable::runTimeFor(std::size_t column, Type type) const {
    const TableColumn& stored = table_.columns[column];
    type = stored.type.isTime() ? stored.type : type;
    // It is as fine as the column holds, which may be whole seconds.
    std::int64_t micros = timeAs(binder_.session().parameters().runTime(), type).integer();
    for (std::int64_t unit = 10; stored.type.isTime() && stored.refusal &&
                                 stored.refusal(Value::number(micros)) != nullptr && unit <= microsPerSecond;
         unit *= 10) {
        micros -= (micros % unit + unit) % unit;
    }
    return print(Value::number(micros), type);
}

std::optional<ColumnUse> TargetTable::mapRunTime(const std::string& name, const std::string& setting,
                                                 std::vector<std::size_t>& columns) {
    const Type usual{Kind::Timestamp};
    const auto place = column({name, usual}, setting);
    if (!place) {
        return std::nullopt;
    }
    const Type type = table_.columns[*place].type;
    if (!type.isTime() && !type.isTextual()) {
        binder_.fault(setting, fmt::format("{} is {}, which cannot hold the time of the run. Choose another column.",
                                           quote(name), type.name()));
        return std::nullopt;
    }
    columns.push_back(*place);
    return ColumnUse{.from = {name, type.isTime() ? type : usual},
                     .to = type,
                     .constant = runTimeFor(*place, usual),
                     .limits = limitsOf(table_.columns[*place]),
                     .isRunTime = true};
}

ColumnUse TargetTable::asTime(ColumnUse use, std::size_t column, const std::string& setting) {
    if (!use.to.isTime()) {
        // The table keeps its times as text, or has no say yet, so the input's type must order them.
        use = {.column = use.column,
               .from = use.from,
               .to = use.from.type,
               .constant = use.constant,
               .isRunTime = use.isRunTime};
    }
    if (!use.to.isTime()) {
        binder_.fault(
            setting,
            fmt::format("{} is {}, and the table's {} does not make it a time either. Give it the type date or "
                        "timestamp in its source's types.",
                        quote(use.from.name), use.from.type.name(), quote(table_.columns[column].name)));
    }
    return use;
}

ColumnUse TargetTable::inOwnType(ColumnUse time, std::size_t column) const {
    time.to = table_.columns[column].type;
    return time;
}

} // namespace mw
