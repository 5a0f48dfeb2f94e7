#include "core/nodes/sources/table_reader.h"

#include "core/base/text.h"
#include "core/engine/inquiry.h"
#include "core/engine/source_cache.h"
#include "core/nodes/sources/key_fetch.h"
#include "core/values/convert.h"

#include <algorithm>
#include <mutex>

namespace mw {
namespace {

enum Port { Out, Rejected };

class TableReader : public Operator {
public:
    TableReader(NodeContext& context, const TableReadPlan& plan)
        : context_(context), plan_(plan), place_(printable(plan.place) + " row", false) {}

    /// A preview would rather keep a table for next time, unless it is too large to keep.
    bool awaitsKeys() const override {
        const bool isKept = context_.mode().cache != nullptr && plan_.stored.rowEstimate <= SourceCache::defaultRowCap;
        return !isKept && !plan_.standIn && KeyFetch::isPromising(plan_, wanted());
    }

    void finish() override {
        if (plan_.standIn) {
            replay(*plan_.standIn);
        } else if (context_.demand(Out).needsNoRows) {
            return;
        } else if (KeyFetch fetch(plan_, wanted()); awaitsKeys() && fetch.gather(context_.waitingRows(Out))) {
            Inquiry* inquiry = wanted().inquiry;
            if (inquiry != nullptr && inquiry->wantsEveryKey) {
                read(plan_.statement(wanted()), nullptr, std::nullopt);
                return;
            }
            if (inquiry != nullptr) {
                inquiry->sawFewKeys = true;
            }
            readKeys(fetch);
        } else if (SourceCache* cache = context_.mode().cache) {
            readThrough(*cache);
        } else {
            read(plan_.statement(wanted()), nullptr, std::nullopt);
        }
        if (plan_.increment) {
            context_.deliver(plan_.increment->marksAfter(greatest_));
        }
    }

private:
    Demand wanted() const { return !plan_.isWhole && context_.wants(Rejected) ? Demand() : context_.demand(Out); }

    void readThrough(SourceCache& cache) {
        const Statement statement = plan_.statement();
        const std::string what = plan_.identity + '\n' + joined(plan_.schema.names()) + '\n' + statement.fingerprint();
        auto entry = cache.find(plan_.reader, what);
        if (entry) {
            replay(*entry->rows);
        } else {
            const auto rows = std::make_shared<Spool>(std::vector<Type>(plan_.raw.size()));
            const bool isCapped = read(statement, rows.get(), plan_.isWhole ? std::nullopt : cache.rowCap());
            entry = {rows, isCapped};
            if (isCapped || isDrained_) {
                cache.keep(plan_.reader, what, *entry);
            }
        }
        context_.report([&](NodeReport& report) { report.capped = entry->capped; });
    }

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
            return taskFor(std::move(batch));
        });
        return isCapped;
    }

    void readKeys(KeyFetch& fetch) {
        std::unique_ptr<Cursor> cursor;
        context_.emit([&]() -> Task {
            while (true) {
                if (const Batch batch = cursor ? cursor->fetch(context_.mode().batchRows) : Batch(); batch.rows > 0) {
                    return taskFor(fetch.sift(batch));
                }
                cursor.reset();
                const auto query = fetch.next();
                if (!query) {
                    return {};
                }
                cursor = plan_.database->read(*query);
            }
        });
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

    Task taskFor(Batch batch) {
        const std::int64_t before = advance(batch.rows);
        return [this, before, batch = std::move(batch)](Outputs& outputs) { convert(batch, before, outputs); };
    }

    std::int64_t advance(std::size_t rows) {
        rows_ += static_cast<std::int64_t>(rows);
        if (plan_.stored.rowEstimate > 0) {
            context_.setProgress(static_cast<double>(rows_) / static_cast<double>(*plan_.stored.rowEstimate));
        }
        return rows_ - static_cast<std::int64_t>(rows);
    }

    /// The database's own condition may let older rows through; this one is exact.
    Batch newRows(const Batch& raw, Arena& arena) {
        const Increment& increment = *plan_.increment;
        const Ordering order(increment.type);
        Refusals later;
        const Column values =
            convertColumn(raw, increment.column, plan_.raw[increment.column], increment.type, arena, later);
        Selection selection;
        Value greatest;
        for (std::uint32_t row = 0; row < raw.rows; ++row) {
            if (values[row].isNull() || !order.less(values[row], increment.since)) {
                selection.push_back(row);
                greatest = order.less(greatest, values[row]) ? values[row] : greatest;
            }
        }
        const std::scoped_lock lock(mutex_);
        greatest_ = order.less(greatest_, greatest) ? greatest : greatest_;
        return raw.take(selection);
    }

    void convert(Batch raw, std::int64_t rowsBefore, Outputs& outputs) {
        Arena& arena = raw.newArena();
        Value* origins = arena.column(raw.rows);
        for (std::size_t row = 0; row < raw.rows; ++row) {
            origins[row] = place_.origin(++rowsBefore);
        }
        raw.origins = origins;
        if (plan_.increment) {
            raw = newRows(raw, arena);
        }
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
    std::mutex mutex_;
    Value greatest_;
};

} // namespace

OperatorFactory tableReader(TableReadPlan plan) {
    return Binder::factory<TableReader>(std::move(plan));
}

} // namespace mw
