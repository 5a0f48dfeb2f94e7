// An output file that takes the place of the old one only when the whole run has succeeded.
#pragma once

#include <filesystem>
#include <memory>

class QFile;
class QSaveFile;

namespace mw {

/// Each call throws a Failure if the disk refuses. Unless it is committed or kept, it leaves nothing behind.
class PendingFile {
public:
    PendingFile(const std::filesystem::path& path, std::string name);
    ~PendingFile();

    /// Takes over a file that an earlier run kept, once that run has ended. Null if it is no longer there.
    static std::shared_ptr<PendingFile> adopt(const std::filesystem::path& kept, const std::filesystem::path& path);

    const std::filesystem::path& path() const { return path_; }
    /// Where it waits from `finish` on: a hidden file beside `path`.
    const std::filesystem::path& waitingPath() const { return waiting_; }

    void write(std::string_view bytes);
    /// Puts all of it on the disk, so that only a rename is left for `commit`.
    void finish();
    /// From now on it stays if it is not committed, for another run to adopt.
    void keep() { isKept_ = true; }
    void commit();

    /// Throws if a file could not be put at `path`.
    static void checkPlace(const std::filesystem::path& path, const std::string& name);

private:
    PendingFile() = default;
    [[noreturn]] void fail(const std::string& reason) const;
    void removeAbandoned() const;

    std::filesystem::path path_;
    std::filesystem::path waiting_;
    std::string name_;
    std::unique_ptr<QSaveFile> file_;
    /// Holds a lock on the file, which tells other runs that it is not abandoned.
    std::unique_ptr<QFile> lock_;
    bool isKept_ = false;
};

} // namespace mw
