// The DDL of a script, which may run again and again.
#pragma once

#include "core/exports/script/client.h"

namespace mw::script {

/// Creates a target's table where it is missing, and adds the columns that the job adds.
std::string defineTarget(Context& context, Client& client, const TableChange& change, bool isFirstWriter);
/// The table in which the DBA puts the rows of a port, as a name in SQL.
std::string stagingTable(const Context& context, const SqlProgram::Stage& stage);
/// Of each of the stage's fields in that table, quoted.
std::vector<std::string> stagingColumns(const Context& context, const SqlProgram::Stage& stage);
std::string defineStaging(Context& context, Client& client, const SqlProgram::Stage& stage);
/// For a work table that other sessions see, and that other jobs must not share. `name` starts with mw_.
std::string sharedWorkTable(const Context& context, const std::string& name);

} // namespace mw::script
