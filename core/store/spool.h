// Rows that wait to be read again in order. Past a set size, or when memory is short, they wait on disk.
#pragma once

#include "core/store/spill_file.h"
#include "core/values/batch.h"

namespace mw {

/// Once it is filled, several threads may read it.
class Spool {
public:
    static constexpr std::size_t defaultMemory = std::size_t{64} << 20;

    /// A batch as bytes.
    struct Page {
        std::size_t rows = 0;
        /// Which of the batch's hidden columns follow the others.
        std::array<bool, Batch::hiddenColumns.size()> hidden{};
        std::size_t size = 0;
        /// Absent while the page is on disk, at `offset`.
        std::shared_ptr<char[]> bytes;
        std::int64_t offset = 0;

        /// From packed rows that lie end to end.
        static Page of(std::size_t rows, std::string_view bytes);
    };

    explicit Spool(std::vector<Type> types, std::size_t memory = defaultMemory);
    ~Spool();
    Spool(const Spool&) = delete;
    Spool& operator=(const Spool&) = delete;

    const std::vector<Type>& types() const { return types_; }
    std::int64_t rows() const { return rows_; }
    std::size_t pages() const { return pages_.size(); }
    std::size_t rowsOn(std::size_t page) const { return pages_[page].rows; }

    /// The costly half of adding a batch, which any thread may do.
    Page pack(const Batch& batch) const;
    void add(Page page);
    void add(const Batch& batch) { add(pack(batch)); }
    Batch read(std::size_t page) const;

private:
    std::vector<Type> types_;
    std::size_t memoryLeft_;
    std::int64_t rows_ = 0;
    std::vector<Page> pages_;
    std::unique_ptr<SpillFile> file_;
};

/// Fills a spool one packed row at a time.
class SpoolFiller {
public:
    SpoolFiller(Spool& spool, std::size_t pageRows) : spool_(spool), pageRows_(pageRows) {}

    void add(std::string_view row);
    void finish();

private:
    Spool& spool_;
    std::size_t pageRows_;
    std::size_t rows_ = 0;
    std::string bytes_;
};

} // namespace mw
