#include "core/store/large_array.h"

#include "core/store/memory.h"
#include "core/store/paged_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace mw {

Pages::~Pages() {
    if (start_ != nullptr && !paged_) {
        munmap(start_, size_);
    }
}

void Pages::growTo(std::size_t bytes) {
    constexpr std::size_t smallUnit = std::size_t{64} << 10;
    constexpr std::size_t hugePage = std::size_t{2} << 20;
    // Room that has been granted is not asked for again when it is used, so near the limit it comes in small steps.
    constexpr std::size_t stepsToLimit = 32;
    const std::size_t step = std::clamp(memory::limit() / stepsToLimit, size_ / 8, size_);
    const std::size_t wanted = std::max(bytes, size_ + step);
    const std::size_t unit = wanted > hugePage / 4 ? hugePage : smallUnit;
    const std::size_t size = (wanted + unit - 1) / unit * unit;
    if (paged_) {
        start_ = paged_->growTo(size);
        size_ = size;
        return;
    }
    if (size > hugePage && !memory::staysWithin(1, size - size_)) {
        Pages moved;
        moved.paged_ = std::make_shared<PagedMemory>();
        moved.growTo(size);
        std::copy_n(static_cast<const char*>(start_), size_, static_cast<char*>(moved.start_));
        *this = std::move(moved);
        return;
    }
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
