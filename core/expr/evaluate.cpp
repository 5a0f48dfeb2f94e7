#include "core/expr/evaluate.h"

#include "core/base/text.h"
#include "core/expr/cast.h"
#include "core/expr/function.h"
#include "core/values/plain_decimal.h"
#include "core/values/print.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

using Form = Term::Form;

/// Keeps the rows for which `stays` holds.
template <typename Test>
void narrow(Selection& rows, const Test& stays) {
    std::size_t kept = 0;
    for (const std::uint32_t row : rows) {
        rows[kept] = row;
        kept += stays(row) ? 1 : 0;
    }
    rows.resize(kept);
}

void copyInto(Value* out, const Values& values, Rows rows) {
    for (const std::uint32_t row : rows) {
        out[row] = values[row];
    }
}

void choose(const Term& term, Selection open, Value* out, Frame& frame) {
    Selection taken;
    for (std::size_t at = 0; at + 1 < term.arguments.size() && !open.empty(); at += 2) {
        const Values holds = evaluate(*term.arguments[at], open, frame);
        taken = open;
        narrow(taken, [&](std::uint32_t row) { return holds[row].integer() != 0; });
        narrow(open, [&](std::uint32_t row) { return holds[row].integer() == 0; });
        copyInto(out, evaluate(*term.arguments[at + 1], taken, frame), taken);
    }
    copyInto(out, evaluate(*term.arguments.back(), open, frame), open);
}

void connect(const Term& term, Selection open, Value* out, Frame& frame) {
    const std::int64_t decisive = term.form == Form::Or ? 1 : 0;
    const Value otherwise = Value::number(1 - decisive);
    copyInto(out, Values::constant(otherwise), open);
    for (const TermPtr& argument : term.arguments) {
        const Values values = evaluate(*argument, open, frame);
        narrow(open, [&](std::uint32_t row) {
            const Value value = values[row];
            const bool decides = !value.isNull() && value.integer() == decisive;
            out[row] = decides || value.isNull() ? value : out[row];
            return !decides;
        });
    }
}

void coalesce(const Term& term, Selection open, Value* out, Frame& frame) {
    for (const TermPtr& argument : term.arguments) {
        copyInto(out, evaluate(*argument, open, frame), open);
        narrow(open, [&](std::uint32_t row) { return out[row].isNull(); });
    }
}

void among(const Term& term, Rows rows, Value* out, Frame& frame) {
    const Values subject = evaluate(*term.arguments[0], rows, frame);
    const Type type = term.arguments[0]->type();
    const auto less = [type](Value left, Value right) {
        return Ordering(type).less(comparable(left, type), comparable(right, type));
    };
    std::vector<Value> list;
    for (const TermPtr& item : std::span(term.arguments).subspan(1)) {
        list.push_back(*item->constant);
    }
    for (const std::uint32_t row : rows) {
        out[row] =
            subject[row].isNull() ? Value() : Value::number(std::ranges::binary_search(list, subject[row], less));
    }
}

void call(const Term& term, Rows rows, Value* out, Frame& frame) {
    std::vector<Values> arguments;
    for (const TermPtr& argument : term.arguments) {
        arguments.push_back(evaluate(*argument, rows, frame));
    }
    (term.form == Form::Call ? term.overload->run : castRows)({term, arguments, rows, out, frame});
}

} // namespace

Values Values::make(std::size_t rows) {
    Values values = of(nullptr);
    values.own_.reset(static_cast<Value*>(operator new(rows * sizeof(Value))),
                      [](Value* cells) { operator delete(cells); });
    values.cells_ = values.own_.get();
    return values;
}

std::string Frame::reason(const Term& term, std::span<const Values> arguments, std::size_t row,
                          std::string_view why) const {
    const auto spelling = [&](const Term& part) {
        return source.substr(part.span.start, part.span.end - part.span.start);
    };
    const auto shortened = [](std::string_view text) {
        const std::string quoted = quote(text);
        return quoted.substr(1, quoted.size() - 2);
    };
    std::vector<std::string> values;
    constexpr std::size_t mostShown = 4;
    for (std::size_t at = 0; at < arguments.size() && values.size() < mostShown; ++at) {
        const Term& argument = *term.arguments[at];
        if (!argument.constant && !arguments[at][row].isNull() && argument.type() != intervalType) {
            values.push_back(shortened(spelling(argument)) + " is " +
                             quote(print(arguments[at][row], argument.type())));
        }
    }
    if (term.form == Form::Conversion && !values.empty()) {
        return fmt::format("{}{}, which is read as {} here and {}", label, values[0], nameOf(term.type()), why);
    }
    return fmt::format("{}{}{}{} {}", label, joined(values, " and "), values.empty() ? "" : ", so ",
                       shortened(spelling(term)), why);
}

Values evaluate(const Term& term, Rows rows, Frame& frame) {
    if (term.constant || rows.empty()) {
        return term.constant ? Values::constant(*term.constant) : Values::of(nullptr);
    }
    if (term.form == Form::Column || term.form == Form::Total) {
        return Values::of(term.form == Form::Column ? frame.batch.columns[term.place] : frame.totals[term.place]);
    }
    const Term* first = term.arguments.empty() ? nullptr : term.arguments[0].get();
    if (term.form == Form::Shared) {
        return std::find_if(frame.shared.rbegin(), frame.shared.rend(),
                            [&](const auto& one) { return one.first == first; })
            ->second;
    }
    if (term.form == Form::Share) {
        Values once = evaluate(*first, rows, frame);
        frame.shared.emplace_back(first, std::move(once));
        Values result = evaluate(*term.arguments[1], rows, frame);
        frame.shared.pop_back();
        return result;
    }
    if (term.form == Form::Conversion && keepsValues(first->type(), term.type())) {
        return evaluate(*first, rows, frame);
    }
    Values result = Values::make(rows.back() + 1);
    switch (term.form) {
    case Form::Case:
        choose(term, {rows.begin(), rows.end()}, result.cells(), frame);
        break;
    case Form::And:
    case Form::Or:
        connect(term, {rows.begin(), rows.end()}, result.cells(), frame);
        break;
    case Form::Coalesce:
        coalesce(term, {rows.begin(), rows.end()}, result.cells(), frame);
        break;
    case Form::Among:
        among(term, rows, result.cells(), frame);
        break;
    default:
        call(term, rows, result.cells(), frame);
    }
    return result;
}

} // namespace mw
