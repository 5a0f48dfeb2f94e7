#include "core/db/mysql/mysql_cursor.h"

#include "core/base/limits.h"
#include "core/db/mysql/mysql_types.h"

#include <QByteArray>

#include <fmt/core.h>
#include <mysql.h>

#include <algorithm>
#include <map>

namespace mw {
namespace {

std::span<const MYSQL_FIELD> fieldsOf(MYSQL_STMT* statement) {
    return {mariadb_stmt_fetch_fields(statement), mysql_stmt_field_count(statement)};
}

bool holdsBytes(const MYSQL_FIELD& field) {
    constexpr unsigned binaryCharacterSet = 63;
    const bool isString = field.type == MYSQL_TYPE_VARCHAR || field.type >= MYSQL_TYPE_TINY_BLOB;
    return isString && field.charsetnr == binaryCharacterSet && field.length > 0;
}

std::string stringDeclaration(const MYSQL_FIELD& field) {
    MARIADB_CONST_STRING name{};
    if (holdsBytes(field)) {
        return "longblob";
    }
    mariadb_field_attr(&name, &field, MARIADB_FIELD_ATTR_DATA_TYPE_NAME);
    return name.length > 0 ? std::string(name.str, name.length) : "longtext";
}

std::string declarationOf(const MYSQL_FIELD& field) {
    static const std::map<enum_field_types, const char*> plain{
        {MYSQL_TYPE_SHORT, "smallint"}, {MYSQL_TYPE_INT24, "mediumint"},       {MYSQL_TYPE_LONG, "int"},
        {MYSQL_TYPE_YEAR, "year"},      {MYSQL_TYPE_LONGLONG, "bigint"},       {MYSQL_TYPE_FLOAT, "float"},
        {MYSQL_TYPE_DOUBLE, "double"},  {MYSQL_TYPE_DATETIME, "datetime(6)"},  {MYSQL_TYPE_DATE, "date"},
        {MYSQL_TYPE_JSON, "json"},      {MYSQL_TYPE_TIMESTAMP, "timestamp(6)"}};
    const bool isUnsigned = (field.flags & UNSIGNED_FLAG) != 0;
    switch (field.type) {
    case MYSQL_TYPE_TINY:
        return fmt::format("tinyint({})", field.length);
    case MYSQL_TYPE_BIT:
        return fmt::format("bit({})", field.length);
    case MYSQL_TYPE_TIME:
        return fmt::format("time({})", std::min(field.decimals, 6U));
    case MYSQL_TYPE_DECIMAL:
    case MYSQL_TYPE_NEWDECIMAL: {
        // The length has room for a sign and a point.
        const unsigned long digits = field.length - (isUnsigned ? 0 : 1) - (field.decimals > 0 ? 1 : 0);
        return fmt::format("decimal({},{})", std::clamp(digits, std::max<unsigned long>(field.decimals, 1), 65UL),
                           field.decimals);
    }
    default:
        return plain.contains(field.type)
                   ? plain.at(field.type) + std::string(isUnsigned && IS_NUM(field.type) ? " unsigned" : "")
                   : stringDeclaration(field);
    }
}

template <typename Real>
std::string shortest(const std::string& bytes) {
    Real real{};
    std::memcpy(&real, bytes.data(), sizeof real);
    return fmt::format("{}", real);
}

/// A stored bit(n) comes as its bytes, but one that an expression has made comes as digits.
std::string numberOfBits(const MYSQL_FIELD& field, std::string_view bytes) {
    if (field.org_table_length == 0 && (field.flags & BINARY_FLAG) != 0) {
        return std::string(bytes);
    }
    std::uint64_t number = 0;
    for (const unsigned char byte : bytes) {
        number = number << 8U | byte;
    }
    return std::to_string(number);
}

class MysqlCursor : public Cursor {
public:
    MysqlCursor(MysqlSession& session, const Statement& query)
        : session_(session), statement_(session.start(query)), fields_(fieldsOf(statement_.get())),
          slots_(fields_.size()), binds_(fields_.size()), atEnd_(fields_.empty()) {
        for (std::size_t column = 0; column < fields_.size(); ++column) {
            const enum_field_types type = fields_[column].type;
            binds_[column].buffer_type =
                type == MYSQL_TYPE_FLOAT || type == MYSQL_TYPE_DOUBLE ? type : MYSQL_TYPE_STRING;
            binds_[column].length = &slots_[column].size;
            binds_[column].is_null = &slots_[column].isNull;
            makeRoom(column, 256);
        }
        bind();
    }

