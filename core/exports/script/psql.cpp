// PostgreSQL's psql, which also reads and writes the job's CSV files and keeps its marks.
#include "core/base/text.h"
#include "core/exports/script/psql_commands.h"
#include "core/exports/script/psql_csv.h"
#include "core/nodes/shared/csv_settings.h"
#include "core/nodes/sources/increment.h"

#include <QRegularExpression>

#include <fmt/core.h>

namespace mw::script {
namespace {

class Psql : public Client, Reach {
public:
    using Client::Client;

    std::string usage() const override {
        return "Run it with psql -f, from the job's folder; -v name=value sets a parameter. It is one transaction: the "
               "first error stops it, with nothing written. It needs PostgreSQL 15 or later.";
    }

    std::string settings() override {
        std::string lines = "\\set ON_ERROR_STOP on\n\\set QUIET on\n\\encoding UTF8\n\\o /dev/null\n"
                            "SET client_min_messages = warning;\n";
        for (std::string sql : dialect_.prepareSession()) {
            constexpr std::string_view local = "SET LOCAL ";
            lines += statement(sql.starts_with(local) ? sql.replace(0, local.size(), "SET ") : sql);
        }
        return lines;
    }

    Reach* reach() override { return this; }

    std::string reference(const sql::Expr& parameter) override {
        static const QRegularExpression psqlsOwn(
            "\\A(mw_.*|AUTOCOMMIT|DBNAME|ECHO.*|ENCODING|ERROR|FETCH_COUNT|HOST|"
            "ON_ERROR_.*|PORT|QUIET|ROW_COUNT|SINGLE.*|SQLSTATE|USER|VERSION.*)\\z");
        const std::string& name = parameter->name;
        const Setting& declared = context_.session.request().job.parameters;
        if (declared.has(name) && psqlsOwn.match(QString::fromStdString(name)).hasMatch()) {
            failJob("psql or the script has a variable of this name. Rename the parameter.", "parameter " + name);
        }
        // A variable cannot be null, so one that may be stands beside it as a literal.
        const bool isLiteral =
            declared.has(name) && name != runTimeName && (context_.queryOf(name) || !context_.parameter(name)->value);
        return fmt::format("CAST({} AS {})",
                           isLiteral                                   ? ":mw_given_" + name
                           : declared.has(name) || name == runTimeName ? ":'" + name + '\''
                                                                       : ':' + name,
                           dialect_.typeName(parameter.type()));
    }

    std::string declare(const sql::Exprs& parameters) override {
        std::string lines;
        for (const sql::Expr& parameter : parameters) {
            const std::string& name = parameter->name;
            lines += parameter->value || name == runTimeName
                         ? fmt::format("\\if :{{?{0}}} \\else \\set {0} {1} \\endif\n", name,
                                       psqlArgument(parameter->value.value_or("now")))
                         : unlessGiven(name, "\\set mw_given_" + name + " NULL");
            if (name == runTimeName) {
                lines += "SELECT CAST(:'run_time' AS timestamptz) AT TIME ZONE 'UTC' AS run_time \\gset\n";
            }
        }
        return lines;
    }

    std::string ask(const sql::Expr& parameter, const std::string& query) override {
        return unlessGiven(
            parameter->name,
            fmt::format("SELECT quote_nullable(answer) AS \"mw_given_{}\" FROM (\n{}\n) asked (answer) \\gset",
                        parameter->name, query));
    }

    std::string check(const sql::Printed& query) override { return psqlCheck(query, dialect_); }

