// Writes a zip archive from front to back. Its long parts come in pieces, which any thread can compress.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace mw {

using ByteSink = std::function<void(std::string_view)>;

struct Deflated {
    std::string bytes;
    std::size_t size = 0;
    std::uint64_t checksum = 0;

    /// A part's last piece, and no other, must say that it is.
    static Deflated of(std::string_view text, bool isLast);
};

/// What the sink throws comes out of the call that wrote to it.
class ZipWriter {
public:
    explicit ZipWriter(ByteSink sink);
    ~ZipWriter();

    void addPart(const char* name, std::string_view text);
    void startPart(const char* name);
    void add(const Deflated& piece);
    /// Of the part so far, unpacked.
    std::uint64_t partBytes() const;
    void endPart(std::string_view lastText);
    void finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace mw
