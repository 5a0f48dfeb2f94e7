#include "core/store/paged_memory.h"

#include "core/base/limits.h"
#include "core/store/memory.h"

#include <sys/mman.h>

#include <set>
#include <thread>

namespace mw {

/// The system would keep the pages for as long as the machine has room, whatever the limit.
class PagedMemory::Evictor {
public:
    /// There is one for as long as anything is paged.
    static std::shared_ptr<Evictor> shared() {
        static std::mutex guard;
        static std::weak_ptr<Evictor> known;
        const std::scoped_lock lock(guard);
        auto evictor = known.lock();
        known = evictor = evictor ? evictor : std::make_shared<Evictor>();
        return evictor;
    }

    std::mutex mutex;
    std::set<const PagedMemory*> watched;

private:
    void watch(const std::stop_token& stop) {
        constexpr std::size_t leastWorthEvicting = 64 * limits::megabyte;
        for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
            if (const memory::Use use = memory::use();
                use.resident > memory::limit() && use.mapped > leastWorthEvicting) {
                const std::scoped_lock lock(mutex);
                for (const PagedMemory* each : watched) {
                    madvise(each->start_, each->size_, MADV_DONTNEED);
                }
            }
        }
    }

    std::jthread thread_{[this](const std::stop_token& stop) { watch(stop); }};
};

PagedMemory::PagedMemory() : evictor_(Evictor::shared()) {}

PagedMemory::~PagedMemory() {
    const std::scoped_lock lock(evictor_->mutex);
    if (evictor_->watched.erase(this) > 0) {
        munmap(start_, size_);
    }
}

void* PagedMemory::growTo(std::size_t bytes) {
    const int descriptor = file_.reserve(bytes);
    const std::scoped_lock lock(evictor_->mutex);
    void* start = start_ == nullptr ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)
                                    : mremap(start_, size_, bytes, MREMAP_MAYMOVE);
    if (start == MAP_FAILED) {
        throw std::bad_alloc();
    }
    madvise(start, bytes, MADV_RANDOM);
    start_ = start;
    size_ = bytes;
    evictor_->watched.insert(this);
    return start;
}

} // namespace mw
