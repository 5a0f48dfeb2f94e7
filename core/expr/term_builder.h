// Makes terms with the right types: picks overloads, converts arguments, and works constants out at once.
#pragma once

#include "core/expr/function.h"

#include <functional>

namespace mw {

class Parameters;

/// What the node aggregate works out for each group.
struct Total {
    enum class Kind { Count, Sum, Least, Greatest };

    Kind kind = Kind::Count;
    TermPtr argument;
    Type type;
    bool isDistinct = false;
};

/// Each call throws a Failure at `span` if the types do not fit.
class TermBuilder {
public:
    TermBuilder(std::string_view source, const Parameters& parameters, Arena& constants, std::vector<Total>& totals)
        : source_(source), parameters_(parameters), constants_(constants), totals_(totals) {}

    /// Of what is being made.
    TextSpan span;
    /// For an aggregate that is being made.
    bool isDistinct = false;

    TermPtr literal(Value value, Type type) const;
    TermPtr text(std::string_view text) const;
    TermPtr number(const std::string& digits) const;
    TermPtr parameter(const std::string& name) const;

    TermPtr call(std::string_view name, Terms arguments);
    TermPtr call(const Function& function, Terms arguments);
    TermPtr cast(const TermPtr& value, CastTarget target) const;
    TermPtr convert(const TermPtr& value, Type to) const;
    TermPtr condition(const TermPtr& value) const;
    /// Converts them to one type, which it returns. Text that is `ordered` must show how.
    Field unify(std::span<TermPtr> values, bool ordered = false) const;
    TermPtr make(Term::Form form, Field field, Terms arguments) const;
    /// For a value that `use` needs more than once.
    TermPtr share(const TermPtr& value, const std::function<TermPtr(const TermPtr&)>& use) const;
    TermPtr total(Total::Kind kind, TermPtr argument, Type type);

    /// `quantity is integer`, for a message.
    std::string describe(const Term& term) const;

private:
    TermPtr fold(Term term) const;
    Type commonTypeOf(std::span<const TermPtr> values, bool ordered) const;
    TermPtr apply(const Function& function, const Overload& overload, Terms arguments) const;
    [[noreturn]] void failOnArguments(const Function& function, const Terms& arguments) const;

    std::string_view source_;
    const Parameters& parameters_;
    Arena& constants_;
    std::vector<Total>& totals_;
};

} // namespace mw
