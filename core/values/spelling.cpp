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

std::shared_ptr<const Spelling> Spelling::ofAll(std::vector<std::shared_ptr<const Spelling>> parts) {
    if (std::ranges::count(parts, parts[0]) == std::ssize(parts)) {
        return parts[0];
    }
    Rules rules{.favoursPoint = true};
    for (auto& part : parts) {
        part = part ? part : std::shared_ptr<const Spelling>(std::shared_ptr<void>(), &standard());
        rules.favoursPoint = rules.favoursPoint && (part->rules_.favoursPoint || part->rules_.decimalMark == '.');
    }
    const auto hasSameMark = [&](const auto& part) { return part->rules_.decimalMark == parts[0]->rules_.decimalMark; };
    rules.decimalMark = std::ranges::all_of(parts, hasSameMark) ? parts[0]->rules_.decimalMark : std::nullopt;
    const auto hasSameFormat = [&](const auto& part) { return part->rules_.format == parts[0]->rules_.format; };
    rules.format = std::ranges::all_of(parts, hasSameFormat) ? parts[0]->rules_.format : "";
    auto all = std::make_shared<Spelling>(std::move(rules));
    all->parts_ = std::move(parts);
    return all;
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
        Evidence<DateOrder> seen{.matters = !rules_.survey};
        // Dates with different separators come from different hands, so those of one kind say nothing of the others.
        Evidence<char> separator;
        const auto visit = [&](std::string_view text, bool isOwn) {
            if (const auto style = isOwn ? dateStyleOf(text) : std::nullopt) {
                seen.matters = true;
                separator.add(style->separator);
                seen.conflicts = seen.conflicts || separator.conflicts;
                seen.add(style->order);
            }
            return !seen.conflicts;
        };
        once(hasDateOrder_, visit, [&] {
            // What one source shows settles nothing for another.
            for (const auto& part : parts_) {
                seen.conflicts = seen.conflicts || (part->dateOrder().matters && !part->dateOrder().answer);
                seen.add(part->dateOrder().answer);
            }
            dateOrder_ = seen;
        });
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
        once(hasDecimalMark_, visit, [&] {
            for (const auto& part : parts_) {
                const Evidence<char> shown =
                    part->rules_.decimalMark ? Evidence<char>{part->rules_.decimalMark} : part->decimalMark();
                own.conflicts = own.conflicts || shown.conflicts || (!shown.answer && !part->rules_.favoursPoint);
                own.add(shown.answer.value_or('.'));
            }
            decimalMark_ = own.answer || own.conflicts ? own : others;
        });
    }
    return decimalMark_;
}

} // namespace mw
