#include "core/store/memory.h"

#include <QRegularExpression>

#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstdlib>
#include <fstream>

namespace mw::memory {
namespace {

std::atomic<std::size_t> givenLimit = 0;

std::size_t pageBytes() {
    return static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

} // namespace

std::size_t defaultLimit() {
    static const std::size_t half = [] {
        const std::size_t machine = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * pageBytes();
        std::size_t container = 0;
        return (std::ifstream("/sys/fs/cgroup/memory.max") >> container ? std::min(machine, container) : machine) / 2;
    }();
    return half;
}

void setLimit(std::size_t bytes) {
    givenLimit = bytes;
}

std::size_t limit() {
    const std::size_t given = givenLimit;
    return given > 0 ? given : defaultLimit();
}

std::optional<std::size_t> readSize(std::string_view text) {
    static const QRegularExpression size(R"(^\s*(\d{1,9}(?:\.\d{1,9})?)\s*([KMGT])(?:i?B)?\s*$)",
                                         QRegularExpression::CaseInsensitiveOption);
    const auto parts = size.match(QString::fromUtf8(text));
    const auto power = static_cast<int>(QString("KMGT").indexOf(parts.captured(2).toUpper())) + 1;
    constexpr double beyondAnyMachine = 0x1p60;
    const auto bytes =
        static_cast<std::size_t>(std::min(std::ldexp(parts.captured(1).toDouble(), 10 * power), beyondAnyMachine));
    return bytes > 0 ? std::optional(bytes) : std::nullopt;
}

Use use() {
    // It stays open, since this is asked for every batch.
    static const int counts = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    std::array<char, 128> line{};
    if (pread(counts, line.data(), line.size() - 1, 0) <= 0) {
        return {};
    }
    char* next = line.data();
    const auto take = [&] { return std::strtoull(next, &next, 10) * pageBytes(); };
    take();
    return {take(), take()};
}

bool staysWithin(double share, std::size_t more) {
    return static_cast<double>(use().resident + more) <= share * static_cast<double>(limit());
}

void trim() {
    malloc_trim(0);
}

} // namespace mw::memory
