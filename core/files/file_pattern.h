// A path in which * stands for any part of a name.
#pragma once

#include "core/files/text_input.h"

#include <vector>

namespace mw {

class FilePattern {
public:
    /// `pattern` is relative to `folder`, in whose own name a * is an ordinary character.
    FilePattern(const std::filesystem::path& folder, std::string pattern);

    bool hasStar() const { return pattern_.find('*') != std::string::npos; }
    /// In name order, without hidden files. Throws a Failure if there is none.
    std::vector<InputFile> files(const std::string& encoding) const;
    /// Whether a file at this absolute path, which need not exist yet, would be among them.
    bool matches(const std::filesystem::path& file) const;
    /// The file's own name, with the folders from the first that a * stands in.
    std::string shortName(const InputFile& file) const;

private:
    std::string pattern_;
    /// The folders before the first *, as the pattern spells them and as they really are.
    std::string lead_;
    std::filesystem::path base_;
    /// The rest, as glob and fnmatch take it.
    std::string wildcard_;
};

} // namespace mw
