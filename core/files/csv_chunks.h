// Cuts CSV text into chunks of whole records, which threads can then split into fields independently.
#pragma once

#include "core/files/csv_scan.h"
#include "core/files/gzip.h"
#include "core/values/arena.h"

namespace mw {

struct CsvBlock {
    Arena memory;
    std::string_view text;
    CsvSyntax syntax;
    CsvMarks marks;
};

struct CsvChunk {
    std::shared_ptr<const CsvBlock> block;
    std::size_t begin = 0;
    std::size_t end = 0;
    std::size_t records = 0;
    std::int64_t firstLine = 1;
    /// The line after its last.
    std::int64_t endLine = 1;

    std::string_view text() const { return block->text.substr(begin, end - begin); }
    /// Removes the last record, and returns it.
    CsvChunk takeLast();
};

class CsvChunker {
public:
    /// Small enough for a chunk and all that is made from it to stay in the processor's cache.
    static constexpr std::size_t usualBlockBytes = std::size_t{128} << 10;

    CsvChunker(ByteReader reader, CsvSyntax syntax, std::string fileName, std::size_t blockBytes = usualBlockBytes);

    /// Throws a Failure for a quote that never closes, or a record past limits::rowBytes.
    std::optional<CsvChunk> next(std::size_t mostRecords);
    /// The line that the next chunk starts on.
    std::int64_t line() const { return line_; }

private:
    bool readBlock();
    std::size_t endOfRecords(std::size_t count) const;

    ByteReader reader_;
    CsvSyntax syntax_;
    std::string fileName_;
    std::size_t blockBytes_;
    std::shared_ptr<CsvBlock> block_ = std::make_shared<CsvBlock>();
    std::size_t position_ = 0;
    std::size_t recordsLeft_ = 0;
    std::int64_t line_ = 1;
    bool atEnd_ = false;
};

/// Holds only spaces and delimiters, or the Ctrl-Z with which DOS ends a file.
bool isBlankRecord(std::string_view text, char delimiter);

/// The records of one chunk.
class CsvRecords {
public:
    explicit CsvRecords(CsvChunk chunk);

    std::size_t size() const { return chunk_.records; }
    std::size_t fieldCount(std::size_t record) const { return fieldsBefore_[record + 1] - fieldsBefore_[record]; }
    /// Without its line end.
    std::string_view text(std::size_t record) const;
    std::int64_t line(std::size_t record) const {
        return lines_.empty() ? chunk_.firstLine + static_cast<std::int64_t>(record) : lines_[record];
    }

    bool isBlank(std::size_t record) const {
        const char first = text_[starts_[fieldsBefore_[record]]];
        return (static_cast<unsigned char>(first) <= ' ' || first == syntax_.delimiter) &&
               isBlankRecord(text(record), syntax_.delimiter);
    }

    /// Puts the record's fields `stride` apart, without their quotes; an empty one is null.
    /// False if one has text after its closing quote.
    bool split(std::size_t record, Value* cells, std::size_t stride, Arena& arena) const {
        const std::uint32_t* start = starts_ + fieldsBefore_[record];
        const std::uint32_t* const last = starts_ + fieldsBefore_[record + 1] - 1;
        bool isWellFormed = true;
        const auto put = [&](const char* from, const char* to) {
            if (from != to && *from == '"') [[unlikely]] {
                isWellFormed &= unquote({from, to}, *cells, arena);
            } else {
                *cells = from == to ? Value() : Value::text(from, to - from);
            }
            cells += stride;
        };
        const char* const text = text_;
        const bool skipsSpace = syntax_.spaceAfterDelimiter;
        const char* from = text + *start;
        while (start != last) {
            const char* const next = text + *++start;
            put(from, next - 1);
            from = skipsSpace && *next == ' ' ? next + 1 : next;
        }
        put(from, withoutReturns(from, text + last[1] - 1));
        return isWellFormed;
    }

private:
    static const char* withoutReturns(const char* from, const char* to) {
        while (to != from && to[-1] == '\r') {
            --to;
        }
        return to;
    }
    static bool unquote(std::string_view field, Value& cell, Arena& arena);

    CsvChunk chunk_;
    CsvSyntax syntax_;
    const char* text_;
    std::unique_ptr<std::uint32_t[]> memory_;
    std::uint32_t* fieldsBefore_;
    std::uint32_t* starts_;
    /// Empty where every record is one line.
    std::vector<std::int64_t> lines_;
};

} // namespace mw
