#include "core/files/csv_chunks.h"

#include "core/base/fault.h"
#include "core/base/limits.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

constexpr std::size_t wordBytes = CsvMarks::wordBytes;

} // namespace

CsvChunk CsvChunk::takeLast() {
    CsvChunk last{block, begin, end, 1, endLine, endLine};
    if (records > 1) {
        std::size_t word = (end - 1) / wordBytes;
        std::uint64_t ends = block->marks.words[word].recordEnds & ~(~std::uint64_t{0} << (end - 1) % wordBytes);
        while (ends == 0) {
            ends = block->marks.words[--word].recordEnds;
        }
        last.begin = word * wordBytes + std::bit_width(ends);
    }
    last.firstLine -= block->marks.hasQuotedLineEnds ? countLineEnds(last.text(), block->syntax) : 1;
    end = last.begin;
    endLine = last.firstLine;
    --records;
    return last;
}

CsvChunker::CsvChunker(ByteReader reader, CsvSyntax syntax, std::string fileName, std::size_t blockBytes)
    : reader_(std::move(reader)), syntax_(syntax), fileName_(std::move(fileName)), blockBytes_(blockBytes) {}

bool CsvChunker::readBlock() {
    const std::string_view rest = block_->text.substr(position_);
    const std::string place = fmt::format("{} line {}: ", printable(fileName_), line_);
    if (atEnd_) {
        if (!rest.empty()) {
            throw Failure(place +
                          "A quote opens here and never closes. Close it, or double it if it is part of the text.");
        }
        return false;
    }
    if (rest.size() >= limits::rowBytes) {
        throw Failure(place + fmt::format("The row is over {} MB long. {}", limits::rowBytes / limits::megabyte,
                                          block_->marks.endsInQuotes ? "Look for a quote that never closes."
                                                                     : "Check that this is a CSV file."));
    }
    auto block = std::make_shared<CsvBlock>();
    const std::size_t wanted = std::max(blockBytes_, std::min(rest.size(), limits::rowBytes - rest.size()));
    char* text = block->memory.bytes(rest.size() + wanted + 1);
    std::ranges::copy(rest, text);
    std::size_t size = rest.size() + reader_(text + rest.size(), wanted);
    atEnd_ = size < rest.size() + wanted;
    if (atEnd_ && size > 0 && text[size - 1] != syntax_.lineEnd) {
        text[size++] = syntax_.lineEnd;
    }
    block->text = {text, size};
    block->syntax = syntax_;
    block->marks = scanCsv(block->text, syntax_);
    block_ = std::move(block);
    position_ = 0;
    recordsLeft_ = block_->marks.records;
    return true;
}

std::size_t CsvChunker::endOfRecords(std::size_t count) const {
    const auto& words = block_->marks.words;
    if (count == recordsLeft_) {
        const auto last = std::find_if(words.rbegin(), words.rend(), [](auto word) { return word.recordEnds != 0; });
        return (words.rend() - last) * wordBytes - std::countl_zero(last->recordEnds);
    }
    std::size_t word = position_ / wordBytes;
    std::uint64_t ends = words[word].recordEnds & (~std::uint64_t{0} << position_ % wordBytes);
    for (; static_cast<std::size_t>(std::popcount(ends)) < count; ends = words[++word].recordEnds) {
        count -= std::popcount(ends);
    }
    for (; count > 1; --count) {
        ends &= ends - 1;
    }
    return word * wordBytes + std::countr_zero(ends) + 1;
}

std::optional<CsvChunk> CsvChunker::next(std::size_t mostRecords) {
    while (recordsLeft_ == 0) {
        if (!readBlock()) {
            return std::nullopt;
        }
    }
    const std::size_t records = std::min(mostRecords, recordsLeft_);
    CsvChunk chunk{block_, position_, endOfRecords(records), records, line_};
    position_ = chunk.end;
    recordsLeft_ -= records;
    line_ +=
        block_->marks.hasQuotedLineEnds ? countLineEnds(chunk.text(), syntax_) : static_cast<std::int64_t>(records);
    chunk.endLine = line_;
    return chunk;
}

CsvRecords::CsvRecords(CsvChunk chunk)
    : chunk_(std::move(chunk)), syntax_(chunk_.block->syntax), text_(chunk_.block->text.data()),
      memory_(std::make_unique_for_overwrite<std::uint32_t[]>(size() + chunk_.text().size() + wordBytes + 2)),
      fieldsBefore_(memory_.get()), starts_(fieldsBefore_ + size() + 1) {
    listFields(chunk_.block->marks, chunk_.begin, chunk_.end, starts_, fieldsBefore_);
    if (chunk_.block->marks.hasQuotedLineEnds) {
        lines_.push_back(chunk_.firstLine);
        for (std::size_t record = 0; record + 1 < size(); ++record) {
            lines_.push_back(lines_.back() + 1 + countLineEnds(text(record), syntax_));
        }
    }
}

std::string_view CsvRecords::text(std::size_t record) const {
    const char* from = text_ + starts_[fieldsBefore_[record]];
    return {from, withoutReturns(from, text_ + starts_[fieldsBefore_[record + 1]] - 1)};
}

bool isBlankRecord(std::string_view text, char delimiter) {
    return std::ranges::all_of(text, [&](char byte) {
        return byte == delimiter || byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n' || byte == '\x1A';
    });
}

bool CsvRecords::unquote(std::string_view field, Value& cell, Arena& arena) {
    field = field.substr(1, field.find_last_not_of(' '));
    cell = {};
    if (!field.ends_with('"')) {
        return false;
    }
    field.remove_suffix(1);
    if (field.find('"') == std::string_view::npos) {
        cell = field.empty() ? Value() : Value::text(field);
        return true;
    }
    char* const start = arena.bytes(field.size());
    const char* const end = undoubleQuotes(field, start);
    cell = end != nullptr ? Value::text(start, end - start) : Value();
    return end != nullptr;
}

} // namespace mw
