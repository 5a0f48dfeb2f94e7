#include "core/db/column_limits.h"

#include "core/base/text.h"
#include "core/db/database.h"
#include "core/values/read_number.h"

#include <QByteArray>

#include <fmt/core.h>

#include <cmath>

namespace mw {
namespace {

std::optional<std::string> canonicalUuid(std::string_view text) {
    constexpr std::size_t digits = 32;
    std::string bare = nameKey(text);
    std::erase_if(bare, [](char letter) { return letter == '-' || letter == '{' || letter == '}'; });
    if (bare.size() != digits || bare.find_first_not_of("0123456789abcdef") != std::string::npos) {
        return std::nullopt;
    }
    for (const std::size_t at : {8, 13, 18, 23}) {
        bare.insert(at, 1, '-');
    }
    return bare;
}

} // namespace

void limitRange(TableColumn& column, std::int64_t least, std::int64_t greatest) {
    column.limits.range = {least, greatest};
    column.refusal = [=](Value value) {
        return value.integer() < least || value.integer() > greatest ? "is out of its range" : nullptr;
    };
}

void limitCharacters(TableColumn& column, std::size_t most) {
    column.limits.characters = most;
    column.refusal = [most](Value value) {
        return value.text().size() > most && characterCount(value.text()) > most ? "is too long" : nullptr;
    };
}

void limitFraction(TableColumn& column, int digits) {
    constexpr int microDigits = 6;
    if (digits < microDigits) {
        column.limits.fraction = digits;
        column.refusal = [unit = static_cast<std::int64_t>(powerOfTen(microDigits - digits))](Value value) {
            return value.integer() % unit != 0 ? "would be rounded" : nullptr;
        };
    }
}

void limitToSingle(TableColumn& column) {
    column.limits.isSingle = true;
    column.refusal = [](Value value) {
        const double real = value.real();
        const bool survives =
            !std::isfinite(real) ||
            (std::abs(real) <= std::numeric_limits<float>::max() &&
             QByteArray::fromStdString(fmt::format("{}", static_cast<float>(real))).toDouble() == real);
        return survives ? nullptr : "would be rounded";
    };
}

void makeBinary(TableColumn& column) {
    column.limits.isBinary = true;
    column.normalise = [](Value value, Arena& arena) {
        const std::string bytes = fromHexSpelling(value.text()).value_or(std::string(value.text()));
        return arena.text("\\x" + QByteArray::fromStdString(bytes).toHex().toStdString());
    };
}

void makeUuid(TableColumn& column) {
    column.limits.isUuid = true;
    column.normalise = [](Value value, Arena& arena) {
        const auto canonical = canonicalUuid(value.text());
        return canonical ? arena.text(*canonical) : value;
    };
    column.refusal = [](Value value) { return canonicalUuid(value.text()) ? nullptr : "is not a UUID"; };
    column.isSearchable = true;
}

} // namespace mw
