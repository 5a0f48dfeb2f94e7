#include "core/files/csv_scan.h"

#include <algorithm>
#include <bit>
#include <cstring>

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/files/csv_scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mw::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t wordBytes = CsvMarks::wordBytes;
constexpr std::uint64_t allBits = ~std::uint64_t{0};

HWY_INLINE std::uint64_t bitsOf(const char* word, char wanted) {
    const hn::CappedTag<std::uint8_t, wordBytes> lanes;
    const auto pattern = hn::Set(lanes, static_cast<std::uint8_t>(wanted));
    std::uint64_t bits = 0;
    HWY_UNROLL(4)
    for (std::size_t at = 0; at < wordBytes; at += hn::Lanes(lanes)) {
        std::uint64_t part = 0;
        hn::StoreMaskBits(lanes, hn::Eq(hn::LoadU(lanes, reinterpret_cast<const std::uint8_t*>(word) + at), pattern),
                          reinterpret_cast<std::uint8_t*>(&part));
        bits |= part << at;
    }
    return bits;
}

/// Anywhere else, a quote is an ordinary character: 5" nail.
HWY_INLINE bool startsField(const char* text, std::size_t at, const CsvSyntax& syntax) {
    return at == 0 || text[at - 1] == syntax.delimiter || text[at - 1] == syntax.lineEnd ||
           (syntax.spaceAfterDelimiter && at > 1 && text[at - 1] == ' ' && text[at - 2] == syntax.delimiter);
}

void scan(std::string_view text, CsvSyntax syntax, CsvMarks* marks) {
    CsvMarks::Word* word = marks->words.data();
    std::size_t records = 0;
    std::uint64_t quotedLineEnds = 0;
    const std::uint64_t quotesCount = syntax.hasQuotes() ? allBits : 0;
    bool inQuotes = false;
    std::size_t afterClosingQuote = 0;
    for (std::size_t start = 0; start < text.size(); start += wordBytes) {
        const char* bytes = text.data() + start;
        const std::uint64_t real = text.size() - start < wordBytes ? ~(allBits << (text.size() - start)) : allBits;
        std::uint64_t quoted = inQuotes ? allBits : 0;
        for (std::uint64_t quotes = bitsOf(bytes, '"') & real & quotesCount; quotes != 0; quotes &= quotes - 1) {
            const int bit = std::countr_zero(quotes);
            const std::size_t at = start + bit;
            // A doubled quote closes the field and opens it again.
            if (inQuotes || at == afterClosingQuote || startsField(text.data(), at, syntax)) {
                quoted ^= allBits << bit;
                inQuotes = !inQuotes;
                afterClosingQuote = at + 1;
            }
        }
        const std::uint64_t lineEnds = bitsOf(bytes, syntax.lineEnd) & real;
        const std::uint64_t delimiters = bitsOf(bytes, syntax.delimiter) & real;
        quotedLineEnds |= lineEnds & quoted;
        records += std::popcount(lineEnds & ~quoted);
        *word++ = {(lineEnds | delimiters) & ~quoted, lineEnds & ~quoted};
    }
    marks->records = records;
    marks->hasQuotedLineEnds = quotedLineEnds != 0;
    marks->endsInQuotes = inQuotes;
}

void list(const CsvMarks::Word* words, std::size_t begin, std::size_t end, std::uint32_t* starts,
          std::uint32_t* fieldsBefore) {
    *starts++ = static_cast<std::uint32_t>(begin);
    *fieldsBefore++ = 0;
    std::uint32_t fields = 0;
    for (std::size_t start = begin - begin % wordBytes; start < end; start += wordBytes) {
        const std::uint64_t wanted = (begin > start ? allBits << (begin - start) : allBits) &
                                     (end - start < wordBytes ? ~(allBits << (end - start)) : allBits);
        const CsvMarks::Word word = words[start / wordBytes];
        std::uint64_t separators = word.separators & wanted;
        for (std::uint64_t ends = word.recordEnds & wanted; ends != 0; ends &= ends - 1) {
            *fieldsBefore++ = fields + std::popcount(separators & (ends ^ (ends - 1)));
        }
        std::uint32_t* next = starts + fields;
        fields += std::popcount(separators);
        // Writing some too many is cheaper than a branch that cannot be predicted.
        constexpr int stride = 12;
        do {
            HWY_UNROLL(12)
            for (int step = 0; step < stride; ++step) {
                *next++ = static_cast<std::uint32_t>(start + std::countr_zero(separators) + 1);
                separators &= separators - 1;
            }
        } while (separators != 0);
    }
}

std::int64_t count(std::string_view text, char wanted) {
    std::int64_t found = 0;
    std::size_t start = 0;
    for (; start + wordBytes <= text.size(); start += wordBytes) {
        found += std::popcount(bitsOf(text.data() + start, wanted));
    }
    return found + std::popcount(bitsOf(text.data() + start, wanted) & ~(allBits << (text.size() - start)));
}

char* undouble(std::string_view text, char* to) {
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t size = std::min(text.size() - start, wordBytes);
        const std::size_t plain = std::countr_zero(bitsOf(text.data() + start, '"'));
        std::memcpy(to, text.data() + start, wordBytes);
        if (plain >= size) {
            to += size;
            start += size;
        } else if (start + plain + 1 < text.size() && text[start + plain + 1] == '"') {
            to += plain + 1;
            start += plain + 2;
        } else {
            return nullptr;
        }
    }
    return to;
}

} // namespace mw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mw {

HWY_EXPORT(scan);
HWY_EXPORT(list);
HWY_EXPORT(count);
HWY_EXPORT(undouble);

CsvMarks scanCsv(std::string_view text, const CsvSyntax& syntax) {
    CsvMarks marks;
    marks.words.resize((text.size() + CsvMarks::wordBytes - 1) / CsvMarks::wordBytes);
    HWY_DYNAMIC_DISPATCH(scan)(text, syntax, &marks);
    return marks;
}

void listFields(const CsvMarks& marks, std::size_t begin, std::size_t end, std::uint32_t* starts,
                std::uint32_t* fieldsBefore) {
    HWY_DYNAMIC_DISPATCH(list)(marks.words.data(), begin, end, starts, fieldsBefore);
}

std::int64_t countLineEnds(std::string_view text, const CsvSyntax& syntax) {
    return HWY_DYNAMIC_DISPATCH(count)(text, syntax.lineEnd);
}

char* undoubleQuotes(std::string_view text, char* to) {
    return HWY_DYNAMIC_DISPATCH(undouble)(text, to);
}

} // namespace mw
#endif
