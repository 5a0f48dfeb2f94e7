#include "core/nodes/targets/target_table.h"

#include "core/base/text.h"
#include "core/nodes/shared/pairs.h"
#include "core/nodes/shared/settings.h"
#include "core/nodes/sources/table_reader.h"
#include "core/values/print.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {

using Fill = TableColumn::Fill;

std::vector<OutputSpec> targetOutputs() {
    return {{defaultPort},
            {.name = "table", .isOfTable = true},
            {.name = "changes", .isOfTable = true},
            {rejectedPort},
            {.name = "compared", .isOfTable = true}};
}

std::shared_ptr<const ColumnLimits> limitsOf(const TableColumn& column) {
    ColumnLimits limits = column.limits;
    limits.subject = fmt::format("the table's {} is {}", printable(column.name), column.declared);
    return std::make_shared<const ColumnLimits>(std::move(limits));
}

SettingSpecs tableSettings() {
    return {connectionSetting(),
            {.name = "table",
             .label = "Table",
             .kind = SettingKind::Table,
             .help = "The table to write. A missing one is created, with its unique key.",
             .required = true}};
}

SettingSpec sequenceSetting() {
    return {.name = "sequence",
            .label = "Draw keys from",
            .help = "A sequence of the database that gives the new keys. A preview's keys are then provisional.",
            .group = "Sequence"};
}

SettingSpecs aroundSettings() {
    constexpr const char* group = "Before and after writing";
    return {{.name = "add_columns",
             .label = "Add missing columns",
             .kind = SettingKind::Boolean,
             .help = "The load adds mapped columns that the table lacks.",
             .fallback = Setting::boolean(false),
             .group = group},
            {.name = "pre_sql",
             .label = "SQL before",
             .kind = SettingKind::Statements,
             .help = "Statements run in the load's transaction, after all reading and just before the writes.",
             .group = group},
            {.name = "post_sql",
             .label = "SQL after",
             .kind = SettingKind::Statements,
             .help = "Statements run in the load's transaction, just after the writes.",
             .group = group}};
}

TargetTable::TargetTable(Binder& binder) : binder_(binder), database_(*binder.connection().database) {
    table_ = tableOf(binder, database_);
    binder.planned().table = std::make_shared<Table>(table_);
    identity_ = binder.connection().identity + '\n' + folded(table_.sql);
    binder.planned().destination = binder.text("connection") + '.' + table_.name;
    binder.planned().database = &database_;
    if (!table_.whyUnwritable.empty()) {
        binder.fault("table", fmt::format("The table {} {}.", quote(table_.name), table_.whyUnwritable));
    }
    if (const auto earlier = binder.destinations().tables.find(identity_);
        earlier != binder.destinations().tables.end()) {
        if (!binder.follows(earlier->second.node)) {
            binder.fault("table",
                         fmt::format("{} writes {} too, and neither comes first. Wire one of them after the other.",
                                     quote(earlier->second.node), quote(table_.name)));
        }
        table_ = earlier->second.table;
        upstreamRows_ = earlier->second.rows;
    }
    isNew_ = binder.outline().createsTable = !table_.exists;
    storedWidth_ = table_.columns.size();
    binder.outline().sides[Side::Own] = table_.schema();
}

void TargetTable::reserve(const std::vector<std::string>& names) {
    for (const std::string& name : isNew_ ? names : std::vector<std::string>()) {
        if (!table_.schema().find(name)) {
            table_.columns.push_back({name});
        }
    }
}

