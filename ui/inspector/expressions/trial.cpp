// Tries one of a node's expressions on a few rows.
#include "ui/inspector/expressions/trial.h"

#include "core/base/text.h"
#include "core/engine/run.h"
#include "core/engine/session.h"
#include "core/expr/cast.h"
#include "core/expr/tokens.h"
#include "core/nodes/node_types.h"
#include "core/nodes/shared/expressions.h"
#include "core/store/packed.h"
#include "core/values/print.h"
#include "ui/document/job_edits.h"

#include <algorithm>
#include <ranges>

namespace mw {
namespace {

using Purpose = Expression::Purpose;

constexpr std::size_t sampledRows = 5;
constexpr std::size_t mostInputColumns = 2;
constexpr std::size_t longestCell = 500;

void addColumn(Trial& trial, Column values, Type type) {
    for (std::size_t row = 0; row < trial.rows.size(); ++row) {
        Trial::Cell& cell = trial.rows[row].emplace_back();
        if (!values[row].isNull()) {
            cell.text = firstCharacters(print(values[row], type), longestCell);
        }
    }
}

/// The columns that `names` has, or with none of those the first, so that the rows can be told apart.
void addInputColumns(Trial& trial, const Sample& sample, const std::vector<std::string>& names, bool needsOne) {
    std::vector<std::size_t> shown;
    for (const std::string& name : names) {
        const auto column = sample.schema.find(name);
        if (column && shown.size() < mostInputColumns && std::ranges::count(shown, *column) == 0) {
            shown.push_back(*column);
        }
    }
    if (shown.empty() && needsOne && sample.schema.size() > 0) {
        shown.push_back(0);
    }
    for (const std::size_t column : shown) {
        trial.headings.push_back(sample.schema[column].name);
        addColumn(trial, sample.rows.columns[column], sample.schema[column].type);
    }
}

std::vector<std::string> namesIn(const std::string& source) {
    std::vector<std::string> names;
    for (const Token& token : tokenize(source)) {
        if (token.kind == Token::Kind::Word || token.kind == Token::Kind::Name) {
            names.push_back(token.text);
        }
    }
    return names;
}

Trial showTotals(const Sample& groups, const Node& node, const ExpressionPlace& place) {
    Trial trial{.rows = std::vector<std::vector<Trial::Cell>>(groups.rows.rows)};
    std::vector<std::string> keys;
    std::ranges::transform(node.settings["group_by"].items(), std::back_inserter(keys), &Setting::text);
    addInputColumns(trial, groups, keys, false);
    if (const auto column = groups.schema.find(entriesOf(node, *place.spec).at(place.entry.value_or(0)).name)) {
        trial.type = groups.schema[*column].type.name();
        addColumn(trial, groups.rows.columns[*column], groups.schema[*column].type);
    }
    return trial;
}

/// The sample as the entries before the one that is tried leave it.
class Rehearsal {
public:
    Rehearsal(Sample sample, const Parameters& parameters)
        : now_(std::move(sample)), parameters_(parameters), left_(refusals_.others(now_.rows.rows)),
          instead_(now_.rows.rows) {}

    const Sample& now() const { return now_; }

    void derive(const Entry& entry) {
        const Formula formula{compile(entry.source, Purpose::Column, entry.name),
                              now_.schema.find(entry.name).value_or(now_.schema.size())};
        formula.apply(now_.rows, refusals_);
        now_.schema.fields.resize(now_.rows.columns.size());
        now_.schema.fields[formula.column] = formula.value.field();
        now_.schema.fields[formula.column].name = entry.name;
    }

    void route(const Entry& entry) {
        const Expression condition = compile(entry.source, Purpose::Condition, entry.name);
        for (const std::uint32_t row : condition.takeTrue(now_.rows, left_, refusals_)) {
            instead_[row] = "went to " + entry.name;
        }
    }

    void addResult(Trial& trial, const std::string& source, Purpose purpose) {
        const Expression expression = compile(source, purpose, {});
        trial.type = expression.field().type.name();
        refusals_.removeFrom(left_);
        Batch reached = now_.rows.take(left_);
        Refusals own;
        const Column results = expression.evaluate(reached, own);
        Value* values = reached.newArena().filled(now_.rows.rows, {});
        for (std::size_t at = 0; at < left_.size(); ++at) {
            values[left_[at]] = results[at];
        }
        addColumn(trial, values, expression.field().type);
        const Selection passed = own.others(reached.rows);
        std::vector<bool> hasResult(trial.rows.size());
        for (const std::uint32_t at : passed) {
            hasResult[left_[at]] = true;
        }
        for (std::size_t row = 0; row < trial.rows.size(); ++row) {
            if (!hasResult[row]) {
                trial.rows[row].back() = {.instead = instead_[row].empty() ? "rejected" : instead_[row]};
            }
        }
        if (!own.empty() || !refusals_.empty()) {
            const Batch rejected = own.empty() ? refusals_.rejected(now_.rows) : own.rejected(reached);
            trial.note = "Rejected: " + std::string(rejected.columns.back()[0].text());
        }
    }

private:
    Expression compile(const std::string& source, Purpose purpose, const std::string& label) const {
        return {source, {now_.schema, parameters_}, purpose, label};
    }

