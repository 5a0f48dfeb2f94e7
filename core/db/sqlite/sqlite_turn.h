// A run's turn to write a SQLite file: a lock on a file beside it.
#pragma once

#include <filesystem>

namespace mw {

/// Only the kernel's lock counts, and it ends with the process. So a file that a killed run left holds nobody up,
/// whatever is in it, and whichever process or host has that run's number or name by now.
class SqliteTurn {
public:
    explicit SqliteTurn(std::filesystem::path database);
    SqliteTurn(const SqliteTurn&) = delete;
    SqliteTurn& operator=(const SqliteTurn&) = delete;
    ~SqliteTurn();

    /// False while another run has it. Throws a Failure if the folder refuses.
    bool tryToTake();
    /// Creates nothing, so a reader may ask.
    bool isAnothers() const;

private:
    [[noreturn]] void fail(int error) const;

    std::filesystem::path database_;
    std::filesystem::path path_;
    int descriptor_ = -1;
};

} // namespace mw
