#include "core/browse/row_query.h"

#include "core/base/fault.h"
#include "core/base/text.h"
#include "core/browse/column_meaning.h"
#include "core/keyed/row_order.h"
#include "core/values/convert.h"
#include "core/values/print.h"
#include "core/values/read_time.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace mw {
namespace {

using Test = ColumnFilter::Test;

/// A filter with its ends read as values of its column.
class Sieve {
public:
    Sieve(const ColumnFilter& filter, std::size_t column, ColumnMeaning meaning, Arena& arena)
        : column_(column), meaning_(std::move(meaning)), test_(filter.test) {
        if (test_ == Test::Is && meaning_.spelling) {
            // As text, "007" is not "7".
            meaning_ = {{Kind::Text}};
        }
        ordering_ = Ordering(meaning_.type);
        const auto read = [&](const std::string& text) {
            if (text.empty() && test_ != Test::Is) {
                return Value();
            }
            const Value padded = arena.text(text);
            const Value asSpelt = meaning_.spelling ? meaning_.of(padded, arena) : Value();
            const Reading reading = asSpelt.isNull() ? readConstant(padded.text(), meaning_.type, arena) : asSpelt;
            if (reading.fault != nullptr) {
                throw Failure(fmt::format("The filter on {} cannot be applied: the value {} {}.", quote(filter.column),
                                          quote(text), reading.fault));
            }
            return reading.value;
        };
        from_ = read(filter.from);
        to_ = read(filter.to);
        if (test_ == Test::Between && meaning_.type.isTime() && !to_.isNull() &&
            isSpeltAsDate(filter.to, meaning_.spelling ? *meaning_.spelling : Spelling::standard())) {
            to_ = Value::number(to_.number() + microsPerDay - 1);
        }
    }

    bool passes(const Batch& batch, std::size_t row, Arena& arena) const {
        const Value cell = batch.columns[column_][row];
        if (cell.isNull() || test_ == Test::IsNull || test_ == Test::IsNotNull) {
            return cell.isNull() ? test_ == Test::IsNull : test_ == Test::IsNotNull;
        }
        const Value value = meaning_.of(cell, arena);
        if (value.isNull() || test_ == Test::IsOffScale) {
            return value.isNull() && test_ == Test::IsOffScale;
        }
        if (test_ == Test::Is) {
            return ordering_.equal(value, from_);
        }
        return !ordering_.less(value, from_) &&
               (to_.isNull() || (test_ == Test::Before ? ordering_.less(value, to_) : !ordering_.less(to_, value)));
    }

private:
    std::size_t column_;
    ColumnMeaning meaning_;
    Test test_;
    Ordering ordering_;
    Value from_;
    Value to_;
};

class Finder {
public:
    enum Match { None, Part, Whole };

    Finder(std::string_view text, const Schema& schema) : wanted_(folded(text)), types_(schema.types()) {
        isAscii_ = std::ranges::all_of(wanted_, [](char byte) { return static_cast<unsigned char>(byte) < 0x80U; });
    }

    Match match(const Batch& batch, std::size_t row) const {
        Match best = wanted_.empty() ? Whole : None;
        std::array<char, longestNumber> printed{};
        for (std::size_t column = 0; column < types_.size() && best != Whole; ++column) {
            if (const Value value = batch.columns[column][row]; !value.isNull()) {
                const std::string_view text =
                    types_[column].isHeldAsText()
                        ? value.text()
                        : std::string_view(printed.data(), printNumber(printed.data(), value, types_[column]));
                best = std::max(best, isAscii_ ? matchIn(text) : matchIn(folded(text)));
            }
        }
        return best;
    }

private:
    Match matchIn(std::string_view text) const {
        const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
        if (text.size() < wanted_.size() || std::ranges::search(text, wanted_, {}, lower).empty()) {
            return None;
        }
        return text.size() == wanted_.size() ? Whole : Part;
    }

