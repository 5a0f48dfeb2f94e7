#include "core/files/xlsx/shared_strings.h"

#include "core/base/fault.h"
#include "core/base/limits.h"
#include "core/base/text.h"

#include <QDir>
#include <QTemporaryFile>

#include <fmt/core.h>
#include <unistd.h>

#include <unordered_map>

namespace mw {
namespace {

constexpr std::size_t windowBytes = 4096;
constexpr std::size_t windowCount = 509;

[[noreturn]] void failOnDisk(const QString& reason) {
    throw Failure(fmt::format("Cannot keep a workbook's text in {}: {}. Make room there, or set TMPDIR.",
                              QDir::tempPath().toStdString(), reason.toStdString()));
}

} // namespace

SharedStrings::SharedStrings(const Workbook& book, std::size_t memory)
    : book_(book), memory_(memory), held_(std::make_unique_for_overwrite<char[]>(memory + textSlack)) {}

SharedStrings::~SharedStrings() = default;

bool SharedStrings::readMore() {
    if (!pieces_ && !book_.stringsPart.empty()) {
        pieces_.emplace(book_.file, book_.stringsPart).enter("sst", "si");
    }
    auto piece = pieces_ ? pieces_->next() : std::nullopt;
    if (!piece) {
        return false;
    }
    pugi::xml_document document;
    pieces_->parse(*piece, document);
    const std::size_t before = starts_.back();
    std::string texts;
    std::string joined;
    for (pugi::xml_node item = document.first_child(); !item.empty(); item = item.next_sibling()) {
        if (localName(item.name()) == "si") {
            texts += richTextOf(item, joined);
            starts_.push_back(static_cast<std::uint32_t>(before + texts.size()));
        }
    }
    if (starts_.size() - 1 > limits::sharedStrings) {
        pieces_->part().failAsTooLarge(fmt::format("over {} strings", grouped(limits::sharedStrings)));
    }
    if (!file_ && before + texts.size() <= memory_) {
        std::ranges::copy(texts, held_.get() + before);
        heldBytes_ += texts.size();
        return true;
    }
    // As long as nobody asks for its name, the file has none, and so cannot outlive the process.
    if (!file_) {
        file_ = std::make_unique<QTemporaryFile>();
        windows_.resize(windowCount);
    }
    if ((!file_->isOpen() && !file_->open()) || file_->write(texts.data(), std::ssize(texts)) != std::ssize(texts) ||
        !file_->flush()) {
        failOnDisk(file_->errorString());
    }
    return true;
}

std::string_view SharedStrings::fromDisk(std::size_t start, std::size_t size) {
    // Strings that are longer than a window share one, so that only it can grow.
    Window& window = windows_[size > windowBytes ? 0 : start / windowBytes % windowCount];
    if (start < window.start || start + size > window.start + window.bytes.size()) {
        window.start = start - start % windowBytes;
        const std::size_t end = std::max(window.start + windowBytes, start + size);
        window.bytes.resize(std::min(end, starts_.back() - heldBytes_) - window.start);
        if (pread(file_->handle(), window.bytes.data(), window.bytes.size(), static_cast<off_t>(window.start)) !=
            std::ssize(window.bytes)) {
            failOnDisk(qt_error_string());
        }
    }
    return std::string_view(window.bytes).substr(start - window.start, size);
}

void SharedStrings::resolve(std::span<Value* const> cells, Arena& arena) {
    constexpr std::size_t longText = 256;
    std::unordered_map<std::size_t, Value> longTexts;
    const std::scoped_lock lock(mutex_);
    for (Value* cell : cells) {
        const auto index = static_cast<std::size_t>(cell->integer());
        while (index + 1 >= starts_.size()) {
            if (!readMore()) {
                failOnWorkbook(book_.file, "is damaged: a cell names a shared string that is not there. Get the file "
                                           "again, or have a spreadsheet repair and save it.");
            }
        }
        const std::size_t start = starts_[index];
        const std::size_t size = starts_[index + 1] - start;
        if (size == 0 || start < heldBytes_) {
            *cell = size == 0 ? Value() : Value::text(held_.get() + start, size);
        } else if (size < longText) {
            *cell = arena.text(fromDisk(start - heldBytes_, size));
        } else {
            Value& copy = longTexts[index];
            *cell = copy = copy.isNull() ? arena.text(fromDisk(start - heldBytes_, size)) : copy;
        }
    }
}

void SharedStrings::finish() {
    const std::scoped_lock lock(mutex_);
    if (pieces_) {
        pieces_->finish();
    }
}

} // namespace mw