std::optional<std::size_t> TargetTable::column(const Field& field, const std::string& setting) {
    auto named = std::ranges::find(table_.columns, field.name, &TableColumn::name);
    if (named == table_.columns.end()) {
        named = std::ranges::find_if(table_.columns, [&](const auto& each) { return sameName(each.name, field.name); });
    }
    auto found =
        named != table_.columns.end() ? std::optional<std::size_t>(named - table_.columns.begin()) : std::nullopt;
    if (trimmed(field.name).empty()) {
        binder_.fault(setting, "A column has no name. Give it one.");
        return std::nullopt;
    }
    if (!found && !isNew_ && !binder_.isOn("add_columns")) {
        const auto names = binder_.side(Side::Own).names();
        if (closest(field.name, names)) {
            return binder_.column(Side::Own, field.name, setting);
        }
        binder_.fault(setting,
                      fmt::format("The table has no column {}. Set add_columns to add it, or leave it out. {}",
                                  quote(field.name), suggestion(field.name, names)),
                      Fix{"Add it to the table with the next load", {}, {{"add_columns", Setting::boolean(true)}}});
        return std::nullopt;
    }
    if (!found) {
        found = table_.columns.size();
        table_.columns.emplace_back();
    }
    TableColumn& column = table_.columns[*found];
    if (std::ranges::count(used_, *found) > 0) {
        binder_.fault(setting, fmt::format("The table's column {} is written twice. Map it once.", quote(column.name)));
        return std::nullopt;
    }
    used_.push_back(*found);
    if (*found >= storedWidth_) {
        column =
            binder_.blaming(setting, [&] { return database_.columnFor(field, setting == "keys" || setting == "key"); });
    } else if (column.fill == Fill::Computed) {
        binder_.fault(setting, fmt::format("The database works out {} itself. Leave it out.", quote(column.name)));
    } else if (column.declared.empty() && !upstreamRows_) {
        // Such a column takes whatever it is given.
        column.type = field.type;
    }
    return found;
}

std::optional<ColumnUse> TargetTable::map(const Pair& pair, const std::string& setting,
                                          std::vector<std::size_t>& columns) {
    auto use = bindFrom(binder_, Side::Input, pair, setting);
    Field field = use ? use->from : Field();
    field.name = pair.to;
    const auto place = use ? column(field, setting) : std::nullopt;
    if (!place) {
        return std::nullopt;
    }
    const TableColumn& stored = table_.columns[*place];
    if (use->column && !isStorable(use->to, stored.type)) {
        binder_.fault(setting, fmt::format("{} is {}, and the table's {} is {}, which would change its meaning. Give "
                                           "it that type in its source's types, or map it elsewhere.",
                                           quote(pair.from), use->to.name(), quote(stored.name), stored.type.name()));
        return std::nullopt;
    }
    if (!useAs(binder_, *use, stored.type, setting)) {
        return std::nullopt;
    }
    use->normalise = stored.normalise;
    use->limits = limitsOf(stored);
    if (stored.refusal) {
        use->refusal = [stored, limits = use->limits](Value value) -> std::optional<std::string> {
            const char* why = stored.refusal(value);
            if (why == nullptr) {
                return std::nullopt;
            }
            return fmt::format("{}, and {} {}", limits->subject, quote(print(value, stored.type)), why);
        };
    }
    columns.push_back(*place);
    return use;
}

void TargetTable::mapAll(const std::vector<Pair>& pairs, const std::string& setting, std::vector<std::size_t>& columns,
                         Projection& input, Projection& storedSide) {
    for (const Pair& pair : pairs) {
        if (const auto use = map(pair, setting, columns)) {
            input.add(*use);
            storedSide.add(stored(columns.back()));
        }
    }
}

std::optional<std::size_t> TargetTable::ownColumn(const std::string& setting, Kind kind, Projection& storedSide) {
    const auto place = binder_.has(setting) ? column({binder_.setting(setting).text(), {kind}}, setting) : std::nullopt;
    if (place) {
        const ColumnUse use = stored(*place);
        const bool isWhole = use.to.kind == Kind::Integer || (use.to.precision > 0 && use.to.scale == 0);
        if (!isWhole && use.to.kind != kind) {
            binder_.fault(setting, fmt::format("{} is {}. Choose a column of the type {}.", quote(use.from.name),
                                               use.to.name(), Type{kind}.name()));
        }
        storedSide.add({use.column, use.from, {Kind::Integer}});
    }
    return place;
}

ColumnUse TargetTable::stored(std::size_t column) const {
    const Field field{table_.columns[column].name, table_.columns[column].type};
    return {column < storedWidth_ ? std::optional(column) : std::nullopt, field, field.type};
}

std::optional<KeySequence> TargetTable::sequence(bool hasGeneratedKey) {
    if (!binder_.has("sequence")) {
        return std::nullopt;
    }
    if (!hasGeneratedKey) {
        binder_.fault("sequence", "There is no numbered key to draw. Name its column, or remove this.");
    }
    const std::string name = binder_.text("sequence");
    return KeySequence{&database_, name, binder_.blaming("sequence", [&] { return database_.peek(name); })};
}

