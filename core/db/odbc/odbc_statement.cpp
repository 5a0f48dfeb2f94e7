#include "core/db/odbc/odbc_statement.h"

#include "core/base/limits.h"
#include "core/base/text.h"

#include <QStringDecoder>

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

static_assert(sizeof(SQLWCHAR) == sizeof(char16_t));

/// Unlike fromUtf8, it keeps a byte-order mark at the start.
std::string asUtf16(std::string_view text) {
    QStringDecoder decoder(QStringDecoder::Utf8, QStringDecoder::Flag::ConvertInitialBom);
    const QString units = decoder(QByteArrayView(text));
    return {reinterpret_cast<const char*>(units.utf16()), units.size() * sizeof(char16_t)};
}

bool isAscii(const std::optional<std::string>& text) {
    return !text || std::ranges::all_of(*text, [](unsigned char byte) { return byte < 0x80; });
}

/// Every driver prints a float, but not all of them with enough digits.
SQLSMALLINT formFor(const OdbcColumn& column) {
    constexpr SQLSMALLINT sqlServerUserType = -151;
    switch (column.type) {
    case sqlServerUserType:
    case SQL_BINARY:
    case SQL_VARBINARY:
    case SQL_LONGVARBINARY:
        return SQL_C_BINARY;
    case SQL_REAL:
        return SQL_C_FLOAT;
    case SQL_FLOAT:
    case SQL_DOUBLE:
        return SQL_C_DOUBLE;
    default:
        return SQL_C_WCHAR;
    }
}

template <typename Real>
std::string printed(std::string_view bytes) {
    Real real = 0;
    std::memcpy(&real, bytes.data(), sizeof real);
    return fmt::format("{}", real);
}

} // namespace

OdbcStatement::OdbcStatement(OdbcSession& session) : session_(session) {
    session_.check(SQLAllocHandle(SQL_HANDLE_STMT, session_.handle(), &handle_), SQL_HANDLE_DBC, session_.handle());
}

OdbcStatement::~OdbcStatement() {
    SQLFreeHandle(SQL_HANDLE_STMT, handle_);
}

void OdbcStatement::bind(const OdbcValues& values, bool areBytes) {
    if (bound_.empty() && values.size() > 1) {
        statuses_.assign(values.size(), SQL_PARAM_UNUSED);
        check(SQLSetStmtAttrW(handle_, SQL_ATTR_PARAMSET_SIZE, asPointer(values.size()), 0));
        check(SQLSetStmtAttrW(handle_, SQL_ATTR_PARAM_STATUS_PTR, statuses_.data(), 0));
    }
    Bound& bound = bound_.emplace_back();
    std::vector<std::string> encoded;
    std::size_t width = sizeof(SQLWCHAR);
    for (const auto& value : values) {
        encoded.push_back(!value ? "" : areBytes ? *value : asUtf16(*value));
        bound.lengths.push_back(value ? static_cast<SQLLEN>(encoded.back().size()) : SQL_NULL_DATA);
        width = std::max(width, encoded.back().size());
    }
    for (std::string& bytes : encoded) {
        bytes.resize(width);
        bound.bytes += bytes;
    }
    // Beside a national string, a server converts a plain column and gives up its index.
    const bool isPlain = !areBytes && std::ranges::all_of(values, isAscii);
    constexpr std::size_t longestShort = 2000;
    const std::size_t size = areBytes ? width : width / sizeof(SQLWCHAR);
    const SQLSMALLINT shortType = areBytes ? SQL_VARBINARY : isPlain ? SQL_VARCHAR : SQL_WVARCHAR;
    const SQLSMALLINT longType = areBytes ? SQL_LONGVARBINARY : isPlain ? SQL_LONGVARCHAR : SQL_WLONGVARCHAR;
    check(SQLBindParameter(handle_, static_cast<SQLUSMALLINT>(bound_.size()), SQL_PARAM_INPUT,
                           areBytes ? SQL_C_BINARY : SQL_C_WCHAR, size > longestShort ? longType : shortType,
                           std::max(size, longestShort), 0, bound.bytes.data(), static_cast<SQLLEN>(width),
                           bound.lengths.data()));
}

void OdbcStatement::prepare(const std::string& sql) {
    const QString text = QString::fromStdString(sql);
    await([&] { return SQLPrepareW(handle_, wide(text), SQL_NTS); });
}

void OdbcStatement::run(const std::string& sql) {
    const QString text = QString::fromStdString(sql);
    foundNothing_ = await([&] { return SQLExecDirectW(handle_, wide(text), SQL_NTS); }) == SQL_NO_DATA;
    checkSets();
}

void OdbcStatement::call(const std::function<SQLRETURN(SQLHSTMT)>& function) {
    await([&] { return function(handle_); });
}

std::optional<std::size_t> OdbcStatement::refusedSet() const {
    const auto found = std::ranges::find(statuses_, SQL_PARAM_ERROR);
    return found != statuses_.end() ? std::optional<std::size_t>(found - statuses_.begin()) : std::nullopt;
}

/// To ODBC, a statement that fails for some of its sets of values is a success.
void OdbcStatement::checkSets() const {
    if (refusedSet()) {
        session_.fail(SQL_HANDLE_STMT, handle_);
    }
}