    std::string begin(const std::vector<const Table*>& targets, const std::string& definitions) override {
        std::string turn;
        if (!targets.empty()) {
            std::vector<std::string> rows;
            for (const Table* table : targets) {
                rows.push_back('(' + context_.text(context_.tableName(*table)) + ')');
            }
            turn = comment("Takes turns with other runs, and names the tables to lock before the first query fixes the "
                           "snapshot.") +
                   fmt::format(
                       R"(SELECT count(pg_advisory_lock(hashtextextended('mapwright ' || full_name, 0))) AS mw_turns,
       coalesce('LOCK TABLE ' || string_agg(CAST(found AS text), ', ') || ' IN SHARE ROW EXCLUSIVE MODE', '') AS mw_lock
FROM (
    SELECT found, lower(format('"%s"."%s"', coalesce(nspname, parts[cardinality(parts) - 1], current_schema()),
                               replace(parts[cardinality(parts)], '"', '""'))) COLLATE "C" AS full_name
    FROM (VALUES {}) targets (name)
    CROSS JOIN parse_ident(name) parts
    CROSS JOIN to_regclass(name) found
    LEFT JOIN pg_class c ON c.oid = found
    LEFT JOIN pg_namespace n ON n.oid = relnamespace
    ORDER BY full_name
) tables \gset
)",
                       joined(rows));
        }
        return turn + "BEGIN ISOLATION LEVEL REPEATABLE READ;\n" + (targets.empty() ? "" : ":mw_lock;\n") +
               definitions + csv_.routines();
    }

    std::string commit() override {
        return marks_ +
               (drafts_.empty() ? ""
                                : comment("The files get their names only after the commit.") +
                                      "SET CONSTRAINTS ALL IMMEDIATE;\n") +
               drafts_ + "COMMIT;\n" + renames_ + "SELECT pg_advisory_unlock_all();\n\\o\n";
    }

private:
    static std::string unlessGiven(const std::string& name, const std::string& otherwise) {
        return fmt::format(
            "\\if :{{?{0}}}\nSELECT quote_literal(:'{0}') AS \"mw_given_{0}\" \\gset\n\\else\n{1}\n\\endif\n", name,
            otherwise);
    }

    std::string readCsv(const SourceStages& stages, const sql::Printer& printer) override {
        return csv_.read(stages, printer);
    }

    std::string writeCsv(std::size_t node, const std::vector<std::string>& names, const sql::Printed& rows) override {
        const Node& target = context_.nodeAt(node);
        const std::string table = dialect_.workTable(fmt::format("mw_file_{}", node));
        std::vector<std::string> columns;
        std::vector<std::string> header;
        for (const std::string& name : names) {
            columns.push_back(fmt::format("field{}", columns.size() + 1));
            header.push_back(context_.text(name));
        }
        std::vector<std::string> filters;
        if (target.settings["line_end"] == "crlf") {
            filters.emplace_back(R"sh(awk '{ quotes += gsub(/"/, "&"); print $0 (quotes % 2 ? "" : "\r") }')sh");
        }
        const std::string encoding = encodingOf(target);
        const std::string key = nameKey(encoding);
        if (encoding.empty() ? target.settings["byte_order_mark"].isTrue()
                             : key.starts_with("utf") && key.ends_with('e')) {
            filters.emplace_back(R"({ printf "\357\273\277"; cat; })");
        }
        if (!encoding.empty()) {
            filters.push_back("iconv -f UTF-8 -t " + encoding);
        }
        if (context_.plan.nodes[node].destination.ends_with(".gz")) {
            filters.emplace_back("gzip");
        }
        (filters.empty() ? filters.emplace_back("cat") : filters.back()) += R"( > "$MW_FILE.part")";
        const std::string delimiter(1, readDelimiter(target.settings["delimiter"]).value_or(','));
        drafts_ += nameFile(context_, node) +
                   fmt::format("\\copy (SELECT {} FROM {} ORDER BY line) TO {} WITH (FORMAT csv, DELIMITER {})\n",
                               joined(columns), table, programOf(filters), context_.text(delimiter));
        renames_ += nameFile(context_, node) + "\\copy (SELECT 1 WHERE FALSE) TO " +
                    programOf({R"(mv -f -T -- "$MW_FILE.part" "$MW_FILE")"}) + '\n';
        return statements(dialect_.createWork(table, joined(columns, " text, ") +
                                                         " text, line bigint GENERATED ALWAYS AS IDENTITY")) +
               statement(fmt::format("INSERT INTO {} VALUES ({})", table, joined(header))) +
               statement(fmt::format("INSERT INTO {}\n{}", table, rows.whole()));
    }

