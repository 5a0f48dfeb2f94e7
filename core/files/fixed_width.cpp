#include "core/files/fixed_width.h"

#include <algorithm>

namespace mw {
namespace {

/// Finds characters by number, quickly if they are asked for in order.
class Characters {
public:
    explicit Characters(std::string_view line) : line_(line) {
        unsigned char bits = 0;
        for (const char byte : line) {
            bits |= static_cast<unsigned char>(byte);
        }
        isAscii_ = bits < 0x80;
    }

    std::size_t offsetOf(std::size_t character) {
        if (isAscii_) {
            return std::min(character, line_.size());
        }
        if (character < character_) {
            character_ = offset_ = 0;
        }
        for (; character_ < character && offset_ < line_.size(); ++character_) {
            ++offset_;
            while (offset_ < line_.size() && (line_[offset_] & 0xC0) == 0x80) {
                ++offset_;
            }
        }
        return offset_;
    }

private:
    std::string_view line_;
    bool isAscii_ = true;
    std::size_t character_ = 0;
    std::size_t offset_ = 0;
};

} // namespace

void splitFixed(std::string_view line, std::span<const FixedField> fields, Value* cells, std::size_t stride) {
    Characters characters(line);
    for (std::size_t column = 0; column < fields.size(); ++column) {
        std::size_t from = characters.offsetOf(fields[column].start);
        std::size_t to = characters.offsetOf(fields[column].start + fields[column].width);
        while (from < to && line[to - 1] == ' ') {
            --to;
        }
        while (from < to && line[from] == ' ') {
            ++from;
        }
        cells[column * stride] = from == to ? Value() : Value::text(line.data() + from, to - from);
    }
}

} // namespace mw
