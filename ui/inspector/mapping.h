// The lines between two lists of columns, as plain data. The lines of each role are one Pairs setting.
#pragma once

#include "core/job/job.h"

#include <QString>

namespace mw {

inline constexpr const char* keysSetting = "keys";

struct MappingRole {
    std::string setting;
    std::string label;

    bool isKey() const { return setting == keysSetting; }
    /// One word, for a line: "key".
    QString word() const;
    bool operator==(const MappingRole&) const = default;
};

struct MappingLine {
    Pair pair;
    std::size_t role = 0;

    bool operator==(const MappingLine&) const = default;
};

struct Mapping {
    std::vector<MappingRole> roles;
    std::vector<std::string> sources;
    std::vector<std::string> targets;
    std::vector<MappingLine> lines;
    /// The right side is a table yet to be made, whose columns are whatever the lines name.
    bool namesTargets = false;

    /// A pair for a target that has a line takes that line's place. The first line drawn is the key.
    void connect(const Pair& pair);
    /// Joins free columns of the same name. Where there is another role to give, it makes no key.
    void matchByName();
    std::vector<Pair> pairsOf(std::size_t role) const;
    /// The first role that is not the key, if there is one.
    std::size_t usualRole() const;
    bool operator==(const Mapping&) const = default;
};

/// The place of the name, preferring the same spelling to one that differs in letter case.
std::optional<std::size_t> findName(const std::vector<std::string>& names, const std::string& name);
/// Adds the name unless it is there, and returns its place.
std::size_t addName(std::vector<std::string>& names, const std::string& name);

/// The column, or the constant as a literal.
QString sourceText(const Pair& pair);
/// A whole number in its plain spelling is a number. All else is text, so that "007" stays as it is.
Setting readConstant(const QString& text);

} // namespace mw
