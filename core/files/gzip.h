// Reads and writes gzip, by zlib.
#pragma once

#include <functional>
#include <memory>
#include <string>

struct z_stream_s;

namespace mw {

class Arena;

/// Gives fewer bytes than it is asked for only at the end.
using ByteReader = std::function<std::size_t(char* to, std::size_t most)>;

bool isGzip(std::string_view start);
/// One member. Members that follow each other are one file.
std::string_view gzipped(std::string_view bytes, Arena& arena);

class Gunzip {
public:
    Gunzip(ByteReader packed, std::string fileName);
    ~Gunzip();

    /// A ByteReader. Throws a Failure for a file that is damaged or cut short.
    std::size_t read(char* to, std::size_t most);

private:
    ByteReader packed_;
    std::string fileName_;
    std::string buffer_;
    std::unique_ptr<z_stream_s> stream_;
    bool inMember_ = false;
};

} // namespace mw
