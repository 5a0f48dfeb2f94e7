// Proposes types for a new source's columns: only those that every value fits, in one way, with nothing lost.
#pragma once

#include "core/base/setting.h"
#include "core/values/batch.h"

namespace mw {

class TypeProposal {
public:
    /// `favoursPoint` is as in Spelling::Rules.
    TypeProposal(const std::vector<std::string>& columns, bool favoursPoint);
    ~TypeProposal();

    /// Takes rows of untyped columns. False once no further row can matter.
    bool add(const Batch& batch);
    /// The setting `types`; null if no column gets one.
    Setting types() const;
    /// The setting `decimal_mark`; null unless the columns of numbers agree on one.
    Setting decimalMark() const;

private:
    class Candidates;
    std::optional<char> agreedMark() const;

    std::vector<Candidates> columns_;
    bool favoursPoint_;
};

} // namespace mw
