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

struct Sample {
    std::string text;
    bool isWholeFile = false;
};

/// The first lines, up to and including `firstLine` and a good many more.
Sample readSample(const InputFile& file, std::int64_t firstLine) {
    TextInput input(file);
    std::string sample;
    for (std::size_t wanted = std::size_t{64} << 10; sample.size() < limits::rowBytes; wanted = sample.size()) {
        const std::size_t had = sample.size();
        sample.resize(had + wanted);
        sample.resize(had + input.read(sample.data() + had, wanted));
        if (sample.size() < had + wanted) {
            return {std::move(sample), true};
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
    return {std::move(sample)};
}

Record recordOf(const CsvRecords& records, bool followsBlank) {
    Record record{{records.line(0), followsBlank}, true, std::string(records.text(0))};
    if (records.fieldCount(0) > limits::columns + 1) {
        record.fields.resize(limits::columns + 1);
        return record;
    }
    Arena arena;
    std::vector<Value> cells(records.fieldCount(0));
    record.isWellFormed = records.split(0, cells.data(), 1, arena);
    record.fields = textsOf(cells);
    return record;
}

/// The first records that are not blank, from the header on if that is given, and without the footer.
std::vector<Record> recordsOf(const Sample& whole, CsvSyntax syntax, const CsvSettings& settings) {
    std::string_view sample = whole.text;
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
        for (auto chunk = chunker.next(1); chunk && found.size() < sampleRows + settings.footerRows;
             chunk = chunker.next(1)) {
            const CsvRecords records(*chunk);
            if (records.line(0) >= settings.headerRow.value_or(1) && !records.isBlank(0)) {
                found.push_back(recordOf(records, followsBlank));
            }
            followsBlank = records.isBlank(0);
        }
    } catch (const Failure&) {
        // The sample may end inside quotes, and a wrong delimiter may leave them open. The records so far will do.
        return found;
    }
    if (whole.isWholeFile && !found.empty()) {
        found.resize(found.size() - std::min(settings.footerRows, found.size() - 1));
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

Candidate tryDelimiter(const Sample& sample, CsvSyntax syntax, const CsvSettings& settings) {
    Candidate candidate{syntax, recordsOf(sample, syntax, settings)};
    const std::vector<SampleRow> rows(candidate.records.begin(), candidate.records.end());
    candidate.titles = settings.headerRow ? 0 : countTitles(rows);
    candidate.mayBeOneColumn = mayBeOneColumn(rows, candidate.titles);
    candidate.records.erase(candidate.records.begin(), candidate.records.begin() + static_cast<long>(candidate.titles));
    if (!syntax.spaceAfterDelimiter && syntax.delimiter != ' ' &&
        hasSpaceAfterEveryDelimiter(candidate.records, syntax.delimiter)) {
        syntax.spaceAfterDelimiter = true;
        return tryDelimiter(sample, syntax, settings);
    }
    return candidate;
}

/// Goes by the first line end outside quotes, or failing that by any LF.
char lineEndOf(std::string_view sample, bool hasQuotes) {
    bool inQuotes = false;
    const auto* first = std::ranges::find_if(sample, [&](char byte) {
        inQuotes = hasQuotes && inQuotes != (byte == '"');
        return !inQuotes && (byte == '\r' || byte == '\n');
    });
    const std::size_t next =
        first == sample.end() ? sample.find('\n') : sample.find_first_not_of('\r', first - sample.begin());
    return sample.find('\r') != std::string_view::npos && (next == std::string_view::npos || sample[next] != '\n')
               ? '\r'
               : '\n';
}

Candidate bestCandidate(const InputFile& file, const Sample& sample, const CsvSettings& settings) {
    std::vector<Candidate> candidates;
    for (const char delimiter : settings.delimiter ? std::string(1, *settings.delimiter) : ",;\t|") {
        candidates.push_back(tryDelimiter(sample, {delimiter, lineEndOf(sample.text, true)}, settings));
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

/// Taking the wrong line for the header would lose a row, or load the names as one.
void failIfHeaderInDoubt(const InputFile& file, const std::vector<Record>& records) {
    const std::vector<SampleRow> rows(records.begin(),
                                      records.begin() + static_cast<long>(std::min(records.size(), mostTitleLines)));
    const auto fail = [&](const std::string& doubt, const std::string& label, std::int64_t line) {
        throw Failure(Fault{.message = fmt::format("{} line {}: {}, or to {} if this line does.", printable(file.name),
                                                   rows[0].line, doubt, rows[0].line),
                            .setting = "header_row",
                            .fix = Fix{label, {}, {{"header_row", Setting::integer(line)}}}});
    };
    if (mayHaveHeaderBelow(rows)) {
        fail(fmt::format("This could be a title. Set header_row to {} if that line "
                         "names the columns",
                         rows[1].line),
             fmt::format("The header is on line {}", rows[1].line), rows[1].line);
    }
    if (mayLackHeader(rows)) {
        fail("This looks like a row of data. Set header_row to 0 if no line names the columns", "There is no header",
             0);
    }
}

CsvDialect dialectOf(const InputFile& file, const Candidate& candidate, std::optional<std::int64_t> headerRow) {
    const std::vector<Record>& records = candidate.records;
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
    if (!headerRow) {
        failIfHeaderInDoubt(file, records);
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
    return {candidate.syntax, headerRow == 0 ? 0 : header.line, columnNames(names),
            std::max<std::size_t>(header.fields.size() - names.size(), rowsEndWithDelimiter ? 1 : 0),
            candidate.titles > 0};
}

/// Unless the header is given, it is a line that has each field's name in that field's place.
CsvDialect fixedDialect(const Sample& sample, const CsvSettings& settings) {
    CsvDialect dialect{CsvSyntax::ofWholeLines(lineEndOf(sample.text, false)), settings.headerRow.value_or(0)};
    for (const FixedField& field : settings.fields) {
        dialect.columns.push_back(field.name);
    }
    std::vector<Value> cells(settings.fields.size());
    const auto isHeader = [&](const Record& record) {
        splitFixed(record.text, settings.fields, cells.data(), 1);
        return std::ranges::equal(textsOf(cells), dialect.columns, sameName);
    };
    if (!settings.headerRow) {
        // With one field, a later line could be data that happens to equal its name.
        std::vector<Record> records = recordsOf(sample, dialect.syntax, settings);
        records.resize(std::min(records.size(), cells.size() > 1 ? mostTitleLines : 1));
        const auto header = std::ranges::find_if(records, isHeader);
        dialect.headerRow = header == records.end() ? 0 : header->line;
        dialect.skipsTitle = header != records.end() && header != records.begin();
    }
    return dialect;
}

} // namespace

void failOnEncoding(const InputFile& file, std::int64_t line) {
    throw Failure(fmt::format("{} line {}: The bytes here are not {} text. Set the encoding that the file was saved "
                              "in, such as windows-1252 or UTF-16LE.",
                              printable(file.name), line, file.encoding.empty() ? "UTF-8" : file.encoding),
                  "encoding");
}

CsvDialect findDialect(const InputFile& file, const CsvSettings& settings, const CsvDialect* sibling) {
    const Sample sample = readSample(file, settings.headerRow.value_or(1));
    if (!isText(std::string_view(sample.text).substr(0, sample.text.find_first_of("\r\n")))) {
        failOnEncoding(file, 1);
    }
    if (!settings.fields.empty()) {
        return fixedDialect(sample, settings);
    }
    if (sibling != nullptr) {
        const Candidate alike =
            tryDelimiter(sample, {sibling->syntax.delimiter, lineEndOf(sample.text, true)}, settings);
        if (!alike.records.empty() && columnNames(alike.records[0].fields) == sibling->columns) {
            return dialectOf(file, alike, settings.headerRow);
        }
    }
    return dialectOf(file, bestCandidate(file, sample, settings), settings.headerRow);
}

} // namespace mw