    Sample now_;
    const Parameters& parameters_;
    Refusals refusals_;
    /// The rows that no route has taken.
    Selection left_;
    std::vector<std::string> instead_;
};

Purpose purposeOf(const ExpressionPlace& place) {
    if (place.entry) {
        return place.makesColumns() ? Purpose::Column : Purpose::Condition;
    }
    return place.spec->name == "condition" ? Purpose::Condition : Purpose::Message;
}

} // namespace

std::string ExpressionPlace::sourceIn(const Job& job) const {
    const Node* own = job.find(node);
    if (own == nullptr || !entry) {
        return own != nullptr ? own->settings[spec->name].text() : "";
    }
    const auto& entries = own->settings[spec->name].items();
    return *entry < entries.size() ? entries[*entry][spec->members.second].text() : "";
}

bool ExpressionPlace::makesColumns() const {
    return spec->members == formulasSetting({}).members;
}

bool ExpressionPlace::isTotal(const Job& job) const {
    const Node* own = job.find(node);
    return own != nullptr && own->type == "aggregate";
}

std::shared_ptr<const Sample> firstRows(const Request& request, const Wire& port, SourceCache* cache) {
    auto sample = std::make_shared<Sample>();
    Arena& arena = sample->rows.newArena();
    std::vector<Value> packed;
    bool hasColumns = false;
    PreviewOptions options{.port = port, .cache = cache};
    options.onColumns = [&](const Schema& schema) {
        sample->schema = schema;
        hasColumns = true;
    };
    options.onRows = [&](const Batch& batch) {
        const std::size_t count = std::min(batch.rows, sampledRows - packed.size());
        std::copy_n(packRows(batch.columns, sample->schema.types(), count, arena), count, std::back_inserter(packed));
        return packed.size() < sampledRows;
    };
    const Report report = preview(request, options);
    if (!hasColumns || (packed.empty() && report.status != Report::Status::Done)) {
        return nullptr;
    }
    sample->rows.rows = packed.size();
    sample->rows.columns = unpackRows(packed.data(), packed.size(), sample->schema.size(), arena);
    return sample;
}

std::pair<Job, std::optional<Wire>> sampledPart(Job job, const ExpressionPlace& place) {
    Node* node = job.find(place.node);
    const std::vector<Wire> wires = node != nullptr ? wiresInto(*node, nodeTypes()) : std::vector<Wire>();
    if (wires.empty()) {
        return {};
    }
    Wire port = wires.front();
    if (place.isTotal(job)) {
        std::vector<Setting> entries = node->settings[place.spec->name].items();
        entries.resize(place.entry.value_or(0) + 1);
        node->settings.set(place.spec->name, Setting::list(entries));
        port = {node->id};
    } else {
        for (const SettingSpec& spec : typeOf(*node).settings) {
            node->settings.remove(spec.name);
        }
    }
    return {std::move(job), port};
}

Trial tryOn(const Sample& sample, const Request& request, const ExpressionPlace& place) {
    const Node& node = *request.job.find(place.node);
    if (place.isTotal(request.job)) {
        return showTotals(sample, node, place);
    }
    Trial trial{.rows = std::vector<std::vector<Trial::Cell>>(sample.rows.rows)};
    const Session session(request);
    Rehearsal rehearsal(sample, session.parameters());
    const std::vector<Entry> entries = entriesOf(node, *place.spec);
    for (const Entry& entry : entries | std::views::take(place.entry.value_or(0))) {
        throwIfStopped(request.stop);
        try {
            place.makesColumns() ? rehearsal.derive(entry) : rehearsal.route(entry);
        } catch (const Failure&) {
            trial.note = "The result waits for " + quote(entry.name) + ", which has a fault.";
            break;
        }
    }
    const std::string source = place.sourceIn(request.job);
    addInputColumns(trial, rehearsal.now(), namesIn(source), true);
    try {
        if (trial.note.empty()) {
            rehearsal.addResult(trial, source, purposeOf(place));
        }
    } catch (const Failure& failure) {
        // The check reports a fault of the job.
        trial.note = failure.fault().kind == Fault::Kind::Job ? "" : failure.what();
    }
    return trial;
}

} // namespace mw
