#include "core/files/xlsx/xml_pieces.h"

#include "core/base/limits.h"
#include "core/files/xlsx/escapes.h"

#include <fmt/core.h>

#include <cstring>
#include <utility>

namespace mw {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// Several times as fast as string_view::find, which stops at each "<".
std::size_t search(std::string_view text, std::string_view wanted, std::size_t from) {
    const void* found =
        from < text.size() ? memmem(text.data() + from, text.size() - from, wanted.data(), wanted.size()) : nullptr;
    return found == nullptr ? none : static_cast<const char*>(found) - text.data();
}

bool endsName(std::string_view text, std::size_t at) {
    return at < text.size() && std::string_view(" >/\t\r\n").find(text[at]) != none;
}

/// The first place from `from` on where a tag's name ends in `name`, outside comments and CDATA sections.
std::size_t findTag(std::string_view text, std::string_view name, std::size_t from = 0) {
    std::size_t checked = 0;
    for (std::size_t at = search(text, name, from); at != none; at = search(text, name, std::max(at + 1, checked))) {
        while (checked < at) {
            const std::size_t mark = text.substr(0, at).find('!', checked);
            if (mark == none) {
                checked = at;
            } else if (mark > 0 && text[mark - 1] == '<') {
                checked = search(text, text[mark + 1] == '[' ? "]]>" : text[mark + 1] == '-' ? "-->" : ">", mark);
            } else {
                checked = mark + 1;
            }
        }
        if (checked == at && endsName(text, at + name.size())) {
            return at;
        }
    }
    return none;
}

/// If a start tag's local name is at that place, what stands before it: "<" or "<x:".
std::string_view openingBefore(std::string_view text, std::size_t at) {
    const std::size_t start = text.substr(0, at).find_last_of("<>/ \t\r\n\"'");
    const bool isTag = start != none && text[start] == '<' && (start + 1 == at || text[at - 1] == ':');
    return isTag ? text.substr(start, at - start) : "";
}

} // namespace

bool XmlPieces::readMore() {
    buffer_.erase(0, std::exchange(start_, 0));
    const std::size_t held = buffer_.size();
    if (held > limits::workbookElementBytes) {
        part_.failAsTooLarge(
            fmt::format("a row or other element of over {} MB", limits::workbookElementBytes / limits::megabyte));
    }
    // Reading ahead by a share of what is held keeps the search through a long item linear.
    const std::size_t more = std::max(usualBytes * 2, held / 4);
    buffer_.resize(held + more);
    buffer_.resize(held + part_.read(buffer_.data() + held, more));
    return buffer_.size() > held;
}

bool XmlPieces::enter(std::string_view list, std::string_view item) {
    do {
        std::size_t at = findTag(rest(), list);
        for (; at != none && openingBefore(rest(), at).empty(); at = findTag(rest(), list)) {
            start_ += at + 1;
        }
        if (const std::size_t close = rest().find('>', at); close != none) {
            const std::string_view opening = openingBefore(rest(), at);
            itemTag_ = fmt::format("{}{}", opening, item);
            endTag_ = rest()[close - 1] == '/' ? "" : fmt::format("</{}{}", opening.substr(1), list);
            start_ += close + 1;
            return true;
        }
        // The last tag may not be whole yet.
        start_ += std::min(rest().rfind('<', at), rest().size());
    } while (readMore());
    return false;
}

std::optional<std::string> XmlPieces::next(std::size_t bytes) {
    while (!endTag_.empty()) {
        if (rest().size() < bytes && readMore()) {
            continue;
        }
        const std::size_t cut = findTag(rest(), itemTag_, bytes);
        const std::size_t end = findTag(rest().substr(0, cut), endTag_);
        if (cut != none || end != none) {
            std::string piece(rest().substr(0, std::min(cut, end)));
            start_ += piece.size();
            endTag_.resize(end == none ? endTag_.size() : 0);
            return piece;
        }
        if (!readMore()) {
            part_.failAsDamaged("is cut short");
        }
    }
    return std::nullopt;
}

std::size_t XmlPieces::lastItem(std::string_view piece, std::size_t end) const {
    do {
        end = piece.substr(0, end).rfind(itemTag_);
    } while (end != none && !endsName(piece, end + itemTag_.size()));
    return end;
}

std::string XmlPieces::whole() {
    while (readMore()) {
    }
    return std::move(buffer_);
}

void XmlPieces::finish() {
    do {
        start_ = buffer_.size();
    } while (readMore());
}

void XmlPieces::parse(std::string& xml, pugi::xml_document& document) const {
    constexpr unsigned options =
        pugi::parse_default | pugi::parse_fragment | pugi::parse_ws_pcdata_single | pugi::parse_embed_pcdata;
    // The parser overwrites the last byte.
    xml += '\n';
    if (!isText(xml)) {
        part_.failAsDamaged("is not UTF-8");
    }
    if (!document.load_buffer_inplace(xml.data(), xml.size(), options, pugi::encoding_utf8)) {
        part_.failAsDamaged("is not well-formed XML");
    }
}

pugi::xml_node childOf(pugi::xml_node parent, std::string_view name) {
    return parent.find_child([&](pugi::xml_node child) { return localName(child.name()) == name; });
}

std::string_view attributeOf(pugi::xml_node node, std::string_view name) {
    return node.find_attribute([&](pugi::xml_attribute given) { return localName(given.name()) == name; }).value();
}

std::string_view textOf(pugi::xml_node element, std::string& joined) {
    if (element.first_child().empty()) {
        return element.value();
    }
    joined = element.value();
    for (const pugi::xml_node part : element) {
        joined += part.value();
    }
    return joined;
}

std::string_view richTextOf(pugi::xml_node element, std::string& joined) {
    std::string run;
    joined.clear();
    for (pugi::xml_node child = element.first_child(); !child.empty(); child = child.next_sibling()) {
        const std::string_view name = localName(child.name());
        if (name == "t" || name == "r") {
            appendUnescaped(joined, textOf(name == "t" ? child : childOf(child, "t"), run));
        }
    }
    return joined;
}

} // namespace mw
