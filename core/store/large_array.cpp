#include "core/store/large_array.h"

#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace mw {

Pages::~Pages() {
    if (start_ != nullptr) {
        munmap(start_, size_);
    }
}

void Pages::growTo(std::size_t bytes) {
    constexpr std::size_t smallUnit = std::size_t{64} << 10;
    constexpr std::size_t hugePage = std::size_t{2} << 20;
    const std::size_t wanted = std::max(bytes, size_ * 2);
    const std::size_t unit = wanted > hugePage / 4 ? hugePage : smallUnit;
    const std::size_t size = (wanted + unit - 1) / unit * unit;
    void* start = start_ == nullptr ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                                    : mremap(start_, size_, size, MREMAP_MAYMOVE);
    if (start == MAP_FAILED) {
        throw std::bad_alloc();
    }
    if (unit == hugePage) {
        madvise(start, size, MADV_HUGEPAGE);
    }
    start_ = start;
    size_ = size;
}

} // namespace mw
