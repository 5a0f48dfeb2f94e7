#include "core/db/trino/trino_session.h"

#include "core/base/text.h"
#include "core/db/trino/trino_types.h"

#include <QRegularExpression>
#include <QUuid>

#include <fmt/core.h>

namespace mw {

TrinoSession::TrinoSession(ConnectionSettings settings, std::stop_token stop)
    : settings_(std::move(settings)), stop_(std::move(stop)), defaults_(TrinoName::ofDatabase(settings_.database)) {}

TrinoLink& TrinoSession::link() {
    if (!link_) {
        link_ = std::make_unique<TrinoLink>(settings_, stop_);
    }
    return *link_;
}

TrinoName TrinoSession::resolve(const std::string& name) const {
    TrinoName full = TrinoName::parse(name, defaults_);
    if (full.catalog.empty() || full.schema.empty()) {
        failJob(fmt::format("Nothing says in which catalog and schema {} is. Set the database of {} to catalog.schema, "
                            "or write catalog.schema.table.",
                            quote(name), quote(settings_.name)));
    }
    return full;
}

std::string TrinoSession::version() {
    return "Trino " + rowsOf("SELECT version()").at(0).at(0).value_or("");
}

TableColumn TrinoSession::columnFor(const Field& field, bool /*isKey*/) {
    return trinoColumn(field.name, trinoTypeFor(field));
}

std::vector<std::string> TrinoSession::tableNames() {
    std::vector<std::string> names;
    if (defaults_.catalog.empty()) {
        return names;
    }
    const auto spelt = [&](const std::string& part) {
        return part.find_first_of(".\"") == std::string::npos ? part : quoted(part);
    };
    for (const auto& row :
         rowsOf(fmt::format("SELECT table_schema, table_name FROM {}.information_schema.tables WHERE table_schema <> "
                            "'information_schema' AND NOT regexp_like(table_name, '{}') ORDER BY 1, 2",
                            quoted(defaults_.catalog), trinoWorkPrefix))) {
        names.push_back((row[0] == defaults_.schema ? "" : spelt(*row[0]) + '.') + spelt(*row[1]));
    }
    return names;
}

Table TrinoSession::table(const std::string& name) {
    const TrinoName full = resolve(name);
    Table table{.name = name, .sql = full.sql(), .schemaPrefix = full.schemaSql() + '.'};
    const auto rowsAbout = [&](const char* view) {
        return Statement(
                   fmt::format(" FROM {}.information_schema.{} WHERE table_schema = ", quoted(full.catalog), view))
               << textValue(full.schema) << " AND table_name = " << textValue(full.table);
    };
    Statement query = "SELECT column_name, data_type, is_nullable, ordinal_position";
    query.append(rowsAbout("columns")) << " UNION ALL SELECT NULL, NULL, NULL, 0";
    for (const auto& row : rowsOf(query.append(rowsAbout("views")) << " ORDER BY 4")) {
        if (row[0]) {
            table.columns.emplace_back(trinoColumn(*row[0], row[1].value_or(""))).notNull = row[2] == "NO";
        } else {
            table.whyUnwritable = viewIsUnwritable;
        }
    }
    table.exists = !table.columns.empty();
    return table;
}

/// Trino shows no identity of a table, so one is put at the end of its comment.
std::string TrinoSession::incarnation(const Table& table, bool forWriting) {
    if (const auto given = incarnations_.find(table.sql); given != incarnations_.end()) {
        return given->second;
    }
    static const QRegularExpression tag(R"(\[mapwright \w+\])");
    const TrinoName name = resolve(table.sql);
    const std::string comment = commentOn(*this, name).value_or("");
    std::string found = tag.match(QString::fromStdString(comment)).captured().toStdString();
    if (found.empty() && forWriting) {
        found = "[mapwright " + QUuid::createUuid().toString(QUuid::Id128).left(12).toStdString() + ']';
        execute(settingComment(name, comment.empty() ? found : comment + ' ' + found));
        incarnations_[table.sql] = found;
    }
    return found;
}

void TrinoSession::insert(const Table& table, const RowSet& rows, const Progress& progress) {
    link().insert(fmt::format("{} ({})", table.sql, columnList(table, rows.columns)), table, rows, progress);
}

std::int64_t TrinoSession::update(const Table& /*table*/, const RowSet& /*rows*/, const Progress& /*progress*/) {
    throw std::logic_error("A table on Trino changes only by SQL.");
}

void TrinoSession::remove(const Table& table, const RowSet& rows, const Progress& progress) {
    update(table, rows, progress);
}

} // namespace mw
