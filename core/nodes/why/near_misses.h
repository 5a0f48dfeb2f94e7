// Finds the key that differs from another only in letter case, surrounding spaces or leading zeros.
#pragma once

#include "core/engine/inquiry.h"
#include "core/keyed/key_index.h"

namespace mw {

/// For an index that is complete. One thread at a time.
class NearMisses {
public:
    NearMisses(const KeyPlan& plan, const KeyIndex& keys, const Inquiry& inquiry)
        : plan_(plan), keys_(keys), inquiry_(inquiry) {}

    /// Adds the near miss of a packed key, if one is among the keys before `end`, and the way to match it.
    /// `holderOf` names the row that has a key.
    void tell(std::string_view key, KeyId end, const std::function<std::string(KeyId)>& holderOf, Reason& reason);

private:
    enum Leniency : unsigned { Case = 1, Spaces = 2, Zeros = 4, All = 7 };

    std::string loosened(std::string_view key, unsigned leniency) const;
    /// Loosens them, and gives what `use` makes of them as keys.
    template <typename Use>
    KeyIds asKeys(const std::vector<std::string_view>& keys, const Use& use) const;
    void index();
    std::optional<Fix> retyping(std::size_t part) const;

    const KeyPlan& plan_;
    const KeyIndex& keys_;
    const Inquiry& inquiry_;
    KeyIndex loose_;
    /// By loose key: the first that gave it.
    std::vector<KeyId> firsts_;
    /// By part of the key: some value of it is not a whole number.
    std::vector<bool> hasWords_;
};

} // namespace mw
