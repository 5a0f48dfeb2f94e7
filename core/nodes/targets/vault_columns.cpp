#include "core/nodes/targets/vault_columns.h"

#include "core/base/text.h"

#include <fmt/core.h>

namespace mw {
namespace {

constexpr const char* usualLoadTime = "load_dttm";

} // namespace

SettingSpec loadTimeSetting() {
    return {.name = "load_time",
            .label = "Load time",
            .kind = SettingKind::Pair,
            .help = "When the row was staged, and the column that keeps it. Without an input column, that is the time "
                    "of the run.",
            .fallback = Setting::object({{"to", usualLoadTime}}),
            .from = Side::Input,
            .to = Side::Own};
}

SettingSpec recordSourceSetting() {
    return {.name = "record_source",
            .label = "Record source",
            .kind = SettingKind::Pair,
            .help = "Where the row came from, as a column or a constant, and the column that keeps it.",
            .from = Side::Input,
            .to = Side::Own};
}

std::optional<ColumnUse> mapLoadTime(Binder& binder, TargetTable& table, std::vector<std::size_t>& columns) {
    const Setting& given = binder.setting("load_time");
    const auto pairs = readPairs(Setting::list({given}));
    return pairs.empty() ? table.mapRunTime(given["to"].text(), "load_time", columns)
                         : table.map(pairs[0], "load_time", columns);
}

std::vector<Pair> recordSourcePairs(const Binder& binder) {
    std::vector<Pair> pairs = readPairs(Setting::list({binder.setting("record_source")}));
    if (pairs.empty() && binder.has("record_source")) {
        failJob("Say where the record source comes from: a column, or a value.", "record_source");
    }
    return pairs;
}

std::optional<std::size_t> hashColumnOf(Binder& binder, TargetTable& table, const std::string& setting) {
    const auto place = table.column({binder.text(setting), {Kind::Text}}, setting);
    if (place) {
        const TableColumn& column = table.table().columns[*place];
        Arena arena;
        const Value sample = arena.text((isBinary(column.native) ? "\\x" : "") + std::string(32, 'a'));
        if (!column.type.isTextual() || (column.refusal && column.refusal(sample) != nullptr)) {
            binder.fault(
                setting,
                fmt::format("{} is {}, which cannot hold a hash. Choose a column for 32 characters or 16 bytes.",
                            quote(column.name), column.declared));
        }
    }
    return place;
}

ColumnUse storedHashes(Binder& binder, const TargetTable& table, std::size_t column) {
    ColumnUse use = table.stored(column);
    const TableColumn& stored = table.table().columns[column];
    if (!use.column || !stored.native.empty()) {
        return use;
    }
    const auto complaint = [name = stored.name](std::string_view hash) {
        return hash.find_first_of("ABCDEF") == std::string_view::npos
                   ? std::nullopt
                   : std::optional(fmt::format(
                         "{} is {}, and hashes are made in lower case, which the vault's keys must be changed to",
                         printable(name), quote(hash)));
    };
    use.refusal = [complaint](Value value) { return complaint(value.text()); };
    // Of a large table, only the rows with the input's hashes may be read, and none of these would be among them.
    Database& database = *binder.connection().database;
    if (table.table().rowEstimate > 0 && table.table().isIndexedBy({stored.name})) {
        const auto greatest =
            database.rowsOf(fmt::format("SELECT max({}) FROM {}", database.quoted(stored.name), table.table().sql));
        if (const auto fault = complaint(greatest[0][0].value_or(""))) {
            throw Failure("In the table, " + *fault + ".", "key");
        }
    }
    return use;
}

ColumnUse hashInto(const Binder& binder, const TableColumn& column, HashUse use, const Projection& parts,
                   KeyRules rules) {
    ColumnUse hash = hashColumn(column.name, binder.setting("hash").text(), use, parts, rules, isBinary(column.native));
    hash.normalise = column.normalise;
    hash.limits = column.limits.isUuid ? limitsOf(column) : nullptr;
    return hash;
}

} // namespace mw
