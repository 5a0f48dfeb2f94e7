#include "core/values/spelling.h"

#include "core/values/read_number.h"
#include "core/values/read_time.h"

#include <algorithm>

namespace mw {
namespace {

/// It has that mark once at most, and not the other, so it cannot speak for the other.
bool isPlainWith(char mark, std::string_view text) {
    return std::ranges::count(text, mark) < 2 && std::ranges::count(text, mark == '.' ? ',' : '.') == 0;
}

} // namespace

const Spelling& Spelling::standard() {
    static const Spelling spelling({.decimalMark = '.'});
    return spelling;
}

void Spelling::once(std::atomic<bool>& isDone, const Visitor& visit, const std::function<void()>& conclude) const {
    const std::scoped_lock lock(mutex_);
    if (!isDone) {
        if (rules_.survey) {
            rules_.survey(visit);
        }
        conclude();
        isDone = true;
    }
}

const Spelling::Evidence<DateOrder>& Spelling::dateOrder() const {
    if (!hasDateOrder_) {
        Evidence<DateOrder> seen;
        const auto visit = [&](std::string_view text, bool isOwn) {
            seen.add(isOwn ? dateOrderShownBy(text) : std::nullopt);
            return !seen.conflicts;
        };
        once(hasDateOrder_, visit, [&] { dateOrder_ = seen; });
    }
    return dateOrder_;
}

const Spelling::Evidence<char>& Spelling::decimalMark() const {
    if (!hasDecimalMark_) {
        Evidence<char> own;
        Evidence<char> others;
        const auto visit = [&](std::string_view text, bool isOwn) {
            // Only a value with the other mark can still tell anything new.
            const bool mayDisagree = !own.answer || (isOwn && !isPlainWith(*own.answer, text));
            (isOwn ? own : others).add(mayDisagree ? decimalMarkShownBy(text) : std::nullopt);
            return !own.conflicts;
        };
        once(hasDecimalMark_, visit, [&] { decimalMark_ = own.answer || own.conflicts ? own : others; });
    }
    return decimalMark_;
}

} // namespace mw
