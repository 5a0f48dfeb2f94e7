// The declaration of a function or operator. Checking, running, completion and help all come from it.
#pragma once

#include "core/expr/evaluate.h"

namespace mw {

class TermBuilder;

/// One function, or cast, at work on some rows of a batch.
struct Invocation {
    const Term& term;
    std::span<const Values> arguments;
    Rows rows;
    Value* out;
    Frame& frame;

    /// Sets each row to what `result` gives for it, and refuses those for which it throws a RowFault.
    template <typename Result>
    void forEachRow(const Result& result) const {
        for (const std::uint32_t row : rows) {
            try {
                out[row] = result(row);
            } catch (const RowFault& fault) {
                refuse(row, fault.why);
            }
        }
    }

    void refuse(std::size_t row, std::string_view why) const;
};

/// What an argument must be, or be converted to.
enum class Takes {
    Text,
    /// The same, but not an untyped column, which may be meant as a number.
    TextOnly,
    Integer,
    /// The same, but nothing is converted to one.
    IntegerOnly,
    /// An integer or a decimal, as it is.
    Exact,
    Float,
    Boolean,
    Date,
    /// A date, timestamp or timestamptz, as it is.
    Time,
    Interval,
    Anything,
    /// With the call's other such arguments, one type in which they can be told apart, or also ordered.
    Comparable,
    Ordered,
};

struct Slot {
    Takes takes;
    bool isOptional = false;
    /// Throws a RowFault for a constant that the function could never use.
    void (*check)(std::string_view) = nullptr;
};

struct Overload {
    std::vector<Slot> parameters;
    /// From the arguments, which have their types by then. May throw a RowFault.
    Type (*resultOf)(const Terms&) = nullptr;
    void (*run)(const Invocation&) = nullptr;
    /// The last slot takes any number of arguments, at least one.
    bool repeats = false;
};

/// For what is not a function of values, such as CASE: makes its term from the arguments.
struct Rewrite {
    std::size_t fewest = 0;
    std::size_t most = 0;
    TermPtr (*make)(TermBuilder&, Terms&) = nullptr;
};

struct Function {
    /// The first is its own, and the others are what other tools call it.
    std::vector<std::string> names;
    /// What stands between its brackets, for help: "text, start[, count]".
    std::string parameters;
    /// Empty for an operator.
    std::string help;
    /// The first that fits best is taken.
    std::vector<Overload> overloads;
    Rewrite rewrite;
    /// Its result spells numbers and dates as its first argument does.
    bool keepsSpelling = false;
    /// It is for the node aggregate.
    bool isAggregate = false;

    std::string usage() const { return names[0] + '(' + parameters + ')'; }
};

struct FunctionGroup {
    std::string title;
    std::vector<Function> functions;
};

const std::vector<FunctionGroup>& functionGroups();
/// The page docs/functions.md.
std::string functionReference();
/// By any of its names, in lower case.
const Function* findFunction(std::string_view name);

} // namespace mw