    ~MysqlCursor() override {
        if (!atEnd_) {
            session_.abandon(std::move(statement_));
        }
    }

    Batch fetch(std::size_t mostRows) override {
        Batch batch;
        Arena& arena = batch.newArena();
        Value* cells = nullptr;
        for (std::size_t bytes = 0; batch.rows < mostRows && bytes < limits::megabyte && next(); ++batch.rows) {
            cells = cells != nullptr ? cells : arena.column(fields_.size() * mostRows);
            for (std::size_t column = 0; column < fields_.size(); ++column) {
                const bool isNull = slots_[column].isNull != 0;
                cells[column * mostRows + batch.rows] = isNull ? Value() : textOf(column, arena);
                bytes += isNull ? 0 : slots_[column].size;
            }
        }
        for (std::size_t column = 0; batch.rows > 0 && column < fields_.size(); ++column) {
            batch.columns.push_back(cells + column * mostRows);
        }
        return batch;
    }

private:
    struct Slot {
        std::string bytes;
        unsigned long size = 0;
        my_bool isNull = 0;

        bool isCut() const { return isNull == 0 && size > bytes.size(); }
    };

    void makeRoom(std::size_t column, std::size_t size) {
        slots_[column].bytes.resize(size);
        binds_[column].buffer = slots_[column].bytes.data();
        binds_[column].buffer_length = size;
    }

    void bind() {
        if (!binds_.empty() && mysql_stmt_bind_result(statement_.get(), binds_.data()) != 0) {
            session_.fail(statement_.get());
        }
    }

    bool next() {
        if (atEnd_) {
            return false;
        }
        const int status = mysql_stmt_fetch(statement_.get());
        atEnd_ = status != 0 && status != MYSQL_DATA_TRUNCATED;
        if (status == MYSQL_NO_DATA) {
            session_.finish(statement_.get());
            return false;
        }
        if (atEnd_) {
            session_.fail(statement_.get());
        }
        if (std::ranges::any_of(slots_, &Slot::isCut)) {
            fetchLongValues();
        }
        return true;
    }

    void fetchLongValues() {
        for (unsigned column = 0; column < slots_.size(); ++column) {
            if (const Slot& slot = slots_[column]; slot.isCut()) {
                makeRoom(column, slot.size + slot.size / 2);
                if (mysql_stmt_fetch_column(statement_.get(), &binds_[column], column, 0) != 0) {
                    session_.fail(statement_.get());
                }
            }
        }
        // Only now, since it makes the library forget the row.
        bind();
    }

    Value textOf(std::size_t column, Arena& arena) const {
        const MYSQL_FIELD& field = fields_[column];
        const Slot& slot = slots_[column];
        const std::string_view text(slot.bytes.data(), slot.size);
        switch (field.type) {
        case MYSQL_TYPE_FLOAT:
            return arena.text(shortest<float>(slot.bytes));
        case MYSQL_TYPE_DOUBLE:
            return arena.text(shortest<double>(slot.bytes));
        case MYSQL_TYPE_BIT:
            return arena.text(numberOfBits(field, text));
        case MYSQL_TYPE_TIMESTAMP:
            return arena.text(std::string(text) + "+00");
        default:
            return holdsBytes(field) ? arena.text("\\x" + QByteArrayView(text).toByteArray().toHex().toStdString())
                                     : arena.text(text);
        }
    }

    MysqlSession& session_;
    MysqlStatement statement_;
    std::span<const MYSQL_FIELD> fields_;
    std::vector<Slot> slots_;
    std::vector<MYSQL_BIND> binds_;
    bool atEnd_;
};

} // namespace

std::vector<TableColumn> describeMysqlQuery(MysqlSession& session, const Statement& query) {
    const MysqlStatement statement = session.prepare(query);
    std::vector<TableColumn> columns;
    for (const MYSQL_FIELD& field : fieldsOf(statement.get())) {
        columns.push_back(mysqlColumn(field.name, declarationOf(field)));
        // The column's own character set, on which that depends, does not show here.
        columns.back().isSearchable = columns.back().isSearchable && !columns.back().type.isTextual();
    }
    return columns;
}

std::unique_ptr<Cursor> readMysqlQuery(MysqlSession& session, const Statement& query) {
    return std::make_unique<MysqlCursor>(session, query);
}

} // namespace mw
