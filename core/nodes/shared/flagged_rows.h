// Puts the classifier's verdicts on rows, as the columns of a flagging node's output.
#pragma once

#include "core/nodes/shared/flagging.h"

namespace mw {

/// `first` is the place of the batch's first row in `verdicts`, which must outlive the result.
Batch flaggedRows(const FlaggingPlan& plan, const Classifier& classifier, const Batch& input, const Verdicts& verdicts,
                  std::size_t first, bool withOldValues);
/// Rows for keys that a snapshot lacks: their keys and values, and nulls elsewhere. `isWhole` is the Part's.
Batch absentRows(const FlaggingPlan& plan, const Classifier& classifier, const Verdicts& verdicts, bool isWhole);

} // namespace mw
