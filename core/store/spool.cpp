#include "core/store/spool.h"

#include "core/base/fault.h"
#include "core/base/limits.h"
#include "core/store/packed.h"

#include <QDir>
#include <QTemporaryFile>

#include <unistd.h>

#include <algorithm>

namespace mw {
namespace {

[[noreturn]] void failOnDisk(const QString& reason) {
    throw Failure("Cannot keep rows in the temporary folder " + QDir::tempPath().toStdString() + ": " +
                  reason.toStdString() + ". Make room there, or set TMPDIR to another folder.");
}

} // namespace

Spool::Page Spool::Page::of(std::size_t rows, std::string_view bytes) {
    Page page{.rows = rows, .size = bytes.size()};
    page.bytes = std::make_shared_for_overwrite<char[]>(bytes.size() + textSlack);
    std::ranges::copy(bytes, page.bytes.get());
    return page;
}

Spool::Spool(std::vector<Type> types, std::size_t memory) : types_(std::move(types)), memoryLeft_(memory) {}

Spool::~Spool() = default;

Spool::Page Spool::pack(const Batch& batch) const {
    if (batch.rows == 0) {
        return {};
    }
    Columns columns = batch.columns;
    std::vector<Type> types = types_;
    for (const Column hidden : {batch.origins, batch.ranks}) {
        if (hidden != nullptr) {
            columns.push_back(hidden);
            types.push_back({Kind::Integer});
        }
    }
    Arena arena;
    const Column rows = packRows(columns, types, batch.rows, arena);
    Page page = Page::of(batch.rows, {rows[0].text().begin(), rows[batch.rows - 1].text().end()});
    page.hasOrigins = batch.origins != nullptr;
    page.hasRanks = batch.ranks != nullptr;
    return page;
}

void Spool::add(Page page) {
    if (page.rows == 0) {
        return;
    }
    if (page.size <= memoryLeft_) {
        memoryLeft_ -= page.size;
    } else {
        // As long as nobody asks for its name, the file has none, and so cannot outlive the process.
        if (!file_) {
            file_ = std::make_unique<QTemporaryFile>();
            if (!file_->open()) {
                failOnDisk(file_->errorString());
            }
        }
        page.offset = file_->pos();
        const auto size = static_cast<qint64>(page.size);
        if (file_->write(page.bytes.get(), size) != size || !file_->flush()) {
            failOnDisk(file_->errorString());
        }
        page.bytes.reset();
    }
    rows_ += static_cast<std::int64_t>(page.rows);
    pages_.push_back(std::move(page));
}

Batch Spool::read(std::size_t page) const {
    const Page& stored = pages_[page];
    Batch batch;
    batch.rows = stored.rows;
    batch.keepAlive(stored.bytes);
    Arena& arena = batch.newArena();
    const char* at = stored.bytes.get();
    if (at == nullptr) {
        char* bytes = arena.bytes(stored.size);
        if (pread(file_->handle(), bytes, stored.size, stored.offset) != static_cast<ssize_t>(stored.size)) {
            failOnDisk(qt_error_string());
        }
        at = bytes;
    }
    const std::size_t width = types_.size() + (stored.hasOrigins ? 1 : 0) + (stored.hasRanks ? 1 : 0);
    Value* const cells = arena.column(width * batch.rows);
    for (std::size_t row = 0; row < batch.rows; ++row) {
        for (std::size_t column = 0; column < width; ++column) {
            cells[column * batch.rows + row] = packed::takeCell(at);
        }
    }
    for (std::size_t column = 0; column < types_.size(); ++column) {
        batch.columns.push_back(cells + column * batch.rows);
    }
    batch.origins = stored.hasOrigins ? cells + types_.size() * batch.rows : nullptr;
    batch.ranks = stored.hasRanks ? cells + (width - 1) * batch.rows : nullptr;
    return batch;
}

void SpoolFiller::add(std::string_view row) {
    bytes_ += row;
    if (++rows_ == pageRows_ || bytes_.size() > limits::megabyte) {
        finish();
    }
}

void SpoolFiller::finish() {
    spool_.add(Spool::Page::of(rows_, bytes_));
    rows_ = 0;
    bytes_.clear();
}

} // namespace mw
