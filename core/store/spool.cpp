#include "core/store/spool.h"

#include "core/base/limits.h"
#include "core/store/memory.h"
#include "core/store/packed.h"

#include <algorithm>

namespace mw {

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
    decltype(Page::hidden) hidden{};
    for (std::size_t at = 0; at < hidden.size(); ++at) {
        if (const Column column = batch.*Batch::hiddenColumns[at]) {
            hidden[at] = true;
            columns.push_back(column);
            types.push_back({Kind::Integer});
        }
    }
    Arena arena;
    const Column rows = packRows(columns, types, batch.rows, arena);
    Page page = Page::of(batch.rows, {rows[0].text().begin(), rows[batch.rows - 1].text().end()});
    page.hidden = hidden;
    return page;
}

void Spool::add(Page page) {
    if (page.rows == 0) {
        return;
    }
    // Rows that only wait leave the greater part to those that are searched.
    if (page.size <= memoryLeft_ && memory::staysWithin(memory::tightShare * 2 / 3)) {
        memoryLeft_ -= page.size;
    } else {
        if (!file_) {
            file_ = std::make_unique<SpillFile>();
        }
        page.offset = file_->write({page.bytes.get(), page.size}).offset;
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
        file_->read({stored.offset, stored.size}, bytes);
        at = bytes;
    }
    const std::size_t width = types_.size() + std::ranges::count(stored.hidden, true);
    Value* const cells = arena.column(width * batch.rows);
    for (std::size_t row = 0; row < batch.rows; ++row) {
        for (std::size_t column = 0; column < width; ++column) {
            cells[column * batch.rows + row] = packed::takeCell(at);
        }
    }
    for (std::size_t column = 0; column < types_.size(); ++column) {
        batch.columns.push_back(cells + column * batch.rows);
    }
    for (std::size_t hidden = 0, column = types_.size(); hidden < stored.hidden.size(); ++hidden) {
        batch.*Batch::hiddenColumns[hidden] = stored.hidden[hidden] ? cells + column++ * batch.rows : nullptr;
    }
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
