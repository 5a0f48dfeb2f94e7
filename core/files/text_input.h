// A text file, perhaps packed by gzip, read as UTF-8.
// It is read rather than mapped, since another program may cut it short.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <stop_token>
#include <string>

namespace mw {

struct InputFile {
    std::filesystem::path path;
    /// As the job spells it, for messages.
    std::string name;
    /// Empty for UTF-8. A byte-order mark overrules it.
    std::string encoding;
    /// Size and time of change, to notice a file that changes during a run.
    std::int64_t size = 0;
    std::filesystem::file_time_type changed;

    /// Throws a Failure if there is no such file.
    static InputFile find(const std::filesystem::path& path, const std::string& name, const std::string& encoding);
    void failIfChanged() const;
    /// Of its bytes.
    std::string digest() const;
};

class TextInput {
public:
    explicit TextInput(InputFile file);
    ~TextInput();

    /// Gives less than `most` only at the end. Bytes that the encoding does not allow arrive as invalid UTF-8.
    std::size_t read(char* to, std::size_t most);
    /// From 0 to 1.
    double progress() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Valid UTF-8 without a zero byte, which no text file has.
bool isText(std::string_view bytes);
bool isKnownEncoding(const std::string& name);
/// What ICU takes a file for that does not read as UTF-8. Empty for one that does, or that has a byte-order mark.
std::string nameEncoding(const InputFile& file, const std::stop_token& stop);

} // namespace mw
