#include "core/files/csv_dialect.h"

#include "core/base/fault.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/files/csv_chunks.h"
#include "core/files/header.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace mw {
namespace {

struct Record : SampleRow {
    bool isWellFormed = true;
    std::string text;
};

/// The first lines, up to and including `firstLine` and a good many more.
std::string readSample(const InputFile& file, std::int64_t firstLine) {
    TextInput input(file);
    std::string sample;
    for (std::size_t wanted = std::size_t{64} << 10; sample.size() < limits::rowBytes; wanted = sample.size()) {
        const std::size_t had = sample.size();
        sample.resize(had + wanted);
        sample.resize(had + input.read(sample.data() + had, wanted));
        if (sample.size() < had + wanted) {
            return sample;
        }
        constexpr std::int64_t fewLines = 4;
        if (std::max(std::ranges::count(sample, '\n'), std::ranges::count(sample, '\r')) > firstLine + fewLines) {
            break;
        }
    }
    const std::size_t lastLineEnd = sample.find_last_of("\r\n");
    if (lastLineEnd == std::string::npos) {
        throw Failure(fmt::format("{} line 1: The row is over {} MB long. Check that this is a CSV file.",
                                  printable(file.name), limits::rowBytes / limits::megabyte));
    }
    sample.resize(lastLineEnd + 1);
    return sample;
}

/// The first records that are not blank, from `firstLine` on.
std::vector<Record> recordsOf(std::string_view sample, CsvSyntax syntax, std::int64_t firstLine) {
    CsvChunker chunker(
        [&sample](char* to, std::size_t most) {
            const std::size_t count = sample.copy(to, most);
            sample.remove_prefix(count);
            return count;
        },
        syntax, {});
    std::vector<Record> found;
    bool followsBlank = false;
    try {
        for (auto chunk = chunker.next(1); chunk && found.size() < sampleRows; chunk = chunker.next(1)) {
            const CsvRecords records(*chunk);
            if (records.line(0) >= firstLine && !records.isBlank(0)) {
                Arena arena;
                std::vector<Value> cells(records.fieldCount(0));
                Record record{{records.line(0), followsBlank}, records.split(0, cells.data(), 1, arena)};
                cells.resize(std::min(cells.size(), limits::columns + 1));
                for (const Value cell : cells) {
                    record.fields.emplace_back(cell.isNull() ? "" : cell.text());
                }
                record.text = records.text(0);
                found.push_back(std::move(record));
            }
            followsBlank = records.isBlank(0);
        }
    } catch (const Failure&) {
        // The sample may end inside quotes, and a wrong delimiter may leave them open. The records so far will do.
        return found;
    }
    return found;
}

/// The file as one delimiter would have it.
struct Candidate {
    CsvSyntax syntax;
    /// From the header on.
    std::vector<Record> records;
    std::size_t titles = 0;
    /// The first title could as well be the header of a single column.
    bool mayBeOneColumn = false;

