#include "core/nodes/shared/csv_settings.h"

#include "core/base/text.h"
#include "core/files/text_input.h"

namespace mw {

SettingSpec delimiterSetting(std::string help) {
    return {.name = "delimiter",
            .label = "Delimiter",
            .help = std::move(help),
            .choices = {{",", "Comma"}, {";", "Semicolon"}, {"\t", "Tab"}, {"|", "Bar"}},
            .group = fileFormatGroup};
}

SettingSpec encodingSetting(std::string help) {
    return {.name = "encoding",
            .label = "Encoding",
            .help = std::move(help),
            .fallback = "UTF-8",
            .choices = {{"UTF-8", "UTF-8"},
                        {"windows-1252", "windows-1252"},
                        {"ISO-8859-1", "ISO-8859-1"},
                        {"UTF-16LE", "UTF-16LE"}},
            .group = fileFormatGroup};
}

std::optional<char> readDelimiter(const Setting& delimiter) {
    if (delimiter.isNull()) {
        return std::nullopt;
    }
    const std::string& text = delimiter.text();
    if (text.size() != 1 || static_cast<unsigned char>(text[0]) >= 0x80 ||
        std::isalnum(static_cast<unsigned char>(text[0])) != 0 ||
        std::string_view("\"\r\n\0", 4).find(text[0]) != std::string_view::npos) {
        failJob(quote(text) + R"( cannot separate fields. Give one ASCII mark, such as ";" or "\t".)", "delimiter");
    }
    return text[0];
}

std::string bindEncoding(Binder& binder) {
    const std::string& name = binder.setting("encoding").text();
    if (!isKnownEncoding(name)) {
        failJob("There is no encoding " + quote(name) + ". Give a name such as UTF-8, windows-1252 or UTF-16LE.",
                "encoding");
    }
    return sameName(name, "utf-8") || sameName(name, "utf8") ? "" : name;
}

} // namespace mw
