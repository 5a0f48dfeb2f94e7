#include "core/db/sqlite/sqlite_turn.h"

#include "core/base/fault.h"
#include "core/base/text.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace mw {
namespace {

bool isStillAt(int descriptor, const std::filesystem::path& path) {
    struct stat opened{};
    struct stat named{};
    return fstat(descriptor, &opened) == 0 && stat(path.c_str(), &named) == 0 && opened.st_ino == named.st_ino;
}

} // namespace

SqliteTurn::SqliteTurn(std::filesystem::path database)
    : database_(std::move(database)), path_(database_.string() + "-mapwright.lock") {}

SqliteTurn::~SqliteTurn() {
    if (descriptor_ >= 0) {
        unlink(path_.c_str());
        close(descriptor_);
    }
}

bool SqliteTurn::tryToTake() {
    constexpr int flags = O_CREAT | O_CLOEXEC | O_NOFOLLOW;
    // NFS locks only what is open for writing, but another user's file may only be readable.
    int descriptor = open(path_.c_str(), flags | O_RDWR, DEFFILEMODE);
    if (descriptor < 0 && errno == EACCES) {
        descriptor = open(path_.c_str(), flags | O_RDONLY, DEFFILEMODE);
    }
    if (descriptor < 0) {
        fail(errno);
    }
    const int error = flock(descriptor, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    // The run before may have removed the file since it was opened.
    if (error == 0 && isStillAt(descriptor, path_)) {
        descriptor_ = descriptor;
        return true;
    }
    close(descriptor);
    if (error != 0 && error != EWOULDBLOCK) {
        fail(error);
    }
    return false;
}

bool SqliteTurn::isAnothers() const {
    const int descriptor = descriptor_ < 0 ? open(path_.c_str(), O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0) {
        return false;
    }
    const bool isLocked = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(descriptor);
    return isLocked;
}

void SqliteTurn::fail(int error) const {
    throw Failure(fmt::format("Cannot write beside {}: {}. Check that its folder exists, and the folder's permissions "
                              "and free space.",
                              printable(database_.string()), std::generic_category().message(error)),
                  "connection");
}

} // namespace mw
