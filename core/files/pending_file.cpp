#include "core/files/pending_file.h"

#include "core/base/fault.h"
#include "core/base/text.h"
#include "core/files/links.h"

#include <QCryptographicHash>
#include <QDir>
#include <QSaveFile>
#include <QUuid>

#include <fmt/core.h>
#include <linux/limits.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace mw {
namespace {

/// How the names of all files start that wait to become this one. Its own name may be too long to add to.
QString waitingPrefix(const std::filesystem::path& path) {
    const auto name = QByteArray::fromStdString(path.filename().string());
    return ".mapwright-" + QCryptographicHash::hash(name, QCryptographicHash::Sha256).toHex().left(16) + '-';
}

/// Lets the same people at the new file as at the old, as far as this user and the file system can.
void copyAccess(const std::filesystem::path& from, int to) {
    struct stat old{};
    if (stat(from.c_str(), &old) != 0) {
        return;
    }
    // Only root can give a file away, but any member can give it to a group.
    if (fchown(to, old.st_uid, old.st_gid) != 0) {
        std::ignore = fchown(to, static_cast<uid_t>(-1), old.st_gid);
    }
    constexpr const char* accessList = "system.posix_acl_access";
    std::string entries(XATTR_SIZE_MAX, '\0');
    if (const ssize_t size = getxattr(from.c_str(), accessList, entries.data(), entries.size()); size > 0) {
        fsetxattr(to, accessList, entries.data(), size, 0);
    } else {
        // The new file may have got one from its folder.
        fremovexattr(to, accessList);
    }
    fchmod(to, old.st_mode & ACCESSPERMS);
}

} // namespace

PendingFile::PendingFile(const std::filesystem::path& path, std::string name)
    : name_(std::move(name)), lock_(std::make_unique<QFile>()) {
    // A link stays a link: the file that it points to is replaced.
    path_ = followLinks(path);
    waiting_ = path_.parent_path() / (waitingPrefix(path_) + QUuid::createUuid().toString(QUuid::Id128)).toStdString();
    if (const QFileInfo old(path_); old.exists() && !old.isWritable()) {
        fail("it is read-only");
    }
    file_ = std::make_unique<QSaveFile>(QString::fromStdString(waiting_.string()));
    if (!file_->open(QIODevice::WriteOnly | QIODevice::Unbuffered)) {
        fail(file_->errorString().toStdString());
    }
    copyAccess(path_, file_->handle());
    lock_->open(dup(file_->handle()), QIODevice::WriteOnly, QFile::AutoCloseHandle);
    flock(lock_->handle(), LOCK_EX);
}

PendingFile::~PendingFile() {
    if (!isKept_) {
        QFile::remove(waiting_);
    }
}

std::shared_ptr<PendingFile> PendingFile::adopt(const std::filesystem::path& kept, const std::filesystem::path& path) {
    // The names come from a database, which must not be able to have just any file moved.
    if (kept.parent_path() != path.parent_path() ||
        !kept.filename().string().starts_with(waitingPrefix(path).toStdString())) {
        return nullptr;
    }
    std::shared_ptr<PendingFile> file(new PendingFile);
    file->path_ = path;
    file->waiting_ = kept;
    file->name_ = path.string();
    file->isKept_ = true;
    file->lock_ = std::make_unique<QFile>(kept);
    if (file->lock_->open(QIODevice::ReadOnly)) {
        flock(file->lock_->handle(), LOCK_EX);
    }
    return QFile::exists(kept) ? file : nullptr;
}

void PendingFile::fail(const std::string& reason) const {
    throw Failure(
        fmt::format("Cannot write {}: {}. Check the folder's permissions and free space.", quote(name_), reason),
        "path");
}

void PendingFile::write(std::string_view bytes) {
    while (!bytes.empty()) {
        const qint64 written = file_->write(bytes.data(), static_cast<qint64>(bytes.size()));
        if (written <= 0) {
            fail(file_->errorString().toStdString());
        }
        bytes.remove_prefix(written);
    }
}

void PendingFile::finish() {
    if (!file_) {
        return;
    }
    if (fdatasync(file_->handle()) != 0) {
        fail(qt_error_string().toStdString());
    }
    if (!file_->commit()) {
        fail(file_->errorString().toStdString());
    }
}

void PendingFile::commit() {
    std::error_code error;
    std::filesystem::rename(waiting_, path_, error);
    if (error) {
        fail(error.message());
    }
    removeAbandoned();
}

void PendingFile::removeAbandoned() const {
    const QDir folder(path_.parent_path());
    for (const QString& name : folder.entryList({waitingPrefix(path_) + '*'}, QDir::Files | QDir::Hidden)) {
        if (QFile other(folder.filePath(name));
            other.open(QIODevice::ReadOnly) && flock(other.handle(), LOCK_EX | LOCK_NB) == 0) {
            other.remove();
        }
    }
}

void PendingFile::checkPlace(const std::filesystem::path& path, const std::string& name) {
    std::error_code ignored;
    const auto status = std::filesystem::status(path, ignored);
    if (std::filesystem::exists(status) && !std::filesystem::is_regular_file(status)) {
        failJob(quote(name) + " is a folder or a device. Name an ordinary file.", "path");
    }
    const std::filesystem::path place = followLinks(path);
    if (std::filesystem::is_symlink(place, ignored)) {
        throw Failure(quote(name) + " is a loop of links. Remove the link, or change the path.", "path");
    }
    if (!std::filesystem::is_directory(place.parent_path(), ignored)) {
        throw Failure(fmt::format("The folder of {} does not exist: {}. Create it, or change the path.", quote(name),
                                  printable(place.parent_path().lexically_normal().string())),
                      "path");
    }
}

} // namespace mw
