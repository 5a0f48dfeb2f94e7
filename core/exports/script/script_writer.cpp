#include "core/exports/script/script_writer.h"

#include "core/base/text.h"
#include "core/engine/pushdown/conversions.h"
#include "core/exports/script/table_definitions.h"
#include "core/nodes/sources/increment.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw::script {
namespace {

using sql::Expr;
using sql::Query;
using Form = sql::Relation::Form;

std::string section(std::string_view title, const std::string& lines) {
    return lines.empty() ? "" : '\n' + comment(title) + lines;
}

class Writer {
public:
    Writer(Context& context, Client& client)
        : context_(context), client_(client), plan_(context.plan), job_(context.session.request().job),
          program_(translate(
              plan_, context.session,
              {.home = context.home, .isScript = true, .writes = true, .isSelfContained = client.reach() != nullptr})) {
        context.reference = [&client](const Expr& parameter) { return client.reference(parameter); };
        guardNames();
        std::ranges::for_each(program_.steps, [this](SqlProgram::Step& step) { wordCheck(step); });
        chooseFileColumns();
        printer_.emplace(program_.printer(context.dialect,
                                          {[&client](const std::string& name) { return client.workTable(name); },
                                           [&context](const Expr& parameter) { return context.print(parameter); }}));
    }

    std::string script() {
        std::string body = marks();
        body += sources();
        body += steps();
        body += files();
        body += loads();
        body.insert(0, askedParameters());
        const std::string declared = declaredParameters();
        std::vector<const Table*> targets;
        std::string defined = definitions(targets);
        defined +=
            section("Functions that the statements below call", client_.statements(context_.dialect.routinesFor(body)));
        const std::string start = client_.begin(targets, defined);
        return header() + client_.settings() + section("Parameters", declared) + staging_ + '\n' + start + body + '\n' +
               client_.commit();
    }

private:
    std::string header() const {
        std::string lines =
            comment(fmt::format("{}: written by Mapwright for {}. To change it, change the job and "
                                "export it again.",
                                job_.name.empty() ? "A load" : job_.name, context_.dialect.traits().title)) +
            comment(client_.usage());
        if (!staging_.empty()) {
            lines += comment("Before each run, fill the staging tables below with that run's rows alone.");
        }
        if (hasUsersSql_ && !context_.isNative()) {
            lines +=
                comment("The job's own SQL was written for another kind of database. It is here as it was: check it.");
        }
        return lines + '\n';
    }

    /// The names of tables are settled now, so the parameters in them cannot change later.
    void guardNames() {
        for (std::size_t at = 0; at < plan_.nodes.size(); ++at) {
            for (const char* setting : {"table", "sequence"}) {
                const std::string& name = context_.nodeAt(at).settings[setting].text();
                const std::string settled = context_.session.parameters().substitute(name);
                if (name == settled || plan_.nodes[at].isHidden) {
                    continue;
                }
                Query changed = Query(Form::Select, plan_.nodes[at].id, "name")
                                    .where(differ(context_.filledIn(name), Expr(settled)));
                changed.give("mw_origin", sql::null(sql::integerType));
                changed.give("mw_message",
                             fmt::format("This script was written for {}. For another, export it again with --set.",
                                         quote(settled)));
                program_.steps.insert(program_.steps.begin(), {at, changed, setting});
            }
        }
    }

    /// Makes one message of a check's node, place and words.
    void wordCheck(SqlProgram::Step& step) const {
        if (step.count) {
            return;
        }
        const Expr origin = step.query->columns[0]->arguments[0];
        const Expr message = step.query->columns[1]->arguments[0];
        step.query->columns.clear();
        step.query.give(
            "mw_message",
            sql::concat({printable(Fault{.node = plan_.nodes[step.node].id, .setting = step.setting}.describe()),
                         iif(isKnown(origin), sql::concat({placeOf(step), asText(origin), ": "}), ""),
                         sql::coalesce({message, "A check failed."})}));
    }

    Expr placeOf(const SqlProgram::Step& step) const {
        for (const SqlProgram::Stage& stage : program_.stages) {
            const auto& files = plan_.nodes[stage.port.node].files;
            if (readsItself(stage.port.node) && step.place == files[0].filename().string() + " row") {
                return sql::concat(
                    {context_.filledIn(context_.nodeAt(stage.port.node).settings["path"].text()), " line "});
            }
        }
        return printable(step.place) + ' ';
    }