void TargetTable::require(std::size_t column, bool isRequired) {
    table_.columns[column].notNull = isNew_ ? isRequired : table_.columns[column].notNull;
}

void TargetTable::createKey(std::vector<std::size_t> columns, bool mayBeNull, std::optional<std::size_t> time) {
    if (!isNew_ || columns.empty()) {
        return;
    }
    if (time) {
        columns.push_back(*time);
    }
    TableIndex index{.isUnique = true, .isPrimary = !mayBeNull && table_.indexes.empty()};
    for (const std::size_t column : columns) {
        index.columns.push_back(table_.columns[column].name);
        require(column, !mayBeNull || column == time);
    }
    table_.indexes.push_back(std::move(index));
}

std::vector<Statement> TargetTable::statements(const std::string& setting) {
    std::vector<Statement> all;
    for (const Setting& sql : binder_.setting(setting).items()) {
        if (!trimmed(sql.text()).empty()) {
            all.push_back(binder_.blaming(
                setting, [&] { return binder_.session().connections().usersSql(database_, sql.text()); }));
        }
    }
    return all;
}

void TargetTable::readStored(TargetPlan& plan, bool comparesRows) {
    Schema stored = table_.schema();
    stored.fields.resize(storedWidth_);
    plan.storedTypes = stored.types();
    plan.readsStored = !isNew_;
    plan.followsWriter = upstreamRows_ || binder_.session().standIn(binder_.node().id).rows;
    if (upstreamRows_) {
        binder_.readFirst(*upstreamRows_);
    } else if (plan.readsStored) {
        Table asStored = table_;
        asStored.columns.resize(storedWidth_);
        TableReadPlan read = planTableRead(binder_, std::move(asStored));
        read.isWhole = true;
        binder_.readFirst(binder_.addHiddenSource(read.schema, tableReader(read), comparesRows ? read.weight() : 0));
    }
}

void TargetTable::checkUnwritten(const std::vector<std::size_t>& written) {
    for (std::size_t at = 0; at < table_.columns.size(); ++at) {
        const TableColumn& column = table_.columns[at];
        if (column.notNull && column.fill == Fill::Null && std::ranges::count(written, at) == 0) {
            binder_.warn("columns", fmt::format("Nothing is mapped to {}, which may not be null, so the table will "
                                                "refuse new rows. Map a column or a constant to it.",
                                                quote(column.name)));
        }
    }
}

TargetPlan TargetTable::finish(const std::vector<std::size_t>& keys, const std::vector<std::size_t>& written,
                               bool comparesRows) {
    binder_.stopIfFaulty();
    checkUnwritten(written);
    TargetPlan plan{{.table = table_,
                     .addedColumns = isNew_ ? 0 : table_.columns.size() - storedWidth_,
                     .before = statements("pre_sql"),
                     .after = statements("post_sql")}};
    plan.database = &database_;
    const Setting& mode = binder_.setting("mode");
    plan.change.empties = mode == "replace";
    if (binder_.isOn("rebuild_indexes") && !isNew_ && !binder_.session().standIn(binder_.node().id).table) {
        plan.change.rebuilds = database_.rebuildableIndexes(table_);
    }
    binder_.planned().change = std::make_shared<TableChange>(plan.change);
    binder_.planned().isRepeatable =
        mode != "append" && mode != "flags" && plan.change.before.empty() && plan.change.after.empty();
    readStored(plan, comparesRows);
    plan.image = planImage(database_, table_, keys, written);
    Schema whole = table_.schema();
    whole.ordered = !plan.image.order.empty();
    binder_.output(TablePort, pick(whole, plan.image.shown));
    Schema changes = pick(whole, plan.image.shown);
    if (const auto storedFlag = changes.find(flagColumnName)) {
        changes.fields[*storedFlag].name = "stored_row_flag";
    }
    changes.fields.push_back({flagColumnName, {Kind::Text}});
    binder_.output(ChangesPort, changes);
    binder_.output(ComparedPort, changes);
    binder_.output(WholeTablePort, whole);
    binder_.output(RejectedPort, rejectedSchema(binder_.side(Side::Input)));
    Table after = table_;
    after.exists = true;
    binder_.destinations().tables[identity_] = {binder_.node().id, binder_.ownPort(WholeTablePort), std::move(after)};
    return plan;
}

} // namespace mw
