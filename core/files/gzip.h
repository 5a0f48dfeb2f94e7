// Writes gzip by zlib. Reads it by ISA-L, which is faster, since only one thread can unpack a file.
#pragma once

#include <functional>
#include <memory>
#include <string>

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
    struct State;

    ByteReader packed_;
    std::string fileName_;
    std::unique_ptr<State> state_;
};

} // namespace mw
