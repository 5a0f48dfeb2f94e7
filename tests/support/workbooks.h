// Makes workbooks from their XML, as other programs would save them.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace mw::test {

struct TestBook {
    struct Sheet {
        std::string name;
        /// The content of sheetData.
        std::string rows;
        /// What follows sheetData.
        std::string after;
        std::string state = "visible";
        std::string kind = "worksheet";
    };

    std::vector<Sheet> sheets;
    /// The content of each shared string.
    std::vector<std::string> strings;
    /// A code, or the number of a built-in format. The first is style 1.
    std::vector<std::string> formats;
    /// Elements of the workbook besides its sheets.
    std::string properties;

    std::map<std::string, std::string> parts() const;
    std::string bytes() const;
};

std::string zipped(const std::map<std::string, std::string>& parts);

/// A cell that starts with "<" is XML, and an empty one is empty. Any other is text.
std::string row(const std::vector<std::string>& cells, int number = 0);
std::string numberCell(const std::string& stored, int style = 0);

} // namespace mw::test
