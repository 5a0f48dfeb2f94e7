// Memory that lives in a file, and of which only what has just been used stays resident. It is slow, and so is for
// what cannot be split into parts that fit.
#pragma once

#include "core/store/spill_file.h"

namespace mw {

class PagedMemory {
public:
    PagedMemory();
    ~PagedMemory();
    PagedMemory(const PagedMemory&) = delete;
    PagedMemory& operator=(const PagedMemory&) = delete;

    /// Keeps the contents, adds zeros, and returns where they are now.
    void* growTo(std::size_t bytes);

private:
    class Evictor;

    std::shared_ptr<Evictor> evictor_;
    SpillFile file_;
    void* start_ = nullptr;
    std::size_t size_ = 0;
};

} // namespace mw
