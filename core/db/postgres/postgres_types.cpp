#include "core/db/postgres/postgres_types.h"

#include "core/db/column_limits.h"

#include <fmt/core.h>

#include <charconv>

namespace mw {
namespace {

constexpr std::string_view dialect = "postgresql:";

template <typename Integer>
void makeInteger(TableColumn& column) {
    column.type = {Kind::Integer};
    if constexpr (sizeof(Integer) < sizeof(std::int64_t)) {
        limitRange(column, std::numeric_limits<Integer>::min(), std::numeric_limits<Integer>::max());
    }
}

/// A numeric(p,s) beyond what a decimal(p,s) holds is read as a decimal of any size, and must not be rounded either.
void makeNumeric(TableColumn& column, std::string_view size) {
    column.type = parseType("decimal" + std::string(size)).value_or(Type{Kind::Decimal});
    int scale = 0;
    if (column.type.isFreeDecimal() && !size.empty()) {
        std::from_chars(size.data() + size.find(',') + 1, size.data() + size.size(), scale);
        column.limits.decimals = scale;
        column.refusal = [scale](Value value) {
            const std::string_view text = value.text();
            const std::size_t point = text.find('.');
            const auto decimals = point != std::string_view::npos
                                      ? static_cast<int>(text.size() - point - 1)
                                      : static_cast<int>(text.find_last_not_of('0') + 1 - text.size());
            return decimals > scale && text != "0" ? "would be rounded" : nullptr;
        };
    }
}

} // namespace

TableColumn postgresColumn(std::string name, const std::string& declared, bool isBuiltIn) {
    const std::size_t open = std::min(declared.find('('), declared.size());
    const std::string size =
        declared.substr(open, declared.find(')', open) + 1 - std::min(open, declared.find(')', open) + 1));
    const std::string base = isBuiltIn ? declared.substr(0, open) + declared.substr(open + size.size()) : "";
    int width = -1;
    if (!size.empty()) {
        std::from_chars(size.data() + 1, size.data() + size.size(), width);
    }
    TableColumn column{.name = std::move(name), .type = {Kind::Text}, .declared = declared, .isSearchable = true};
    if (base == "smallint") {
        makeInteger<std::int16_t>(column);
    } else if (base == "integer") {
        makeInteger<std::int32_t>(column);
    } else if (base == "bigint") {
        makeInteger<std::int64_t>(column);
    } else if (base == "numeric") {
        makeNumeric(column, size);
    } else if (base == "double precision") {
        column.type = {Kind::Float};
    } else if (base == "real") {
        column.type = {Kind::Float};
        column.isSearchable = false;
        limitToSingle(column);
    } else if (base == "boolean" || base == "date") {
        column.type = {base == "date" ? Kind::Date : Kind::Boolean};
    } else if (base == "timestamp without time zone" || base == "timestamp with time zone") {
        column.type = {base == "timestamp with time zone" ? Kind::TimestampTz : Kind::Timestamp};
        limitFraction(column, width < 0 ? 6 : width);
    } else if (base == "text" || base == "character varying" || base == "character" || base == "bpchar") {
        if (width > 0) {
            limitCharacters(column, width);
        }
        if (base == "character" || base == "bpchar") {
            column.setPadded(std::max(width, 1));
        }
    } else {
        // Another database may lack a type of the user's own, so a table created from it gets text.
        column.native = std::string(dialect) + (isBuiltIn ? declared : "text");
        column.isSearchable = false;
        if (base == "uuid") {
            makeUuid(column);
        } else if (base == "bytea") {
            makeBinary(column);
        }
    }
    return column;
}

std::string postgresTypeFor(const Field& field) {
    if (field.native.starts_with(dialect)) {
        return field.native.substr(dialect.size());
    }
    switch (field.type.kind) {
    case Kind::Integer:
        return "bigint";
    case Kind::Decimal:
        return field.type.isFreeDecimal() ? "numeric"
                                          : fmt::format("numeric({},{})", field.type.precision, field.type.scale);
    case Kind::Float:
        return "double precision";
    case Kind::Timestamp:
        return "timestamp without time zone";
    case Kind::TimestampTz:
        return "timestamp with time zone";
    case Kind::Boolean:
    case Kind::Date:
        return field.type.name();
    default:
        return isBinary(field.native) ? "bytea" : "text";
    }
}

} // namespace mw
