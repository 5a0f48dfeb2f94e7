// Rows on disk, each with a key, to be read again in the order in which they were added.
#pragma once

#include "core/store/spill_file.h"
#include "core/values/batch.h"

#include <algorithm>

namespace mw {

/// Both are followed by `textSlack` readable bytes.
struct Record {
    std::string_view key;
    std::string_view row;
};

struct Records {
    std::vector<Record> list;
    /// What they view.
    std::vector<std::shared_ptr<const void>> owners;
};

/// The bytes of a number, which compare as it does.
template <typename Number>
class NumberKey {
public:
    explicit NumberKey(Number number) {
        std::memcpy(bytes_.data(), &number, sizeof number);
        std::reverse(bytes_.begin(), bytes_.begin() + sizeof number);
        bytes_[0] ^= '\x80';
    }
    operator std::string_view() const { return {bytes_.data(), sizeof(Number)}; }

    static Number read(std::string_view key) {
        std::array<char, sizeof(Number)> bytes{};
        std::reverse_copy(key.data(), key.data() + bytes.size(), bytes.begin());
        bytes.back() ^= '\x80';
        return std::bit_cast<Number>(bytes);
    }

private:
    std::array<char, sizeof(Number) + textBlock> bytes_{};
};

/// One thread at a time.
class Tape {
public:
    /// So many may be written or read at once, within a tenth of the memory.
    static constexpr std::size_t mostAtOnce = 256;
    static std::size_t pageBytes();

    explicit Tape(std::shared_ptr<SpillFile> file, std::size_t page = pageBytes())
        : file_(std::move(file)), pageBytes_(page) {}

    void add(Record record);
    /// After the last record.
    void finish();

    std::size_t rows() const { return rows_; }
    std::size_t bytes() const { return bytes_; }
    std::size_t pages() const { return pages_.size(); }
    /// The page's records, after copies of those that are `left` of the page before.
    Records read(std::size_t page, std::span<const Record> left = {}) const;
    /// That page will not be read again.
    void release(std::size_t page) const { file_->release(pages_[page]); }

private:
    void flush();

    std::shared_ptr<SpillFile> file_;
    std::size_t pageBytes_;
    std::vector<SpillFile::Extent> pages_;
    std::unique_ptr<char[]> buffer_;
    std::size_t room_ = 0;
    std::size_t used_ = 0;
    std::size_t rows_ = 0;
    std::size_t bytes_ = 0;
};

/// A batch's rows, packed with their origins and ranks.
Column packWhole(const Batch& batch, std::vector<Type> types, Arena& arena);
/// The batch again, from such rows of `width` columns.
Batch unpackWhole(const Records& records, std::size_t first, std::size_t count, std::size_t width);

} // namespace mw
