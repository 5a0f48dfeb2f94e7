#include "core/files/gzip.h"

#include "core/base/fault.h"
#include "core/base/text.h"
#include "core/values/arena.h"

#include <fmt/core.h>
#define ZLIB_CONST
#include <zlib.h>

namespace mw {
namespace {

constexpr int gzipWindowBits = MAX_WBITS + 16;
constexpr std::size_t bufferBytes = std::size_t{32} << 10;

} // namespace

bool isGzip(std::string_view start) {
    return start.starts_with("\x1F\x8B");
}

std::string_view gzipped(std::string_view bytes, Arena& arena) {
    z_stream stream{};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, gzipWindowBits, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK) {
        throw std::bad_alloc();
    }
    stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream.avail_in = static_cast<uInt>(bytes.size());
    stream.avail_out = static_cast<uInt>(deflateBound(&stream, bytes.size()));
    char* const packed = arena.bytes(stream.avail_out);
    stream.next_out = reinterpret_cast<Bytef*>(packed);
    const bool isWhole = deflate(&stream, Z_FINISH) == Z_STREAM_END && stream.total_in == bytes.size();
    deflateEnd(&stream);
    if (!isWhole) {
        throw Failure("These rows are too large to compress. Write a file whose name does not end in .gz.", "path");
    }
    return {packed, stream.total_out};
}

Gunzip::Gunzip(ByteReader packed, std::string fileName)
    : packed_(std::move(packed)), fileName_(std::move(fileName)), buffer_(bufferBytes, '\0'),
      stream_(std::make_unique<z_stream>()) {
    if (inflateInit2(stream_.get(), gzipWindowBits) != Z_OK) {
        throw std::bad_alloc();
    }
}

Gunzip::~Gunzip() {
    inflateEnd(stream_.get());
}

std::size_t Gunzip::read(char* to, std::size_t most) {
    const auto fail = [this](std::string_view why) {
        throw Failure(fmt::format("{} cannot be unpacked: {}. Fetch the file again.", quote(fileName_), why), "path");
    };
    z_stream& stream = *stream_;
    stream.next_out = reinterpret_cast<Bytef*>(to);
    stream.avail_out = static_cast<uInt>(most);
    while (stream.avail_out > 0) {
        if (stream.avail_in == 0) {
            stream.next_in = reinterpret_cast<const Bytef*>(buffer_.data());
            stream.avail_in = static_cast<uInt>(packed_(buffer_.data(), buffer_.size()));
        }
        if (!inMember_ && stream.avail_in == 0) {
            break;
        }
        if (!inMember_ && *stream.next_in == 0) {
            // Some writers fill their last block with zeros.
            ++stream.next_in;
            --stream.avail_in;
            continue;
        }
        const int status = inflate(&stream, Z_NO_FLUSH);
        inMember_ = status == Z_OK;
        if (status == Z_STREAM_END) {
            inflateReset(&stream);
        } else if (status != Z_OK) {
            fail(status == Z_BUF_ERROR ? "it is cut short" : "it is damaged");
        }
    }
    return most - stream.avail_out;
}

} // namespace mw
