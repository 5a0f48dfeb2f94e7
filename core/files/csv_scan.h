// Finds the separators in CSV text, 64 bytes at a time, with the vector instructions that the machine has.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace mw {

struct CsvSyntax {
    char delimiter = ',';
    /// LF, with or without a CR before it; or CR alone.
    char lineEnd = '\n';
    bool spaceAfterDelimiter = false;

    /// Each line is one field, whatever quotes it has.
    static CsvSyntax ofWholeLines(char lineEnd) { return {lineEnd, lineEnd}; }
    bool hasQuotes() const { return delimiter != lineEnd; }
};

struct CsvMarks {
    static constexpr std::size_t wordBytes = 64;

    /// A bit for each byte. What is inside quotes is left out.
    struct Word {
        /// Delimiters and the ends of records.
        std::uint64_t separators;
        std::uint64_t recordEnds;
    };

    std::vector<Word> words;
    std::size_t records = 0;
    bool hasQuotedLineEnds = false;
    bool endsInQuotes = false;
};

/// The text starts at the start of a record, and is followed by a word of readable bytes.
CsvMarks scanCsv(std::string_view text, const CsvSyntax& syntax);

/// Lists where each field between the offsets `begin` and `end` starts, and after them `end`; and for each record,
/// and after the last, the number of fields before it. `starts` needs room for a word's worth more than it gets.
void listFields(const CsvMarks& marks, std::size_t begin, std::size_t end, std::uint32_t* starts,
                std::uint32_t* fieldsBefore);

/// These two read, and the second writes, up to a word past the end.
std::int64_t countLineEnds(std::string_view text, const CsvSyntax& syntax);
/// Copies the text with one quote for each two, and returns the end; or null, if a quote stands alone.
char* undoubleQuotes(std::string_view text, char* to);

} // namespace mw
