#include "core/exports/script/psql_csv.h"

#include "core/base/text.h"
#include "core/exports/script/psql_commands.h"
#include "core/exports/script/psql_routines.h"
#include "core/files/file_pattern.h"
#include "core/nodes/sources/csv_input.h"
#include "core/sql/names.h"

#include <QFile>
#include <QStringConverter>

#include <fmt/core.h>

#include <algorithm>

namespace mw::script {
namespace {

[[noreturn]] void refuse(const char* what, const char* setting, const char* wayOut) {
    failJob(fmt::format("The script cannot read {}. {}, or run the job with --pushdown.", what, wayOut), setting);
}

/// As the file spells them.
std::vector<std::string> headerOf(const CsvFile& csv) {
    TextInput input(csv.file);
    CsvChunker chunker([&](char* to, std::size_t most) { return input.read(to, most); }, csv.dialect.syntax,
                       csv.file.name);
    while (chunker.line() < csv.dialect.headerRow && chunker.next(1)) {
    }
    const CsvRecords header(chunker.next(1).value());
    std::vector<Value> cells(header.fieldCount(0));
    Arena arena;
    header.split(0, cells.data(), 1, arena);
    return textsOf(cells);
}

class Reader {
public:
    Reader(Context& context, std::size_t node)
        : context_(context), index_(node), node_(context.nodeAt(node)), planned_(context.plan.nodes[node]),
          settings_(readCsvSettings(node_.settings)),
          stem_(fmt::format("pg_temp.mw_{}_{}", sql::plainName(node_.id).substr(0, 32), node)) {
        const std::string path = context.session.parameters().substitute(node_.settings["path"].text());
        if (FilePattern(context.session.request().folder, path).hasStar()) {
            refuse("the files of a pattern", "path", "Name one file, perhaps with a parameter");
        }
        if (!settings_.fields.empty()) {
            refuse("fixed widths", "fields", "Save the file with delimiters");
        }
        csv_ = findDialects({InputFile::find(planned_.files[0], path, encodingOf(node_))}, settings_)[0];
    }

    std::string read(const SourceStages& stages, const sql::Printer& printer) {
        std::string lines = copyLines();
        lines += checkHeader() + dropFooter() + readRows();
        const std::string file = "regexp_replace(:'mw_file', '.*/', '')";
        std::vector<std::string> values;
        for (std::size_t at = 0; at < planned_.ports[0].schema->size(); ++at) {
            values.push_back(at == width() ? file : typedValue(at));
        }
        lines += fill(stages.out, printer, values, "reason IS NULL");
        return lines + fill(stages.rejected, printer, {":'mw_file'", "line", "record", "reason"}, "reason IS NOT NULL");
    }

private:
    std::size_t width() const { return csv_.dialect.columns.size(); }
    const Field& field(std::size_t column) const { return (*planned_.ports[0].schema)[column]; }
    std::string text(const std::string& value) const { return context_.text(value); }

    std::string keep(const char* suffix, const std::string& query) const {
        return fmt::format("CREATE TEMP TABLE {}_{} ON COMMIT DROP AS\n{};\n", stem_, suffix, query);
    }

    /// `words` and `from` are SQL, and `from` has the column line.
    std::string check(const char* setting, const std::string& words, const std::string& from) const {
        return psqlCheck(
            {.columns = fmt::format("{} || :'mw_file' || ' line ' || line || ': ' ||\n       {} AS mw_message",
                                    text(printable(Fault{.node = node_.id, .setting = setting}.describe())), words),
             .from = "\nFROM " + from},
            context_.dialect);
    }

    std::vector<std::string> filters() const {
        QFile file(csv_.file.path);
        const bool isPacked = file.open(QIODevice::ReadOnly) && isGzip(file.peek(2).toStdString());
        const auto marked = QStringConverter::encodingForData(file.peek(4));
        const std::string encoding = !marked                            ? encodingOf(node_)
                                     : marked == QStringConverter::Utf8 ? ""
                                                                        : QStringConverter::nameForEncoding(*marked);
        std::vector<std::string> all;
        if (isPacked) {
            all.emplace_back("gzip -d");
        }
        if (!encoding.empty()) {
            all.push_back("iconv -t UTF-8 -f " + encoding);
        }
        if (csv_.dialect.syntax.lineEnd == '\r') {
            all.emplace_back(R"(tr "\r\n" "\n\r")");
        }
        all.emplace_back(R"(LC_ALL=C sed 's/[\\\t]/\\&/g; s/\r/\\r/g')");
        all.front() += R"( < "$MW_FILE")";
        return all;
    }

