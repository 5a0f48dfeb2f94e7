// A setting as it must read once columns that it names have other names.
#pragma once

#include "core/job/setting_spec.h"

#include <map>

namespace mw {

class Renames {
public:
    /// From the key of an old name to the old name and the new.
    using Entries = std::map<std::string, std::pair<std::string, std::string>>;

    void add(const std::string& from, const std::string& to);
    void remove(const std::string& from);
    bool has(const std::string& from) const;
    /// The new name, or else the same.
    std::string operator()(const std::string& name) const;
    const Entries& entries() const { return entries_; }
    bool empty() const { return entries_.empty(); }

private:
    Entries entries_;
};

/// Texts, comments and the names of functions stay. `totalled` is for the names inside aggregates.
std::string renamedExpression(const std::string& expression, const Renames& columns, const Renames& totalled);
/// For a setting that names columns of one side only, which leaves out pairs and lists of expressions.
Setting renamedSetting(const Setting& value, SettingKind kind, const Renames& columns);

} // namespace mw
