// One part of a workbook's zip archive, unpacked as it is read.
#pragma once

#include "core/files/text_input.h"

namespace mw {

/// Each call throws a Failure that names the cause if the file is no workbook, or a damaged one.
class ZipPart {
public:
    ZipPart(InputFile file, std::string name);
    ~ZipPart();

    static bool exists(const InputFile& file, const std::string& name);

    /// Gives less than `most` only at the end, where the checksum is compared.
    std::size_t read(char* to, std::size_t most);
    /// From 0 to 1.
    double progress() const;

    [[noreturn]] void failAsDamaged(std::string_view cause) const;
    [[noreturn]] void failAsTooLarge(std::string_view what) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Whether the file starts as a workbook of any kind does, or else is empty and named as one.
bool looksLikeWorkbook(const std::filesystem::path& path);

[[noreturn]] void failOnWorkbook(const InputFile& file, std::string_view predicate);

} // namespace mw
