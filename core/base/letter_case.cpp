#include "core/base/letter_case.h"

#include <QChar>

namespace mw {
namespace {

struct Fold {
    char operator()(char letter) const {
        return static_cast<char>(letter | (static_cast<unsigned char>(letter - 'A') <= 'Z' - 'A' ? 'a' - 'A' : 0));
    }
    char32_t operator()(char32_t letter) const { return QChar::toCaseFolded(letter); }
};

} // namespace

char* writeFolded(std::string_view text, char* to) {
    constexpr std::string_view byteOrderMark = "\uFEFF";
    return recase(text.substr(text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0), to, Fold());
}

} // namespace mw
