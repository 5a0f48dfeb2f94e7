// Functions on text. Positions and lengths count characters, from 1.
#include "core/base/text.h"

#include "core/base/limits.h"
#include "core/expr/cast.h"
#include "core/expr/functions/characters.h"
#include "core/values/print.h"

#include <QList>
#include <QString>

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

using MaybeText = std::optional<Text>;
using MaybeInteger = std::optional<Integer>;

Integer lengthOf(Text text) {
    return static_cast<Integer>(characterCount(text));
}

Text first(Text text, Int128 count) {
    return firstCharacters(text, static_cast<std::size_t>(std::clamp<Int128>(count, 0, INT64_MAX)));
}

Text after(Text text, Int128 count) {
    return text.substr(first(text, count).size());
}

Text substring(Text text, Integer start, MaybeInteger count) {
    if (count < 0 && count) {
        throw RowFault{"has a negative count"};
    }
    return after(count ? first(text, static_cast<Int128>(start) + *count - 1) : text, static_cast<Int128>(start) - 1);
}

/// `isUpper` is asked with whether a letter or digit came before.
template <typename IsUpper>
std::string recased(Text text, const IsUpper& isUpper) {
    bool isInWord = false;
    if (std::ranges::all_of(text, [](char byte) { return (byte & 0x80) == 0; })) {
        std::string result(text);
        for (char& letter : result) {
            const bool isLetter = static_cast<unsigned>((letter | 0x20) - 'a') <= 'z' - 'a';
            letter = static_cast<char>(!isLetter ? letter : isUpper(isInWord) ? letter & ~0x20 : letter | 0x20);
            isInWord = isLetter || (letter >= '0' && letter <= '9');
        }
        return result;
    }
    std::u32string letters = QString::fromUtf8(text).toStdU32String();
    for (char32_t& letter : letters) {
        letter = isUpper(std::exchange(isInWord, QChar::isLetterOrNumber(letter))) ? QChar::toUpper(letter)
                                                                                   : QChar::toLower(letter);
    }
    // Qt drops a byte-order mark that comes first.
    const Text mark = text.starts_with("\uFEFF") ? "\uFEFF" : "";
    return std::string(mark) + QString::fromStdU32String(U' ' + letters).toStdString().substr(1);
}

template <bool Start, bool End>
Overload trimming() {
    return scalar([](Text text, MaybeText characters) {
        const Text unwanted = characters.value_or(" ");
        for (Text rest = text; Start && !rest.empty() && unwanted.find(takeCharacter(rest)) != Text::npos;) {
            text = rest;
        }
        while (End && !text.empty()) {
            std::size_t last = text.size() - 1;
            while (last > 0 && (text[last] & 0xC0) == 0x80) {
                --last;
            }
            if (unwanted.find(text.substr(last)) == Text::npos) {
                break;
            }
            text = text.substr(0, last);
        }
        return text;
    });
}

std::string repeated(Text text, Integer times) {
    checkTextSize(static_cast<Int128>(text.size()) * times);
    std::string result;
    for (; times > 0 && !text.empty(); --times) {
        result += text;
    }
    return result;
}

template <bool AtStart>
Overload padding() {
    return scalar([](Text text, Integer length, MaybeText given) {
        const Text fill = given.value_or(" ");
        if (length <= lengthOf(text) || fill.empty()) {
            return std::string(first(text, length));
        }
        const Integer missing = length - lengthOf(text);
        const std::string pad = repeated(fill, missing / lengthOf(fill)).append(first(fill, missing % lengthOf(fill)));
        return AtStart ? pad + std::string(text) : std::string(text) + pad;
    });
}

