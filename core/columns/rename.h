// Gives a column another name, and carries that to every node downstream.
#pragma once

#include "core/columns/lineage.h"

#include <filesystem>

namespace mw {

/// What is known of the job before the column is renamed.
struct RenameContext {
    const NodeTypes& types;
    OutlineOf outlineOf;
    /// What the job's paths are relative to.
    std::filesystem::path folder;
};

/// Sentences on what the analyst might not expect, such as a table that keeps the old name.
using RenameNotes = std::vector<std::string>;

/// Renames it in the setting that makes it. A name that is empty or taken is set there, and carried nowhere.
/// A select that has to be spliced in has no position.
RenameNotes renameMadeColumn(Job& job, const RenameContext& context, const std::string& node, const MadeColumn& column,
                             const std::string& name);
/// Renames it where it got its name; if no setting gave that, in a new select. Throws a Failure for a name that is
/// empty or taken.
RenameNotes renameColumn(Job& job, const RenameContext& context, const PortColumn& column, const std::string& name);

} // namespace mw
