// Where the analyst's jobs are: the recent ones, and the working copies of examples.
#pragma once

#include <QStringList>

namespace mw {

/// The latest first.
QStringList recentJobs();
void rememberJob(const QString& file);

/// For showing: with "~" for the home folder.
QString fromHome(const QString& path);

/// Makes a fresh working copy among the analyst's documents, and returns its job file. Throws a Failure.
QString makeWorkingCopy(const std::string& example);

} // namespace mw
