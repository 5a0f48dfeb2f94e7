// Where each of some rows or keys stands among all that their node has been given, if it works in parts.
#pragma once

#include "core/store/large_array.h"
#include "core/values/batch.h"

namespace mw {

class Ordinals {
public:
    /// The one with that number is that row of the column, which is null in a node that is whole.
    void set(std::size_t number, Column ordinals, std::size_t row) {
        if (ordinals != nullptr) {
            all_.growTo(number + 1);
            all_[number] = ordinals[row].integer();
        }
    }
    bool isKnown() const { return !all_.empty(); }
    /// In a node that is whole, their own numbers give the order.
    std::int64_t operator[](std::size_t number) const {
        return number < all_.size() ? all_[number] : static_cast<std::int64_t>(number);
    }

private:
    LargeArray<std::int64_t> all_;
};

} // namespace mw
