#include "core/nodes/sources/increment.h"

#include "core/base/text.h"
#include "core/nodes/sources/table_read_plan.h"
#include "core/values/convert.h"
#include "core/values/print.h"
#include "core/values/read_time.h"

#include <QCryptographicHash>
#include <QString>

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>

namespace mw {
namespace {

/// In the column's own unit: microseconds, or the last digit of a number.
std::optional<Int128> readLookback(const std::string& given, Type type) {
    if (!type.isTime()) {
        Arena arena;
        const Value amount = readConstant(given, type, arena).value;
        return amount.isNull() || amount.number() < 0 ? std::nullopt : std::optional(amount.number());
    }
    static constexpr std::array<std::pair<std::string_view, std::int64_t>, 5> seconds{
        {{"second", 1}, {"minute", 60}, {"hour", 3600}, {"day", 86'400}, {"week", 604'800}}};
    const std::string text = nameKey(given);
    Int128 micros = 0;
    for (std::string_view rest = text; !rest.empty(); rest = trimmed(rest.substr(rest.starts_with('s') ? 1 : 0))) {
        std::uint32_t count = 0;
        const auto [end, error] = std::from_chars(rest.begin(), rest.end(), count);
        rest = trimmed({end, rest.end()});
        const auto* unit =
            std::ranges::find_if(seconds, [&](const auto& entry) { return rest.starts_with(entry.first); });
        if (error != std::errc() || unit == seconds.end()) {
            return std::nullopt;
        }
        micros += static_cast<Int128>(count) * unit->second * microsPerSecond;
        rest.remove_prefix(unit->first.size());
    }
    return micros;
}

/// The table targets that the node's rows reach.
std::vector<const Node*> tablesFedBy(const Request& request, const std::string& source) {
    std::set<std::string> reached{source};
    std::vector<const Node*> tables;
    for (std::size_t before = 0; before != reached.size();) {
        before = reached.size();
        for (const Node& node : request.job.nodes) {
            const auto carriesRows = [&](const Wire& wire) {
                return reached.contains(wire.node) && !carriesTable(wire, request.job, *request.types);
            };
            if (std::ranges::any_of(wiresInto(node, *request.types), carriesRows) && reached.insert(node.id).second &&
                writesTable(node, *request.types)) {
                tables.push_back(&node);
            }
        }
    }
    return tables;
}

/// Parameters that change from night to night are left out, or there would never be a mark to go on from.
std::string sourceKeyOf(Binder& binder, const TableReadPlan& plan, const std::string& column) {
    std::string identity =
        fmt::format("{}\n{}\n{}\n{}", binder.connection().origin, plan.table,
                    QString::fromStdString(plan.query.text("?", false)).simplified().toStdString(), nameKey(column));
    for (const Parameter& value : plan.query.values) {
        identity += '\n' + (value.isComputed ? "" : quotedWith('"', value.text.value_or("")));
    }
    constexpr int digits = 32;
    return QCryptographicHash::hash(QByteArray::fromStdString(identity), QCryptographicHash::Sha256)
        .toHex()
        .left(digits)
        .toStdString();
}

void findMarks(Binder& binder, const TableReadPlan& plan, Increment& increment) {
    Session& session = binder.session();
    const auto targets = tablesFedBy(session.request(), binder.node().id);
    if (targets.empty()) {
        binder.faultOfRuns(
            "incremental",
            "The mark is kept with a table, and these rows reach none. Wire them to a table, or read them all.");
    }
    const std::string& column = plan.schema[increment.column].name;
    const std::string sourceKey = sourceKeyOf(binder, plan, column);
    for (const Node* target : targets) {
        const std::string connection = session.parameters().substitute(target->settings["connection"].text());
        const std::string name = session.parameters().substitute(target->settings["table"].text());
        // A target that is half made has a fault of its own, and until then the source reads everything.
        if (name.empty() || !session.request().job.connections.has(connection)) {
            continue;
        }
        Database& database = *session.connections()[connection].database;
        Mark mark{&database, database.table(name), sourceKey,
                  (plan.table.empty() ? "a query" : plan.place) + ", " + column};
        if (std::ranges::none_of(increment.marks, [&](const Mark& other) {
                return other.database == &database && other.table.sql == mark.table.sql;
            })) {
            mark.value = readMark(database, mark.table, sourceKey);
            increment.marks.push_back(std::move(mark));
            increment.destinations.push_back(fmt::format("{}.{}", connection, name));
        }
    }
}

} // namespace

Value Increment::read(const std::string& text) const {
    Arena arena;
    const Reading reading = readConstant(text, type, arena);
    if (reading.value.isNull()) {
        throw Failure(fmt::format("The mark {} is not {}, as the column is. Reset it with mapwright marks.",
                                  quote(text), type.name()),
                      "incremental");
    }
    return reading.value;
}

std::vector<Mark> Increment::marksAfter(Value greatest) const {
    const Ordering order(type);
    const Value next = !latest.isNull() && order.less(latest, greatest) ? latest : greatest;
    std::vector<Mark> moved;
    for (const Mark& mark : marks) {
        if (order.less(mark.value ? read(*mark.value) : Value(), next)) {
            moved.emplace_back(mark).value = print(next, type);
        }
    }
    return moved;
}

sql::Expr sinceOf(std::size_t node, const Increment& increment) {
    return sql::parameter(fmt::format("mw_since_{}", node), increment.type, {});
}

std::optional<Increment> bindIncrement(Binder& binder, const TableReadPlan& plan,
                                       const std::vector<TableColumn>& columns) {
    const Setting& setting = binder.setting("incremental");
    const auto column =
        setting.isNull() ? std::nullopt : binder.column(Side::Own, setting["column"].text(), "incremental");
    if (!column) {
        return std::nullopt;
    }
    const Type type = plan.schema[*column].type;
    if (!type.isTime() && type.kind != Kind::Integer && type.precision == 0) {
        binder.fault("incremental",
                     fmt::format("{} is {}, and a mark needs a date, a time or an integer. Give it such a type "
                                 "in types, or choose another column.",
                                 quote(columns[*column].name), type.name()));
        return std::nullopt;
    }
    const std::string& given = setting["lookback"].text();
    const auto lookback = trimmed(given).empty() ? 0 : readLookback(given, type);
    if (!lookback) {
        binder.fault("incremental",
                     fmt::format("The look-back {} is not clear. Give {}.", quote(given),
                                 type.isTime() ? R"(seconds, minutes, hours, days or weeks, as in "3 days")"
                                               : "a number, 0 or more"));
        return std::nullopt;
    }
    Increment increment{
        *column, type, {}, type.isTime() ? timeAs(binder.session().parameters().runTime(), type) : Value()};
    if (*lookback > 0) {
        increment.lookback = type.isTime()
                                 ? print(Value::number(*lookback / microsPerSecond), {Kind::Integer}) + " seconds"
                                 : print(Value::number(*lookback), type);
    }
    findMarks(binder, plan, increment);
    std::optional<Int128> least;
    for (const Mark& mark : increment.marks) {
        const Int128 value = (mark.value ? increment.read(*mark.value) : Value()).number();
        least = std::min(least.value_or(value), value);
    }
    if (const auto& standIn = binder.session().standIn(binder.node().id).mark) {
        least = increment.read(*standIn).number();
    }
    if (least && !Value::number(*least).isNull()) {
        binder.planned().mark = print(Value::number(*least), type);
    }
    // A look-back that reaches before all values is the same as none.
    if (const Int128 floor = type.isTime()                ? earliestTime
                             : type.kind == Kind::Integer ? std::numeric_limits<std::int64_t>::min()
                                                          : Value().number() / 2;
        least && *least > floor + *lookback) {
        increment.since = type.isTime() ? timeAs(static_cast<std::int64_t>(*least - *lookback), type)
                                        : Value::number(*least - *lookback);
    }
    return increment;
}

} // namespace mw