    bool readsItself(std::size_t node) const { return client_.reach() != nullptr && !plan_.nodes[node].files.empty(); }

    /// Gives each file target an output of its own, with the file's columns.
    void chooseFileColumns() {
        const std::vector<SqlProgram::Output> inputs = std::exchange(program_.outputs, {});
        for (std::size_t at = 0; at < plan_.nodes.size(); ++at) {
            const PlanNode& target = plan_.nodes[at];
            if (target.destination.empty() || target.change) {
                continue;
            }
            const Query& rows = std::ranges::find(inputs, target.inputs[0], &SqlProgram::Output::port)->query;
            Query file =
                Query(Form::Select, target.id, target.id).join(sql::Join::Inner, Query(rows->sources[0].relation));
            file->order = rows->order;
            const Schema& schema = *target.ports[0].schema;
            std::vector<Pair> pairs = readPairs(context_.nodeAt(at).settings["columns"]);
            for (const std::string& name : pairs.empty() ? schema.names() : std::vector<std::string>()) {
                pairs.push_back({name, name});
            }
            for (const Pair& pair : pairs) {
                const Expr value =
                    !pair.constant
                        ? rows->columns[*schema.find(pair.from)]->arguments[0]
                        : constantOf(pair.constant->isNull() ? std::nullopt : std::optional(pair.constant->text()),
                                     typeOfConstant(*pair.constant));
                // COPY quotes an empty text, and a file has that only where it would be the whole line.
                file.give(pair.to, client_.reach() == nullptr ? value
                                   : pairs.size() == 1        ? sql::coalesce({asText(value), ""})
                                   : value.type().isTextual() ? sql::call("nullif({0}, '')", sql::textType, {value})
                                                              : asText(value));
                fileColumns_[at].push_back(pair.to);
            }
            program_.outputs.push_back({{at, 0}, file});
        }
    }

    std::string marks() {
        std::string lines;
        for (std::size_t at = 0; at < plan_.nodes.size() && client_.reach() != nullptr; ++at) {
            if (const auto& increment = plan_.nodes[at].increment) {
                lines += section(plan_.nodes[at].id + ": where the loads have got to, less the look-back",
                                 client_.reach()->readMarks(*increment, sinceOf(at, *increment)));
            }
        }
        return lines;
    }

    std::string sources() {
        std::map<std::size_t, SourceStages> all;
        for (const SqlProgram::Stage& stage : program_.stages) {
            SourceStages& stages = all.try_emplace(stage.port.node, SourceStages{stage.port.node}).first->second;
            (stage.port.port == 0 ? stages.out : stages.rejected) =
                printer_->isStored(*stage.table.relation()) ? &stage : nullptr;
        }
        std::string lines;
        for (const auto& entry : all) {
            lines += blaming(plan_.nodes[entry.first].id, {}, [&] { return source(entry.second); });
        }
        return lines;
    }

    std::string source(const SourceStages& stages) {
        const Node& node = context_.nodeAt(stages.node);
        if (readsItself(stages.node)) {
            if (node.type != "csv_source") {
                failJob("psql cannot read a workbook. Save the sheet as CSV, or run the job with --pushdown.");
            }
            return section(node.id + ": the rows of " + node.settings["path"].text(),
                           client_.reach()->readCsv(stages, *printer_));
        }
        std::string lines;
        for (const SqlProgram::Stage* stage : {stages.out, stages.rejected}) {
            if (stage == nullptr) {
                continue;
            }
            const std::string from = node.settings.has("path") ? node.settings["path"].text()
                                                               : "the connection " + node.settings["connection"].text();
            staging_ += section(fmt::format("Fill this with the {}rows that {} reads from {}. mw_row numbers them in "
                                            "their order, and an empty field of a file is null.",
                                            stage == stages.out ? "" : "rejected ", node.id, from),
                                defineStaging(context_, client_, *stage));
            lines += section(stage->table->name + ": the staged rows", takeStaged(*stage));
        }
        return lines;
    }

