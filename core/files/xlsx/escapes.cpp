#include "core/files/xlsx/escapes.h"

#include <QString>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>

namespace mw {
namespace {

constexpr std::size_t escapeLength = 7;

/// The number in the _xHHHH that the text starts with.
std::optional<char16_t> codeAt(std::string_view text) {
    std::uint16_t code = 0;
    const bool isCode = text.size() >= escapeLength - 1 && text.starts_with("_x") &&
                        std::from_chars(text.data() + 2, text.data() + 6, code, 16).ptr == text.data() + 6;
    return isCode ? std::optional<char16_t>(code) : std::nullopt;
}

bool mayNeedEscape(char letter) {
    return static_cast<unsigned char>(letter) < ' ' || letter == '&' || letter == '<' || letter == '>' ||
           letter == '"' || letter == '_' || letter == '\xEF';
}

} // namespace

void appendUnescaped(std::string& to, std::string_view text) {
    for (std::size_t at = text.find('_'); at != std::string_view::npos; at = text.find('_')) {
        to += text.substr(0, at);
        text.remove_prefix(at);
        // Two in a row may be the halves of one character.
        QString units;
        for (; codeAt(text) && text.substr(escapeLength - 1).starts_with('_'); text.remove_prefix(escapeLength)) {
            units += QChar(*codeAt(text));
        }
        to += units.isEmpty() ? "_" : units.toStdString();
        text.remove_prefix(units.isEmpty() ? 1 : 0);
    }
    to += text;
}

void appendEscaped(std::string& to, std::string_view text) {
    while (true) {
        const std::size_t plain = std::ranges::find_if(text, [](char at) { return mayNeedEscape(at); }) - text.begin();
        to += text.substr(0, plain);
        text.remove_prefix(plain);
        if (text.empty()) {
            return;
        }
        const char letter = text[0];
        if (text.starts_with("\uFFFE") || text.starts_with("\uFFFF")) {
            to += text.starts_with("\uFFFE") ? "_xFFFE_" : "_xFFFF_";
            text.remove_prefix(2);
        } else if (letter == '\xEF' || letter == '\n' || letter == '\t' || (letter == '_' && !codeAt(text))) {
            to += letter;
        } else if (letter == '\r') {
            to += "&#13;";
        } else if (letter == '_' || letter < ' ') {
            to += fmt::format("_x{:04X}_", static_cast<int>(letter));
        } else {
            to += letter == '&' ? "&amp;" : letter == '<' ? "&lt;" : letter == '>' ? "&gt;" : "&quot;";
        }
        text.remove_prefix(1);
    }
}

std::size_t lengthInSheet(std::string_view text) {
    return QString::fromUtf8(text).size();
}

} // namespace mw
