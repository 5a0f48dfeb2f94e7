// Runs an exported script as a DBA would.
#pragma once

#include "tests/support/workspace.h"

#include <QStringList>

namespace mw::test {

/// Runs the workspace's load.sql in its database, from its folder or one `below`. "done", or "failed: " and what psql
/// said.
std::string runPsql(const Workspace& place, const QStringList& more = {}, const std::string& below = {});

} // namespace mw::test
