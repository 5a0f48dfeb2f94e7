#include "core/files/gzip.h"

#include "core/base/fault.h"
#include "core/base/text.h"
#include "core/values/arena.h"

#include <fmt/core.h>
#include <isa-l/igzip_lib.h>
#define ZLIB_CONST
#include <zlib.h>

#include <array>

namespace mw {
namespace {

constexpr std::string_view signature = "\x1F\x8B";
constexpr int gzipWindowBits = MAX_WBITS + 16;
constexpr std::size_t bufferBytes = std::size_t{32} << 10;

} // namespace

bool isGzip(std::string_view start) {
    return start.starts_with(signature);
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

struct Gunzip::State {
    enum class Place { BetweenMembers, InHeader, InBody };

    inflate_state stream;
    isal_gzip_header header;
    Place place;
    std::array<char, bufferBytes> buffer;

    /// Gives ISA-L's status.
    int advance() {
        if (place == Place::BetweenMembers) {
            // Some writers fill their last block with zeros.
            if (*stream.next_in == 0) {
                ++stream.next_in;
                --stream.avail_in;
                return ISAL_DECOMP_OK;
            }
            if (*stream.next_in != signature[0]) {
                return ISAL_INVALID_WRAPPER;
            }
            isal_inflate_reset(&stream);
            stream.crc_flag = ISAL_GZIP_NO_HDR_VER;
            isal_gzip_header_init(&header);
            place = Place::InHeader;
        }
        if (place == Place::InHeader) {
            // Left to isal_inflate, a header that spans two buffers would be misread.
            const int status = isal_read_gzip_header(&stream, &header);
            place = status == ISAL_DECOMP_OK ? Place::InBody : place;
            return status == ISAL_END_INPUT ? ISAL_DECOMP_OK : status;
        }
        const int status = isal_inflate(&stream);
        place = stream.block_state == ISAL_BLOCK_FINISH ? Place::BetweenMembers : place;
        return status;
    }
};

Gunzip::Gunzip(ByteReader packed, std::string fileName)
    : packed_(std::move(packed)), fileName_(std::move(fileName)), state_(std::make_unique<State>()) {
    isal_inflate_init(&state_->stream);
}

Gunzip::~Gunzip() = default;

std::size_t Gunzip::read(char* to, std::size_t most) {
    const auto fail = [this](std::string_view why) {
        throw Failure(fmt::format("{} cannot be unpacked: {}. Fetch the file again.", quote(fileName_), why), "path");
    };
    inflate_state& stream = state_->stream;
    stream.next_out = reinterpret_cast<std::uint8_t*>(to);
    stream.avail_out = static_cast<std::uint32_t>(most);
    while (stream.avail_out > 0) {
        if (stream.avail_in == 0) {
            stream.next_in = reinterpret_cast<std::uint8_t*>(state_->buffer.data());
            stream.avail_in = static_cast<std::uint32_t>(packed_(state_->buffer.data(), bufferBytes));
        }
        const bool isDrained = stream.avail_in == 0;
        if (isDrained && state_->place == State::Place::BetweenMembers) {
            break;
        }
        const std::uint32_t room = stream.avail_out;
        if (state_->advance() != ISAL_DECOMP_OK) {
            fail("it is damaged");
        }
        if (isDrained && stream.avail_out == room && state_->place != State::Place::BetweenMembers) {
            fail("it is cut short");
        }
    }
    return most - stream.avail_out;
}

} // namespace mw