    /// Whether the delimiter splits the lines, and splits them alike.
    auto merit() const {
        const std::size_t width = records.empty() ? 0 : records[0].fields.size();
        const auto alike = std::ranges::count_if(records, [&](const Record& record) {
            return record.isWellFormed && record.fields.size() >= records[0].width() && record.width() <= width;
        });
        const double share = static_cast<double>(alike) / static_cast<double>(std::max<std::size_t>(records.size(), 1));
        const bool isGood = width > 1 && share > 0.5;
        return std::tuple(isGood, -static_cast<int>(titles), width > 1, share, width, syntax.delimiter == '\t');
    }
};

/// Fields that are empty or quoted may lack the space.
bool hasSpaceAfterEveryDelimiter(const std::vector<Record>& records, char delimiter) {
    const auto isSpaced = [delimiter](const Record& record) {
        bool inQuotes = false;
        for (std::size_t at = 0; at + 1 < record.text.size(); ++at) {
            inQuotes = inQuotes != (record.text[at] == '"');
            const char next = record.text[at + 1];
            if (!inQuotes && record.text[at] == delimiter && next != ' ' && next != '"' && next != delimiter) {
                return false;
            }
        }
        return true;
    };
    return !records.empty() && std::ranges::all_of(records, isSpaced) &&
           std::ranges::any_of(records[0].fields, [](const std::string& field) { return field.starts_with(' '); });
}

Candidate tryDelimiter(std::string_view sample, CsvSyntax syntax, std::optional<std::int64_t> headerRow) {
    Candidate candidate{syntax, recordsOf(sample, syntax, headerRow.value_or(1))};
    const std::vector<SampleRow> rows(candidate.records.begin(), candidate.records.end());
    candidate.titles = headerRow ? 0 : countTitles(rows);
    candidate.mayBeOneColumn = mayBeOneColumn(rows, candidate.titles);
    candidate.records.erase(candidate.records.begin(), candidate.records.begin() + static_cast<long>(candidate.titles));
    if (!syntax.spaceAfterDelimiter && syntax.delimiter != ' ' &&
        hasSpaceAfterEveryDelimiter(candidate.records, syntax.delimiter)) {
        syntax.spaceAfterDelimiter = true;
        return tryDelimiter(sample, syntax, headerRow);
    }
    return candidate;
}

/// Goes by the first line end outside quotes, or failing that by any LF.
char lineEndOf(std::string_view sample) {
    bool inQuotes = false;
    const auto* first = std::ranges::find_if(sample, [&](char byte) {
        inQuotes = inQuotes != (byte == '"');
        return !inQuotes && (byte == '\r' || byte == '\n');
    });
    const std::size_t next =
        first == sample.end() ? sample.find('\n') : sample.find_first_not_of('\r', first - sample.begin());
    return sample.find('\r') != std::string_view::npos && (next == std::string_view::npos || sample[next] != '\n')
               ? '\r'
               : '\n';
}

Candidate bestCandidate(const InputFile& file, std::string_view sample, std::string_view delimiters,
                        std::optional<std::int64_t> headerRow) {
    std::vector<Candidate> candidates;
    for (const char delimiter : delimiters) {
        candidates.push_back(tryDelimiter(sample, {delimiter, lineEndOf(sample)}, headerRow));
    }
    std::ranges::stable_sort(candidates, std::greater(), &Candidate::merit);
    if (candidates.size() > 1 && std::get<0>(candidates[0].merit()) && candidates[0].merit() == candidates[1].merit()) {
        throw Failure(fmt::format("The fields of {} could be separated by {} or by {}. Set the delimiter.",
                                  quote(file.name), quote({&candidates[0].syntax.delimiter, 1}),
                                  quote({&candidates[1].syntax.delimiter, 1})),
                      "delimiter");
    }
    if (candidates.size() > 1 && candidates[0].mayBeOneColumn) {
        throw Failure(
            fmt::format("The first line of {} could be a title, or the name of its only column. Set header_row to "
                        "the line that names the columns, and the delimiter.",
                        quote(file.name)),
            "header_row");
    }
    return std::move(candidates[0]);
}

} // namespace

void failOnEncoding(const InputFile& file, std::int64_t line) {
    throw Failure(fmt::format("{} line {}: The bytes here are not {} text. Set the encoding that the file was saved "
                              "in, such as windows-1252 or UTF-16LE.",
                              printable(file.name), line, file.encoding.empty() ? "UTF-8" : file.encoding),
                  "encoding");
}

CsvDialect findDialect(const InputFile& file, std::optional<char> delimiter, std::optional<std::int64_t> headerRow) {
    const std::string sample = readSample(file, headerRow.value_or(1));
    if (!isText(std::string_view(sample).substr(0, sample.find_first_of("\r\n")))) {
        failOnEncoding(file, 1);
    }
    const auto [syntax, records, titles, isInDoubt] =
        bestCandidate(file, sample, delimiter ? std::string(1, *delimiter) : ",;\t|", headerRow);
    if (records.empty() || (headerRow > 0 && records[0].line != headerRow)) {
        throw Failure(headerRow > 0 ? fmt::format("{} has no header on line {}. Set header_row to the line that names "
                                                  "the columns.",
                                                  quote(file.name), *headerRow)
                                    : fmt::format("{} is empty, or its first quote never closes. It needs a line "
                                                  "that names the columns.",
                                                  quote(file.name)),
                      headerRow > 0 ? "header_row" : "path");
    }
    const Record& header = records[0];
    if (header.fields.size() > limits::columns) {
        throw Failure(
            fmt::format("{} has over {}. Check its delimiter.", quote(file.name), counted(limits::columns, "column")));
    }
    if (!std::ranges::all_of(header.fields, isText)) {
        failOnEncoding(file, header.line);
    }
    if (!header.isWellFormed && headerRow != 0) {
        throw Failure(fmt::format("{} line {}: The header has text after a closing quote. Correct it, or set the "
                                  "delimiter.",
                                  printable(file.name), header.line));
    }
    // Columns without a name count if any row has something in them.
    std::size_t width = headerRow == 0 ? header.fields.size() : header.width();
    std::size_t fewestFields = records.size() > 1 ? limits::columns : 0;
    for (const Record& record : std::span(records).subspan(1)) {
        width = std::max(width, record.width() <= header.fields.size() ? record.width() : 0);
        fewestFields = std::min(fewestFields, record.fields.size());
    }
    std::vector<std::string> names = headerRow == 0 ? std::vector<std::string>() : header.fields;
    names.resize(std::max<std::size_t>(width, 1));
    const bool rowsEndWithDelimiter = fewestFields == width + 1 && std::ranges::all_of(records, [&](auto& record) {
                                          return record.width() <= width;
                                      });
    return {syntax, headerRow == 0 ? 0 : header.line, columnNames(names),
            std::max<std::size_t>(header.fields.size() - names.size(), rowsEndWithDelimiter ? 1 : 0), titles > 0};
}

} // namespace mw