    std::string wanted_;
    std::vector<Type> types_;
    bool isAscii_;
};

/// Text that is no number or time comes after those that are.
void addSortKeys(const Batch& page, const Selection& chosen, std::size_t column, const ColumnMeaning& meaning,
                 bool isDescending, RowStore& keys) {
    Batch batch = page.pick(std::array{column}).take(chosen);
    Arena& arena = batch.newArena();
    const Column cells = batch.columns[0];
    batch.columns[0] = meaning.of(cells, batch.rows, arena);
    std::vector<SortKey> parts{{0, meaning.type, isDescending}};
    if (meaning.spelling) {
        Value* unread = arena.column(batch.rows);
        std::transform(cells, cells + batch.rows, batch.columns[0], unread,
                       [](Value cell, Value value) { return value.isNull() ? cell : Value(); });
        batch.columns.push_back(unread);
        parts.push_back({1, {Kind::Text}, isDescending});
    }
    for (const Value key : std::span(sortKeysOf(batch, parts, arena), batch.rows)) {
        keys.add(key.text());
    }
}

} // namespace

std::string ColumnFilter::describe() const {
    switch (test) {
    case Test::Is:
        return "is " + quote(from);
    case Test::Between:
        return printable(from.empty() ? "is at most " + to
                         : to.empty() ? "is at least " + from
                         : from == to ? "is " + from
                                      : fmt::format("is from {} to {}", from, to));
    case Test::Before:
        return printable(fmt::format("is from {} to under {}", from, to));
    case Test::IsNull:
        return "is null";
    case Test::IsNotNull:
        return "is not null";
    case Test::IsOffScale:
        break;
    }
    return "is other text";
}

void RowQuery::keepTo(const Schema& schema) {
    std::erase_if(filters, [&](const ColumnFilter& filter) { return !schema.find(filter.column); });
    if (sort && !schema.find(sort->column)) {
        sort.reset();
    }
}

LargeArray<RowNumber> answer(const PreviewRows& rows, const RowQuery& query, const std::stop_token& stop) {
    const std::size_t pages = rows.pages();
    std::vector<std::size_t> columns;
    columns.reserve(query.filters.size() + 1);
    for (const ColumnFilter& filter : query.filters) {
        columns.push_back(rows.schema().find(filter.column).value());
    }
    if (query.sort) {
        columns.push_back(rows.schema().find(query.sort->column).value());
    }
    const std::vector<ColumnMeaning> meanings = meaningsOf(rows, columns, pages, stop);
    Arena ends;
    std::vector<Sieve> sieves;
    sieves.reserve(query.filters.size());
    for (std::size_t at = 0; at < query.filters.size(); ++at) {
        sieves.emplace_back(query.filters[at], columns[at], meanings[at], ends);
    }
    const Finder finder(query.find, rows.schema());
    const auto flags = rows.flagColumn();

    LargeArray<RowNumber> found;
    LargeArray<RowNumber> foundInPart;
    RowStore keys;
    for (std::size_t page = 0; page < pages; ++page) {
        throwIfStopped(stop);
        Batch batch = rows.page(page);
        Arena& arena = batch.newArena();
        const std::size_t start = rows.startOf(page);
        Selection chosen;
        for (std::uint32_t row = 0; row < batch.rows; ++row) {
            if ((query.flag && (!flags || readFlag(batch.columns[*flags][row]) != query.flag)) ||
                !std::ranges::all_of(sieves, [&](const Sieve& sieve) { return sieve.passes(batch, row, arena); })) {
                continue;
            }
            if (const Finder::Match match = finder.match(batch, row); match != Finder::None) {
                (match == Finder::Whole || query.sort ? found : foundInPart).add(static_cast<RowNumber>(start + row));
                chosen.push_back(row);
            }
        }
        if (query.sort && !chosen.empty()) {
            addSortKeys(batch, chosen, columns.back(), meanings.back(), query.sort->isDescending, keys);
        }
    }
    for (const RowNumber position : foundInPart) {
        found.add(position);
    }
    if (!query.sort || found.empty()) {
        return found;
    }
    LargeArray<RowNumber> order = orderOf(keys, stop);
    for (RowNumber& place : order) {
        place = found[place];
    }
    return order;
}

std::vector<std::size_t> listedColumns(const PreviewRows& rows) {
    std::vector<std::size_t> columns(rows.schema().size());
    std::iota(columns.begin(), columns.end(), 0);
    std::ranges::stable_partition(columns, [&](std::size_t column) { return column == rows.flagColumn(); });
    return columns;
}

} // namespace mw
