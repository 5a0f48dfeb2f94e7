#include "core/files/text_input.h"

#include "core/base/fault.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/files/gzip.h"

#include <QFile>
#include <QStringDecoder>
#include <QStringEncoder>

#include <fmt/core.h>
#include <unicode/ucsdet.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

namespace mw {

InputFile InputFile::find(const std::filesystem::path& path, const std::string& name, const std::string& encoding) {
    std::error_code error;
    const auto status = std::filesystem::status(path, error);
    if (!std::filesystem::is_regular_file(status)) {
        const std::string reason = error ? error.message() : "It is not an ordinary file";
        throw Failure(fmt::format("Cannot read {} ({}): {}. Check the path, which is relative to the job file.",
                                  quote(name), printable(path.lexically_normal().string()), reason),
                      "path");
    }
    return {path, name, encoding, static_cast<std::int64_t>(std::filesystem::file_size(path, error)),
            std::filesystem::last_write_time(path, error)};
}

void InputFile::failIfChanged() const {
    if (const InputFile now = find(path, name, encoding); now.size != size || now.changed != changed) {
        throw Failure(fmt::format("{} changed while it was being read. Run the job again once the file is complete.",
                                  quote(name)));
    }
}

std::string InputFile::digest() const {
    XXH3_state_t state;
    XXH3_64bits_reset(&state);
    QFile file(path);
    file.open(QIODevice::ReadOnly);
    constexpr qint64 blockBytes = 1 << 20;
    for (QByteArray block = file.read(blockBytes); !block.isEmpty(); block = file.read(blockBytes)) {
        XXH3_64bits_update(&state, block.constData(), block.size());
    }
    return std::to_string(XXH3_64bits_digest(&state));
}

struct TextInput::State {
    InputFile source;
    QFile file;
    std::optional<Gunzip> gunzip;
    /// Was read to look for a byte-order mark.
    std::string ahead;
    std::optional<QStringDecoder> decoder;
    /// What is decoded and not yet read, and before that the first half of a character.
    QByteArray decoded;
    QString half;
    bool atEnd = false;

    void decode(QByteArrayView bytes) {
        QString text = std::exchange(half, {}) + QString(decoder->decode(bytes));
        if (!text.isEmpty() && text.back().isHighSurrogate()) {
            half = text.back();
            text.chop(1);
        }
        QByteArray utf8 = QStringEncoder(QStringConverter::Utf8).encode(text);
        if (decoder->hasError() || !text.isValidUtf16()) {
            // Decoders put one of these in place of what they cannot read.
            utf8.replace("\uFFFD", "\xFF").replace("\x1A", "\xFF").append('\xFF');
        }
        decoded += utf8;
    }

    /// A line end that does not decode to itself shows that the file stops within a character.
    void finish() {
        atEnd = true;
        const QByteArray lineEnd = QStringEncoder(decoder->name()).encode(u"\n");
        if (!half.isEmpty() || QString(decoder->decode(lineEnd)) != u"\n") {
            decoded += '\xFF';
        }
    }

    std::size_t readBytes(char* to, std::size_t most) {
        const std::size_t early = ahead.copy(to, most);
        ahead.erase(0, early);
        return early + (gunzip ? gunzip->read(to + early, most - early) : readFile(to + early, most - early));
    }

    std::size_t readFile(char* to, std::size_t most) {
        const qint64 count = file.read(to, static_cast<qint64>(most));
        if (count < 0) {
            fail();
        }
        if (static_cast<std::size_t>(count) < most) {
            source.failIfChanged();
        }
        return count;
    }