    std::string takeStaged(const SqlProgram::Stage& stage) {
        const std::string table = stagingTable(context_, stage);
        const std::vector<std::string> given = stagingColumns(context_, stage);
        const sql::Relation& work = *stage.table.relation();
        sql::Printed rows{.from = "\nFROM " + table, .names = printer_->namesOf(work)};
        std::vector<std::string> columns;
        for (const Expr& column : printer_->columnsOf(work)) {
            const auto field =
                std::ranges::find(stage.fields, column.id(), [](auto& each) { return each.column.id(); });
            std::string from = given[field - stage.fields.begin()];
            if (const Type type = column.type(); type.kind == Kind::TimestampTz) {
                // It may be staged with any offset, and is taken apart in UTC.
                const std::string reading(context_.dialect.pattern("stored", type));
                from = context_.print(sql::call(reading, type, {sql::verbatim(from)}));
            }
            const std::string to = context_.dialect.quoted(rows.names[columns.size()]);
            columns.push_back(from == to ? to : fmt::format("{} AS {}", from, to));
            rows.types.push_back(column.type());
        }
        rows.columns = columns.empty() ? "1 AS one" : joined(columns);
        rows.types.resize(rows.names.size(), sql::integerType);
        const PlanNode& source = plan_.nodes[stage.port.node];
        if (stage.port.port != 0) {
            return client_.keep(printer_->tableOf(work), rows);
        }
        if (source.increment && client_.reach() != nullptr) {
            const std::string& column = given[source.increment->column + 1];
            rows.from += fmt::format("\nWHERE coalesce({} >= {}, TRUE)", column,
                                     context_.print(sinceOf(stage.port.node, *source.increment)));
            return client_.reach()->moveMarks(stage.port.node, {.columns = "max(" + column + ')', .from = rows.from}) +
                   client_.keep(printer_->tableOf(work), rows);
        }
        // A table that nobody has filled must not pass for a feed without rows.
        const std::string message =
            fmt::format("{}: {} is empty. Fill it, and run the script again.", printable(source.id), table);
        return client_.check(
                   {.columns = context_.text(message) + " AS mw_message",
                    .from = fmt::format("\nFROM (SELECT count(*) AS found FROM {}) staged\nWHERE found = 0", table)}) +
               client_.keep(printer_->tableOf(work), rows);
    }

    std::string prepareFor(const Query& result) {
        std::string lines;
        for (const sql::Relation* work : printer_->toPrepareFor(result)) {
            if (work->form == Form::Stage) {
                continue;
            }
            lines += blaming(work->node, {}, [&] {
                if (!work->sources.empty() && work->sources[0].relation->form == Form::Text) {
                    hasUsersSql_ = true;
                    context_.checkUsersSql(joined(work->sources[0].relation->pieces, "?"));
                }
                return section(work->node + ": " +
                                   (work->comment.empty() ? "rows that later statements share" : work->comment),
                               client_.keep(printer_->tableOf(*work), printer_->print(*work)));
            });
        }
        return lines;
    }

    std::string steps() {
        std::string lines;
        for (const SqlProgram::Step& step : program_.steps) {
            const std::string& node = plan_.nodes[step.node].id;
            lines += prepareFor(step.query);
            lines += blaming(node, step.setting, [&] {
                const sql::Printed query = printer_->print(*step.query.relation());
                return step.count
                           ? section(node + ": the next mark", client_.reach()->moveMarks(step.node, query))
                           : section(node + ": a check, which stops the load if it finds a row", client_.check(query));
            });
        }
        return lines;
    }

    std::string files() {
        std::string lines;
        for (const SqlProgram::Output& output : program_.outputs) {
            const Node& node = context_.nodeAt(output.port.node);
            lines += prepareFor(output.query);
            lines += blaming(node.id, {}, [&] {
                const sql::Printed rows = printer_->print(*output.query.relation());
                const std::string title = node.id + ": the rows of " + node.settings["path"].text();
                if (client_.reach() == nullptr) {
                    return section(title + ". They are shown, for you to save.", client_.show(rows));
                }
                if (node.type != "csv_target") {
                    failJob("psql cannot write a workbook. Write CSV, or run the job with --pushdown.");
                }
                return section(title,
                               client_.reach()->writeCsv(output.port.node, fileColumns_[output.port.node], rows));
            });
        }
        return lines;
    }

