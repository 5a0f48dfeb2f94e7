#include "core/browse/round_edges.h"

#include "core/values/convert.h"
#include "core/values/print.h"

#include <QByteArray>

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>

namespace mw {
namespace {

constexpr int mostBars = 30;

std::vector<Value> timeEdges(std::int64_t least, std::int64_t greatest, Type type) {
    namespace chrono = std::chrono;
    std::vector<Value> edges;
    for (const std::int64_t seconds : {1, 10, 60, 300, 900, 3600, 21'600, 86'400, 604'800}) {
        const std::int64_t step = seconds * microsPerSecond;
        if ((greatest - least) / step < mostBars && (type.kind != Kind::Date || step >= microsPerDay)) {
            for (std::int64_t edge = least / step * step; edge <= greatest; edge += step) {
                edges.push_back(Value::number(edge));
            }
            return edges;
        }
    }
    const auto monthOf = [](std::int64_t micros) {
        const chrono::year_month_day day(chrono::sys_days(chrono::floor<chrono::days>(chrono::microseconds(micros))));
        return static_cast<int>(day.year()) * 12 + static_cast<int>(static_cast<unsigned>(day.month())) - 1;
    };
    static constexpr std::array steps{1, 3, 6, 12, 24, 60, 120, 600, 1200, 6000, 120'000};
    const int step =
        *std::ranges::find_if(steps, [&](int each) { return monthOf(greatest) - monthOf(least) < each * mostBars; });
    for (int month = monthOf(least) / step * step; month <= monthOf(greatest); month += step) {
        const chrono::sys_days first(chrono::year(month / 12) / (month % 12 + 1) / 1);
        edges.push_back(Value::number(first.time_since_epoch().count() * microsPerDay));
    }
    return edges;
}

std::vector<Value> numberEdges(double least, double greatest, Type type, bool hasFractions, Arena& arena) {
    const double finest = !hasFractions ? 1 : type.precision > 0 ? std::pow(10.0, -type.scale) : 0;
    const double rough = std::max(finest, greatest / mostBars - least / mostBars);
    if (!std::isnormal(rough)) {
        return {};
    }
    const int exponent = static_cast<int>(std::floor(std::log10(rough)));
    double step = 0;
    for (const int times : {10, 5, 2, 1}) {
        const double candidate = times * std::pow(10.0, exponent);
        step = candidate >= rough * 0.999 ? candidate : step;
    }
    std::vector<Value> edges;
    for (int bar = 1; bar <= mostBars + 1; ++bar) {
        const std::string text =
            fmt::format("{:.{}f}", (std::floor(least / step) + bar) * step, std::max(0, -exponent));
        edges.push_back(readConstant(arena.text(text).text(), type, arena).value);
    }
    return edges;
}

} // namespace

std::vector<Value> roundEdges(Value least, Value greatest, Type type, bool hasFractions, Arena& arena) {
    const auto real = [&](Value value) { return QByteArray::fromStdString(print(value, type)).toDouble(); };
    const Ordering ordering(type);
    std::vector<Value> edges;
    for (const Value edge : type.isTime() ? timeEdges(least.integer(), greatest.integer(), type)
                                          : numberEdges(real(least), real(greatest), type, hasFractions, arena)) {
        if (ordering.less(edges.empty() ? least : edges.back(), edge) && !ordering.less(greatest, edge)) {
            edges.push_back(edge);
        }
    }
    return edges;
}

} // namespace mw
