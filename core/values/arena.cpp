#include "core/values/arena.h"

#include <algorithm>

namespace mw {

char* Arena::newBlock(std::size_t size) {
    return blocks_.emplace_back(std::make_unique_for_overwrite<char[]>(size + textSlack)).get();
}

char* Arena::bytes(std::size_t size) {
    if (size >= left_) {
        if (size >= nextBlockSize_) {
            return newBlock(size);
        }
        constexpr std::size_t largestBlock = std::size_t{64} << 10;
        next_ = newBlock(nextBlockSize_);
        left_ = nextBlockSize_;
        nextBlockSize_ = std::min(nextBlockSize_ * 2, largestBlock);
    }
    left_ -= size;
    next_ += size;
    return next_ - size;
}

Value* Arena::column(std::size_t rows) {
    return reinterpret_cast<Value*>(newBlock(rows * sizeof(Value)));
}

Value* Arena::filled(std::size_t rows, Value value) {
    Value* values = column(rows);
    std::fill_n(values, rows, value);
    return values;
}

Value Arena::text(std::string_view text) {
    char* start = bytes(text.size());
    std::ranges::copy(text, start);
    return Value::text(start, text.size());
}

} // namespace mw