    std::string copyLines() const {
        const std::string delimiter(1, csv_.dialect.syntax.delimiter);
        return nameFile(context_, index_) +
               fmt::format("CREATE TEMP TABLE {0}_lines (line bigint GENERATED ALWAYS AS IDENTITY, content text) ON "
                           "COMMIT DROP;\n"
                           "\\copy {0}_lines (content) FROM {1}\n",
                           stem_, programOf(filters())) +
               keep("records",
                    fmt::format("SELECT * FROM pg_temp.mw_records('{}_lines', {}, {}, {})", stem_, text(delimiter),
                                text(regexOf(delimiter)), csv_.dialect.syntax.spaceAfterDelimiter ? "TRUE" : "FALSE"));
    }

    std::string checkHeader() const {
        if (csv_.dialect.headerRow == 0) {
            return {};
        }
        return check("path",
                     "'The header is not the one that this script was written for. Correct the file, or export the "
                     "script again.'",
                     fmt::format("(VALUES ({1})) header (line) LEFT JOIN {0}_records USING (line)\n"
                                 "WHERE lower(array_to_string(fields, ' | ', '')) IS DISTINCT FROM lower({2})",
                                 stem_, csv_.dialect.headerRow, text(joined(headerOf(csv_), " | ")))) +
               fmt::format("DELETE FROM {}_records WHERE line <= {};\n", stem_, csv_.dialect.headerRow);
    }

    std::string dropFooter() const {
        if (!node_.settings["footer_rows"].isNull()) {
            return fmt::format(
                "DELETE FROM {0}_records WHERE line IN (SELECT line FROM {0}_records ORDER BY line DESC LIMIT {1});\n",
                stem_, settings_.footerRows);
        }
        return check(
            "footer_rows",
            "'The last row looks like a total. Set footer_rows to 1 to leave it out, or to 0 to keep it.'",
            fmt::format("(SELECT line, record, lag(record) OVER (ORDER BY line) AS above\n"
                        "      FROM (SELECT line, record FROM {}_records ORDER BY line DESC LIMIT 2) closing) paired,\n"
                        "     CAST({} AS text) label\n"
                        "WHERE record ~* (label || '[^[:alpha:]]*[0-9][^[:alpha:]]*$') AND above !~* label",
                        stem_,
                        text("^[^[:alnum:]]*(" + joined({totalLabels.begin(), totalLabels.end()}, "|") + ")\\M")));
    }

    std::string shapeFault() const {
        const std::size_t most = width() + csv_.dialect.padding;
        const std::string hasWrongCount =
            most == width() ? fmt::format("cardinality(fields) <> {}", most)
                            : fmt::format("cardinality(fields) NOT BETWEEN {0} AND {1} OR "
                                          "btrim(array_to_string(fields[{0} + 1 :], ''), E' \\t') <> ''\n"
                                          "                     OR (cardinality(fields) = {0} AND fields[{0}] IS NULL)",
                                          width(), most);
        return fmt::format(
            "CASE WHEN NOT is_sound AND cardinality(fields) <= {} THEN 'a field has text after its closing quote'\n"
            "                WHEN {}\n"
            "                THEN regexp_replace('the line has ' || cardinality(fields) - CAST(cardinality(fields) = "
            "{} AS integer) || ' fields', ' 1 fields', ' 1 field')\n"
            "                     || ', and the file has {}' END",
            most, hasWrongCount, width(), counted(static_cast<std::int64_t>(width()), "column"));
    }

    /// A call that gives the plain spelling, or the fault.
    std::string reading(std::size_t column) const {
        const Type type = field(column).type;
        const std::string given = fmt::format("fields[{}]", column + 1);
        const std::string kind = text(Type{type.kind}.name());
        if (type.kind == Kind::Boolean) {
            return "pg_temp.mw_boolean(" + given + ')';
        }
        if (type.isNumber()) {
            const std::string& mark = node_.settings["decimal_mark"].text();
            return fmt::format(
                "pg_temp.mw_number({}, {}, {}, {}, {})", given, kind,
                type.precision > 0 ? fmt::format("{}, {}", type.precision - type.scale, type.scale) : "NULL, NULL",
                mark.empty() ? "NULL" : text(context_.session.parameters().substitute(mark).substr(0, 1)),
                csv_.dialect.syntax.delimiter == ',' ? "TRUE" : "FALSE");
        }
        for (const auto& [name, entry] : node_.settings["types"].members()) {
            if (sameName(name, field(column).name) && !entry["format"].text().empty()) {
                const auto [pattern, letters] = timePattern(entry["format"].text());
                return fmt::format("pg_temp.mw_time({}, {}, {}, {})", given, kind, text(pattern), text(letters));
            }
        }
        return fmt::format("pg_temp.mw_time({}, {}, NULL, NULL)", given, kind);
    }

