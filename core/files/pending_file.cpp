#include "core/files/pending_file.h"

#include "core/base/fault.h"
#include "core/base/text.h"

#include <QSaveFile>

#include <fmt/core.h>
#include <unistd.h>

namespace mw {

PendingFile::PendingFile(const std::filesystem::path& path, std::string name)
    : file_(std::make_unique<QSaveFile>(QString::fromStdString(path.string()))), name_(std::move(name)) {
    if (!file_->open(QIODevice::WriteOnly | QIODevice::Unbuffered)) {
        fail(file_->errorString().toStdString());
    }
}

PendingFile::~PendingFile() = default;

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
    if (fdatasync(file_->handle()) != 0) {
        fail(qt_error_string().toStdString());
    }
}

void PendingFile::commit() {
    if (!file_->commit()) {
        fail(file_->errorString().toStdString());
    }
}

void PendingFile::checkPlace(const std::filesystem::path& path, const std::string& name) {
    std::error_code ignored;
    const auto status = std::filesystem::status(path, ignored);
    if (std::filesystem::exists(status) && !std::filesystem::is_regular_file(status)) {
        failJob(quote(name) + " is a folder or a device. Name an ordinary file.", "path");
    }
    if (!std::filesystem::is_directory(path.parent_path(), ignored)) {
        throw Failure(fmt::format("The folder of {} does not exist: {}. Create it, or change the path.", quote(name),
                                  printable(path.parent_path().lexically_normal().string())),
                      "path");
    }
}

} // namespace mw
