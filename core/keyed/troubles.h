// Many rows with the same trouble, as one fault.
#pragma once

#include "core/base/fault.h"

#include <functional>

namespace mw {

class Troubles {
public:
    /// `whole` words the first in full, and `brief` names each of the next few.
    void add(const std::function<Fault()>& whole, const std::function<std::string()>& brief);
    /// Absent if there is none.
    std::optional<Fault> fault() const;
    void throwIfAny() const;

private:
    std::optional<Fault> first_;
    std::vector<std::string> named_;
    std::int64_t others_ = 0;
};

} // namespace mw
