// The formats of to_char and to_date, such as DD/MM/YYYY HH24:MI.
#pragma once

#include "core/expr/functions/time_fields.h"

#include <optional>
#include <string>
#include <vector>

namespace mw {

class TimePicture {
public:
    static constexpr bool isPrepared = true;

    explicit TimePicture(std::string_view picture);

    /// These throw a RowFault.
    std::string print(std::int64_t time) const;
    std::int64_t read(std::string_view text) const;

    struct Code;

private:
    struct Piece {
        /// Null for text that stands for itself.
        const Code* code = nullptr;
        std::string text;
        /// It follows FM.
        bool isBare = false;
        TimeField field = nullptr;
    };

    std::vector<Piece> pieces_;
};

} // namespace mw
