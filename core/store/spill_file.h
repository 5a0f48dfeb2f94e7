// Room on disk for what does not fit in memory. The file has no name, so that nobody else can open it and it cannot
// outlive the process.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string_view>

class QTemporaryFile;

namespace mw {

/// Any thread may use it. A fault of the disk is a Failure.
class SpillFile {
public:
    struct Extent {
        std::int64_t offset = 0;
        std::size_t size = 0;
        std::size_t room = 0;
    };

    SpillFile();
    ~SpillFile();
    SpillFile(const SpillFile&) = delete;
    SpillFile& operator=(const SpillFile&) = delete;

    Extent write(std::string_view bytes);
    void read(const Extent& extent, char* to) const;
    /// A later write may have its room.
    void release(const Extent& extent);
    /// For a file that is mapped instead: makes sure of that many bytes, and returns its descriptor.
    int reserve(std::size_t bytes);

private:
    Extent allot(std::size_t size);

    std::unique_ptr<QTemporaryFile> file_;
    int descriptor_ = -1;
    std::mutex mutex_;
    std::int64_t end_ = 0;
    /// Offsets, by their room.
    std::multimap<std::size_t, std::int64_t> released_;
};

} // namespace mw
