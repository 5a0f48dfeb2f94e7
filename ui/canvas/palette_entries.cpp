// What can be added to a job.
#include "ui/canvas/palette_entries.h"

#include "core/files/xlsx/zip_part.h"
#include "core/nodes/node_types.h"
#include "ui/document/job_edits.h"
#include "ui/document/strings.h"

#include <QFile>
#include <QMimeData>

namespace mw {
namespace {

constexpr const char* connectionMimeType = "application/x-mapwright-connection";
constexpr const char* tableMimeType = "application/x-mapwright-table";

bool isSqliteFile(const std::filesystem::path& path) {
    QFile file(fromPath(path));
    return std::filesystem::is_regular_file(path) && file.open(QIODevice::ReadOnly) &&
           file.read(16).startsWith("SQLite format 3");
}

} // namespace

Node PaletteEntry::makeNode() const {
    Node node{.id = type->name, .type = type->name};
    for (const auto& [name, value] : preset.settings.members()) {
        node.settings.set(name, value);
    }
    node.settings.set("label", preset.title);
    return node;
}

const std::vector<PaletteEntry>& paletteEntries() {
    static const auto entries = [] {
        std::vector<PaletteEntry> all;
        for (const NodeType& type : nodeTypes()) {
            all.push_back({&type, {type.title, type.summary, type.icon, type.aliases}});
            for (const Preset& preset : type.presets) {
                all.push_back({&type, preset});
            }
        }
        return all;
    }();
    return entries;
}

std::vector<PaletteMatch> searchPalette(const QString& query) {
    const QStringList words = query.split(' ', Qt::SkipEmptyParts);
    const auto matches = [&](const std::string& name) {
        return std::ranges::all_of(words,
                                   [&](const QString& word) { return toQt(name).contains(word, Qt::CaseInsensitive); });
    };
    std::vector<PaletteMatch> found;
    for (int index = 0; const PaletteEntry& entry : paletteEntries()) {
        const auto alias = std::ranges::find_if(entry.preset.aliases, matches);
        if (matches(entry.preset.title) || matches(entry.type->name)) {
            found.push_back({index, {}});
        } else if (alias != entry.preset.aliases.end()) {
            found.push_back({index, toQt(*alias)});
        }
        ++index;
    }
    std::ranges::stable_sort(found, {}, [&](const PaletteMatch& match) {
        const QString title = toQt(paletteEntries()[match.entry].preset.title);
        return std::pair(!match.alias.isEmpty(), !title.startsWith(query.trimmed(), Qt::CaseInsensitive));
    });
    return found;
}

PaletteEntry tableEntry(const std::string& connection, const std::string& table) {
    return {findType(nodeTypes(), "table_source"),
            {.title = table, .settings = Setting::object({{"connection", connection}, {"table", table}})}};
}

QMimeData* tableMimeData(const std::string& connection, const std::string& table) {
    auto* data = new QMimeData;
    data->setData(connectionMimeType, QByteArray::fromStdString(connection));
    data->setData(tableMimeType, QByteArray::fromStdString(table));
    return data;
}

std::optional<PaletteEntry> draggedTable(const QMimeData& data) {
    if (!data.hasFormat(tableMimeType)) {
        return std::nullopt;
    }
    return tableEntry(data.data(connectionMimeType).toStdString(), data.data(tableMimeType).toStdString());
}

Node sourceForFile(Job& job, const std::filesystem::path& file, const std::string& path) {
    const std::string name = file.stem().string();
    if (isSqliteFile(file)) {
        const std::string connection = ensureConnection(job, name, sqliteConnection(path));
        return {.id = name, .type = "table_source", .settings = Setting::object({{"connection", connection}})};
    }
    return {.id = name,
            .type = looksLikeWorkbook(file) ? "xlsx_source" : "csv_source",
            .settings = Setting::object({{"path", path}})};
}

} // namespace mw
