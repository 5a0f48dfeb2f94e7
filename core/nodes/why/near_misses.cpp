#include "core/nodes/why/near_misses.h"

#include "core/base/text.h"
#include "core/store/packed.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

bool isWholeNumber(std::string_view text) {
    constexpr std::size_t mostDigits = 18;
    text = trimmed(text);
    return !text.empty() && text.size() <= mostDigits && text.find_first_not_of("0123456789") == std::string::npos;
}

/// The source behind an input, if the nodes between leave its columns alone.
const Node* sourceBehind(const Job& job, const Node& node, std::string_view input) {
    const auto wires = node.wires(input);
    const Node* from = wires.size() == 1 ? job.find(wires[0].node) : nullptr;
    if (from == nullptr || from->type.ends_with("_source")) {
        return from;
    }
    constexpr std::array<std::string_view, 5> passers{"filter", "route", "sort", "deduplicate", "assert"};
    return std::ranges::count(passers, from->type) > 0 ? sourceBehind(job, *from, "input") : nullptr;
}

} // namespace

std::string NearMisses::loosened(std::string_view key, unsigned leniency) const {
    std::string loose;
    const char* at = key.data();
    for (const Type type : plan_.input.types()) {
        const char* const start = at;
        const Value cell = packed::takeCell(at);
        if (cell.isNull() || !type.isTextual()) {
            loose.append(start, at);
            continue;
        }
        std::string_view text = (leniency & Spaces) != 0 ? trimmed(cell.text()) : cell.text();
        while ((leniency & Zeros) != 0 && text.size() > 1 && text[0] == '0') {
            text.remove_prefix(1);
        }
        const std::string part = (leniency & Case) != 0 ? folded(text) : std::string(text);
        loose.append(std::to_string(part.size())).append(":").append(part);
    }
    return loose;
}

template <typename Use>
KeyIds NearMisses::asKeys(const std::vector<std::string_view>& keys, const Use& use) const {
    Arena arena;
    Value* texts = arena.column(keys.size());
    std::ranges::transform(keys, texts, [&](std::string_view key) { return arena.text(loosened(key, All)); });
    const std::array types{Type{Kind::Text}};
    return use(makeKeys({texts}, types, keys.size(), {}, arena));
}

void NearMisses::index() {
    constexpr std::size_t batchKeys = 4096;
    hasWords_.resize(plan_.input.size());
    for (KeyId first = 0; first < keys_.size(); first += batchKeys) {
        std::vector<std::string_view> keys;
        for (KeyId key = first; key < std::min(keys_.size(), first + batchKeys); ++key) {
            const char* at = keys.emplace_back(keys_.key(key)).data();
            for (std::size_t part = 0; part < hasWords_.size(); ++part) {
                const Value cell = packed::takeCell(at);
                hasWords_[part] = hasWords_[part] || (plan_.input.types()[part].isTextual() && !cell.isNull() &&
                                                      !isWholeNumber(cell.text()));
            }
        }
        const KeyIds ids = asKeys(keys, [this](const Keys& made) { return loose_.add(made); });
        for (KeyId at = 0; at < ids.size(); ++at) {
            if (ids[at] == firsts_.size()) {
                firsts_.push_back(first + at);
            }
        }
    }
}

/// An untyped column is compared as the type of its partner, and still leaves the node as it came.
std::optional<Fix> NearMisses::retyping(std::size_t part) const {
    const Field& input = plan_.input[part].from;
    const Field& reference = plan_.reference[part].from;
    const bool typesReference = input.type.kind == Kind::Untyped;
    const Node* source = sourceBehind(inquiry_.job, inquiry_.node, typesReference ? "reference" : "input");
    if (source == nullptr || (!typesReference && reference.type.kind != Kind::Untyped)) {
        return std::nullopt;
    }
    const std::string& name = (typesReference ? reference : input).name;
    Setting types = source->settings["types"];
    const auto given =
        std::ranges::find_if(types.members(), [&](const Setting::Member& each) { return sameName(each.first, name); });
    types.set(given == types.members().end() ? name : std::string(given->first), "integer");
    return Fix{fmt::format("Read {} as an integer", printable(name)), source->id, {{"types", types}}};
}

void NearMisses::tell(std::string_view key, KeyId end, const std::function<std::string(KeyId)>& holderOf,
                      Reason& reason) {
    if (std::ranges::none_of(plan_.input.types(), &Type::isTextual)) {
        return;
    }
    reason.lacksKey = true;
    if (hasWords_.empty()) {
        index();
    }
    const KeyId loose = asKeys({key}, [this](const Keys& made) { return loose_.find(made); })[0];
    if (loose == noKey || firsts_[loose] >= end) {
        return;
    }
    const KeyId near = firsts_[loose];
    const auto needs = [&](Leniency one) { return loosened(key, All ^ one) != loosened(keys_.key(near), All ^ one); };
    std::vector<std::string> ways;
    std::vector<std::string> settings;
    Fix fix{.node = inquiry_.node.id};
    for (const auto& [leniency, way, setting] :
         {std::tuple{Case, "letter case", "ignore_case"}, {Spaces, "spaces", "trim"}}) {
        if (needs(leniency)) {
            ways.emplace_back(way);
            settings.emplace_back(setting);
            fix.edits.emplace_back(setting, Setting::boolean(true));
        }
    }
    fix.label = "Ignore " + joined(ways, " and ");
    std::string wayOut = fmt::format("Set {} to match it.", joined(settings, " and "));
    if (needs(Zeros)) {
        ways.emplace_back("leading zeros");
        std::size_t part = 0;
        while (part + 1 < hasWords_.size() &&
               packed::prefix(key, part + 1) == packed::prefix(keys_.key(near), part + 1)) {
            ++part;
        }
        wayOut = hasWords_[part] ? "Strip them with ltrim in a derive to match it."
                                 : fmt::format("Give {} the type integer on both sides to match it.",
                                               printable(plan_.input.names()[part]));
        reason.fix = hasWords_[part] ? std::nullopt : retyping(part);
    } else {
        reason.fix = fix;
    }
    reason.sentences.push_back(fmt::format("Near miss: {} has {}, which differs only in {}.", holderOf(near),
                                           describeKey(plan_.reference, keys_.spelling(near)), joined(ways, " and ")));
    reason.sentences.push_back(wayOut);
}

} // namespace mw
