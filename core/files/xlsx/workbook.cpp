#include "core/files/xlsx/workbook.h"

#include "core/base/fault.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/files/xlsx/escapes.h"
#include "core/files/xlsx/xml_pieces.h"

#include <QByteArray>

#include <fmt/core.h>

#include <functional>
#include <map>

namespace mw {
namespace {

struct Relation {
    /// The last word of its type, which is the same in a strict workbook: "worksheet".
    std::string kind;
    std::string part;
};

using Relations = std::map<std::string, Relation, std::less<>>;

void forEachItem(const InputFile& file, const std::string& part, std::string_view list, std::string_view item,
                 const std::function<void(pugi::xml_node)>& visit) {
    XmlPieces pieces(file, part);
    pieces.enter(list, item);
    std::size_t count = 0;
    while (auto piece = pieces.next()) {
        pugi::xml_document document;
        pieces.parse(*piece, document);
        for (const pugi::xml_node node : document) {
            if (localName(node.name()) != item) {
                continue;
            }
            if (++count > limits::workbookListItems) {
                pieces.part().failAsTooLarge(fmt::format("over {} entries", grouped(limits::workbookListItems)));
            }
            visit(node);
        }
    }
    pieces.finish();
}

Relations relationsOf(const InputFile& file, const std::filesystem::path& part) {
    Relations relations;
    const auto list = part.parent_path() / "_rels" / (part.filename().string() + ".rels");
    forEachItem(file, list.string(), "Relationships", "Relationship", [&](pugi::xml_node node) {
        const std::string_view type = attributeOf(node, "Type");
        const QByteArray target = QByteArray::fromPercentEncoding(node.attribute("Target").value()).replace('\\', '/');
        relations[node.attribute("Id").value()] = {
            std::string(type.substr(type.rfind('/') + 1)),
            ("/" / part.parent_path() / target.toStdString()).lexically_normal().relative_path().string()};
    });
    return relations;
}

/// Empty if there is none.
std::string partOfKind(const InputFile& file, const Relations& relations, std::string_view kind) {
    const auto found = std::ranges::find(relations, kind, [](const auto& entry) { return entry.second.kind; });
    return found != relations.end() && ZipPart::exists(file, found->second.part) ? found->second.part : "";
}

std::string findMainPart(const InputFile& file) {
    const std::string part =
        ZipPart::exists(file, "_rels/.rels") ? partOfKind(file, relationsOf(file, ""), "officeDocument") : "";
    if (part.ends_with(".bin")) {
        failOnWorkbook(file, "is in the binary .xlsb format. Open it in a spreadsheet, and save it as .xlsx.");
    }
    if (part.empty()) {
        failOnWorkbook(file, ZipPart::exists(file, "content.xml")
                                 ? "is an OpenDocument file (.ods). Open it in a spreadsheet, and save it as .xlsx."
                                 : "is a zip archive, but not a workbook. Unpack it, and read the file inside.");
    }
    return part;
}

std::vector<Shown> readStyles(const InputFile& file, const std::string& part) {
    std::map<unsigned, Shown> custom;
    forEachItem(file, part, "numFmts", "numFmt", [&](pugi::xml_node format) {
        custom[format.attribute("numFmtId").as_uint()] = shownByFormat(attributeOf(format, "formatCode"));
    });
    std::vector<Shown> styles;
    forEachItem(file, part, "cellXfs", "xf", [&](pugi::xml_node style) {
        const unsigned id = style.attribute("numFmtId").as_uint();
        styles.push_back(custom.contains(id) ? custom[id] : shownByBuiltInFormat(id));
    });
    return styles;
}

} // namespace

Workbook Workbook::open(const InputFile& file) {
    const std::string mainPart = findMainPart(file);
    XmlPieces pieces(file, mainPart);
    std::string xml = pieces.whole();
    pugi::xml_document document;
    pieces.parse(xml, document);
    const pugi::xml_node root = childOf(document, "workbook");
    if (root.empty()) {
        failOnWorkbook(file, "is an Office document, but not a workbook. Name an .xlsx file.");
    }
    const Relations relations = relationsOf(file, mainPart);
    Workbook book{.file = file, .stringsPart = partOfKind(file, relations, "sharedStrings")};
    for (const pugi::xml_node sheet : childOf(root, "sheets")) {
        const auto relation = relations.find(attributeOf(sheet, "id"));
        SheetEntry entry{.part = relation == relations.end() ? "" : relation->second.part,
                         .isHidden = folded(attributeOf(sheet, "state")).ends_with("hidden"),
                         .hasCells = relation == relations.end() ? !attributeOf(sheet, "id").empty()
                                                                 : relation->second.kind == "worksheet"};
        appendUnescaped(entry.name, attributeOf(sheet, "name"));
        book.sheets.push_back(std::move(entry));
    }
    if (const std::string part = partOfKind(file, relations, "styles"); !part.empty()) {
        book.styles = readStyles(file, part);
    }
    if (childOf(root, "workbookPr").attribute("date1904").as_bool()) {
        book.calendar = Calendar::Mac1904;
    } else if (attributeOf(childOf(root, "fileVersion"), "appName") == "Calc") {
        book.calendar = Calendar::Plain1900;
    }
    book.awaitsCalculation = childOf(root, "calcPr").attribute("fullCalcOnLoad").as_bool();
    return book;
}

std::vector<std::string> Workbook::sheetNames() const {
    std::vector<std::string> names;
    for (const SheetEntry& entry : sheets) {
        if (entry.hasCells) {
            names.push_back(entry.name);
        }
    }
    return names;
}

const SheetEntry& Workbook::sheet(const std::optional<std::string>& name) const {
    auto found = name ? std::ranges::find(sheets, *name, &SheetEntry::name) : sheets.end();
    if (found == sheets.end()) {
        found = std::ranges::find_if(sheets, [&](const SheetEntry& entry) {
            return name ? sameName(entry.name, *name) : entry.hasCells && !entry.isHidden;
        });
    }
    if (found == sheets.end()) {
        throw Failure(fmt::format("{} has no {}. {}", quote(file.name),
                                  name ? "sheet " + quote(*name) : "sheet of cells that is not hidden",
                                  suggestion(name.value_or(""), sheetNames())),
                      "sheet");
    }
    if (!found->hasCells) {
        throw Failure(fmt::format("The sheet {} of {} is a chart or the like, and has no cells. {}", quote(found->name),
                                  quote(file.name), suggestion("", sheetNames())),
                      "sheet");
    }
    return *found;
}

} // namespace mw
