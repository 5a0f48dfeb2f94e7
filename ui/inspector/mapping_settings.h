// Between a node's Pairs settings and the mapping that its editors show.
#pragma once

#include "ui/inspector/mapping.h"
#include "ui/inspector/subject.h"

#include <QStringList>

namespace mw {

/// Of every setting that shares a mapper with `spec`, with the pairs that are only implied.
Mapping readMapping(const Subject& subject, const SettingSpec& spec);
std::vector<Setting::Member> mappingEdits(const Subject& subject, const Mapping& before, const Mapping& mapping);

/// The columns to pick from in the node's own table: none if it is yet to be made.
std::vector<std::string> tableColumns(const Subject& subject);
QStringList toQtList(const std::vector<std::string>& names);

} // namespace mw
