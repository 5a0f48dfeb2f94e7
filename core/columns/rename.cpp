#include "core/columns/rename.h"

#include "core/base/text.h"
#include "core/columns/carrier.h"
#include "core/values/batch.h"
#include "core/values/flag.h"

#include <fmt/format.h>

#include <algorithm>

namespace mw {
namespace {

bool isReserved(const std::string& name) {
    return sameName(name, flagColumnName) || sameName(name, rejectReasonName);
}

/// Why the column of a port cannot be carried on under that name, if there is a reason.
std::optional<std::string> obstacle(const Job& job, const RenameContext& context, const PortColumn& column,
                                    const std::string& name) {
    if (isReserved(column.name) || isReserved(name)) {
        return quote(isReserved(name) ? name : column.name) + " is a name that nodes give a meaning to.";
    }
    const Node& node = *job.find(column.port.node);
    if (!sameName(column.name, name) && hasColumn(node, context, column.port.port, name)) {
        return fmt::format("{} has a column {} already.", quote(node.label()), quote(name));
    }
    return std::nullopt;
}

} // namespace

RenameNotes renameMadeColumn(Job& job, const RenameContext& context, const std::string& node, const MadeColumn& column,
                             const std::string& name) {
    // A generated key that has no other name on the way out goes by that of its column.
    const std::string& setting = column.spec->name;
    const std::string plain =
        setting.ends_with("_as") ? job.find(node)->settings[setting.substr(0, setting.size() - 3)].text() : "";
    const std::string from = column.name.empty() ? plain : column.name;
    const std::string to = name.empty() ? plain : name;
    const bool isBlank = trimmed(from).empty() || trimmed(to).empty() ||
                         (column.spec->kind == SettingKind::Expressions && trimmed(column.source).empty());
    const auto why = obstacle(job, context, {{node, column.isPassedOn ? defaultPort : "table"}, from}, to);
    if (isBlank || why) {
        setColumnName(*job.find(node), column, name);
        // To pick another of a table's columns is not to rename one.
        const bool isPicked = column.spec->kind == SettingKind::Column && column.spec->from != Side::None;
        return isBlank || isPicked ? RenameNotes() : RenameNotes{*why + " Nothing downstream was changed."};
    }
    return carryFromSetting(job, context, node, column, {from, to}, name);
}

RenameNotes renameColumn(Job& job, const RenameContext& context, const PortColumn& column, const std::string& name) {
    if (trimmed(name).empty()) {
        failJob("A column needs a name.");
    }
    const ColumnPath path = Lineage(job, context.types, context.outlineOf).trace(column);
    // The inputs of a union follow the first.
    auto origin = path.end() - 1;
    while (origin->kind == LineageStep::Kind::Passed && !origin->from.empty()) {
        const auto earlier = std::ranges::find(path.begin(), origin, origin->from.front(), &LineageStep::column);
        if (earlier == origin) {
            break;
        }
        origin = earlier;
    }
    for (const PortColumn& place : {column, origin->column}) {
        if (const auto why = obstacle(job, context, place, name)) {
            failJob(*why + " Choose another name.");
        }
    }
    const Node& node = *job.find(origin->column.port.node);
    const NodeType* type = findType(context.types, node.type);
    std::optional<MadeColumn> made;
    if (type != nullptr && origin->column.port.port == defaultPort) {
        const bool isKey = node.settings["key_as"].isNull() && sameName(node.settings["key"].text(), column.name);
        for (const MadeColumn& each : madeColumns(node, *type)) {
            // The name of a table's or a reference's column is not this node's to change.
            const bool isFree = each.spec->kind != SettingKind::Column || each.spec->from == Side::None;
            if (isKey ? each.spec->name == "key_as" : isFree && sameName(each.name, column.name)) {
                made = each;
            }
        }
    }
    return made ? renameMadeColumn(job, context, node.id, *made, name)
                : carryFromPort(job, context, origin->column, name);
}

} // namespace mw
