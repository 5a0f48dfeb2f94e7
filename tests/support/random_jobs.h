// Seeded jobs with random settings, and nightly inputs with so few keys, values and times that they meet in every way.
#pragma once

#include "tests/support/expect.h"

#include <random>

namespace mw::test {

class RandomJob {
public:
    /// "lookup", "dynamic", "upsert", "flags", "hub", "satellite" or "dimension".
    RandomJob(const std::string& kind, unsigned seed);

    /// The node under test is `it`. It reads in.csv and perhaps ref.csv, and writes the table `it`; its ports end in
    /// files.
    const Words& nodes() const { return nodes_; }
    /// SQL for before the first night.
    const std::string& setUp() const { return setUp_; }
    /// None of its rows come from a table.
    bool ordersItsRows() const { return ordersItsRows_; }
    /// Its input passes through the table `staged`, which has no order.
    bool readsTable() const { return readsTable_; }
    std::string nextInput();
    std::string nextReference();
    std::string nextRunTime();

private:
    bool chance(int percent) { return std::uniform_int_distribution(0, 99)(random_) < percent; }
    std::string oneOf(const Words& choices);
    std::string perhaps(int percent, const std::string& setting) { return chance(percent) ? ", " + setting : ""; }
    std::string keyRules();
    std::string day();
    std::string lookupSettings();
    std::string dimensionSettings();
    std::string settingsOf(const std::string& kind);

    std::mt19937 random_;
    Words nodes_;
    std::string setUp_ = "SELECT 1";
    bool ordersItsRows_ = true;
    Words flags_;
    bool readsTable_ = false;
    bool hasNullKeys_ = false;
    bool hasLooseKeys_ = false;
    /// Each row is later than the one before, night after night.
    bool isInOrder_ = false;
    int lastDay_ = 0;
    int night_ = 0;
    int firstNight_ = 0;
};

} // namespace mw::test
