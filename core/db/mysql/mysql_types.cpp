#include "core/db/mysql/mysql_types.h"

#include "core/db/column_limits.h"

#include <QByteArray>
#include <QRegularExpression>

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <map>
#include <set>

namespace mw {
namespace {

constexpr std::string_view dialect = "mysql:";
constexpr int wordBits = 64;

struct Declaration {
    std::string base;
    int width = -1;
    int scale = -1;
    bool isUnsigned = false;
};

Declaration parse(std::string_view declared) {
    const std::size_t end = std::min(declared.find_first_of("( "), declared.size());
    Declaration parts{.base = std::string(declared.substr(0, end)),
                      .isUnsigned = declared.find(" unsigned") != std::string_view::npos};
    if (declared.substr(end).starts_with('(')) {
        const char* const last = declared.data() + declared.size();
        if (const char* next = std::from_chars(&declared[end] + 1, last, parts.width).ptr;
            next < last && *next == ',') {
            std::from_chars(next + 1, last, parts.scale);
        }
    }
    return parts;
}

void makeInteger(TableColumn& column, int bits, bool isUnsigned) {
    const Int128 count = Int128{1} << bits;
    const Int128 least = isUnsigned ? 0 : -count / 2;
    if (bits == wordBits && isUnsigned) {
        column.type = {Kind::Decimal, 20, 0};
        column.refusal = [count](Value value) {
            return value.number() < 0 || value.number() >= count ? "is out of its range" : nullptr;
        };
        return;
    }
    column.type = {Kind::Integer};
    if (bits < wordBits) {
        limitRange(column, static_cast<std::int64_t>(least), static_cast<std::int64_t>(least + count - 1));
    }
}

void makeDecimal(TableColumn& column, const Declaration& parts) {
    if (parts.width <= Type::maxPrecision) {
        column.type = {Kind::Decimal, parts.width, parts.scale};
        if (parts.isUnsigned) {
            column.refusal = [](Value value) { return value.number() < 0 ? "is out of its range" : nullptr; };
        }
        return;
    }
    column.type = {Kind::Decimal};
    column.refusal = [parts](Value value) -> const char* {
        const std::string_view text = value.text();
        const auto point = static_cast<int>(std::min(text.find('.'), text.size()));
        const auto first = static_cast<int>(std::min<std::size_t>(text.find_first_not_of("-0"), point));
        if (point - first > parts.width - parts.scale || (parts.isUnsigned && text.starts_with('-'))) {
            return "is out of its range";
        }
        return std::ssize(text) - point - 1 > parts.scale ? "would be rounded" : nullptr;
    };
}

void makeFloat(TableColumn& column, const Declaration& parts) {
    column.type = {Kind::Float};
    column.isSearchable = parts.base == "double" && parts.scale < 0;
    if (parts.base == "float") {
        limitToSingle(column);
    }
    column.refusal = [narrower = column.refusal, scale = parts.scale](Value value) -> const char* {
        if (!std::isfinite(value.real())) {
            return "is not a finite number";
        }
        if (scale >= 0 && QByteArray::number(value.real(), 'f', scale).toDouble() != value.real()) {
            return "would be rounded";
        }
        return narrower ? narrower(value) : nullptr;
    };
}

void makeInstant(TableColumn& column, int digits) {
    column.type = {Kind::TimestampTz};
    limitFraction(column, digits);
    column.refusal = [fraction = column.refusal](Value value) -> const char* {
        if (value.integer() < microsPerSecond ||
            value.integer() / microsPerSecond > std::numeric_limits<std::int32_t>::max()) {
            return "is out of its range, 1970 to 2038";
        }
        return fraction ? fraction(value) : nullptr;
    };
}

/// The server reads "1030" and "10:30 pm" in ways of its own, and drops digits without a word.
void makeTime(TableColumn& column, int digits) {
    column.refusal = [digits](Value value) -> const char* {
        static const QRegularExpression form(R"(\A-?\d{1,3}:\d\d(?::\d\d(?:\.(\d*?)0*)?)?\z)");
        const auto match = form.match(QString::fromUtf8(value.text()));
        return !match.hasMatch() ? "is not a time" : match.capturedLength(1) > digits ? "would be rounded" : nullptr;
    };
}

/// The server would take "2" for the second member, and "A" for "a".
void limitToMembers(TableColumn& column) {
    static const QRegularExpression literal("'((?:[^']|'')*)'");
    std::set<std::string, std::less<>> members;
    for (const auto& match : literal.globalMatch(QString::fromStdString(column.declared))) {
        members.insert(match.captured(1).replace("''", "'").replace(R"(\\)", R"(\)").toStdString());
    }
    column.refusal = [members](Value value) { return members.contains(value.text()) ? nullptr : "is none of these"; };
}

/// What a text or a blob holds, in bytes.
std::size_t capacityOf(std::string_view base) {
    const int bits = base.starts_with("tiny")     ? 8
                     : base.starts_with("medium") ? 24
                     : base.starts_with("long")   ? 32
                                                  : 16;
    return (std::size_t{1} << bits) - 1;
}

void makeBytes(TableColumn& column, const Declaration& parts) {
    makeBinary(column);
    const std::size_t most = parts.base.ends_with("blob") ? capacityOf(parts.base) : parts.width;
    column.refusal = [most, isFixed = parts.base == "binary"](Value value) {
        const std::size_t bytes = value.text().size() / 2 - 1;
        return bytes > most ? "is too long" : isFixed && bytes < most ? "would be padded with zeros" : nullptr;
    };
}

void makePassing(TableColumn& column, const Declaration& parts) {
    static const std::set<std::string_view> shapes{"geometry",     "point",          "linestring",
                                                   "polygon",      "multipoint",     "multilinestring",
                                                   "multipolygon", "geomcollection", "geometrycollection"};
    // A set's members are not kept, since one of them could look like the name of a type.
    column.native = std::string(dialect) + (parts.base == "set" ? "text" : column.declared);
    column.isSearchable = false;
    if (parts.base == "uuid") {
        makeUuid(column);
    } else if (parts.base == "time") {
        makeTime(column, std::max(parts.width, 0));
    } else if (parts.base.ends_with("blob") || parts.base.ends_with("binary")) {
        makeBytes(column, parts);
    } else if (shapes.contains(parts.base)) {
        column.native = std::string(dialect) + "longblob";
        makeBinary(column);
    }
}

std::string typeFor(const Field& field, bool isKey, bool isMariaDb) {
    switch (field.type.kind) {
    case Kind::Integer:
        return "bigint";
    case Kind::Decimal:
        return field.type.isFreeDecimal() ? "decimal(65,30)"
                                          : fmt::format("decimal({},{})", field.type.precision, field.type.scale);
    case Kind::Float:
        return "double";
    case Kind::Boolean:
        return "tinyint(1)";
    case Kind::Date:
        return "date";
    case Kind::Timestamp:
        return "datetime(6)";
    case Kind::TimestampTz:
        return "timestamp(6)";
    default:
        break;
    }
    std::string own = field.native.starts_with(dialect) ? field.native.substr(dialect.size()) : "";
    const bool fitsKey = !own.ends_with("blob") && own != "text" && own != "json";
    const bool isKnown = isMariaDb || (own != "uuid" && !own.starts_with("inet"));
    if (!own.empty() && isKnown && (fitsKey || !isKey)) {
        return own;
    }
    // Three such keys fit in one index.
    if (isBinary(field.native)) {
        return isKey ? "varbinary(255)" : "longblob";
    }
    return !isKey      ? "longtext character set utf8mb4"
           : isMariaDb ? "varchar(255) collate utf8mb4_nopad_bin"
                       : "varchar(255) collate utf8mb4_0900_bin";
}

} // namespace

TableColumn mysqlColumn(std::string name, std::string declared) {
    static const std::map<std::string_view, int> integerBits{
        {"tinyint", 8}, {"smallint", 16}, {"mediumint", 24}, {"int", 32}, {"bigint", wordBits}};
    const Declaration parts = parse(declared);
    const std::string& base = parts.base;
    TableColumn column{
        .name = std::move(name), .type = {Kind::Text}, .declared = std::move(declared), .isSearchable = true};
    if ((base == "tinyint" || base == "bit") && parts.width == 1) {
        column.type = {Kind::Boolean};
    } else if (integerBits.contains(base)) {
        makeInteger(column, integerBits.at(base), parts.isUnsigned);
    } else if (base == "bit") {
        makeInteger(column, std::min(parts.width, wordBits), true);
    } else if (base == "year") {
        column.type = {Kind::Integer};
        limitRange(column, 1901, 2155);
    } else if (base == "decimal") {
        makeDecimal(column, parts);
    } else if (base == "float" || base == "double") {
        makeFloat(column, parts);
    } else if (base == "date") {
        column.type = {Kind::Date};
    } else if (base == "datetime") {
        column.type = {Kind::Timestamp};
        limitFraction(column, std::max(parts.width, 0));
    } else if (base == "timestamp") {
        makeInstant(column, std::max(parts.width, 0));
    } else if (base == "varchar" || base == "char") {
        limitCharacters(column, parts.width);
        if (base == "char") {
            column.setPadded(std::max(parts.width, 1));
        }
    } else if (base.ends_with("text")) {
        column.refusal = [most = capacityOf(base)](Value value) {
            return value.text().size() > most ? "is too long" : nullptr;
        };
    } else if (base == "enum") {
        limitToMembers(column);
    } else {
        makePassing(column, parts);
    }
    return column;
}

TableColumn mysqlColumnFor(const Field& field, bool isKey, bool isMariaDb) {
    return mysqlColumn(field.name, typeFor(field, isKey, isMariaDb));
}

std::optional<std::string> mysqlIndexPrefix(const TableColumn& column) {
    constexpr int most = 60;
    const Declaration parts = parse(column.declared);
    if (parts.base.ends_with("text") || parts.base.ends_with("blob") ||
        (column.type.isTextual() && parts.width > most)) {
        return fmt::format("({})", most);
    }
    return parts.base == "json" || column.native.ends_with("blob") ? std::nullopt : std::optional<std::string>("");
}

} // namespace mw
