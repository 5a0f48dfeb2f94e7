// What a node type's `translate` works with: the rows of its inputs as SQL, and a place for what it makes of them.
#pragma once

#include "core/engine/pushdown/translator.h"

namespace mw {

class Parameters;
struct Parameter;
struct Statement;

/// The rows that a node cannot take, each with the first reason that holds.
class SqlRefusals {
public:
    void add(const sql::Expr& when, const sql::Expr& reason);
    /// Never null.
    sql::Expr any() const;
    sql::Expr reason() const;

private:
    sql::Exprs conditions_;
    sql::Exprs branches_;
};

/// What all the nodes of one translation share.
struct TranslationState {
    const Plan& plan;
    Session& session;
    const TranslationMode& mode;
    SqlProgram program;
    std::map<std::pair<std::size_t, std::size_t>, SqlRows> ports;
    /// The columns known to hold nothing but flags as Mapwright spells them, and whether one can be delete.
    std::map<const sql::ExprNode*, std::pair<sql::Expr, bool>> flags;
    /// By column and key.
    std::map<std::pair<const sql::ExprNode*, std::string>, sql::Expr> twins;
};

class Translation {
public:
    Translation(TranslationState& state, std::size_t node) : state_(state), index_(node) {}

    const PlanNode& node() const { return state_.plan.nodes[index_]; }
    std::size_t index() const { return index_; }
    const TranslationMode& mode() const { return state_.mode; }
    const Parameters& parameters() const;

    /// In the order of PlanNode::inputs: references first.
    std::size_t inputCount() const { return node().inputs.size(); }
    const SqlRows& input(std::size_t place) { return rowsAt(node().inputs[place]); }
    const SqlRows& ownInput() { return input(inputCount() - 1); }
    const Schema& inputSchema(std::size_t place) const;
    const Schema& outputSchema(std::size_t port) const { return *node().ports[port].schema; }
    /// Whether anything takes or watches the port's rows.
    bool wants(std::size_t port) const;

    /// A new step, named after the node and `what`.
    sql::Query from(const sql::Query& source, const std::string& what = {}) const;
    sql::Query oneRow(const std::string& what) const;
    sql::Query unionOf(const std::vector<sql::Query>& branches, const std::string& what = {}) const;
    /// With one integer for their order, which no two share.
    SqlRows numbered(const SqlRows& rows) const;
    /// The rows of several inputs, one after another. The columns of each have been given one type.
    SqlRows appended(const std::vector<SqlRows>& parts, const std::vector<const Schema*>& schemas,
                     const std::vector<std::string>& names, const std::string& what = {}) const;

    sql::Expr parameter(const Parameter& value) const;
    /// As a value of that type, or as text; no finer than `fraction` digits after the second.
    sql::Expr runTime(Type type, std::optional<int> fraction = {}) const;
    /// What the client would work out from a column, if that comes unchanged from a stage. Otherwise absent.
    sql::Expr twin(const sql::Expr& column, const std::string& key, Type type,
                   const std::function<Column(const Batch&, std::size_t column, Arena&)>& compute);

    /// These three know something only when the SQL is about to run. Whether `time` is later in each row of its stage
    /// than in the one before, where `number` is that stage's.
    bool risesWith(const sql::Expr& time, const sql::Expr& number) const;
    std::int64_t stagedRows() const;
    /// Asks the database, unless that would take other nodes' work.
    bool hasNoRows(const sql::Query& rows) const;

    /// Notes that the value is always a flag, and returns it.
    sql::Expr asFlag(const sql::Expr& value, bool canBeDelete);
    /// A row_flag in small letters; and the two conditions that nodes ask of one, which are never null.
    sql::Expr flagIn(const sql::Expr& column) const;
    sql::Expr isFlag(const sql::Expr& column) const;
    sql::Expr isDelete(const sql::Expr& column) const;

    void output(std::size_t port, SqlRows rows);
    const SqlRows& ownOutput(std::size_t port) { return rowsAt({index_, port}); }
    /// Gives the refused of `rows` to the port, and returns a step with the others.
    sql::Query accept(const SqlRows& rows, const SqlRefusals& refusals, std::size_t rejectedPort);
    /// Fails the run with the message of the first of the rows for which the condition holds.
    void failWhere(const SqlRows& rows, const sql::Expr& condition, const sql::Expr& message,
                   const std::string& setting = {});
    void failWhere(const sql::Query& rows, const sql::Expr& condition, const sql::Expr& message,
                   const std::string& setting = {});
    /// Fails the run if a node has rejected rows: this one, or one on the way to its own rows.
    void failOnRejects(const std::function<std::string(const std::string& node)>& message, const std::string& setting);
    /// How many of the rows meet the condition.
    sql::Expr countOf(const sql::Query& rows, const sql::Expr& condition = true) const;
    /// Whether the limit allows `count` out of `all`.
    static sql::Expr allows(const Limit& limit, const sql::Expr& count, const sql::Expr& all);

    /// Works out aggregates over the rows, unless nothing is counted.
    void count(const sql::Query& rows, const sql::Exprs& totals,
               std::function<void(SqlOutcome&, const SqlProgram::Values&)> take);
    /// The same, even if nothing is counted.
    void total(const sql::Query& rows, const sql::Exprs& totals,
               std::function<void(SqlOutcome&, const SqlProgram::Values&)> take);
    /// For a port whose rows are cheaper to count in another step. Counts of several steps add up.
    void countPort(std::size_t port, const sql::Query& rows, const sql::Expr& flag);
    /// These rows have been counted as unchanged, and have that flag instead; or, if it is null, are not at the port.
    void recount(std::size_t port, const sql::Query& rows, const sql::Expr& flag);
    /// The same, where each row stands for so many of each flag, in the order of `allFlags`.
    void recount(std::size_t port, const sql::Query& rows, const sql::Exprs& counts);
    void load(SqlProgram::Load load);

    /// Checks and counts the ports, once the node has given them.
    void finish();
    const SqlRows& rowsAt(PortRef port);

private:
    SqlRows stage(PortRef port);
    sql::Expr stageField(SqlProgram::Stage& stage, const std::string& name, Type type, SqlProgram::Stage::Field field);
    void checkRejects(std::size_t port);

    TranslationState& state_;
    std::size_t index_;
    std::set<std::size_t> counted_;
};

/// For a message: `id "7", city null`.
sql::Expr describeValues(std::span<const std::string> names, const sql::Exprs& values);
/// A value as text in double quotes.
sql::Expr quotedValue(const sql::Expr& value);
/// What SqlProgram::Values has for a count.
std::int64_t countIn(const std::optional<std::string>& value);

} // namespace mw
