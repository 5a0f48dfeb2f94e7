#include "core/values/spelling.h"

#include "core/values/read_number.h"
#include "core/values/read_time.h"

namespace mw {

const Spelling& Spelling::standard() {
    static const Spelling spelling({.decimalMark = '.'});
    return spelling;
}

const Spelling::Evidence<DateOrder>& Spelling::dateOrder() const {
    const std::scoped_lock lock(mutex_);
    if (!dateOrder_) {
        Evidence<DateOrder> evidence;
        if (rules_.survey) {
            rules_.survey([&](std::string_view text, bool isOwn) {
                evidence.add(isOwn ? dateOrderShownBy(text) : std::nullopt);
                return !evidence.conflicts;
            });
        }
        dateOrder_ = evidence;
    }
    return *dateOrder_;
}

const Spelling::Evidence<char>& Spelling::decimalMark() const {
    const std::scoped_lock lock(mutex_);
    if (!decimalMark_) {
        Evidence<char> own;
        Evidence<char> others;
        if (rules_.survey) {
            rules_.survey([&](std::string_view text, bool isOwn) {
                (isOwn ? own : others).add(decimalMarkShownBy(text));
                return !own.conflicts;
            });
        }
        decimalMark_ = own.answer || own.conflicts ? own : others;
    }
    return *decimalMark_;
}

} // namespace mw
