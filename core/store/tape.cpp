#include "core/store/tape.h"

#include "core/base/limits.h"
#include "core/store/large_array.h"
#include "core/store/memory.h"
#include "core/store/packed.h"

#include <utility>

namespace mw {
namespace {

std::size_t mostFor(Record record) {
    return 2 * packed::mostBeforeText + record.key.size() + record.row.size();
}

char* put(char* to, Record record) {
    return packed::putText(packed::putText(to, record.key), record.row);
}

} // namespace

std::size_t Tape::pageBytes() {
    constexpr std::size_t smallest = std::size_t{16} << 10;
    return std::bit_floor(std::clamp(memory::limit() / 10 / mostAtOnce, smallest, limits::megabyte / 4));
}

void Tape::add(Record record) {
    if (used_ + mostFor(record) > room_) {
        flush();
        if (const std::size_t room = std::max(pageBytes_, mostFor(record)); room != room_) {
            room_ = room;
            buffer_ = std::make_unique_for_overwrite<char[]>(room + textSlack);
        }
    }
    used_ = put(buffer_.get() + used_, record) - buffer_.get();
    ++rows_;
    // Too many tapes take turns for the processor to foresee where each goes on.
    constexpr std::size_t cacheLine = 64;
    prefetchAt(buffer_.get() + used_ + cacheLine);
    prefetchAt(buffer_.get() + used_ + 2 * cacheLine);
}

void Tape::flush() {
    if (used_ > 0) {
        pages_.push_back(file_->write({buffer_.get(), used_}));
        bytes_ += std::exchange(used_, 0);
    }
}

void Tape::finish() {
    flush();
    buffer_.reset();
    room_ = 0;
}

Records Tape::read(std::size_t page, std::span<const Record> left) const {
    std::size_t size = pages_[page].size;
    for (const Record record : left) {
        size += mostFor(record);
    }
    const std::shared_ptr<char[]> bytes = std::make_unique_for_overwrite<char[]>(size + textSlack);
    char* end = bytes.get();
    for (const Record record : left) {
        end = put(end, record);
    }
    file_->read(pages_[page], end);
    end += pages_[page].size;
    Records records{{}, {bytes}};
    records.list.reserve(left.size() + rows_ * pages_[page].size / bytes_ * 9 / 8 + 1);
    for (const char* at = bytes.get(); at != end;) {
        records.list.push_back({packed::takeCell(at).text(), packed::takeCell(at).text()});
    }
    return records;
}

Column packWhole(const Batch& batch, std::vector<Type> types, Arena& arena) {
    Columns columns = batch.columns;
    columns.resize(types.size());
    const Column none = arena.filled(batch.rows, {});
    for (const Column hidden : {batch.origins, batch.ranks}) {
        columns.push_back(hidden != nullptr ? hidden : none);
        types.push_back({Kind::Integer});
    }
    return packRows(columns, types, batch.rows, arena);
}

Batch unpackWhole(const Records& records, std::size_t first, std::size_t count, std::size_t width) {
    Batch batch;
    batch.rows = count;
    batch.keepAlive(std::make_shared<decltype(records.owners)>(records.owners));
    Arena& arena = batch.newArena();
    Value* rows = arena.column(count);
    for (std::size_t row = 0; row < count; ++row) {
        rows[row] = Value::text(records.list[first + row].row);
    }
    batch.columns = unpackRows(rows, count, width + 2, arena);
    batch.origins = batch.columns[width];
    batch.ranks = count > 0 && !batch.columns.back()[0].isNull() ? batch.columns.back() : nullptr;
    batch.columns.resize(width);
    return batch;
}

} // namespace mw
