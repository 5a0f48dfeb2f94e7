#include "core/files/text_input.h"

#include "core/base/fault.h"
#include "core/base/text.h"

#include <QFile>
#include <QStringDecoder>
#include <QStringEncoder>

#include <fmt/core.h>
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
    const auto marked = QStringConverter::encodingForData(state_->file.read(4));
    state_->file.seek(marked == QStringConverter::Utf8 ? 3 : 0);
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

} // namespace mw
