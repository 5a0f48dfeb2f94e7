// A regular expression, written again with only those parts that every database reads as RE2 does.
#pragma once

#include "core/sql/expr.h"

namespace mw {

struct PortableRegex {
    /// In POSIX's advanced syntax, for an engine whose own classes know only ASCII; and in Perl's.
    sql::Expr posix;
    std::string perl;
    int groups = 0;
    /// The longest match may not be the one that Perl's kind of engine finds.
    bool needsLongest = false;
    /// Engines may differ in where it ends, or in what its groups hold.
    bool hasDoubtfulEnd = false;
    bool hasDoubtfulGroups = false;
};

/// Of a pattern that RE2 has accepted. Throws a RowFault for a part that has no portable form.
PortableRegex portableRegex(std::string_view pattern, bool isCaseBlind);
/// A pattern for just that text.
std::string regexOf(std::string_view text);

} // namespace mw
