// The static and the range lookup as SQL: a left join, and a window where one of several matches is to be chosen.
#include "core/keyed/change_plan.h"
#include "core/nodes/lookups/match_plan.h"
#include "core/nodes/shared/sql_values.h"
#include "core/values/read_time.h"
#include "core/values/spelling.h"

namespace mw {

using namespace sql;

namespace {

using OnMultiple = MatchPlan::OnMultiple;
using OnNoMatch = MatchPlan::OnNoMatch;

class MatchSql {
public:
    MatchSql(Translation& node, const MatchPlan& plan) : node_(node), plan_(plan), input_(node.ownInput()) {
        readReference();
        readInput();
        join();
        givePorts();
    }

private:
    /// An included end that is a date covers that whole day.
    Expr throughWholeDays(const SqlRows& rows, const ColumnUse& use, const Expr& end) {
        Expr isDate = use.from.type.kind == Kind::Date;
        if (const Expr& text = rows.columns[*use.column]; use.from.type.isTextual()) {
            isDate = node_.twin(
                text, "is date", booleanType,
                [spelling = use.from.spelling](const Batch& batch, std::size_t column, Arena& arena) {
                    Value* answers = arena.column(batch.rows);
                    std::transform(batch.columns[column], batch.columns[column] + batch.rows, answers,
                                   [&](Value value) {
                                       return Value::number(
                                           !value.isNull() && isSpeltAsDate(value.text(),
                                                                            spelling ? *spelling : Spelling::standard())
                                               ? 1
                                               : 0);
                                   });
                    return answers;
                });
            constexpr int dateLength = 10;
            isDate = isDate.isGiven() ? isDate : call("characters", integerType, {text}) == dateLength;
        }
        return end.isAlwaysNull() ? end : iif(isDate, call("end of day", end.type(), {end}), end);
    }

    void readReference() {
        const SqlRows& rows = node_.input(0);
        SqlRefusals refusals;
        reference_ = node_.from(rows.query, "reference");
        referenceKeys_ =
            reference_.offer("ref_", loosened(sqlOf(node_, rows, plan_.keys.reference, refusals), plan_.keys.rules));
        const Schema& out = node_.outputSchema(MatchPlan::Out);
        for (const ColumnUse& use : plan_.returns.uses()) {
            const Field& field = out[plan_.passed.size() + returned_.size()];
            returned_.push_back(reference_.offer(field.name, passedOn(node_, rows, use, field.type, refusals)));
        }
        found_ = reference_.offer("mw_found", 1);
        order_ = rows.order;
        for (SortKey& key : order_) {
            key.value = reference_.offer("mw_ref_order", key.value);
        }
        ties_ = reference_.offer("mw_ref_", rows.ties);
        if (plan_.range) {
            readBounds(rows, refusals);
        }
        failOnAny(node_, rows, refusals, badReferenceWayOut);
        isUnique_ = hasUniqueKeys(rows, plan_.keys.reference, plan_.keys.rules);
    }

    void readBounds(const SqlRows& rows, SqlRefusals& refusals) {
        const auto& [rules, at, bounds] = *plan_.range;
        const Exprs ends = sqlOf(node_, rows, bounds, refusals);
        from_ = reference_.offer("mw_from", ends[0]);
        order_.insert(order_.begin(), {from_, false, SortKey::Nulls::First});
        ties_.push_back(from_);
        if (rules.hasTo) {
            const bool coversDays = rules.includesTo && rules.type.kind == Kind::Timestamp;
            to_ = reference_.offer("mw_to", coversDays ? throughWholeDays(rows, bounds[1], ends[1]) : ends[1]);
            return;
        }
        const Window latestFirst{referenceKeys_, reversed({order_[0]})};
        reference_ = node_.from(reference_, "starts");
        const Expr next = reference_.add("mw_next", lag(from_, latestFirst));
        reference_ = node_.from(reference_, "ranges").note("A row holds until its key's next start.");
        to_ = reference_.offer("mw_to", over(minOf(iif(differ(next, from_), next)), latestFirst));
    }

    void readInput() {
        const bool needsNumbers = !isUnique_ && (plan_.onMultiple == OnMultiple::All ? !node_.inputSchema(1).ordered
                                                                                     : plan_.range.has_value());
        input_ = needsNumbers ? node_.numbered(input_) : input_;
        SqlRefusals refusals;
        const Exprs keys = sqlOf(node_, input_, plan_.keys.input, refusals);
        const Expr at = plan_.range ? sqlOf(node_, input_, plan_.range->at[0], refusals) : Expr();
        input_.query = node_.accept(input_, refusals, MatchPlan::Rejected);
        condition_ = keysMatch(loosened(keys, plan_.keys.rules), referenceKeys_, plan_.keys.rules.matchNulls);
        subject_ = keys.empty() ? "The row" : concat({"The row with ", describeValues(plan_.keys.input.names(), keys)});
        if (plan_.range) {
            const RangeRules& rules = plan_.range->rules;
            const bool includesTo = rules.hasTo ? rules.includesTo : !rules.includesFrom;
            condition_ = condition_ && isKnown(at) &&
                         (isNull(from_) || (rules.includesFrom ? from_ <= at : from_ < at)) &&
                         (isNull(to_) || (includesTo ? at <= to_ : at < to_));
            subject_ =
                concat({subject_, keys.empty() ? " with " : " and ", describeValues(plan_.range->at.names(), {at})});
        }
    }

