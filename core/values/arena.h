// Memory for the cells and text of a batch, all freed together.
#pragma once

#include "core/values/value.h"

#include <memory>

namespace mw {

class Arena {
public:
    /// Followed by `textSlack` more bytes that may be read, and until the next allocation written.
    char* bytes(std::size_t size);
    /// Not yet set to anything.
    Value* column(std::size_t rows);
    Value* filled(std::size_t rows, Value value);
    Value text(std::string_view text);
    /// The same value, no longer a view of anything else.
    Value copy(Value value, Type type) { return type.isHeldAsText() && !value.isNull() ? text(value.text()) : value; }

private:
    char* newBlock(std::size_t size);

    std::vector<std::unique_ptr<char[]>> blocks_;
    char* next_ = nullptr;
    std::size_t left_ = 0;
    std::size_t nextBlockSize_ = 1024;
};

} // namespace mw
