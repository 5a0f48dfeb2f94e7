#include "core/engine/job_tests/saved_rows.h"

#include "core/base/text.h"
#include "core/db/database.h"
#include "core/store/packed.h"
#include "core/values/print.h"

#include <QString>

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

using Fill = TableColumn::Fill;

Setting textOrNull(const std::optional<std::string>& text) {
    return text ? Setting(*text) : Setting();
}

Setting describeColumn(const TableColumn& column, Database& database) {
    Setting saved = Setting::object({{"name", column.name}, {"type", column.type.name()}});
    if (column.notNull) {
        saved.set("not_null", Setting::boolean(true));
    }
    if (column.paddedTo > 0) {
        saved.set("padded_to", Setting::integer(column.paddedTo));
    }
    if (column.fill == Fill::Constant) {
        saved.set("default", textOrNull(database.rowsOf("SELECT " + column.defaultSql)[0][0]));
    } else if (column.fill != Fill::Null) {
        saved.set("filled", column.fill == Fill::Counter    ? "counter"
                            : column.fill == Fill::Computed ? "computed"
                                                            : "other");
    }
    return saved;
}

TableColumn columnFor(const Setting& saved) {
    TableColumn column{saved["name"].text(), parseType(saved["type"].text()).value_or(Type())};
    column.declared = column.type == Type() ? "" : column.type.name();
    column.notNull = saved["not_null"].isTrue();
    if (const int width = QString::fromStdString(saved["padded_to"].text()).toInt(); width > 0) {
        column.setPadded(width);
    }
    column.defaultSql = quotedWith('\'', saved["default"].text());
    const Setting& filled = saved["filled"];
    column.fill = saved["default"].isText() ? Fill::Constant
                  : filled == "counter"     ? Fill::Counter
                  : filled == "computed"    ? Fill::Computed
                  : filled.isNull()         ? Fill::Null
                                            : Fill::Other;
    return column;
}

} // namespace

void failOnTestSize(const std::string& whose) {
    throw Failure(
        fmt::format("{} is too large for a test, which holds {} rows of each input and 16 MB. Try the job on a "
                    "small sample, as through a parameter or an environment.",
                    whose, grouped(mostTestRows)));
}

void appendRows(Setting& rows, const Batch& batch, std::span<const Type> types, const std::string& whose) {
    if (rows.items().size() + batch.rows > mostTestRows) {
        failOnTestSize(whose);
    }
    for (std::size_t row = 0; row < batch.rows; ++row) {
        std::vector<Setting> cells;
        for (std::size_t column = 0; column < types.size(); ++column) {
            const Value value = batch.columns[column][row];
            cells.push_back(value.isNull() ? Setting() : print(value, types[column]));
        }
        rows.append(Setting::list(std::move(cells)));
    }
}

Setting describeTable(const Table& table, Database& database, const Spool* rows, const std::string& whose) {
    Setting columns = Setting::list();
    for (const TableColumn& column : table.columns) {
        columns.append(describeColumn(column, database));
    }
    Setting keys = Setting::list();
    for (const TableIndex& index : table.indexes) {
        if (index.isUnique && !index.columns.empty()) {
            keys.append(Setting::object({{index.isPrimary ? "primary" : "unique",
                                          Setting::list({index.columns.begin(), index.columns.end()})}}));
        }
    }
    Setting saved = Setting::list();
    for (std::size_t page = 0; rows != nullptr && page < rows->pages(); ++page) {
        appendRows(saved, rows->read(page), rows->types(), whose);
    }
    return Setting::object(
        {{"columns", columns}, {"keys", keys}, {"counter", Setting::integer(table.counter)}, {"rows", saved}});
}

StandIn standInFor(const Setting& description) {
    Table table{.counter = QString::fromStdString(description["counter"].text()).toLongLong()};
    std::ranges::transform(description["columns"].items(), std::back_inserter(table.columns), columnFor);
    for (const Setting& key : description["keys"].items()) {
        TableIndex& index = table.indexes.emplace_back(TableIndex{.isUnique = true, .isPrimary = key.has("primary")});
        for (const Setting& name : key[index.isPrimary ? "primary" : "unique"].items()) {
            if (!table.schema().find(name.text())) {
                throw Failure("A key has the unknown column " + quote(name.text()) + ". Correct the test's file.");
            }
            index.columns.push_back(name.text());
        }
    }
    const auto rows = std::make_shared<Spool>(std::vector<Type>(table.columns.size()));
    constexpr std::size_t pageRows = 4096;
    SpoolFiller filler(*rows, pageRows);
    for (const Setting& row : description["rows"].items()) {
        if (row.items().size() != table.columns.size()) {
            throw Failure(fmt::format("A row has {} for {}. Correct the test's file.",
                                      counted(std::ssize(row.items()), "value"),
                                      counted(std::ssize(table.columns), "column")));
        }
        Arena arena;
        std::string bytes;
        for (const Setting& cell : row.items()) {
            packed::appendCell(bytes, cell.isNull() ? Value() : arena.text(cell.text()), {});
        }
        filler.add(bytes);
    }
    filler.finish();
    return {std::move(table), rows,
            description["mark"].isText() ? std::optional(description["mark"].text()) : std::nullopt};
}

} // namespace mw