    /// Keeps one row of each partition, and notes whether that choice must fail the run.
    Query chosen(const Query& rows, const Exprs& partition) {
        const Window window{partition, plan_.onMultiple == OnMultiple::Last    ? reversed(order_)
                                       : plan_.onMultiple == OnMultiple::First ? order_
                                                                               : SortKeys()};
        Query ranked = node_.from(rows, "ranked");
        const Expr place = ranked.add("mw_place", rowNumber(window));
        if (plan_.onMultiple == OnMultiple::Fail) {
            isDisputed_ = ranked.offer("mw_is_twice", over(countRows(), window.whole()) > 1);
        } else if (!plan_.isReferenceOrdered) {
            const Expr rivals = ranked.add("mw_rivals", rivalsTheFirst(window, ties_, returned_));
            ranked = node_.from(ranked, "disputed");
            isDisputed_ = ranked.offer("mw_is_disputed", over(countWhere(rivals), {partition, {}, true}) > 0);
        }
        return node_.from(ranked, "chosen").where(place == 1);
    }

    void join() {
        const bool chooses = !isUnique_ && plan_.onMultiple != OnMultiple::All;
        const bool choosesFirst = chooses && !plan_.range;
        joined_ = node_.from(input_.query, "joined");
        joined_.join(isUnique_ || choosesFirst ? Join::LeftOne : Join::Left,
                     choosesFirst ? chosen(reference_, referenceKeys_) : reference_, condition_);
        joined_ = chooses && plan_.range ? chosen(joined_, valuesOf(input_.order)) : joined_;
        node_.failWhere(input_.in(joined_), isDisputed_,
                        concat({subject_, " matches more than one reference row. ",
                                plan_.onMultiple == OnMultiple::Fail ? removeOneMatch : sortTheMatches}),
                        "on_multiple");
        node_.failWhere(input_.in(joined_), plan_.onNoMatch == OnNoMatch::Fail && isNull(found_),
                        concat({subject_, matchesNothing}), "on_no_match");
        node_.count(joined_, {countWhere(isNull(found_))}, [](SqlOutcome& outcome, const SqlProgram::Values& values) {
            outcome.report.unmatched = countIn(values[0]);
        });
    }

    void givePorts() {
        const bool splits = plan_.onNoMatch == OnNoMatch::Split;
        Query out = node_.from(joined_).where(!splits || isKnown(found_));
        Exprs columns = pick(input_.columns, plan_.passed);
        for (std::size_t at = 0; at < returned_.size(); ++at) {
            const Expr fallback = constantOf(plan_.defaults[at].constant, returned_[at].type());
            columns.push_back(splits || fallback.isAlwaysNull() ? returned_[at]
                                                                : iif(isNull(found_), fallback, returned_[at]));
        }
        const Expr isDelete = plan_.incomingFlag ? node_.isDelete(input_.columns[*plan_.incomingFlag]) : false;
        columns =
            columns + (plan_.flags ? Exprs{cases({isDelete, "delete", isNull(found_), "insert", "update"})} : Exprs());
        SqlRows rows = input_.in(out, out.add("", columns, node_.outputSchema(MatchPlan::Out).names()));
        if (plan_.flags) {
            node_.asFlag(rows.columns.back(), !isDelete.isAlways(false));
        }
        if (!isUnique_ && plan_.onMultiple == OnMultiple::All) {
            rows.ties = node_.inputSchema(1).ordered ? valuesOf(rows.order) : rows.ties;
            rows.order = rows.order + order_;
            rows.isNumbered = false;
        }
        node_.output(MatchPlan::Out, rows);
        node_.output(MatchPlan::NoMatch, input_.in(node_.from(joined_, "no_match").where(splits && isNull(found_))));
    }

    Translation& node_;
    const MatchPlan& plan_;
    SqlRows input_;
    Query reference_;
    Exprs referenceKeys_;
    Exprs returned_;
    Expr found_;
    Expr from_;
    Expr to_;
    /// Of the reference's rows.
    SortKeys order_;
    Exprs ties_;
    bool isUnique_ = false;
    Expr condition_;
    /// For a message: "The row with id 7".
    Expr subject_;
    Expr isDisputed_ = false;
    Query joined_;
};

} // namespace

void translateMatch(Translation& node, const MatchPlan& plan) {
    MatchSql(node, plan);
}

} // namespace mw
