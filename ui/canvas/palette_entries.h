// What can be added to a job: each node type, each of its presets, and the source that a file stands for.
#pragma once

#include "core/job/node_type.h"

#include <QString>

#include <filesystem>

class QMimeData;

namespace mw {

struct PaletteEntry {
    const NodeType* type = nullptr;
    Preset preset;

    /// Labelled with the entry's title.
    Node makeNode() const;
};

const std::vector<PaletteEntry>& paletteEntries();

struct PaletteMatch {
    int entry = 0;
    /// The other name by which it was found, if its title does not match.
    QString alias;
};

/// Best first; for an empty query, all in their own order.
std::vector<PaletteMatch> searchPalette(const QString& query);

/// The source of a table on one of the job's connections.
PaletteEntry tableEntry(const std::string& connection, const std::string& table);
/// To drag that source with.
QMimeData* tableMimeData(const std::string& connection, const std::string& table);
std::optional<PaletteEntry> draggedTable(const QMimeData& data);

/// A source for a file that the job spells as `path`. A SQLite file also gets its connection.
Node sourceForFile(Job& job, const std::filesystem::path& file, const std::string& path);

} // namespace mw
