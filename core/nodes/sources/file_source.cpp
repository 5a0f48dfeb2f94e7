#include "core/nodes/sources/file_source.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/nodes/shared/csv_settings.h"
#include "core/nodes/shared/settings.h"
#include "core/values/batch.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace mw {

Schema rejectedLinesSchema() {
    return {
        {{"file", {Kind::Text}}, {"line", {Kind::Integer}}, {"text", {Kind::Text}}, {rejectReasonName, {Kind::Text}}}};
}

void failOnTotal(const std::string& node, const std::string& place, std::string_view row) {
    throw Failure(Fault{.message = fmt::format("{}: The last row, {}, looks like a total. Set footer_rows to 1 to "
                                               "leave it out, or to 0 to keep it.",
                                               place, quote(row)),
                        .setting = "footer_rows",
                        .fix = Fix{"Leave the total out", node, {{"footer_rows", Setting::integer(1)}}}});
}

SettingSpec footerRowsSetting() {
    return {.name = "footer_rows",
            .label = "Footer rows",
            .kind = SettingKind::Count,
            .help = "How many rows at the end of a file are a total or a trailer, and left out.",
            .group = fileFormatGroup};
}

SettingSpec decimalMarkSetting(std::string help) {
    return {.name = "decimal_mark",
            .label = "Decimal mark",
            .kind = SettingKind::Choice,
            .help = std::move(help),
            .choices = {{".", "Point: 1,234.5"}, {",", "Comma: 1.234,5"}},
            .group = fileFormatGroup};
}

SettingSpec nullsSetting(std::string help) {
    return {.name = "nulls",
            .label = "Also null",
            .kind = SettingKind::TextList,
            .help = std::move(help),
            .group = fileFormatGroup};
}

std::size_t readFooterRows(const Setting& setting) {
    const auto rows = static_cast<std::size_t>(countIn(setting).value_or(0));
    if (rows > limits::footerRows) {
        failJob(
            fmt::format("A footer has at most {}. Leave others out with a filter.", counted(limits::footerRows, "row")),
            "footer_rows");
    }
    return rows;
}

std::string captionWithFooter(const Node& node) {
    const std::string& footer = node.settings["footer_rows"].text();
    if (footer.empty() || footer == "0") {
        return captionOfFile(node);
    }
    return captionOfFile(node) + (footer == "1" ? ", less its last row" : ", less its last " + footer + " rows");
}

std::optional<char> bindDecimalMark(const Binder& binder) {
    return binder.has("decimal_mark") ? std::optional(binder.text("decimal_mark")[0]) : std::nullopt;
}

std::optional<std::int64_t> countIn(const Setting& setting) {
    const std::string& text = setting.text();
    std::int64_t count = 0;
    const bool isCount = std::from_chars(text.data(), text.data() + text.size(), count).ec == std::errc() && count >= 0;
    return isCount ? std::optional(count) : std::nullopt;
}

Setting withGivenTypes(Setting proposed, const Setting& given, const std::vector<std::string>& columns) {
    for (const auto& [name, type] : given.members()) {
        const auto column = std::ranges::find(columns, nameKey(name), nameKey);
        const bool isRespelt = column != columns.end() && type.has("format") && !proposed[*column].isNull();
        if (column != columns.end() && !isRespelt) {
            proposed.set(*column, type);
        }
    }
    return proposed;
}

} // namespace mw
