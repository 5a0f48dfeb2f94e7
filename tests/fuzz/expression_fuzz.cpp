// Any text either is refused with a place in it, or gives each row the same value alone as among others.
#include "core/expr/expression.h"
#include "core/job/parameters.h"
#include "core/values/convert.h"
#include "core/values/plain_decimal.h"
#include "core/values/print.h"
#include "tests/fuzz/fuzz.h"

#include <QByteArrayView>

#include <array>

namespace mw {
namespace {

constexpr std::size_t rowCount = 4;

struct Sample {
    const char* name;
    Type type;
    /// The last row is null.
    std::array<const char*, rowCount - 1> values;
};

const std::array<Sample, 10> samples{{
    {"i", {Kind::Integer}, {"0", "-9223372036854775808", "3"}},
    {"n", {Kind::Decimal, 38, 4}, {"0.5", "-9999999999999999999999999999999999.9999", "12"}},
    {"m", {Kind::Decimal}, {"0", "1e-50", "-1e60"}},
    {"f", {Kind::Float}, {"NaN", "1e308", "-0.5"}},
    {"s", {Kind::Text}, {"", "Été 😀 %", "2024-01-31"}},
    {"u", {}, {"007", "x", "3 days"}},
    {"b", {Kind::Boolean}, {"true", "false", "true"}},
    {"d", {Kind::Date}, {"0001-01-01", "9999-12-31", "infinity"}},
    {"t", {Kind::Timestamp}, {"2024-03-31 02:30:00.5", "-infinity", "9999-12-31 23:59:59"}},
    {"z", {Kind::TimestampTz}, {"0001-01-01 00:00:00", "2024-10-27 01:00:00", "1969-12-31 23:59:59.9"}},
}};

std::string outcome(const Expression& expression, Batch batch, std::size_t row) {
    Refusals refusals;
    const Value value = expression.evaluate(batch, refusals)[row];
    Selection left{static_cast<std::uint32_t>(row)};
    refusals.removeFrom(left);
    if (left.empty() || value.isNull()) {
        return left.empty() ? "refused" : "null";
    }
    const Type type = expression.field().type;
    const std::string text = print(value, type);
    require(QByteArrayView(text).isValidUtf8(), "a result is UTF-8");
    const Reading again = readConstant(text, type, batch.newArena());
    require(again.fault == nullptr && Ordering(type).equal(again.value, comparable(value, type)),
            "a result is a value of its type");
    return '=' + text;
}

void tryExpression(const std::string& source) {
    Schema schema;
    Batch batch;
    batch.rows = rowCount;
    Arena& arena = batch.newArena();
    for (const auto& [name, type, values] : samples) {
        Value* column = arena.filled(rowCount, {});
        for (std::size_t row = 0; row < values.size(); ++row) {
            column[row] = readConstant(values[row], type, arena).value;
        }
        schema.fields.push_back({name, type});
        batch.columns.push_back(column);
    }
    std::vector<Fault> faults;
    const Parameters parameters(Setting::object({{"p", "1"}}), {{runTimeName, "2024-01-31"}}, {}, faults);
    try {
        const Expression expression(source, {schema, parameters, &schema}, Expression::Purpose::Column);
        for (std::size_t row = 0; expression.totals().empty() && row < rowCount; ++row) {
            require(outcome(expression, batch, row) == outcome(expression, batch.slice(row, 1), 0),
                    "a row's value does not depend on its batch");
        }
    } catch (const Failure& failure) {
        const Fault& fault = failure.fault();
        require(fault.kind == Fault::Kind::Run ||
                    (fault.span && fault.span->start <= fault.span->end && fault.span->end <= source.size()),
                "a fault lies within the expression");
    }
}

} // namespace
} // namespace mw

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    // A job file is UTF-8, or else is not read.
    if (const QByteArrayView bytes(data, static_cast<qsizetype>(size)); bytes.isValidUtf8()) {
        mw::tryExpression({bytes.data(), size});
    }
    return 0;
}
