#include "core/db/trino/trino_database.h"

#include "core/base/text.h"
#include "core/db/journal.h"
#include "core/db/trino/trino_journal.h"
#include "core/db/trino/trino_types.h"
#include "core/db/workshop.h"
#include "core/sql/dialects/dialects.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace mw {
namespace {

/// A cast would round a plain decimal that has more decimals than its column.
void checkDecimals(const Table& table, const RowSet& rows) {
    const auto scale = static_cast<std::size_t>(parseType(sql::trino().typeName({Kind::Decimal}))->scale);
    for (std::size_t at = 0; at < table.columns.size(); ++at) {
        for (std::size_t page = 0; table.columns[at].type.isFreeDecimal() && page < rows.rows->pages(); ++page) {
            const Batch batch = rows.rows->read(page);
            for (const Value value : std::span(batch.columns[at], batch.rows)) {
                const std::string_view text = value.isNull() ? "" : value.text();
                if (const std::size_t point = text.find('.');
                    point != std::string_view::npos && text.find_last_not_of('0') - point > scale) {
                    throw Failure(
                        fmt::format("The number {} in {} has more than {} decimals. Give its column a type such "
                                    "as decimal(38,20).",
                                    quote(text), quote(table.name), scale));
                }
            }
        }
    }
}

class TrinoDatabase : public TrinoSession, Workshop, Journal {
public:
    TrinoDatabase(const ConnectionSettings& settings, const Patience& patience)
        : TrinoSession(settings, patience.stop), patience_(patience) {}

    ~TrinoDatabase() override {
        try {
            for (const std::string& undo : undos_ | std::views::reverse) {
                // It throws if the turn has passed to another run, whose rows the table may have by now.
                turn_->record([](TrinoRun& /*run*/) {});
                turn_->keeper().execute(undo);
            }
            for (const TrinoName& run : acknowledged_) {
                dropTablesOf(turn_->keeper(), run);
            }
        } catch (const std::exception&) {
            // What stays is a table without rows, a column without values, or the record of a run that is complete.
            return;
        }
    }

    void claim(const std::vector<std::string>& tables) override {
        std::ranges::transform(tables, std::back_inserter(claimed_),
                               [this](const auto& name) { return resolve(name); });
        earlier_ = turn().take();
        for (TrinoRun& run : earlier_) {
            if (run.isCutShort()) {
                complete(run);
            }
        }
    }

    void beginWrites() override { isNoting_ = true; }

    void define(const std::string& sql, const std::string& undo) override {
        link().execute(sql);
        undos_.push_back(undo);
    }

    void defineShared(const std::string& tableSql, const std::string& definition) override {
        link().execute(fmt::format("CREATE TABLE IF NOT EXISTS {} ({})", tableSql, definition));
    }

    std::int64_t execute(const Statement& statement) override {
        const std::string word = statement.opening.substr(0, statement.opening.find(' '));
        if (word == "start" || word == "commit" || word == "rollback") {
            failOnTransactionControl();
        }
        if (word == "use" || word == "set" || word == "reset") {
            failJob("On Trino each statement has a session of its own, so this one would have no effect. Remove it.");
        }
        if (!isNoting_) {
            return link().execute(statement);
        }
        if (statement.isUsers) {
            validate(statement);
            mayHaveDefined_ = mayHaveDefined_ || word == "create" || word == "alter" || word == "drop";
        }
        steps_.push_back({trinoText(statement)});
        return 0;
    }

    void commit() override {
        if (!steps_.empty()) {
            turn().record([&](TrinoRun& run) { std::tie(run.job, run.input) = std::tie(job_, input_); });
            try {
                TrinoJournal(*this, turn().keeper(), patience_).write(turn(), steps_);
            } catch (const CutShort&) {
                undos_.clear();
                throw;
            }
        }
        undos_.clear();
    }

    Workshop* workshop() override { return this; }
    Journal* journal() override { return this; }

private:
    TrinoTurn& turn() {
        const TrinoName own = TrinoName::ofDatabase(settings().database);
        if (own.schema.empty() && claimed_.empty()) {
            failJob(fmt::format("Work tables need a schema. Set the database of {} to catalog.schema.",
                                quote(settings().name)));
        }
        return turn_ ? *turn_ : turn_.emplace(settings(), patience_, own.schema.empty() ? claimed_[0] : own, claimed_);
    }