std::string replaced(Text text, Text from, Text to) {
    std::string result;
    for (std::size_t at = text.find(from); !from.empty() && at != Text::npos; at = text.find(from)) {
        checkTextSize(result.append(text.substr(0, at)).append(to).size());
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

std::string translated(Text text, Text from, Text to) {
    std::string result;
    while (!text.empty()) {
        const Text character = takeCharacter(text);
        const std::size_t at = from.find(character);
        result += at == Text::npos ? character : first(after(to, lengthOf(from.substr(0, at))), 1);
    }
    return result;
}

Text part(Text text, Text delimiter, Integer number) {
    if (number == 0) {
        throw RowFault{"asks for part 0, and the first is 1"};
    }
    const auto next = [&](Text rest) { return delimiter.empty() ? Text::npos : rest.find(delimiter); };
    if (number < 0) {
        number += 2;
        for (Text rest = text; next(rest) != Text::npos; rest.remove_prefix(next(rest) + delimiter.size())) {
            ++number;
        }
    }
    for (; number > 1 && next(text) != Text::npos; --number) {
        text.remove_prefix(next(text) + delimiter.size());
    }
    return text.substr(0, number == 1 ? next(text) : 0);
}

Integer positionOf(Text text, Text wanted) {
    const std::size_t at = text.find(wanted);
    return at == Text::npos ? 0 : lengthOf(text.substr(0, at)) + 1;
}

/// Of those from `start` on that are not null. PostgreSQL's concat spells a boolean t or f.
std::string joinedValues(Several<Takes::Anything> values, std::size_t start, Text between, bool isOperator = false) {
    std::string result;
    bool isFirst = true;
    for (std::size_t at = start; at < values.size(); ++at) {
        if (const auto [value, type] = values[at]; !value.isNull()) {
            result += std::exchange(isFirst, false) ? "" : between;
            if (type.isHeldAsText()) {
                result += value.text();
            } else {
                result += print(value, type).substr(0, type.kind == Kind::Boolean && !isOperator ? 1 : Text::npos);
            }
            checkTextSize(result.size());
        }
    }
    return result;
}

Value concatenated(Several<Takes::Anything> values, Room room) {
    for (std::size_t at = 0; at < values.size(); ++at) {
        if (values[at].value.isNull()) {
            return {};
        }
    }
    return room.arena.text(joinedValues(values, 0, "", true));
}

std::string reversed(Text text) {
    std::string result(text);
    for (std::size_t end = result.size(); !text.empty();) {
        const Text character = takeCharacter(text);
        character.copy(&result[end -= character.size()], character.size());
    }
    return result;
}

std::string characterOf(Integer code) {
    if (code < 1 || code > QChar::LastValidCodePoint || QChar::isSurrogate(static_cast<char32_t>(code))) {
        throw RowFault{"is not a character"};
    }
    return QString::fromStdU32String({U' ', static_cast<char32_t>(code)}).toStdString().substr(1);
}

} // namespace

std::string lowered(Text text) {
    return recased(text, [](bool) { return false; });
}

void checkTextSize(Int128 bytes) {
    if (bytes > limits::madeTextBytes) {
        throw RowFault{fmt::format("is longer than {} MB", limits::madeTextBytes / limits::megabyte)};
    }
}

std::vector<Function> textFunctions() {
    const Overload byPosition =
        scalar([](Text text, Integer start, MaybeInteger count) { return substring(text, start, count); });
    return {
        {.names = {"||"},
         .overloads = {scalar([](Several<Takes::Anything> all, Room room) { return concatenated(all, room); })}},
        {{"concat"},
         "value, ...",
         "The values as text, end to end, without the nulls.",
         {scalar([](Several<Takes::Anything> all) { return joinedValues(all, 0, ""); })}},
        {{"concat_ws"},
         "separator, value, ...",
         "The values as text, with the separator between them, without the nulls.",
         {scalar([](Several<Takes::Anything> all, Room room) {
             return all[0].value.isNull() ? Value()
                                          : room.arena.text(joinedValues(all, 1, print(all[0].value, all[0].type)));
         })}},
        {{"length", "char_length", "character_length", "len"},
         "text",
         "The number of characters, spaces at the end too.",
         {scalar([](Text text) { return lengthOf(text); })}},
        {{"octet_length"}, "text", "The number of bytes in UTF-8.", {scalar([](Text text) {
             return std::ssize(text);
         })}},
        {{"upper"},
         "text",
         "In capitals.",
         {scalar([](Text text) { return recased(text, [](bool) { return true; }); })},
         {},
         true},
        {{"lower"}, "text", "In small letters.", {scalar([](Text text) { return lowered(text); })}, {}, true},
        {{"initcap"}, "text", "With a capital at the start of each word, and nowhere else.", {scalar([](Text text) {
             return recased(text, [](bool isInWord) { return !isInWord; });
         })}},
        {{"trim", "btrim"},
         "text[, characters]",
         "Without spaces, or any of those characters, at either end.",
         {trimming<true, true>()},
         {},
         true},
        {{"ltrim"},
         "text[, characters]",
         "Without spaces, or any of those characters, at the start.",
         {trimming<true, false>()},
         {},
         true},
        {{"rtrim"},
         "text[, characters]",
         "Without spaces, or any of those characters, at the end.",
         {trimming<false, true>()},
         {},
         true},
        {{"substr"}, "text, start[, count]", "The characters from that position on.", {byPosition}},
        {{"substring"},
         "text, start[, count] | text, pattern",
         "As substr; or the first group of the first match of a regular expression in quotes.",
         {byPosition, firstGroup()}},
        {{"left"},
         "text, count",
         "The first characters; with a negative count, all but the last.",
         {scalar([](Text text, Integer count) { return first(text, count < 0 ? lengthOf(text) + count : count); })}},
        {{"right"},
         "text, count",
         "The last characters; with a negative count, all but the first.",
         {scalar([](Text text, Integer count) {
             return after(text, (count < 0 ? 0 : lengthOf(text)) - static_cast<Int128>(count));
         })}},
        {{"lpad"}, "text, length[, fill]", "Filled at the start to that length, or cut to it.", {padding<true>()}},
        {{"rpad"}, "text, length[, fill]", "Filled at the end to that length, or cut to it.", {padding<false>()}},
        {{"replace"}, "text, from, to", "With each occurrence replaced.", {scalar([](Text text, Text from, Text to) {
             return replaced(text, from, to);
         })}},
        {{"translate"},
         "text, from, to",
         "With each character of from replaced by the one at its place in to, or removed.",
         {scalar([](Text text, Text from, Text to) { return translated(text, from, to); })}},
        {{"overlay"},
         "text, new, start[, count]",
         "With new in place of that many characters, by default as many as it has.",
         {scalar([](Text text, Text placed, Integer start, MaybeInteger count) {
             const Text head = substring(text, 1, std::max<Integer>(start, 0) - 1);
             return std::string(head).append(placed).append(
                 after(text, static_cast<Int128>(start) - 1 + count.value_or(lengthOf(placed))));
         })}},
        {{"split_part"},
         "text, delimiter, number",
         "That part, counted from the end if negative; empty if there is none.",
         {scalar([](Text text, Text delimiter, Integer number) { return part(text, delimiter, number); })}},
        {{"strpos", "instr"}, "text, wanted", "Where it first stands, or 0.", {scalar([](Text text, Text wanted) {
             return positionOf(text, wanted);
         })}},
        {{"starts_with"}, "text, start", "Whether it starts so.", {scalar([](Text text, Text start) {
             return text.starts_with(start);
         })}},
        {{"ends_with"}, "text, end", "Whether it ends so.", {scalar([](Text text, Text end) {
             return text.ends_with(end);
         })}},
        {{"repeat", "replicate"}, "text, times", "The text that many times.", {scalar([](Text text, Integer times) {
             return repeated(text, times);
         })}},
        {{"reverse"}, "text", "The characters from last to first.", {scalar([](Text text) { return reversed(text); })}},
        {{"normalize"},
         "text",
         "In Unicode's composed form, NFC, so that an é equals an é however it was typed.",
         {scalar([](Text text) {
             return QString::fromStdString(' ' + std::string(text))
                 .normalized(QString::NormalizationForm_C)
                 .toStdString()
                 .substr(1);
         })},
         {},
         true},
        {{"ascii"}, "text", "The Unicode number of the first character.", {scalar([](Text text) -> Integer {
             return QString::fromStdString(' ' + std::string(first(text, 1))).toUcs4().value(1);
         })}},
        {{"chr"}, "number", "The character with that Unicode number.", {scalar([](Integer code) {
             return characterOf(code);
         })}},
        {{"is_spaces"}, "text", "Whether it has white space and nothing else.", {scalar([](Text text) {
             return !text.empty() && QString::fromUtf8(text).trimmed().isEmpty();
         })}},
    };
}

} // namespace mw
