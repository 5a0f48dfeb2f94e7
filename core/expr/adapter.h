// Turns a lambda for one row into an Overload. The lambda's parameters say what the function takes, and a null
// argument gives null without a call. A std::optional is an argument that may be left out, and a last parameter
// Room is for a result that is made in place.
#pragma once

#include "core/expr/decimal.h"
#include "core/expr/function.h"

#include <tuple>

namespace mw {

using Text = std::string_view;
using Integer = std::int64_t;

template <Takes What>
struct Typed {
    Value value;
    Type type;
};

using Day = Typed<Takes::Date>;
using Time = Typed<Takes::Time>;
using Anything = Typed<Takes::Anything>;
using Comparable = Typed<Takes::Comparable>;
using Ordered = Typed<Takes::Ordered>;

/// All the arguments of a function that takes any number, nulls too.
template <Takes What>
struct Several {
    const Invocation& call;
    std::size_t row;

    std::size_t size() const { return call.arguments.size(); }
    Typed<What> operator[](std::size_t at) const { return {call.arguments[at][row], call.term.arguments[at]->type()}; }
};

/// Text that takes work to understand, such as a pattern. It is made again only when the text changes.
template <typename Made>
concept Prepared = requires { Made::isPrepared; };

namespace adapter {

template <typename Parameter>
struct Reader;

template <typename Parameter, Takes What>
struct Plain {
    static constexpr Slot slot{What};
    Parameter operator()(Value value, Type type) const {
        if constexpr (What == Takes::Text) {
            return value.text();
        } else if constexpr (What == Takes::Float) {
            return value.real();
        } else if constexpr (std::is_integral_v<Parameter>) {
            return static_cast<Parameter>(value.integer());
        } else {
            return {value, type};
        }
    }
};

template <>
struct Reader<Text> : Plain<Text, Takes::Text> {};
template <>
struct Reader<Integer> : Plain<Integer, Takes::Integer> {};
template <>
struct Reader<double> : Plain<double, Takes::Float> {};
template <>
struct Reader<bool> : Plain<bool, Takes::Boolean> {};
template <>
struct Reader<Exact> : Plain<Exact, Takes::Exact> {};
template <Takes What>
struct Reader<Typed<What>> : Plain<Typed<What>, What> {};

template <Prepared Made>
struct Reader<const Made&> {
    static constexpr Slot slot{Takes::Text, false, [](Text text) { static_cast<void>(Made(text)); }};
    const Made& operator()(Value value, Type /*type*/) {
        const Text given = value.text();
        if (!made || given.size() != text.size() || (given.data() != text.data() && given != text)) {
            made = std::make_unique<Made>(given);
            text = given;
        }
        return *made;
    }

    Text text;
    std::unique_ptr<Made> made;
};

template <typename Given>
struct Reader<std::optional<Given>> : Reader<Given> {
    static constexpr Slot slot{Reader<Given>::slot.takes, true};
};

/// One parameter of the lambda, over the rows of one invocation.
template <typename Parameter>
class Argument {
public:
    static void describe(Overload& overload) { overload.parameters.push_back(Reader<Parameter>::slot); }

    Argument(const Invocation& call, std::size_t at) {
        if (at < call.arguments.size()) {
            values_ = &call.arguments[at];
            type_ = call.term.arguments[at]->type();
        }
    }

    bool isNull(std::size_t row) const { return isGiven() && (*values_)[row].isNull(); }

    Parameter operator[](std::size_t row) {
        if constexpr (Reader<Parameter>::slot.isOptional) {
            if (!isGiven()) {
                return std::nullopt;
            }
        }
        return read_((*values_)[row], type_);
    }

private:
    bool isGiven() const { return !Reader<Parameter>::slot.isOptional || values_ != nullptr; }

    const Values* values_ = nullptr;
    Type type_;
    Reader<Parameter> read_;
};

struct NeverNull {
    NeverNull(const Invocation& invocation, std::size_t /*at*/) : call(invocation) {}
    static bool isNull(std::size_t /*row*/) { return false; }

    const Invocation& call;
};

template <>
struct Argument<Room> : NeverNull {
    using NeverNull::NeverNull;
    static void describe(Overload& /*overload*/) {}
    Room operator[](std::size_t /*row*/) const { return {call.term.type(), call.frame.arena}; }
};

template <Takes What>
struct Argument<Several<What>> : NeverNull {
    using NeverNull::NeverNull;
    static void describe(Overload& overload) {
        overload.parameters.push_back({What});
        overload.repeats = true;
    }
    Several<What> operator[](std::size_t row) const { return {call, row}; }
};

/// A Text is a view of an argument, and a std::string is copied.
template <typename Result>
Value valueOf(const Result& result, Arena& arena) {
    if constexpr (std::is_same_v<Result, Value>) {
        return result;
    } else if constexpr (std::is_same_v<Result, Text>) {
        return Value::text(result);
    } else if constexpr (std::is_same_v<Result, std::string>) {
        return arena.text(result);
    } else if constexpr (std::is_same_v<Result, double>) {
        return Value::real(result);
    } else {
        return Value::number(result);
    }
}

template <typename Result>
Type typeOf(const Terms& /*arguments*/) {
    return {std::is_same_v<Result, bool>     ? Kind::Boolean
            : std::is_integral_v<Result>     ? Kind::Integer
            : std::is_same_v<Result, double> ? Kind::Float
                                             : Kind::Text};
}

template <typename Lambda, typename... Parameters, std::size_t... At>
void run(const Invocation& call, std::index_sequence<At...> /*places*/) {
    std::tuple<Argument<Parameters>...> arguments{Argument<Parameters>(call, At)...};
    call.forEachRow([&](std::size_t row) {
        return (std::get<At>(arguments).isNull(row) || ...)
                   ? Value()
                   : valueOf(Lambda()(std::get<At>(arguments)[row]...), call.frame.arena);
    });
}

template <typename Lambda, typename Result, typename... Parameters>
Overload adapt(Result (Lambda::* /*call*/)(Parameters...) const) {
    Overload overload{.resultOf = typeOf<Result>, .run = [](const Invocation& call) {
                          run<Lambda, Parameters...>(call, std::index_sequence_for<Parameters...>());
                      }};
    (Argument<Parameters>::describe(overload), ...);
    return overload;
}

} // namespace adapter

/// Without `resultOf`, the result's type follows from the lambda's; a Value is text.
template <typename Lambda>
Overload scalar(Lambda /*lambda*/, Type (*resultOf)(const Terms&) = nullptr) {
    Overload overload = adapter::adapt(&Lambda::operator());
    overload.resultOf = resultOf != nullptr ? resultOf : overload.resultOf;
    return overload;
}

template <Kind Result>
Type gives(const Terms& /*arguments*/) {
    return {Result};
}

template <std::size_t At>
Type asArgument(const Terms& arguments) {
    return arguments[At]->type();
}

} // namespace mw
