// Cuts a long list in an XML part, such as a sheet's rows, into pieces that any thread can parse on its own.
#pragma once

#include "core/files/xlsx/zip_part.h"

#include <pugixml.hpp>

#include <algorithm>
#include <optional>

namespace mw {

class XmlPieces {
public:
    static constexpr std::size_t usualBytes = std::size_t{128} << 10;

    XmlPieces(const InputFile& file, const std::string& name) : part_(file, name) {}

    const ZipPart& part() const { return part_; }
    /// Moves on into the next element called `list`, whose children are called `item`. False if there is none.
    bool enter(std::string_view list, std::string_view item);
    /// Whole items, of at least so many bytes unless they are the last.
    std::optional<std::string> next(std::size_t bytes = usualBytes);
    /// Where the last item starts that starts before `end` in a piece, or npos.
    std::size_t lastItem(std::string_view piece, std::size_t end) const;
    /// All of a short part.
    std::string whole();
    /// Reads the rest, for the sake of the checksum.
    void finish();

    /// The document is a view of `xml`, which it changes. Any thread.
    void parse(std::string& xml, pugi::xml_document& document) const;

private:
    std::string_view rest() const { return std::string_view(buffer_).substr(start_); }
    bool readMore();

    ZipPart part_;
    std::string buffer_;
    std::size_t start_ = 0;
    /// "<x:row" and "</x:sheetData". Empty outside a list.
    std::string itemTag_;
    std::string endTag_;
};

/// Without its namespace's prefix.
inline std::string_view localName(std::string_view name) {
    const auto colon = std::find(name.begin(), name.end(), ':');
    return colon == name.end() ? name : std::string_view(colon + 1, name.end());
}
pugi::xml_node childOf(pugi::xml_node parent, std::string_view name);
std::string_view attributeOf(pugi::xml_node node, std::string_view name);
/// An element's own text. It is a view of `joined` if it comes in several parts.
std::string_view textOf(pugi::xml_node element, std::string& joined);
/// The text of a shared or inline string: its runs without the phonetic ones, with escapes undone.
std::string_view richTextOf(pugi::xml_node element, std::string& joined);

} // namespace mw