std::int64_t OdbcStatement::finish() {
    std::int64_t matched = 0;
    for (bool hasMore = !foundNothing_; hasMore;) {
        SQLLEN count = 0;
        check(SQLRowCount(handle_, &count));
        // A trigger's counts come before the statement's own; sets of values may each have one.
        matched = count < 0 ? matched : count + (statuses_.empty() ? 0 : matched);
        hasMore = await([&] { return SQLMoreResults(handle_); }) != SQL_NO_DATA;
        checkSets();
    }
    if (!foundNothing_ && std::ranges::count(statuses_, SQL_PARAM_UNUSED) > 0) {
        session_.fail(SQL_HANDLE_STMT, handle_);
    }
    return matched;
}

std::vector<OdbcColumn> OdbcStatement::columns() {
    SQLSMALLINT count = 0;
    await([&] { return SQLNumResultCols(handle_, &count); });
    std::vector<OdbcColumn> columns(count);
    SQLUSMALLINT place = 0;
    for (OdbcColumn& column : columns) {
        std::array<char16_t, 1024> text{};
        auto* const units = reinterpret_cast<SQLWCHAR*>(text.data());
        SQLULEN size = 0;
        SQLSMALLINT scale = 0;
        check(SQLDescribeColW(handle_, ++place, units, text.size(), nullptr, &column.type, &size, &scale, nullptr));
        column.name = QString::fromUtf16(text.data()).toStdString();
        column.size = static_cast<std::int64_t>(size);
        column.scale = scale;
        text = {};
        check(SQLColAttributeW(handle_, place, SQL_DESC_TYPE_NAME, units, text.size(), nullptr, nullptr));
        column.typeName = QString::fromUtf16(text.data()).toLower().toStdString();
    }
    return columns;
}

/// A long value comes in pieces. Each piece of text ends in a zero that is no part of it.
std::optional<std::string_view> OdbcStatement::bytesAt(SQLUSMALLINT place, SQLSMALLINT form) {
    constexpr std::size_t leastRoom = 4096;
    const std::size_t closer = form == SQL_C_WCHAR ? sizeof(SQLWCHAR) : 0;
    for (std::size_t size = 0, wanted = leastRoom;;) {
        if (wanted > 2 * limits::rowBytes + leastRoom) {
            throw Failure(fmt::format("A value of {} is longer than the {} MB that a row may have. Leave it out.",
                                      quote(columns_[place - 1].name), limits::rowBytes / limits::megabyte));
        }
        buffer_.resize(std::max(buffer_.size(), wanted + wanted % 2));
        const std::size_t room = buffer_.size() - size;
        SQLLEN left = 0;
        if (check(SQLGetData(handle_, place, form, &buffer_[size], static_cast<SQLLEN>(room), &left)) == SQL_NO_DATA) {
            return std::string_view(buffer_.data(), size);
        }
        if (left == SQL_NULL_DATA) {
            return std::nullopt;
        }
        if (left != SQL_NO_TOTAL && left + closer <= room) {
            return std::string_view(buffer_.data(), size + left);
        }
        wanted = left == SQL_NO_TOTAL ? 2 * buffer_.size() : size + left + closer;
        size += room - closer;
    }
}

Value OdbcStatement::valueAt(SQLUSMALLINT place, Arena& arena) {
    const OdbcColumn& column = columns_[place - 1];
    const SQLSMALLINT form = formFor(column);
    const auto bytes = bytesAt(place, form);
    if (!bytes) {
        return {};
    }
    if (form != SQL_C_WCHAR) {
        return arena.text(form == SQL_C_BINARY  ? "\\x" + QByteArrayView(*bytes).toByteArray().toHex().toStdString()
                          : form == SQL_C_FLOAT ? printed<float>(*bytes)
                                                : printed<double>(*bytes));
    }
    const QStringView units(reinterpret_cast<const char16_t*>(bytes->data()), bytes->size() / sizeof(char16_t));
    if (!units.isValidUtf16()) {
        throw Failure(fmt::format("A value of {} has half a character. Correct it, or read the column as binary.",
                                  quote(column.name)));
    }
    const QByteArray text = units.toUtf8();
    const Value value = arena.text({text.constData(), static_cast<std::size_t>(text.size())});
    return column.type == SQL_CHAR || column.type == SQL_WCHAR ? withoutPadding(value) : value;
}

Batch OdbcStatement::fetch(std::size_t mostRows) {
    if (columns_.empty()) {
        columns_ = columns();
    }
    Batch batch;
    Arena& arena = batch.newArena();
    Value* const cells = arena.column(columns_.size() * mostRows);
    for (std::size_t bytes = 0; batch.rows < mostRows && bytes < limits::megabyte && !atEnd_; ++batch.rows) {
        atEnd_ = await([&] { return SQLFetch(handle_); }) == SQL_NO_DATA;
        if (atEnd_) {
            // An error that cut the rows short may come after them.
            await([&] { return SQLMoreResults(handle_); });
            break;
        }
        for (std::size_t column = 0; column < columns_.size(); ++column) {
            const Value value = cells[column * mostRows + batch.rows] =
                valueAt(static_cast<SQLUSMALLINT>(column + 1), arena);
            bytes += value.isNull() ? 0 : value.text().size();
        }
    }
    for (std::size_t column = 0; batch.rows > 0 && column < columns_.size(); ++column) {
        batch.columns.push_back(cells + column * mostRows);
    }
    return batch;
}

} // namespace mw
