#include "core/browse/profile.h"

#include "core/base/fault.h"
#include "core/base/text.h"
#include "core/browse/column_meaning.h"
#include "core/browse/hash_counts.h"
#include "core/browse/round_edges.h"
#include "core/values/plain_decimal.h"
#include "core/values/print.h"
#include "core/values/spelling.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <numeric>

namespace mw {
namespace {

using Test = ColumnFilter::Test;

constexpr std::size_t frequentValues = 20;

/// The least or the greatest value so far.
class Extreme {
public:
    Value value() const { return value_; }
    Value cell() const { return cell_; }

    void take(Value value, Type type, Value cell, Type cellType) {
        arena_ = {};
        value_ = arena_.copy(value, type);
        cell_ = arena_.copy(cell, cellType);
    }

private:
    Arena arena_;
    Value value_;
    Value cell_;
};

struct Range {
    Extreme least;
    Extreme greatest;

    /// Takes those of `values` that `counts`, each read from one of `cells`.
    void widen(std::span<const Value> values, Type type, Column cells, Type cellType, bool (*counts)(Value, Type)) {
        const Ordering ordering(type);
        const Value* low = nullptr;
        const Value* high = nullptr;
        for (const Value& value : values) {
            if (!value.isNull() && counts(value, type)) {
                low = low == nullptr || ordering.less(value, *low) ? &value : low;
                high = high == nullptr || ordering.less(*high, value) ? &value : high;
            }
        }
        if (low != nullptr && (least.value().isNull() || ordering.less(*low, least.value()))) {
            least.take(*low, type, cells[low - values.data()], cellType);
        }
        if (high != nullptr && ordering.less(greatest.value(), *high)) {
            greatest.take(*high, type, cells[high - values.data()], cellType);
        }
    }
};

/// An infinity, or a date such as 9999-12-31 that stands for one, would squeeze all else into one bar.
bool isOnScale(Value value, Type type) {
    constexpr std::int64_t year1000 = -354'285 * microsPerDay;
    constexpr std::int64_t year9000 = 2'567'655 * microsPerDay;
    return type.isTime() ? value.integer() > year1000 && value.integer() < year9000
                         : type.kind != Kind::Float || std::isfinite(value.real());
}

/// Sees a column twice: to `survey` it, and then to `count` the rows of the bars that it has planned.
class ColumnProfiler {
public:
    ColumnProfiler(const Field& field, ColumnMeaning meaning, std::size_t mostHashes)
        : cellType_(field.type), meaning_(std::move(meaning)), distinct_(HashCounts::Aim::Distinct, mostHashes),
          frequent_(HashCounts::Aim::Frequent, std::min<std::size_t>(mostHashes, 4096)),
          hasFractions_(field.type.kind == Kind::Float || field.type.scale > 0) {
        profile_.name = field.name;
        profile_.type = field.type.name() + (!meaning_.spelling       ? ""
                                             : meaning_.type.isTime() ? " (times)"
                                                                      : " (numbers)");
        profile_.isHistogram = meaning_.type.isNumber() || meaning_.type.isTime();
    }

    void survey(std::span<const Value> cells) {
        for (const Value cell : cells) {
            if (cell.isNull()) {
                ++profile_.nulls;
                continue;
            }
            const std::uint64_t hash = hashOf(cell);
            distinct_.add(hash);
            if (!profile_.isHistogram) {
                frequent_.add(hash);
            }
        }
        Arena arena;
        const Type type = meaning_.type;
        const std::span values(meaning_.of(cells.data(), cells.size(), arena), cells.size());
        range_.widen(values, type, cells.data(), cellType_, [](Value, Type) { return true; });
        if (hasOwnScale()) {
            scale_.widen(values, type, cells.data(), cellType_, isOnScale);
        }
        hasFractions_ = hasFractions_ || (type.isFreeDecimal() && std::ranges::any_of(values, [](Value value) {
                                              return !value.isNull() && value.text().find('.') != std::string::npos;
                                          }));
    }

    void planBars() {
        if (!profile_.isHistogram) {
            hashes_ = frequent_.mostFrequent(frequentValues);
            std::ranges::sort(hashes_);
            profile_.bars.resize(hashes_.size());
            return;
        }
        if (range_.least.value().isNull()) {
            return;
        }
        if (const Range& scale = hasOwnScale() ? scale_ : range_; !scale.least.value().isNull()) {
            edges_ = roundEdges(scale.least.value(), scale.greatest.value(), meaning_.type, hasFractions_, arena_);
        }
        std::string from = spell(range_.least.value());
        for (const Value edge : edges_) {
            ColumnFilter filter{profile_.name, Test::Before, from, spell(edge)};
            if (std::int64_t whole = 0;
                meaning_.type.isNumber() && !hasFractions_ &&
                std::from_chars(filter.to.data(), filter.to.data() + filter.to.size(), whole).ec == std::errc()) {
                filter.test = Test::Between;
                filter.to = print(Value::number(Int128{whole} - 1), {Kind::Decimal, Type::maxPrecision});
            }
            profile_.bars.push_back({std::exchange(from, spell(edge)), 0, filter});
        }
        profile_.bars.push_back({from, 0, {profile_.name, Test::Between, from, spell(range_.greatest.value())}});
    }

