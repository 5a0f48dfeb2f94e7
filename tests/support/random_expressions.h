// Makes random expressions over columns of every type.
#pragma once

#include "tests/support/expect.h"

#include <random>

namespace mw::test {

/// A way to make an expression. <i> stands for one of the sort i, and {a|b} for a choice.
struct Recipe {
    std::string ours;
    /// Only where PostgreSQL needs another spelling, with the same holes in the same order.
    std::string theirs;
};

/// The columns of one type, with their types and values as PostgreSQL spells them.
struct Sort {
    char letter;
    Words columns;
    Words types;
    Words values;
};

const std::vector<Sort>& sorts();

class Maker {
public:
    explicit Maker(unsigned seed) : random_(seed) {}

    template <typename List>
    const auto& oneOf(const List& list) {
        return list[random_() % list.size()];
    }
    bool oneIn(unsigned count) { return random_() % count == 0; }

    std::string expression(char sort, int depth, bool isTheirs);

private:
    std::string fill(std::string_view recipe, char sort, int depth, bool isTheirs);

    std::mt19937 random_;
};

} // namespace mw::test