    std::string loads() {
        std::string lines;
        for (const SqlProgram::Load& load : program_.loads) {
            lines += prepareFor(load.write.pairing);
        }
        for (const SqlProgram::Load& load : program_.loads) {
            const PlanNode& target = plan_.nodes[load.node];
            lines += blaming(target.id, {}, [&] {
                return section(fmt::format("{}: write {}", target.id, target.change->table.name),
                               write(load, *target.change));
            });
        }
        return lines;
    }

    std::string write(const SqlProgram::Load& load, const TableChange& change) {
        const auto isLeftToCount = [&](const TableColumn& column) {
            return column.fill == TableColumn::Fill::Counter &&
                   std::ranges::count(load.write.counters, column.name) == 0;
        };
        std::string lines = usersSql(change.before, "pre_sql");
        std::string rebuilt;
        // Another kind of database has its own words for an index, and the rows are the same without the rebuild.
        for (const IndexRebuild& index : context_.isNative() ? change.rebuilds : std::vector<IndexRebuild>()) {
            constexpr std::string_view drop = "DROP INDEX ";
            lines += client_.statement(
                index.drop.starts_with(drop) ? "DROP INDEX IF EXISTS " + index.drop.substr(drop.size()) : index.drop);
            rebuilt += client_.statement(index.create);
        }
        lines += client_.write(printer_->print(load.write),
                               load.isOrdered || std::ranges::any_of(change.table.columns, isLeftToCount));
        return lines + rebuilt + usersSql(change.after, "post_sql");
    }

    std::string usersSql(const std::vector<Statement>& statements, const char* setting) {
        std::string lines;
        for (const Statement& statement : statements) {
            hasUsersSql_ = true;
            lines += blaming({}, setting, [&] { return client_.statement(context_.print(statement)); });
        }
        return lines;
    }

    std::string definitions(std::vector<const Table*>& targets) {
        std::string lines;
        for (const SqlProgram::Load& load : program_.loads) {
            const PlanNode& target = plan_.nodes[load.node];
            const Table& table = target.change->table;
            const bool isFirst = std::ranges::count(targets, table.sql, &Table::sql) == 0;
            if (isFirst) {
                targets.push_back(&table);
            }
            lines += blaming(target.id, {}, [&] {
                return section(target.id + ": its table", defineTarget(context_, client_, *target.change, isFirst));
            });
        }
        return lines;
    }

    bool isOfJob(const Expr& parameter) const {
        return parameter->name == runTimeName || job_.parameters.has(parameter->name);
    }

    /// Each after those that its query uses.
    std::string askedParameters() {
        std::string lines;
        std::set<std::string> asked;
        const std::function<void(const std::string&)> ask = [&](const std::string& name) {
            const auto query = asked.insert(name).second ? context_.queryOf(name) : std::nullopt;
            if (!query) {
                return;
            }
            hasUsersSql_ = true;
            std::ranges::for_each(query->values, ask, &Parameter::name);
            lines += blaming({}, "parameter " + name, [&] {
                return section("The parameter " + name, client_.ask(context_.parameter(name), context_.print(*query)));
            });
        };
        for (const Expr& parameter : sql::Exprs(context_.used)) {
            ask(parameter->name);
        }
        return lines;
    }

    std::string declaredParameters() {
        sql::Exprs declared;
        for (const Expr& parameter : context_.used) {
            const std::string& name = parameter->name;
            if (!isOfJob(parameter) || context_.queryOf(name)) {
                continue;
            }
            const bool isNow = name == runTimeName && job_.parameters[name].isNull() &&
                               !context_.session.request().parameters.contains(name);
            declared.push_back(isNow ? sql::parameter(name, parameter.type(), {}) : context_.parameter(name));
        }
        return client_.declare(declared);
    }

    Context& context_;
    Client& client_;
    const Plan& plan_;
    const Job& job_;
    SqlProgram program_;
    std::optional<sql::Printer> printer_;
    std::map<std::size_t, std::vector<std::string>> fileColumns_;
    std::string staging_;
    bool hasUsersSql_ = false;
};

} // namespace

std::string write(Context& context, Client& client) {
    return Writer(context, client).script();
}

} // namespace mw::script
