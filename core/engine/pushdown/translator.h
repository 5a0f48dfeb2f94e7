// Turns a plan into a program of SQL, node by node.
#pragma once

#include "core/engine/pushdown/program.h"

namespace mw {

class Session;

/// What is known of a stage once it is filled.
struct FilledStage {
    struct Field {
        std::string name;
        bool hasNull = false;
        bool hasValue = false;
        /// It has times, each later than the one before.
        bool rises = true;
    };

    std::string table;
    std::int64_t rows = 0;
    /// By SqlProgram::Stage::Field::key.
    std::map<std::string, Field> fields;
};

struct TranslationMode {
    /// Where the SQL runs. Null for a script of a job that has no table.
    Database* home = nullptr;
    /// It is run later, by another program, and perhaps in another kind of database. So it creates its tables before it
    /// reads them, and nothing is worked out for it while its rows are staged.
    bool isScript = false;
    /// Otherwise no sequence is drawn from, and no table is changed.
    bool writes = false;
    bool counts = false;
    /// The script reads its files and keeps its marks itself. Its only steps with a count each give a next mark.
    bool isSelfContained = false;
    std::optional<PortRef> watched;
    /// By node and port. With these, what cannot happen to their rows is left out of the SQL.
    std::map<std::pair<std::size_t, std::size_t>, FilledStage> filled;
    /// The SQL is about to run, so the database may be asked what need not be provided for.
    bool isDue = false;
};

/// The database that the job's table targets write, or else that it reads or declares. Null if there is none; throws a
/// Failure if there are several.
Database* homeOf(Session& session, bool needsWorkshop);
/// Whether the node's rows are made outside that database: a source elsewhere, or a file target that takes such rows.
bool isOutside(const Plan& plan, std::size_t node, const Database* home);
/// Throws a Failure for a node that has no SQL.
SqlProgram translate(const Plan& plan, Session& session, const TranslationMode& mode);

} // namespace mw
