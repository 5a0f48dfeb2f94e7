#include "core/browse/column_meaning.h"

#include "core/base/fault.h"
#include "core/base/text.h"
#include "core/values/convert.h"
#include "core/values/plain_decimal.h"
#include "core/values/read_number.h"
#include "core/values/spelling.h"
#include "core/values/type_proposal.h"

#include <algorithm>

namespace mw {
namespace {

constexpr std::size_t sampledValues = 500;

ColumnMeaning meaningOf(const Field& field, const std::vector<Value>& sample) {
    if (sample.empty()) {
        return {field.type};
    }
    std::size_t numbers = 0;
    Spelling::Evidence<char> shown;
    for (const Value value : sample) {
        numbers += looksLikeNumber(value.text()) ? 1 : 0;
        shown.add(decimalMarkShownBy(value.text()));
    }
    if (2 * numbers > sample.size()) {
        const auto given = field.spelling ? field.spelling->rules().decimalMark : std::nullopt;
        const Spelling::Rules rules{.decimalMark = given.value_or(shown.answer.value_or('.'))};
        return {{Kind::Decimal}, std::make_shared<Spelling>(rules)};
    }
    Batch batch;
    batch.rows = sample.size();
    batch.columns = {sample.data()};
    TypeProposal proposal({field.name}, true);
    proposal.add(batch);
    const Setting proposed = proposal.types()[field.name];
    const auto type = parseType((proposed.has("type") ? proposed["type"] : proposed).text());
    if (!type || !type->isTime()) {
        return {field.type};
    }
    return {*type,
            std::make_shared<Spelling>(Spelling::Rules{.format = proposed["format"].text(), .assumesUtc = true})};
}

} // namespace

Value ColumnMeaning::of(Value cell, Arena& arena) const {
    return spelling && !cell.isNull() ? readValue(cell.text(), type, *spelling, arena).value : comparable(cell, type);
}

Column ColumnMeaning::of(Column cells, std::size_t rows, Arena& arena) const {
    if (!spelling && !type.isFreeDecimal()) {
        return cells;
    }
    Value* values = arena.column(rows);
    std::transform(cells, cells + rows, values, [&](Value cell) { return of(cell, arena); });
    return values;
}

std::vector<ColumnMeaning> meaningsOf(const PreviewRows& rows, std::span<const std::size_t> columns, std::size_t pages,
                                      const std::stop_token& stop) {
    // No number or time is longer, so more of a text would tell nothing.
    constexpr std::size_t sampledBytes = 64;
    Arena arena;
    std::vector<std::vector<Value>> samples(columns.size());
    bool wantsMore = true;
    for (std::size_t page = 0; wantsMore && page < pages; ++page) {
        throwIfStopped(stop);
        const Batch batch = rows.page(page);
        wantsMore = false;
        for (std::size_t at = 0; at < columns.size(); ++at) {
            if (rows.schema()[columns[at]].type.kind != Kind::Untyped) {
                continue;
            }
            for (std::size_t row = 0; row < batch.rows && samples[at].size() < sampledValues; ++row) {
                if (const Value cell = batch.columns[columns[at]][row];
                    !cell.isNull() && !trimmed(cell.text()).empty()) {
                    samples[at].push_back(arena.text(trimmed(cell.text()).substr(0, sampledBytes)));
                }
            }
            wantsMore = wantsMore || samples[at].size() < sampledValues;
        }
    }
    std::vector<ColumnMeaning> meanings;
    for (std::size_t at = 0; at < columns.size(); ++at) {
        meanings.push_back(meaningOf(rows.schema()[columns[at]], samples[at]));
    }
    return meanings;
}

} // namespace mw
