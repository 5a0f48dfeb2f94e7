#include "core/nodes/shared/absence.h"

#include "core/base/text.h"

#include <fmt/core.h>

namespace mw {

std::string AbsenceRule::afterRejects(const std::string& rejecter) const {
    return fmt::format(
        "{} rejected rows, so a key's absence does not show that it is gone. Correct those rows, or remove {}.",
        quote(rejecter), setting);
}

std::string AbsenceRule::onEmptyInput() const {
    return fmt::format("The input is empty, which does not show that every key is gone. Check the feed, or remove {}.",
                       setting);
}

std::string AbsenceRule::overLimit() const {
    return fmt::format(
        "which is more than max_deletes ({}) allows. Check that the feed is complete, or raise the limit.",
        most.text());
}

void AbsenceRule::check(const NodeContext& context, std::int64_t inputRows, std::int64_t absent,
                        std::int64_t live) const {
    if (const auto rejecter = context.rejecter()) {
        throw Failure(afterRejects(*rejecter), setting);
    }
    if (inputRows == 0) {
        throw Failure(onEmptyInput(), setting);
    }
    if (!most.allows(absent, live)) {
        throw Failure(fmt::format("The input lacks {} of {}, {}", grouped(absent), counted(live, "key"), overLimit()),
                      "max_deletes");
    }
}

std::optional<AbsenceRule> bindAbsence(Binder& binder, const std::string& setting) {
    if (!binder.has(setting) || binder.setting(setting) == Setting::boolean(false)) {
        return std::nullopt;
    }
    if (binder.side(Side::Input).incremental) {
        binder.fault(setting,
                     "The input comes from an incremental source, so a key that it lacks may just not have changed. "
                     "Remove this, or read all rows.",
                     Fix{"Remove " + setting, {}, {{setting, {}}}});
    }
    return AbsenceRule{setting, *Limit::read(binder.setting("max_deletes"))};
}

} // namespace mw