    /// The table of marks that stands beside a target.
    std::string marksOf(const Mark& mark) const {
        return dialect_.tableName(
            {splitTableName(mark.table.name).first.empty() ? "" : splitTableName(mark.table.sql).first,
             "mapwright_marks"});
    }

    std::string incarnationOf(const Mark& mark) const {
        return fmt::format("CAST(CAST(to_regclass({}) AS oid) AS text)", context_.text(context_.tableName(mark.table)));
    }

    std::string readMarks(const Increment& increment, const sql::Expr& since) override {
        const std::string type = dialect_.typeName(increment.type);
        std::string lines;
        std::vector<std::string> marks;
        for (const Mark& mark : increment.marks) {
            if (markTables_.insert(marksOf(mark)).second) {
                lines += createTable(marksOf(mark), "target_table text, source_key text, source text, mark text, "
                                                    "incarnation text,\n    PRIMARY KEY (target_table, source_key)");
            }
            marks.push_back(fmt::format("((SELECT CAST(mark AS {}) FROM {}\n      WHERE target_table = {} AND "
                                        "source_key = {}\n        AND incarnation = {}))",
                                        type, marksOf(mark), context_.text(splitTableName(mark.table.sql).second),
                                        context_.text(mark.sourceKey), incarnationOf(mark)));
        }
        const std::string lookback =
            increment.type.isTime() ? "INTERVAL " + context_.text(increment.lookback) : increment.lookback;
        return lines +
               fmt::format(
                   "SELECT quote_nullable(CASE WHEN count(mark) = count(*) THEN CAST(min(mark){} AS {}) END) AS {}\n"
                   "FROM (VALUES\n    {}\n) marks (mark) \\gset\n",
                   increment.lookback.empty() ? "" : " - " + lookback, type, since->name, listOf(marks));
    }

    std::string moveMarks(std::size_t node, const sql::Printed& greatest) override {
        const Increment& increment = *context_.plan.nodes[node].increment;
        const std::string type = dialect_.typeName(increment.type);
        const std::string next =
            increment.type.isTime()
                ? fmt::format("least(top, CAST({} AS {}))", context_.print(context_.parameter(runTimeName)), type)
                : "top";
        for (const Mark& mark : increment.marks) {
            marks_ +=
                comment(fmt::format("{}: the mark of {}, which never moves back", context_.plan.nodes[node].id,
                                    mark.table.name)) +
                fmt::format(R"(INSERT INTO {0} AS m
SELECT {1}, {2}, {3}, :mw_next_{4},
       {5}
WHERE :mw_next_{4} IS NOT NULL
ON CONFLICT (target_table, source_key) DO UPDATE SET mark = excluded.mark, incarnation = excluded.incarnation
WHERE m.incarnation <> excluded.incarnation OR CAST(m.mark AS {6}) < CAST(excluded.mark AS {6});

)",
                            marksOf(mark), context_.text(splitTableName(mark.table.sql).second),
                            context_.text(mark.sourceKey), context_.text(mark.source), node, incarnationOf(mark), type);
        }
        return fmt::format("{}SELECT quote_nullable(CASE WHEN top IS NOT NULL THEN {} END) AS mw_next_{} FROM (\n{}\n) "
                           "seen (top) \\gset\n",
                           greatest.with, next, node, greatest.select());
    }

    PsqlCsv csv_{context_};
    std::set<std::string> markTables_;
    /// What waits for the end of the script.
    std::string marks_;
    std::string drafts_;
    std::string renames_;
};

} // namespace

std::unique_ptr<Client> psql(Context& context) {
    return std::make_unique<Psql>(context);
}

} // namespace mw::script
