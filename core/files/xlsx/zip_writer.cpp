#include "core/files/xlsx/zip_writer.h"

#include "core/base/fault.h"

#include <QIODevice>
#include <quazip/quazip.h>

#include <zlib.h>

namespace mw {
namespace {

/// Higher levels take twice the time or more, to save a fifth of the bytes.
constexpr int level = 2;

/// Gathers what the zip library writes, so that no exception has to pass through its C code.
class Outbox : public QIODevice {
public:
    bool isSequential() const override { return true; }

    std::string bytes;

protected:
    qint64 readData(char* /*to*/, qint64 /*most*/) override { return -1; }
    qint64 writeData(const char* from, qint64 size) override {
        bytes.append(from, size);
        return size;
    }
};

} // namespace

Deflated Deflated::of(std::string_view text, bool isLast) {
    constexpr int memoryLevel = 8;
    constexpr std::size_t flushBytes = 16;
    z_stream stream{};
    if (deflateInit2(&stream, level, Z_DEFLATED, -MAX_WBITS, memoryLevel, Z_DEFAULT_STRATEGY) != Z_OK) {
        throw std::bad_alloc();
    }
    const auto* start = reinterpret_cast<const Bytef*>(text.data());
    const std::size_t room = deflateBound(&stream, text.size()) + flushBytes;
    const auto packed = std::make_unique_for_overwrite<char[]>(room);
    stream.next_in = const_cast<Bytef*>(start);
    stream.avail_in = static_cast<uInt>(text.size());
    stream.next_out = reinterpret_cast<Bytef*>(packed.get());
    stream.avail_out = static_cast<uInt>(room);
    // A flush ends on a whole byte, so the next piece can follow as if one stream had made both.
    deflate(&stream, isLast ? Z_FINISH : Z_SYNC_FLUSH);
    deflateEnd(&stream);
    return {{packed.get(), room - stream.avail_out}, text.size(), crc32_z(0, start, text.size())};
}

struct ZipWriter::State {
    ByteSink sink;
    Outbox outbox;
    QuaZip zip{&outbox};
    std::uint64_t size = 0;
    std::uint64_t checksum = 0;

    void send(int status) {
        if (status != ZIP_OK) {
            throw Failure("Cannot pack the workbook: the zip library reports error " + std::to_string(status) + ".");
        }
        sink(outbox.bytes);
        outbox.bytes.clear();
    }
};

ZipWriter::ZipWriter(ByteSink sink) : state_(std::make_unique<State>()) {
    state_->sink = std::move(sink);
    state_->zip.open(QuaZip::mdCreate);
    state_->send(state_->zip.getZipError());
}

ZipWriter::~ZipWriter() = default;

void ZipWriter::addPart(const char* name, std::string_view text) {
    startPart(name);
    endPart(text);
}

void ZipWriter::startPart(const char* name) {
    // The first day that a zip can name, so that the same rows give the same bytes.
    const zip_fileinfo info{.tmz_date = {.tm_mday = 1, .tm_year = 1980}};
    state_->size = state_->checksum = 0;
    state_->send(zipOpenNewFileInZip2(state_->zip.getZipFile(), name, &info, nullptr, 0, nullptr, 0, nullptr,
                                      Z_DEFLATED, level, 1));
}

void ZipWriter::add(const Deflated& piece) {
    state_->checksum = crc32_combine(state_->checksum, piece.checksum, static_cast<z_off_t>(piece.size));
    state_->size += piece.size;
    state_->send(
        zipWriteInFileInZip(state_->zip.getZipFile(), piece.bytes.data(), static_cast<unsigned>(piece.bytes.size())));
}

std::uint64_t ZipWriter::partBytes() const {
    return state_->size;
}

void ZipWriter::endPart(std::string_view lastText) {
    add(Deflated::of(lastText, true));
    state_->send(zipCloseFileInZipRaw64(state_->zip.getZipFile(), state_->size, state_->checksum));
}

void ZipWriter::finish() {
    state_->zip.close();
    state_->send(state_->zip.getZipError());
}

} // namespace mw