    [[noreturn]] void fail() const {
        throw Failure(fmt::format("Cannot read {}: {}. Check the file and its permissions.", quote(source.name),
                                  file.errorString().toStdString()),
                      "path");
    }
};

TextInput::TextInput(InputFile file) : state_(std::make_unique<State>()) {
    state_->source = std::move(file);
    state_->file.setFileName(state_->source.path);
    if (!state_->file.open(QIODevice::ReadOnly | QIODevice::Unbuffered)) {
        state_->fail();
    }
    if (isGzip(state_->file.peek(2).toStdString())) {
        state_->gunzip.emplace([&state = *state_](char* to, std::size_t most) { return state.readFile(to, most); },
                               state_->source.name);
    }
    std::string start(4, '\0');
    start.resize(state_->readBytes(start.data(), start.size()));
    if (start == "PK\x03\x04") {
        throw Failure(quote(state_->source.name) +
                          " is a workbook or a zip archive. Read a workbook with xlsx_source, and unpack an archive.",
                      "path");
    }
    const auto marked = QStringConverter::encodingForData(QByteArrayView(start));
    state_->ahead = start.substr(marked == QStringConverter::Utf8 ? 3 : 0);
    if (marked && marked != QStringConverter::Utf8) {
        state_->decoder.emplace(*marked);
    } else if (!marked && !state_->source.encoding.empty()) {
        state_->decoder.emplace(state_->source.encoding.c_str());
    }
}

TextInput::~TextInput() = default;

std::size_t TextInput::read(char* to, std::size_t most) {
    State& state = *state_;
    if (!state.decoder) {
        return state.readBytes(to, most);
    }
    while (static_cast<std::size_t>(state.decoded.size()) < most && !state.atEnd) {
        const std::size_t count = state.readBytes(to, most);
        state.decode({to, static_cast<qsizetype>(count)});
        if (count < most) {
            state.finish();
        }
    }
    const auto count = std::min(state.decoded.size(), static_cast<qsizetype>(most));
    std::copy_n(state.decoded.constData(), count, to);
    state.decoded.remove(0, count);
    return count;
}

double TextInput::progress() const {
    return static_cast<double>(state_->file.pos()) /
           static_cast<double>(std::max<std::int64_t>(state_->source.size, 1));
}

bool isText(std::string_view bytes) {
    return QByteArrayView(bytes).isValidUtf8() && bytes.find('\0') == std::string_view::npos;
}

bool isKnownEncoding(const std::string& name) {
    return QStringDecoder(name.c_str()).isValid();
}

std::string nameEncoding(const InputFile& file, const std::stop_token& stop) {
    constexpr std::size_t blockBytes = std::size_t{64} << 10;
    TextInput input(file);
    std::string text;
    // Whole lines, so that no character is cut in two, up to the first that are not UTF-8.
    for (std::size_t whole = 0, count = blockBytes; isText(std::string_view(text).substr(0, whole));) {
        throwIfStopped(stop);
        text.erase(0, whole);
        const std::size_t had = text.size();
        if (count < blockBytes || had > limits::rowBytes) {
            return {};
        }
        text.resize(had + blockBytes);
        count = input.read(text.data() + had, blockBytes);
        text.resize(had + count);
        const std::size_t lineEnd = std::string_view(text).substr(had).find_last_of("\r\n");
        whole = count < blockBytes ? text.size() : lineEnd == std::string_view::npos ? 0 : had + lineEnd + 1;
    }
    // The detector looks at only the start of what it is given.
    constexpr std::ptrdiff_t context = 1024;
    const auto odd = std::ranges::find_if(text, [](char byte) { return static_cast<signed char>(byte) <= 0; });
    text.erase(0, odd - text.begin() > context ? odd - text.begin() - context : 0);
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
    ucsdet_setText(detector.getAlias(), text.data(), static_cast<std::int32_t>(text.size()), &status);
    const UCharsetMatch* match = ucsdet_detect(detector.getAlias(), &status);
    const std::string name = match != nullptr ? ucsdet_getName(match, &status) : "";
    // Windows' superset also reads the euro sign that next month's file may have.
    return name == "ISO-8859-1" ? "windows-1252" : name == "UTF-8" ? "" : name;
}

} // namespace mw