    std::string readRows() const {
        std::string fields = "fields";
        for (const std::string& null : settings_.nulls) {
            fields = fmt::format("array_replace({}, {}, NULL)", fields, text(null));
        }
        std::vector<std::string> columns{"line, record, fields, fault"};
        std::vector<std::string> reasons{"fault"};
        std::vector<std::string> doubts;
        for (std::size_t at = 0; at < width(); ++at) {
            if (field(at).type.isTextual()) {
                continue;
            }
            columns.push_back(fmt::format("{} AS read{}", reading(at), at + 1));
            const std::string words = fmt::format(
                "format('%s \"%s\" %s', {0}, fields[{1}], substr(read{1}, 2)) END",
                text(fmt::format("{} is read as {}, and", printable(field(at).name), field(at).type.name())), at + 1);
            reasons.push_back(fmt::format("CASE WHEN read{} LIKE '!%' THEN {}", at + 1, words));
            doubts.push_back(fmt::format("CASE WHEN read{} LIKE '?%' THEN {}", at + 1, words));
        }
        const std::string rows = keep(
            "rows",
            fmt::format(
                "WITH split AS (\n    SELECT line, record, {} AS fields,\n           {} AS fault\n    FROM {}_records\n"
                "), spelt AS MATERIALIZED (\n    SELECT {}\n    FROM split\n)\nSELECT *, coalesce({}) AS reason\nFROM "
                "spelt",
                fields, shapeFault(), stem_, listOf(columns, 11), listOf(reasons, 19)));
        return rows + (doubts.empty() ? ""
                                      : check("types", "doubt || '.'",
                                              fmt::format("{}_rows, coalesce(\n    {}) doubt\nWHERE fault IS NULL AND "
                                                          "doubt IS NOT NULL\nORDER BY line",
                                                          stem_, listOf(doubts))));
    }

    std::string typedValue(std::size_t column) const {
        const Type type = field(column).type;
        if (type.isTextual()) {
            return fmt::format("fields[{}]", column + 1);
        }
        const std::string value = fmt::format("CAST(read{} AS {})", column + 1, context_.dialect.typeName(type));
        return type == Type{Kind::Decimal} ? "trim_scale(" + value + ')' : value;
    }

    std::string fill(const SqlProgram::Stage* stage, const sql::Printer& printer,
                     const std::vector<std::string>& values, const char* condition) const {
        if (stage == nullptr) {
            return {};
        }
        const sql::Relation& work = *stage->table.relation();
        std::vector<std::string> columns;
        for (const sql::Expr& column : printer.columnsOf(work)) {
            const auto from =
                std::ranges::find(stage->fields, column.id(), [](auto& each) { return each.column.id(); })->from;
            const std::string value = from ? values[*from] : "line";
            columns.push_back((value.starts_with(':') ? "CAST(" + value + " AS text)" : value) + " AS " +
                              context_.dialect.quoted(printer.namesOf(work)[columns.size()]));
        }
        return fmt::format(
            "CREATE TEMP TABLE {0} ON COMMIT DROP AS\nSELECT {1}\nFROM {2}_rows\nWHERE {3};\nANALYZE {0};\n",
            printer.tableOf(work), columns.empty() ? "1 AS one" : listOf(columns, 7), stem_, condition);
    }

    Context& context_;
    std::size_t index_;
    const Node& node_;
    const PlanNode& planned_;
    CsvSettings settings_;
    /// Starts the names of its work tables.
    std::string stem_;
    CsvFile csv_;
};

} // namespace

std::string PsqlCsv::read(const SourceStages& stages, const sql::Printer& printer) {
    std::string lines = Reader(context_, stages.node).read(stages, printer);
    written_ += lines;
    return lines;
}

std::string PsqlCsv::routines() const {
    std::string all;
    for (const auto& [call, routine] : {std::pair{"mw_records(", recordsRoutine},
                                        {"mw_number(", numberRoutines},
                                        {"mw_time(", timeRoutine},
                                        {"mw_boolean(", booleanRoutine}}) {
        all += written_.find(call) == std::string::npos ? "" : routine;
    }
    return all;
}

} // namespace mw::script