    void count(std::span<const Value> cells) {
        Arena arena;
        const Ordering ordering(meaning_.type);
        const auto less = [&](Value left, Value right) { return ordering.less(left, right); };
        for (const Value cell : cells) {
            if (cell.isNull()) {
                continue;
            }
            if (!profile_.isHistogram) {
                countIfFrequent(cell);
            } else if (const Value value = meaning_.of(cell, arena); value.isNull()) {
                ++offScale_;
            } else {
                ++profile_.bars[std::ranges::upper_bound(edges_, value, less) - edges_.begin()].rows;
            }
        }
    }

    ColumnProfile finish(std::int64_t rows) {
        if (!profile_.isHistogram) {
            std::ranges::sort(profile_.bars, [](const auto& left, const auto& right) {
                return std::tie(right.rows, left.label) < std::tie(left.rows, right.label);
            });
        }
        if (offScale_ > 0) {
            profile_.bars.push_back({"other", offScale_, {profile_.name, Test::IsOffScale}});
        }
        if (profile_.nulls > 0) {
            profile_.bars.push_back({"null", profile_.nulls, {profile_.name, Test::IsNull}});
        }
        if (!range_.least.value().isNull()) {
            profile_.least = print(range_.least.cell(), cellType_);
            profile_.greatest = print(range_.greatest.cell(), cellType_);
        }
        profile_.distinct = std::min(distinct_.distinct(), rows - profile_.nulls);
        profile_.distinctIsEstimate = !distinct_.isExact();
        profile_.choiceIsEstimate = !frequent_.isExact();
        return std::move(profile_);
    }

private:
    bool hasOwnScale() const { return meaning_.type.isTime() || meaning_.type.kind == Kind::Float; }

    std::uint64_t hashOf(Value cell) const {
        const std::string_view bytes(reinterpret_cast<const char*>(&cell), sizeof cell);
        return std::hash<std::string_view>()(cellType_.isHeldAsText() ? comparable(cell, cellType_).text() : bytes);
    }

    /// As a filter on the column will read it.
    std::string spell(Value value) const {
        std::string text = print(value, meaning_.type);
        if (meaning_.spelling) {
            std::ranges::replace(text, '.', meaning_.spelling->rules().decimalMark.value_or('.'));
        }
        return text;
    }

    void countIfFrequent(Value cell) {
        const std::uint64_t hash = hashOf(cell);
        if (const auto found = std::ranges::lower_bound(hashes_, hash); found != hashes_.end() && *found == hash) {
            if (ColumnProfile::Bar& bar = profile_.bars[found - hashes_.begin()]; ++bar.rows == 1) {
                bar.filter = {profile_.name, Test::Is, print(cell, cellType_)};
                bar.label = trimmed(bar.filter.from).empty() ? quote(bar.filter.from) : bar.filter.from;
            }
        }
    }

    Type cellType_;
    ColumnMeaning meaning_;
    HashCounts distinct_;
    HashCounts frequent_;
    bool hasFractions_;
    Range range_;
    Range scale_;
    Arena arena_;
    std::vector<Value> edges_;
    std::vector<std::uint64_t> hashes_;
    std::int64_t offScale_ = 0;
    ColumnProfile profile_;
};

/// Many pages at a time, so that a column's counts stay in the processor's cache for a while.
void visit(const PreviewRows& rows, std::size_t pages, std::vector<ColumnProfiler>& profilers,
           void (ColumnProfiler::*pass)(std::span<const Value>), const std::stop_token& stop) {
    constexpr std::size_t pagesAtOnce = 64;
    for (std::size_t first = 0; first < pages; first += pagesAtOnce) {
        throwIfStopped(stop);
        std::vector<Batch> batches(std::min(pagesAtOnce, pages - first));
        tbb::parallel_for(std::size_t{0}, batches.size(), [&](std::size_t at) { batches[at] = rows.page(first + at); });
        tbb::parallel_for(std::size_t{0}, profilers.size(), [&](std::size_t column) {
            std::vector<Value> cells;
            for (const Batch& batch : batches) {
                cells.insert(cells.end(), batch.columns[column], batch.columns[column] + batch.rows);
            }
            (profilers[column].*pass)(cells);
        });
    }
}

} // namespace

std::string ColumnProfile::distinctText() const {
    if (!distinctIsEstimate) {
        return grouped(distinct);
    }
    std::int64_t unit = 1;
    while (distinct / unit >= 100) {
        unit *= 10;
    }
    return "about " + grouped((distinct + unit / 2) / unit * unit);
}

Profile profileOf(const PreviewRows& rows, std::size_t pages, const std::stop_token& stop) {
    constexpr std::size_t hashesOfAll = 1 << 20;
    const Schema& schema = rows.schema();
    const std::size_t mostHashes =
        std::clamp<std::size_t>(std::bit_floor(hashesOfAll / std::max<std::size_t>(schema.size(), 1)), 256, 1 << 17);
    std::vector<std::size_t> columns(schema.size());
    std::iota(columns.begin(), columns.end(), 0);
    std::vector<ColumnProfiler> profilers;
    for (ColumnMeaning& meaning : meaningsOf(rows, columns, pages, stop)) {
        profilers.emplace_back(schema[profilers.size()], std::move(meaning), mostHashes);
    }
    visit(rows, pages, profilers, &ColumnProfiler::survey, stop);
    std::ranges::for_each(profilers, &ColumnProfiler::planBars);
    visit(rows, pages, profilers, &ColumnProfiler::count, stop);
    Profile profile{static_cast<std::int64_t>(rows.startOf(pages))};
    for (const std::size_t column : listedColumns(rows)) {
        profile.columns.push_back(profilers[column].finish(profile.rows));
    }
    return profile;
}

} // namespace mw
