#include "core/nodes/parts/rejoiner.h"

namespace mw {

std::vector<Step> Rejoiner::steps() {
    return {Step::ordered([this](Work& work) {
                Cut& cut = work.keep(Cut{next_});
                next_ += static_cast<std::int64_t>(work.input->rows);
                for (Merge& merge : added_) {
                    cut.pieces.push_back(merge.below(NumberKey(next_)));
                }
            }),
            Step::parallel([this](Work& work) {
                const Cut& cut = work.kept<Cut>();
                for (std::size_t port = 0; port < cut.pieces.size(); ++port) {
                    if (cut.pieces[port]) {
                        work.outputs[port] = join(*work.input, cut.firstOrdinal, port, cut.pieces[port]());
                    }
                }
            })};
}

Batch Rejoiner::join(const Batch& input, std::int64_t firstOrdinal, std::size_t port, const Records& records) const {
    Batch batch = input.pick(plan_.passedTo(port));
    if (records.list.size() < input.rows) {
        Selection rows(records.list.size());
        std::ranges::transform(records.list, rows.begin(), [firstOrdinal](Record record) {
            return static_cast<std::uint32_t>(NumberKey<std::int64_t>::read(record.key) - firstOrdinal);
        });
        batch = batch.take(rows);
    }
    const auto added =
        std::make_shared<Batch>(unpackWhole(records, 0, batch.rows, schemas_[port]->size() - batch.columns.size()));
    batch.columns.insert(batch.columns.end(), added->columns.begin(), added->columns.end());
    batch.ranks = added->ranks;
    batch.keepAlive(added);
    return batch;
}

} // namespace mw
