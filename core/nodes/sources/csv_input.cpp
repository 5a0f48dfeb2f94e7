#include "core/nodes/sources/csv_input.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/nodes/shared/csv_settings.h"
#include "core/nodes/sources/file_source.h"
#include "core/nodes/sources/show_column.h"
#include "core/values/type_proposal.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

std::vector<FixedField> readFields(const Setting& list) {
    if (list.items().size() > limits::columns) {
        failJob(fmt::format("There are over {}. Read fewer.", counted(limits::columns, "column")), "fields");
    }
    std::vector<FixedField> fields;
    std::set<std::string> names;
    for (const Setting& field : list.items()) {
        const std::string name(trimmed(field["name"].text()));
        if (name.empty() || !names.insert(nameKey(name)).second) {
            failJob(quote(name) + " is empty or repeated. Give each field a name of its own.", "fields");
        }
        fields.push_back({name,
                          static_cast<std::size_t>(std::max<std::int64_t>(countIn(field["start"]).value_or(1), 1) - 1),
                          static_cast<std::size_t>(countIn(field["width"]).value_or(0))});
    }
    return fields;
}

/// Until `take` gives false.
bool readAll(CsvReader& reader, const std::stop_token& stop, const std::function<bool(const Batch&)>& take) {
    constexpr std::size_t batchRows = 4096;
    while (const auto chunk = reader.next(batchRows)) {
        throwIfStopped(stop);
        if (!take(reader.split(*chunk).batch)) {
            return false;
        }
    }
    return true;
}

bool show(const Batch& batch, std::size_t own, const std::vector<std::size_t>& numbers,
          const Spelling::Visitor& visit) {
    return showColumn(batch, own, visit) && std::ranges::all_of(numbers, [&](std::size_t column) {
               return column == own || showColumn(batch, column, visit, false);
           });
}

std::size_t findFooter(const InputFile& file, const CsvSettings& settings, const std::stop_token& stop) {
    const CsvFile csv = findDialects({file}, settings)[0];
    CsvReader reader(csv, settings);
    while (reader.next(std::numeric_limits<std::size_t>::max())) {
        throwIfStopped(stop);
    }
    return countFooterRows(reader.lastRows());
}

} // namespace

CsvSettings readCsvSettings(const Setting& node) {
    CsvSettings settings{.delimiter = readDelimiter(node["delimiter"]),
                         .headerRow = countIn(node["header_row"]),
                         .footerRows = readFooterRows(node["footer_rows"]),
                         .fields = readFields(node["fields"])};
    if (settings.delimiter && !settings.fields.empty()) {
        failJob("A file has a delimiter or fixed widths, not both. Remove this or fields.", "delimiter");
    }
    for (const Setting& null : node["nulls"].items()) {
        settings.nulls.push_back(null.text());
    }
    return settings;
}

std::shared_ptr<const Spelling> spellingOfColumn(const std::shared_ptr<const CsvInput>& input, std::size_t column,
                                                 Spelling::Rules rules, const std::stop_token& stop) {
    // Files with different delimiters come from different hands, so what one kind shows settles nothing for another.
    std::vector<std::shared_ptr<const Spelling>> kinds;
    for (const char delimiter : input->delimiters) {
        rules.favoursPoint = delimiter == ',';
        rules.survey = [=](const Spelling::Visitor& visit) {
            for (const CsvFile& csv : input->files) {
                if (csv.dialect.syntax.delimiter != delimiter) {
                    continue;
                }
                CsvReader reader(csv, input->settings);
                if (!readAll(reader, stop,
                             [&](const Batch& batch) { return show(batch, column, input->numbers, visit); })) {
                    return;
                }
            }
        };
        kinds.push_back(std::make_shared<Spelling>(rules));
    }
    return Spelling::ofAll(std::move(kinds));
}

std::vector<Setting::Member> proposeCsvSettings(const std::string& path, const Setting& node,
                                                const std::stop_token& stop) {
    InputFile file = InputFile::find(path, path, "");
    file.encoding = nameEncoding(file, stop);
    std::vector<Setting::Member> found{{"encoding", file.encoding.empty() ? Setting() : file.encoding}};
    try {
        CsvSettings settings = readCsvSettings(node);
        settings.footerRows = 0;
        settings.footerRows = findFooter(file, settings, stop);
        const auto footer = static_cast<std::int64_t>(settings.footerRows);
        found.emplace_back("footer_rows", footer > 0 ? Setting::integer(footer) : Setting());
        const CsvFile csv = findDialects({file}, settings)[0];
        TypeProposal proposal(csv.dialect.columns, csv.dialect.syntax.delimiter == ',');
        CsvReader reader(csv, settings);
        readAll(reader, stop, [&](const Batch& batch) { return proposal.add(batch); });
        found.emplace_back("types", withGivenTypes(proposal.types(), node["types"], csv.dialect.columns));
        found.emplace_back("decimal_mark", proposal.decimalMark());
    } catch (const Failure&) {
        // The check or the preview explains it, and needs the encoding to do so.
        return found;
    }
    return found;
}

} // namespace mw
