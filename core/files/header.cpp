#include "core/files/header.h"

#include "core/base/fault.h"
#include "core/base/text.h"
#include "core/values/read_number.h"
#include "core/values/time_parts.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace mw {
namespace {

bool isFilled(const std::string& field) {
    return !trimmed(field).empty();
}

enum class Content { Nothing, Number, Date, Words };

Content contentOf(const SampleRow& row, std::size_t column) {
    if (column >= row.fields.size() || !isFilled(row.fields[column])) {
        return Content::Nothing;
    }
    const std::string& field = row.fields[column];
    return looksLikeNumber(field) ? Content::Number : splitTime(field) ? Content::Date : Content::Words;
}

/// Words, unless all that the rows have there is of one other kind.
Content contentOf(std::span<const SampleRow> rows, std::size_t column) {
    Content all = Content::Nothing;
    for (std::size_t row = 0; row < rows.size() && all != Content::Words; ++row) {
        const Content one = contentOf(rows[row], column);
        all = all == Content::Nothing ? one : one == Content::Nothing || one == all ? all : Content::Words;
    }
    return all;
}

bool isFigures(Content content) {
    return content == Content::Number || content == Content::Date;
}

/// After the first, a column may be named for a year.
bool namesYear(const SampleRow& row, const std::string& field) {
    return field.size() == 4 && field >= "1900" && field < "2100" && &field != row.fields.data();
}

bool hasOnlyNames(const SampleRow& row) {
    const auto isData = [&](const std::string& field) { return looksLikeNumber(field) && !namesYear(row, field); };
    return std::ranges::none_of(row.fields, isData);
}

bool looksLikeHeader(const SampleRow& row) {
    return row.filled() > 1 && row.filled() == row.width() && hasOnlyNames(row);
}

/// The row's first filled field, without letter case and the marks around it.
std::string labelOf(const SampleRow& row) {
    const auto first = std::ranges::find_if(row.fields, isFilled);
    std::string label = first == row.fields.end() ? "" : nameKey(*first);
    constexpr const char* marks = " :*-=#()[]";
    label.erase(label.find_last_not_of(marks) + 1);
    return label.erase(0, label.find_first_not_of(marks));
}

bool namesTotal(const std::string& label) {
    return std::ranges::count(totalLabels, label) > 0;
}

/// "TRAILER|000123", "(123 rows)", "End of report": shorter than the rows above, and labelled as an end or a count.
bool isTrailer(const SampleRow& row, const SampleRow& above) {
    static constexpr std::array<std::string_view, 8> words{"trailer", "trl",   "eof",  "end of",
                                                           "total",   "count", "rows", "records"};
    const std::string label = ' ' + labelOf(row) + ' ';
    return row.width() < above.width() && row.filled() <= 2 &&
           std::ranges::any_of(
               words,
               [&](std::string_view word) {
                   return label.find(fmt::format(" {} ", word)) != std::string::npos ||
                          label.find(fmt::format(" {}:", word)) != std::string::npos;
               });
}

} // namespace

std::vector<std::string> textsOf(std::span<const Value> cells) {
    std::vector<std::string> texts;
    texts.reserve(cells.size());
    for (const Value cell : cells) {
        texts.emplace_back(cell.isNull() ? "" : cell.text());
    }
    return texts;
}

std::size_t SampleRow::filled() const {
    return std::ranges::count_if(fields, isFilled);
}

std::size_t SampleRow::width() const {
    return fields.rend() - std::find_if(fields.rbegin(), fields.rend(), isFilled);
}

/// A title has one cell; or fewer cells than the header, and an empty line between them.
std::size_t countTitles(std::span<const SampleRow> rows) {
    std::size_t header = 0;
    while (header < rows.size() && rows[header].width() == 1) {
        ++header;
    }
    std::size_t widest = 0;
    for (std::size_t at = 0; at + 1 < std::min(rows.size(), mostTitleLines); ++at) {
        if (rows[at].followsBlank && at > header && rows[at].filled() > widest && looksLikeHeader(rows[at]) &&
            rows[at + 1].width() > widest) {
            return at;
        }
        widest = std::max(widest, rows[at].width());
    }
    const bool isHeader =
        header < std::min(rows.size(), mostTitleLines) && rows[header].filled() > 1 && hasOnlyNames(rows[header]);
    return isHeader ? header : 0;
}

