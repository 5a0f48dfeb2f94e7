// A workbook's table of strings. It is read only as far as it is needed, and past a set size it waits on disk.
#pragma once

#include "core/files/xlsx/workbook.h"
#include "core/files/xlsx/xml_pieces.h"

#include <deque>
#include <mutex>
#include <span>

class QTemporaryFile;

namespace mw {

class SharedStrings {
public:
    static constexpr std::size_t defaultMemory = std::size_t{32} << 20;

    explicit SharedStrings(const Workbook& book, std::size_t memory = defaultMemory);
    ~SharedStrings();

    /// Replaces each number by its string, and an empty one by null. The text lives as long as both the arena and
    /// this table. Any thread.
    void resolve(std::span<Value* const> cells, Arena& arena);
    /// Reads the rest, for the sake of the checksum.
    void finish();

private:
    /// A stretch of the file. Neighbouring cells mostly have neighbouring strings.
    struct Window {
        std::size_t start = 0;
        std::string bytes;
    };

    bool readMore();
    std::string_view fromDisk(std::size_t start, std::size_t size);

    const Workbook& book_;
    std::mutex mutex_;
    std::optional<XmlPieces> pieces_;
    /// Where each string starts among all of them, and where the last ends.
    std::deque<std::uint32_t> starts_{0};
    std::size_t memory_;
    std::unique_ptr<char[]> held_;
    std::size_t heldBytes_ = 0;
    std::unique_ptr<QTemporaryFile> file_;
    std::vector<Window> windows_;
};

} // namespace mw
