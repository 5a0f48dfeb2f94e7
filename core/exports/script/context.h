// What the parts of one script share: the job, the dialect, and the parameters that have been used so far.
#pragma once

#include "core/engine/pushdown/program.h"
#include "core/engine/session.h"

namespace mw::script {

class Context {
public:
    Context(Session& own, const Plan& bound, const sql::Dialect& printed);

    const Node& nodeAt(std::size_t node) const;
    /// The database that the job writes is of the script's kind, so its own names for types hold.
    bool isNative() const { return isNative_; }
    /// Of a parameter that the script works out; absent for one that has a value.
    std::optional<Statement> queryOf(const std::string& parameter) const;
    sql::Expr parameter(const std::string& name) const;
    /// A text with ${name} in it, as the script fills it in.
    sql::Expr filledIn(std::string_view text) const;

    /// One that needs no table. Notes the parameters that it uses.
    std::string print(const sql::Expr& value);
    /// An analyst's. Throws a Failure unless it is one whole statement that keeps to the transaction.
    std::string print(const Statement& statement);
    void checkUsersSql(const std::string& sql) const;
    std::string text(const std::string& value) const { return dialect.literal(value, sql::textType); }
    std::string tableName(const Table& table) const;

    Session& session;
    const Plan& plan;
    const sql::Dialect& dialect;
    Database* const home;
    /// How the script refers to a parameter.
    std::function<std::string(const sql::Expr&)> reference;
    /// In the order of their first use.
    sql::Exprs used;

private:
    bool isNative_;
};

/// Lines that start with --, whatever the text holds.
std::string comment(std::string_view text);
/// Each on a line of its own, indented, with commas between.
std::string listOf(const std::vector<std::string>& items, std::size_t indent = 4);

/// Runs `step`, and names the node in a Failure that names none.
template <typename Step>
auto blaming(const std::string& node, const std::string& setting, const Step& step) {
    try {
        return step();
    } catch (const Failure& failure) {
        Fault fault = failure.fault();
        fault.node = fault.node.empty() ? node : fault.node;
        fault.setting = fault.setting.empty() ? setting : fault.setting;
        throw Failure(std::move(fault));
    }
}

} // namespace mw::script
