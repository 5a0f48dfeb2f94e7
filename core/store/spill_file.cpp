#include "core/store/spill_file.h"

#include "core/base/fault.h"

#include <QTemporaryFile>

#include <fcntl.h>
#include <unistd.h>

namespace mw {
namespace {

/// Qt would take the root for a folder that is missing.
QString folder() {
    return qEnvironmentVariableIsEmpty("TMPDIR") ? "/tmp" : qEnvironmentVariable("TMPDIR");
}

[[noreturn]] void failOnDisk(const QString& reason) {
    throw Failure("Cannot keep rows in the temporary folder " + folder().toStdString() + ": " + reason.toStdString() +
                  ". Make room there, or set TMPDIR to another folder.");
}

/// A call may move only some of the bytes, and then the next one says why.
template <typename Move>
void moveAll(std::size_t size, const Move& move) {
    for (std::size_t done = 0; done < size;) {
        const ssize_t moved = move(done);
        if (moved <= 0) {
            failOnDisk(qt_error_string());
        }
        done += moved;
    }
}

} // namespace

// As long as nobody asks for its name, the file has none.
SpillFile::SpillFile() : file_(std::make_unique<QTemporaryFile>(folder() + "/mapwright")) {
    if (!file_->open()) {
        failOnDisk(file_->errorString());
    }
    descriptor_ = file_->handle();
}

SpillFile::~SpillFile() = default;

SpillFile::Extent SpillFile::allot(std::size_t size) {
    // Writing whole blocks spares the system from reading them first.
    constexpr std::size_t block = 4096;
    const std::size_t room = size < block ? size : (size + block - 1) / block * block;
    const std::scoped_lock lock(mutex_);
    if (const auto found = released_.lower_bound(room); found != released_.end() && found->first <= 2 * room) {
        const auto reused = released_.extract(found);
        return {reused.mapped(), size, reused.key()};
    }
    return {std::exchange(end_, end_ + static_cast<std::int64_t>(room)), size, room};
}

SpillFile::Extent SpillFile::write(std::string_view bytes) {
    const Extent extent = allot(bytes.size());
    moveAll(extent.size, [&](std::size_t done) {
        return pwrite(descriptor_, bytes.data() + done, extent.size - done, extent.offset + static_cast<off_t>(done));
    });
    return extent;
}

void SpillFile::read(const Extent& extent, char* to) const {
    moveAll(extent.size, [&](std::size_t done) {
        return pread(descriptor_, to + done, extent.size - done, extent.offset + static_cast<off_t>(done));
    });
}

void SpillFile::release(const Extent& extent) {
    const std::scoped_lock lock(mutex_);
    released_.emplace(extent.room, extent.offset);
}

int SpillFile::reserve(std::size_t bytes) {
    if (const int error = posix_fallocate(descriptor_, 0, static_cast<off_t>(bytes)); error != 0) {
        failOnDisk(qt_error_string(error));
    }
    return descriptor_;
}

} // namespace mw
