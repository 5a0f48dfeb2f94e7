#include "core/base/text.h"

#include "core/base/letter_case.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace mw {
namespace {

constexpr std::string_view noBreakSpace = "\xC2\xA0";

bool startsCharacter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
}

std::size_t editDistance(std::string_view left, std::string_view right) {
    std::vector<std::size_t> costs(right.size() + 1);
    std::iota(costs.begin(), costs.end(), 0);
    for (const char letter : left) {
        std::size_t diagonal = costs[0]++;
        for (std::size_t at = 1; at < costs.size(); ++at) {
            const std::size_t replace = diagonal + (letter == right[at - 1] ? 0 : 1);
            diagonal = costs[at];
            costs[at] = std::min({replace, costs[at] + 1, costs[at - 1] + 1});
        }
    }
    return costs.back();
}

} // namespace

std::string_view trimmed(std::string_view text) {
    for (std::size_t before = 0; before != text.size();) {
        before = text.size();
        if (text.starts_with(' ') || text.starts_with('\t')) {
            text.remove_prefix(1);
        } else if (text.ends_with(' ') || text.ends_with('\t')) {
            text.remove_suffix(1);
        } else if (text.starts_with(noBreakSpace)) {
            text.remove_prefix(noBreakSpace.size());
        } else if (text.ends_with(noBreakSpace)) {
            text.remove_suffix(noBreakSpace.size());
        }
    }
    return text;
}

std::string folded(std::string_view text) {
    const bool isAscii = std::ranges::all_of(text, [](char byte) { return (byte & 0x80) == 0; });
    std::string result(text.size() * (isAscii ? 1 : foldedGrowth), '\0');
    result.resize(writeFolded(text, result.data()) - result.data());
    return result;
}

std::string nameKey(std::string_view name) {
    return folded(trimmed(name));
}

bool sameName(std::string_view left, std::string_view right) {
    // Wide tables compare many names, of which most differ plainly in their last letters.
    for (auto one = left.rbegin(), other = right.rbegin(); one != left.rend() && other != right.rend();
         ++one, ++other) {
        const auto isPlain = [](char letter) { return letter > ' ' && letter <= '~'; };
        if (!isPlain(*one) || !isPlain(*other)) {
            break;
        }
        if ((*one | ' ') != (*other | ' ')) {
            return false;
        }
    }
    return left == right || nameKey(left) == nameKey(right);
}

std::size_t characterCount(std::string_view text) {
    return std::ranges::count_if(text, startsCharacter);
}

std::string printable(std::string_view text) {
    std::string shown;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const auto byte = static_cast<unsigned char>(text[at]);
        const bool upperControl = byte == 0xC2 && at + 1 < text.size() && (text[at + 1] & 0xE0) == 0x80;
        if (byte == '\n' || byte == '\r' || byte == '\t') {
            shown += byte == '\n' ? "\\n" : byte == '\r' ? "\\r" : "\\t";
        } else if (upperControl) {
            shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[++at]));
        } else if (byte < ' ' || byte == 0x7F) {
            shown += fmt::format("\\x{:02x}", byte);
        } else {
            shown += text[at];
        }
    }
    return shown;
}

std::string quote(std::string_view text) {
    std::size_t length = std::min<std::size_t>(text.size(), 120);
    while (length < text.size() && !startsCharacter(text[length])) {
        ++length;
    }
    return '"' + printable(text.substr(0, length)) + (length < text.size() ? "…\"" : "\"");
}

std::string grouped(std::int64_t number) {
    std::string digits = std::to_string(number);
    const std::size_t first = number < 0 ? 1 : 0;
    for (std::size_t end = digits.size(); end > first + 3; end -= 3) {
        digits.insert(end - 3, 1, ',');
    }
    return digits;
}

std::string counted(std::int64_t number, std::string_view noun) {
    return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string joined(const std::vector<std::string>& parts, std::string_view between) {
    std::string text;
    for (const std::string& part : parts) {
        text.append(&part == parts.data() ? "" : between).append(part);
    }
    return text;
}

std::optional<std::string> closest(std::string_view name, const std::vector<std::string>& candidates) {
    constexpr std::size_t longestName = 200;
    const std::string wanted = nameKey(name.substr(0, longestName));
    std::optional<std::string> best;
    std::size_t bestDistance = std::max<std::size_t>(wanted.size() / 3, wanted.size() > 3 ? 2 : 1) + 1;
    for (const std::string& candidate : candidates) {
        const std::size_t distance = editDistance(wanted, nameKey(candidate.substr(0, longestName)));
        if (distance < bestDistance && distance < wanted.size()) {
            bestDistance = distance;
            best = candidate;
        }
    }
    return best;
}

std::string suggestion(std::string_view name, const std::vector<std::string>& candidates) {
    if (const auto meant = closest(name, candidates)) {
        return fmt::format("Did you mean {}?", quote(*meant));
    }
    if (candidates.empty()) {
        return "There are none to choose from.";
    }
    constexpr std::size_t mostShown = 20;
    std::vector<std::string> shown;
    for (std::size_t at = 0; at < std::min(candidates.size(), mostShown); ++at) {
        shown.push_back(printable(candidates[at]));
    }
    return fmt::format("Choose from: {}{}", joined(shown), candidates.size() > mostShown ? ", …" : ".");
}

} // namespace mw
