// The formats of to_char and to_date, such as DD/MM/YYYY HH24:MI.
#pragma once

#include "core/expr/functions/time_fields.h"

#include <optional>
#include <span>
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

    struct Code {
        /// What reading it tells.
        enum Role {
            Year,
            Month,
            Day,
            DayOfYear,
            Hour,
            Hour12,
            Minute,
            Second,
            Fraction,
            Half,
            Weekday,
            Nothing,
            RoleCount
        };

        std::string_view letters;
        const char* field;
        Role role;
        /// Of the figures, or of a name that is cut or padded.
        std::size_t width;
        std::span<const std::string_view> names = {};
    };

    struct Piece {
        /// Null for text that stands for itself.
        const Code* code = nullptr;
        std::string text;
        /// It follows FM.
        bool isBare = false;
        TimeField field = nullptr;

        /// Its code's name of that place, from 1, as it is printed.
        std::string name(std::int64_t number) const;
    };

    const std::vector<Piece>& pieces() const { return pieces_; }

private:
    std::vector<Piece> pieces_;
};

} // namespace mw
