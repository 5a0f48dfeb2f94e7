// Between the core's UTF-8 text and paths, and Qt's strings.
#pragma once

#include <QString>

#include <filesystem>
#include <string_view>

namespace mw {

inline QString toQt(std::string_view text) {
    return QString::fromUtf8(QByteArrayView(text));
}
inline std::filesystem::path toPath(const QString& text) {
    return text.toStdString();
}
inline QString fromPath(const std::filesystem::path& path) {
    return toQt(path.string());
}

} // namespace mw