    /// A statement that fails once a table has changed cannot take that back.
    void validate(const Statement& statement) {
        try {
            link().execute(Statement("EXPLAIN (TYPE VALIDATE) ").append(statement));
        } catch (const TrinoFailure& failure) {
            if (!mayHaveDefined_ || failure.errorName() == "SYNTAX_ERROR") {
                throw;
            }
        }
    }

    void complete(TrinoRun& run) {
        if (!std::ranges::includes(turn().run().targets, run.targets)) {
            throw Failure(fmt::format("The run of {} UTC was cut short while it wrote one of this job's tables, among "
                                      "others. Run that job again first; or to give it up, DROP TABLE {}.",
                                      run.time(), printable(run.record().sql())));
        }
        if (patience_.onWait) {
            patience_.onWait("Completing the run of " + run.time() + " UTC, which was cut short.");
        }
        TrinoJournal(*this, turn().keeper(), patience_).complete(run);
        // The record stays until its own job has seen it, which would otherwise load the same rows again.
        dropTablesOf(turn().keeper(), run.home, true);
    }

    std::optional<EarlierRun> introduce(const std::string& job, const std::string& input) override {
        std::tie(job_, input_) = std::tie(job, input);
        std::optional<EarlierRun> found;
        for (const TrinoRun& run : earlier_) {
            if (run.job == job) {
                found = {run.time(), run.input == input};
                acknowledged_.push_back(run.home);
            }
        }
        return found;
    }

    void change(const std::string& tableName, const std::string& sql) override {
        steps_.push_back({sql, resolve(tableName).sql()});
    }

    const sql::Dialect& dialect() const override { return sql::trino(); }

    std::string workTable(const std::string& name) override {
        return turn().run().table(name.substr(name.find('_') + 1)).sql();
    }

    /// An Iceberg snapshot, unless the columns have changed since it was made. The turn guards the run's own tables.
    std::optional<std::string> unchanging(const Table& table) override {
        const TrinoName name = resolve(table.sql);
        const auto [known, isNew] = snapshots_.try_emplace(table.sql);
        if (std::ranges::count(claimed_, name) > 0) {
            return table.sql;
        }
        try {
            const std::string query =
                "SELECT snapshot_id FROM " + name.beside(name.table + "$refs").sql() + " WHERE name = 'main'";
            if (const auto rows = isNew ? rowsOf(query) : decltype(rowsOf(query))(); !rows.empty()) {
                const std::string pinned =
                    fmt::format("{} FOR VERSION AS OF {}", table.sql, std::stoll(rows[0][0].value_or("0")));
                const auto isSame = [](const TableColumn& left, const TableColumn& right) {
                    return left.name == right.name && left.declared == right.declared;
                };
                if (std::ranges::equal(describe("SELECT * FROM " + pinned), table.columns, isSame)) {
                    known->second = pinned;
                }
            }
        } catch (const TrinoFailure&) {
            return std::nullopt;
        }
        return known->second;
    }

    void run(const std::string& sql) override {
        turn().take();
        link().execute(sql);
    }

    void keepUsers(const std::string& table, const sql::Printed& query) override {
        std::ranges::for_each(dialect().keep(table, query), [this](const std::string& sql) { run(sql); });
    }

    void fill(const Table& table, const RowSet& rows) override {
        Table typed = table;
        for (TableColumn& column : typed.columns) {
            column.declared = dialect().typeName(column.type);
        }
        checkDecimals(table, rows);
        link().insert(table.sql, typed, rows, [](std::size_t /*rows*/) {});
    }

    Patience patience_;
    std::vector<TrinoName> claimed_;
    std::optional<TrinoTurn> turn_;
    /// Dead runs that wrote some of the same tables, and the ones of them that were this job's.
    std::vector<TrinoRun> earlier_;
    std::vector<TrinoName> acknowledged_;
    std::map<std::string, std::optional<std::string>> snapshots_;
    std::string job_;
    std::string input_;
    bool isNoting_ = false;
    /// One of the analyst's statements may make a table that a later one needs.
    bool mayHaveDefined_ = false;
    std::vector<TrinoJournal::Step> steps_;
    std::vector<std::string> undos_;
};

} // namespace

std::unique_ptr<Database> openTrino(const ConnectionSettings& settings, const Patience& patience) {
    return std::make_unique<TrinoDatabase>(settings, patience);
}

} // namespace mw
