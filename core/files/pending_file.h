// An output file that takes the place of the old one only when the whole run has succeeded.
#pragma once

#include <filesystem>
#include <memory>

class QSaveFile;

namespace mw {

/// Each call throws a Failure if the disk refuses. Unless it is committed, it leaves nothing behind.
class PendingFile {
public:
    PendingFile(const std::filesystem::path& path, std::string name);
    ~PendingFile();

    void write(std::string_view bytes);
    /// Makes sure that all is on the disk, so that little can go wrong in `commit`.
    void finish();
    void commit();

    /// Throws if a file could not be put at `path`.
    static void checkPlace(const std::filesystem::path& path, const std::string& name);

private:
    [[noreturn]] void fail(const std::string& reason) const;

    std::unique_ptr<QSaveFile> file_;
    std::string name_;
};

} // namespace mw
