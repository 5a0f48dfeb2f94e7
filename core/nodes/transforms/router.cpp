#include "core/nodes/transforms/router.h"

#include "core/engine/operator.h"
#include "core/nodes/shared/pairs.h"

namespace mw {
namespace {

class Router : public Operator {
public:
    Router(NodeContext& /*context*/, const std::vector<Expression>& conditions) : conditions_(conditions) {}

    std::vector<Step> steps(std::size_t /*input*/) override {
        return {Step::parallel([this](Work& work) {
            const Batch& batch = *work.input;
            Refusals refusals;
            Selection left = refusals.others(batch.rows);
            for (std::size_t port = 0; port < conditions_.size(); ++port) {
                work.outputs[port] = batch.take(conditions_[port].takeTrue(batch, left, refusals));
            }
            work.outputs[conditions_.size()] = batch.take(left);
            work.outputs.back() = refusals.rejected(batch);
        })};
    }

private:
    const std::vector<Expression>& conditions_;
};

} // namespace

void planRouter(Binder& binder, std::vector<Expression> conditions) {
    const Schema& input = binder.side(Side::Input);
    binder.stopIfFaulty();
    for (std::size_t port = 0; port <= conditions.size(); ++port) {
        binder.output(port, input);
    }
    binder.output(conditions.size() + 1, rejectedSchema(input));
    binder.planned().start = Binder::factory<Router>(std::move(conditions));
}

} // namespace mw
