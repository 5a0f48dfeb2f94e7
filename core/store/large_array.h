// An array for millions of plain values. It grows without copying, and asks for huge pages, which make random
// access to it several times faster.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

namespace mw {

/// Asks for memory that will soon be read.
inline void prefetchAt(const void* address) {
    __builtin_prefetch(address);
    // Without a side effect, g++ drops every call to a function that does nothing but prefetch.
    asm volatile("");
}

class PagedMemory;

/// Zeroed memory straight from the system; or, past the limit of memory, in a file.
class Pages {
public:
    Pages() = default;
    Pages(Pages&& other) noexcept { *this = std::move(other); }
    Pages& operator=(Pages&& other) noexcept {
        std::swap(start_, other.start_);
        std::swap(size_, other.size_);
        std::swap(paged_, other.paged_);
        return *this;
    }
    ~Pages();

    void* start() const { return start_; }
    std::size_t size() const { return size_; }
    /// Keeps the contents, but may move them.
    void growTo(std::size_t bytes);

private:
    void* start_ = nullptr;
    std::size_t size_ = 0;
    std::shared_ptr<PagedMemory> paged_;
};

/// New elements are all zero bytes. It never shrinks.
template <typename Element>
class LargeArray {
    static_assert(std::is_trivially_copyable_v<Element>);

public:
    LargeArray() = default;
    explicit LargeArray(std::size_t size) { growTo(size); }
    LargeArray(LargeArray&& other) noexcept { *this = std::move(other); }
    LargeArray& operator=(LargeArray&& other) noexcept {
        pages_ = std::move(other.pages_);
        std::swap(size_, other.size_);
        return *this;
    }
    ~LargeArray() = default;

    std::size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    Element* begin() { return static_cast<Element*>(pages_.start()); }
    Element* end() { return begin() + size_; }
    const Element* begin() const { return static_cast<const Element*>(pages_.start()); }
    const Element* end() const { return begin() + size_; }
    Element& operator[](std::size_t index) { return begin()[index]; }
    const Element& operator[](std::size_t index) const { return begin()[index]; }
    void prefetch(std::size_t index) const { prefetchAt(begin() + index); }

    void growTo(std::size_t size) {
        // Room past the end, for text that is read in whole vectors.
        constexpr std::size_t slack = 64;
        if (const std::size_t bytes = size * sizeof(Element) + slack; bytes > pages_.size()) {
            pages_.growTo(bytes);
        }
        size_ = size > size_ ? size : size_;
    }
    void add(Element element) {
        growTo(size_ + 1);
        end()[-1] = element;
    }

private:
    Pages pages_;
    std::size_t size_ = 0;
};

/// How many rows ahead a loop asks for the memory that it will need.
inline constexpr std::size_t prefetchDistance = 48;

} // namespace mw
