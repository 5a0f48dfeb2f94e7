#include "core/files/xlsx/zip_part.h"

#include "core/base/fault.h"
#include "core/base/limits.h"
#include "core/base/text.h"

#include <QFile>
#include <quazip/quazipfile.h>

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

constexpr const char* zipMark = "PK\x03\x04";
constexpr const char* compoundFileMark = "\xD0\xCF\x11\xE0";

/// Says what the file is, given that it is no whole zip archive.
[[noreturn]] void failOnOtherFile(const InputFile& source) {
    QFile file(source.path);
    if (!file.open(QIODevice::ReadOnly)) {
        failOnWorkbook(source, "cannot be read: " + file.errorString().toStdString() + ". Check its permissions.");
    }
    const QByteArray start = file.read(limits::megabyte);
    if (start.isEmpty()) {
        failOnWorkbook(source, "is empty. Get the file again.");
    }
    if (start.startsWith("PK")) {
        failOnWorkbook(source, "is cut short or damaged: its zip archive has no end. Get the file again.");
    }
    if (start.startsWith(compoundFileMark)) {
        // The list of a compound file's streams is at its start or its end, in UTF-16.
        file.seek(std::max<qint64>(0, file.size() - qint64{limits::megabyte}));
        const QStringView stream = u"EncryptedPackage";
        const QByteArrayView name(reinterpret_cast<const char*>(stream.utf16()), stream.size() * 2);
        failOnWorkbook(source, start.contains(name) || file.read(limits::megabyte).contains(name)
                                   ? "is encrypted. Open it with its password, and save a copy without one."
                                   : "is in the old .xls format. Open it in a spreadsheet, and save it as .xlsx.");
    }
    failOnWorkbook(source, start.trimmed().startsWith('<') || start.startsWith("\uFEFF<")
                               ? "is a web page or XML, not a workbook. Open it in a spreadsheet, and save it as .xlsx."
                               : "is not a workbook. If it is text, such as CSV, read it with a csv_source.");
}

/// Opens the archive at that part. The letter case of its name and the kind of slash do not count.
bool seek(QuaZip& zip, const InputFile& file, const std::string& name) {
    zip.setZipName(QString::fromStdString(file.path.string()));
    if (!zip.open(QuaZip::mdUnzip)) {
        failOnOtherFile(file);
    }
    const QString wanted = QString::fromStdString(name);
    for (bool more = zip.goToFirstFile(); more; more = zip.goToNextFile()) {
        const QString found = zip.getCurrentFileName().replace('\\', '/');
        if (wanted.compare(found.mid(found.startsWith('/') ? 1 : 0), Qt::CaseInsensitive) == 0) {
            return true;
        }
    }
    return false;
}

} // namespace

struct ZipPart::State {
    InputFile file;
    std::string name;
    QuaZip zip;
    QuaZipFile part{&zip};
    std::uint64_t size = 0;
    std::uint64_t done = 0;
};

ZipPart::ZipPart(InputFile file, std::string name) : state_(std::make_unique<State>()) {
    state_->file = std::move(file);
    state_->name = std::move(name);
    QuaZipFileInfo64 info{};
    if (!seek(state_->zip, state_->file, state_->name) || !state_->zip.getCurrentFileInfo(&info)) {
        failAsDamaged("is missing");
    }
    if (info.isEncrypted()) {
        failOnWorkbook(state_->file, "is an encrypted zip archive. Unpack it, and read the workbook inside.");
    }
    // No more than this is ever unpacked, whatever the packed bytes hold.
    state_->size = info.uncompressedSize;
    if (state_->size > limits::workbookPartBytes) {
        failAsTooLarge(fmt::format("over {} MB once unpacked", grouped(limits::workbookPartBytes / limits::megabyte)));
    }
    if (!state_->part.open(QIODevice::ReadOnly)) {
        failAsDamaged("cannot be unpacked");
    }
}

ZipPart::~ZipPart() = default;

bool ZipPart::exists(const InputFile& file, const std::string& name) {
    QuaZip zip;
    return seek(zip, file, name);
}

std::size_t ZipPart::read(char* to, std::size_t most) {
    State& state = *state_;
    if (!state.part.isOpen()) {
        return 0;
    }
    const auto wanted = static_cast<qint64>(std::min<std::uint64_t>(most, state.size - state.done));
    if (state.part.read(to, wanted) != wanted) {
        failAsDamaged("cannot be unpacked");
    }
    state.done += wanted;
    if (state.done == state.size) {
        state.part.close();
        if (state.part.getZipError() != UNZ_OK) {
            failAsDamaged("fails its checksum (CRC)");
        }
        state.file.failIfChanged();
    }
    return wanted;
}

double ZipPart::progress() const {
    return static_cast<double>(state_->done) / static_cast<double>(std::max<std::uint64_t>(state_->size, 1));
}

void ZipPart::failAsDamaged(std::string_view cause) const {
    state_->file.failIfChanged();
    failOnWorkbook(state_->file, fmt::format("is damaged: its part {} {}. Get the file again, or have a spreadsheet "
                                             "repair and save it.",
                                             printable(state_->name), cause));
}

void ZipPart::failAsTooLarge(std::string_view what) const {
    failOnWorkbook(state_->file, fmt::format("is past a limit: its part {} has {}. Split it, or save it as CSV.",
                                             printable(state_->name), what));
}

bool looksLikeWorkbook(const std::filesystem::path& path) {
    QFile file(path);
    const bool isOpen = std::filesystem::is_regular_file(path) && file.open(QIODevice::ReadOnly);
    const QByteArray start = isOpen ? file.read(4) : QByteArray();
    return start.isEmpty() ? folded(path.extension().string()).starts_with(".xls")
                           : start == zipMark || start == compoundFileMark;
}

void failOnWorkbook(const InputFile& file, std::string_view predicate) {
    throw Failure(fmt::format("{} {}", quote(file.name), predicate), "path");
}

} // namespace mw
