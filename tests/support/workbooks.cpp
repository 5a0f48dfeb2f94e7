#include "tests/support/workbooks.h"

#include "core/files/xlsx/zip_writer.h"

#include <fmt/core.h>

namespace mw::test {
namespace {

constexpr const char* types = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

std::string relation(const std::string& id, const std::string& kind, const std::string& target) {
    return fmt::format(R"(<Relationship Id="{}" Type="{}/{}" Target="{}"/>)", id, types, kind, target);
}

std::string stylesOf(const std::vector<std::string>& formats) {
    std::string codes;
    std::string styles = R"(<xf numFmtId="0"/>)";
    for (int id = 164; const std::string& format : formats) {
        const bool isBuiltIn = format.find_first_not_of("0123456789") == std::string::npos && format[0] != '0';
        codes += isBuiltIn ? "" : fmt::format("<numFmt numFmtId='{}' formatCode='{}'/>", ++id, format);
        styles += fmt::format(R"(<xf numFmtId="{}"/>)", isBuiltIn ? format : std::to_string(id));
    }
    return fmt::format(R"(<styleSheet><numFmts>{}</numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>)"
                       "<cellXfs>{}</cellXfs></styleSheet>",
                       codes, styles);
}

} // namespace

std::map<std::string, std::string> TestBook::parts() const {
    std::map<std::string, std::string> all{
        {"_rels/.rels", "<Relationships>" + relation("w", "officeDocument", "xl/workbook.xml") + "</Relationships>"},
        {"xl/styles.xml", stylesOf(formats)}};
    std::string list;
    std::string relations = relation("s", "styles", "styles.xml") + relation("t", "sharedStrings", "sharedStrings.xml");
    for (int number = 0; const Sheet& sheet : sheets) {
        const std::string part = fmt::format("worksheets/sheet{}.xml", ++number);
        list += fmt::format(R"(<sheet name="{}" state="{}" r:id="r{}"/>)", sheet.name, sheet.state, number);
        relations += relation(fmt::format("r{}", number), sheet.kind, part);
        all["xl/" + part] = "<worksheet><sheetData>" + sheet.rows + "</sheetData>" + sheet.after + "</worksheet>";
    }
    std::string texts;
    for (const std::string& text : strings) {
        texts += "<si>" + text + "</si>";
    }
    all["xl/sharedStrings.xml"] = "<sst>" + texts + "</sst>";
    all["xl/workbook.xml"] =
        fmt::format(R"(<workbook xmlns:r="{}">{}<sheets>{}</sheets></workbook>)", types, properties, list);
    all["xl/_rels/workbook.xml.rels"] = "<Relationships>" + relations + "</Relationships>";
    return all;
}

std::string TestBook::bytes() const {
    return zipped(parts());
}

std::string zipped(const std::map<std::string, std::string>& parts) {
    std::string bytes;
    ZipWriter zip([&](std::string_view more) { bytes += more; });
    for (const auto& [name, text] : parts) {
        zip.addPart(name.c_str(), text);
    }
    zip.finish();
    return bytes;
}

std::string row(const std::vector<std::string>& cells, int number) {
    std::string xml = number > 0 ? fmt::format(R"(<row r="{}">)", number) : "<row>";
    for (const std::string& cell : cells) {
        xml += cell.empty() ? "<c/>" : cell[0] == '<' ? cell : R"(<c t="inlineStr"><is><t>)" + cell + "</t></is></c>";
    }
    return xml + "</row>";
}

std::string numberCell(const std::string& stored, int style) {
    return fmt::format(R"(<c s="{}"><v>{}</v></c>)", style, stored);
}

} // namespace mw::test
