#include "core/base/folder.h"

#include <QDir>

namespace mw {

std::vector<std::string> namesIn(const std::filesystem::path& folder, std::string_view suffix) {
    const QString ending = QString::fromUtf8(suffix);
    std::vector<std::string> names;
    for (const QString& file : QDir(folder).entryList({"*" + ending}, QDir::Files, QDir::Name)) {
        names.push_back(file.chopped(ending.size()).toStdString());
    }
    return names;
}

} // namespace mw