/// True unless an empty line, a title's padding or figures below a name show where the header is.
bool mayBeOneColumn(std::span<const SampleRow> rows, std::size_t titles) {
    if (titles == 0 || rows[0].fields.size() > 1 ||
        std::ranges::any_of(rows.subspan(1, titles), &SampleRow::followsBlank)) {
        return false;
    }
    const auto& names = rows[titles].fields;
    const auto hasFigure = [](const std::string& field) { return std::ranges::any_of(field, isDigit); };
    const auto below = rows.subspan(titles + 1);
    for (std::size_t column = 0; column < names.size() && !below.empty(); ++column) {
        const auto figures = std::ranges::count_if(
            below, [&](const SampleRow& row) { return column < row.fields.size() && hasFigure(row.fields[column]); });
        if (!hasFigure(names[column]) && 2 * static_cast<std::size_t>(figures) > below.size()) {
            return false;
        }
    }
    return true;
}

bool mayLackHeader(std::span<const SampleRow> rows) {
    const SampleRow& first = rows[0];
    bool hasData = false;
    for (std::size_t column = 0; column < first.fields.size() && !hasData; ++column) {
        const Content top = contentOf(first, column);
        hasData = isFigures(top) && !namesYear(first, first.fields[column]) &&
                  (rows.size() == 1 || std::ranges::any_of(rows.subspan(1), [&](const SampleRow& row) {
                       return contentOf(row, column) == top;
                   }));
    }
    for (std::size_t column = 0; column < first.fields.size() && hasData; ++column) {
        hasData = contentOf(first, column) != Content::Words || !isFigures(contentOf(rows.subspan(1), column));
    }
    return hasData;
}

bool mayHaveHeaderBelow(std::span<const SampleRow> rows) {
    if (rows.size() < 3 || rows[1].filled() < rows[1].width() || !hasOnlyNames(rows[1])) {
        return false;
    }
    const bool standsApart = rows[1].followsBlank && !rows[2].followsBlank;
    for (std::size_t column = 0; column < rows[1].fields.size(); ++column) {
        if ((standsApart || contentOf(rows[0], column) == Content::Nothing) &&
            contentOf(rows[1], column) == Content::Words && isFigures(contentOf(rows.subspan(2), column))) {
            return true;
        }
    }
    return rows[0].fields.size() < std::min(rows[1].width(), rows[2].width());
}

std::vector<std::string> columnNames(std::vector<std::string> names) {
    std::set<std::string> given;
    for (std::string& name : names) {
        name = std::string(trimmed(name));
        given.insert(nameKey(name));
    }
    std::set<std::string> used;
    std::map<std::string, int> repeats;
    for (std::size_t column = 0; column < names.size(); ++column) {
        std::string& name = names[column];
        const bool isMissing = name.empty();
        const std::string stem = isMissing ? fmt::format("column{}", column + 1) : name;
        name = stem;
        while (used.contains(nameKey(name)) || ((isMissing || name != stem) && given.contains(nameKey(name)))) {
            name = fmt::format("{}_{}", stem, ++repeats[nameKey(stem)] + 1);
        }
        used.insert(nameKey(name));
    }
    return names;
}

std::vector<std::size_t> matchColumns(const std::vector<std::string>& first, const std::string& firstFile,
                                      const std::vector<std::string>& other, const std::string& otherFile) {
    const auto fail = [&](std::string_view has, const std::string& column, std::string_view but) {
        throw Failure(fmt::format("{} {} column {}, which {} {}. The files of a pattern need the same columns: correct "
                                  "the file, or read it with a source of its own and join the two by a union.",
                                  quote(otherFile), has, quote(column), quote(firstFile), but),
                      "path");
    };
    std::map<std::string, std::size_t> unmatched;
    for (std::size_t column = 0; column < other.size(); ++column) {
        unmatched.emplace(nameKey(other[column]), column);
    }
    std::vector<std::size_t> places;
    for (const std::string& name : first) {
        const auto match = unmatched.extract(nameKey(name));
        if (!match) {
            fail("lacks the", name, "has");
        }
        places.push_back(match.mapped());
    }
    if (!unmatched.empty()) {
        fail("has a", other[unmatched.begin()->second], "lacks");
    }
    return places;
}

bool isTotalRow(const SampleRow& row, const SampleRow& above) {
    const auto figures = static_cast<std::size_t>(std::ranges::count_if(row.fields, looksLikeNumber));
    return figures > 0 && figures + 1 == row.filled() && namesTotal(labelOf(row)) && !namesTotal(labelOf(above));
}

std::size_t countFooterRows(std::span<const SampleRow> lastRows) {
    std::size_t footer = 0;
    for (std::size_t count = 1; count < lastRows.size(); ++count) {
        const SampleRow& row = lastRows[lastRows.size() - count];
        const SampleRow& above = lastRows[lastRows.size() - count - 1];
        if (isTotalRow(row, above) || isTrailer(row, above)) {
            footer = count;
        } else if (row.width() > 1) {
            break;
        }
    }
    return footer;
}

} // namespace mw
