#include "core/nodes/sources/table_reader.h"

#include "core/base/text.h"
#include "core/engine/source_cache.h"
#include "core/values/convert.h"
#include "core/values/spelling.h"

#include <algorithm>

namespace mw {
namespace {

enum Port { Out, Rejected };

class TableReader : public Operator {
public:
    TableReader(NodeContext& context, const TableReadPlan& plan)
        : context_(context), plan_(plan), place_(printable(plan.place) + " row") {}

    void finish() override {
        if (context_.demand(Out).needsNoRows) {
            return;
        }
        SourceCache* cache = context_.mode().cache;
        if (cache == nullptr) {
            const bool showsRejects = !plan_.isWhole && context_.wants(Rejected);
            read(plan_.statement(showsRejects ? Demand() : context_.demand(Out)), nullptr, std::nullopt);
            return;
        }
        const Statement statement = plan_.statement();
        const std::string what = plan_.identity + '\n' + joined(plan_.schema.names()) + '\n' + statement.fingerprint();
        auto entry = cache->find(plan_.reader, what);
        if (entry) {
            replay(*entry->rows);
        } else {
            const auto rows = std::make_shared<Spool>(std::vector<Type>(plan_.raw.size()));
            const bool isCapped = read(statement, rows.get(), plan_.isWhole ? std::nullopt : cache->rowCap());
            entry = {rows, isCapped};
            if (isCapped || isDrained_) {
                cache->keep(plan_.reader, what, *entry);
            }
        }
        context_.report([&](NodeReport& report) { report.capped = entry->capped; });
    }

private:
    /// Returns whether `cap` left rows unread.
    bool read(const Statement& statement, Spool* copy, std::optional<std::int64_t> cap) {
        const auto cursor = plan_.database->read(statement);
        bool isCapped = false;
        context_.emit([&]() -> Task {
            const auto room = static_cast<std::size_t>(cap ? *cap - rows_ : std::numeric_limits<std::int64_t>::max());
            Batch batch = cursor->fetch(std::clamp<std::size_t>(room, 1, context_.mode().batchRows));
            isCapped = room == 0 && batch.rows > 0;
            isDrained_ = batch.rows == 0;
            if (isCapped || isDrained_) {
                return {};
            }
            if (copy != nullptr) {
                copy->add(batch);
            }
            const std::int64_t before = advance(batch.rows);
            return [this, before, batch = std::move(batch)](Outputs& outputs) { convert(batch, before, outputs); };
        });
        return isCapped;
    }

    void replay(const Spool& rows) {
        context_.emit([&, page = std::size_t{0}]() mutable -> Task {
            if (page == rows.pages()) {
                return {};
            }
            const std::int64_t before = advance(rows.rowsOn(page));
            return [&, before, at = page++](Outputs& outputs) { convert(rows.read(at), before, outputs); };
        });
    }

    std::int64_t advance(std::size_t rows) {
        rows_ += static_cast<std::int64_t>(rows);
        if (plan_.rowEstimate > 0) {
            context_.setProgress(static_cast<double>(rows_) / static_cast<double>(*plan_.rowEstimate));
        }
        return rows_ - static_cast<std::int64_t>(rows);
    }

    void convert(Batch raw, std::int64_t rowsBefore, Outputs& outputs) const {
        Arena& arena = raw.newArena();
        Value* origins = arena.column(raw.rows);
        for (std::size_t row = 0; row < raw.rows; ++row) {
            origins[row] = place_.origin(++rowsBefore);
        }
        raw.origins = origins;
        Batch typed = raw;
        Refusals refusals;
        for (std::size_t column = 0; column < plan_.raw.size(); ++column) {
            typed.columns[column] =
                convertColumn(raw, column, plan_.raw[column], plan_.schema[column].type, arena, refusals);
        }
        if (plan_.isWhole) {
            refusals.failOnAny(raw, "Correct that row of the table.");
        }
        if (refusals.empty()) {
            outputs[Out] = std::move(typed);
        } else {
            outputs[Rejected] = refusals.rejected(raw);
            outputs[Out] = typed.take(refusals.others(raw.rows));
        }
    }

    NodeContext& context_;
    const TableReadPlan& plan_;
    Place place_;
    std::int64_t rows_ = 0;
    bool isDrained_ = false;
};

void survey(Database& database, const Statement& statement, std::size_t column, const Spelling::Visitor& visit) {
    constexpr std::size_t batchRows = 4096;
    const auto cursor = database.read(statement);
    for (Batch batch = cursor->fetch(batchRows); batch.rows > 0; batch = cursor->fetch(batchRows)) {
        if (!std::ranges::all_of(std::span(batch.columns[column], batch.rows),
                                 [&](Value cell) { return cell.isNull() || visit(cell.text(), true); })) {
            return;
        }
    }
}

} // namespace

Statement TableReadPlan::statement(const Demand& demand) const {
    if (table.empty()) {
        return query;
    }
    std::vector<std::string> columns;
    for (std::size_t column = 0; column < raw.size(); ++column) {
        const bool isWanted = !demand.columns || std::ranges::count(*demand.columns, column) > 0;
        columns.push_back(isWanted ? database->quoted(raw[column].name) : "NULL");
    }
    return "SELECT " + joined(columns) + " FROM " + table;
}

std::optional<double> TableReadPlan::weight() const {
    // A cell takes about as long to fetch as this many bytes of a file take to read.
    constexpr double bytesPerCell = 40;
    return rowEstimate
               ? std::optional(static_cast<double>(*rowEstimate) * static_cast<double>(raw.size()) * bytesPerCell)
               : std::nullopt;
}

TableReadPlan planTableRead(Binder& binder, const Table* table, Statement query, const Schema& columns,
                            const std::vector<DeclaredType>& types) {
    const Connections::Entry& connection = binder.connection();
    TableReadPlan plan{.database = connection.database.get(),
                       .table = table != nullptr ? table->sql : "",
                       .query = std::move(query),
                       .raw = columns.fields,
                       .place = table != nullptr ? binder.text("connection") + '.' + table->name : binder.node().id,
                       .rowEstimate = table != nullptr ? table->rowEstimate : std::nullopt,
                       .reader = binder.node().id,
                       .identity = connection.identity};
    const auto whole = std::make_shared<const Statement>(plan.statement());
    for (std::size_t column = 0; column < columns.size(); ++column) {
        Field& raw = plan.raw[column];
        raw.spelling = std::make_shared<Spelling>(
            Spelling::Rules{.format = types[column].format,
                            .decimalMark = '.',
                            .survey = [database = plan.database, whole, column](const Spelling::Visitor& visit) {
                                survey(*database, *whole, column, visit);
                            }});
        raw.type = {};
        plan.schema.fields.push_back({raw.name, types[column].type,
                                      types[column].type.isTextual() ? raw.spelling : nullptr,
                                      types[column].type.isTextual() ? raw.native : ""});
    }
    return plan;
}

OperatorFactory tableReader(TableReadPlan plan) {
    return Binder::factory<TableReader>(std::move(plan));
}

} // namespace mw
