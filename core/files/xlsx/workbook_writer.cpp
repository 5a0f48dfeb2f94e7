#include "core/files/xlsx/workbook_writer.h"

#include "core/base/fault.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/files/xlsx/escapes.h"
#include "core/files/xlsx/sheet_values.h"
#include "core/values/print.h"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace mw {
namespace {

constexpr const char* declaration = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
constexpr const char* schemas = "http://schemas.openxmlformats.org";
constexpr std::int64_t firstDataRow = 2;

/// Places in the list of styles. A decimal's is `Decimals` plus its scale.
enum Style { General, Header, Text, Date, Seconds, Milliseconds, Decimals };
constexpr int mostDecimalsShown = 30;

std::string stylesXml() {
    std::vector<std::string> codes{"yyyy\\-mm\\-dd", "yyyy\\-mm\\-dd\\ hh:mm:ss", "yyyy\\-mm\\-dd\\ hh:mm:ss.000", "0"};
    for (int scale = 1; scale <= mostDecimalsShown; ++scale) {
        codes.push_back("0." + std::string(scale, '0'));
    }
    const auto style = [](int format, int font) {
        return fmt::format(R"(<xf numFmtId="{}" fontId="{}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" )"
                           R"(applyFont="1"/>)",
                           format, font);
    };
    // The format for text keeps a cell from turning into a number or a formula when someone edits it.
    constexpr int textFormat = 49;
    std::string styles = style(0, 0) + style(textFormat, 1) + style(textFormat, 0);
    std::string formats;
    for (int id = 164; const std::string& code : codes) {
        formats += fmt::format(R"(<numFmt numFmtId="{}" formatCode="{}"/>)", id, code);
        styles += style(id++, 0);
    }
    return fmt::format(
        R"({0}<styleSheet xmlns="{1}/spreadsheetml/2006/main"><numFmts count="{2}">{3}</numFmts><fonts count="2">)"
        R"(<font>{6}</font><font><b/>{6}</font></fonts><fills count="2"><fill><patternFill patternType="none"/></fill>)"
        R"(<fill><patternFill patternType="gray125"/></fill></fills><borders count="1"><border><left/><right/><top/>)"
        R"(<bottom/><diagonal/></border></borders><cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" )"
        R"(borderId="0"/></cellStyleXfs><cellXfs count="{4}">{5}</cellXfs><cellStyles count="1">)"
        R"(<cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>)",
        declaration, schemas, codes.size(), formats, Date + codes.size(), styles,
        R"(<sz val="11"/><name val="Calibri"/>)");
}

/// Everything but the sheet itself.
void addFrame(ZipWriter& zip, const std::string& sheet) {
    const auto type = [](const char* part, const char* kind) {
        return fmt::format(R"(<Override PartName="/xl/{}.xml" )"
                           R"(ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"/>)",
                           part, kind);
    };
    const auto relation = [](const char* kind, const char* part) {
        return fmt::format(R"(<Relationship Id="{1}" Type="{0}/officeDocument/2006/relationships/{1}" Target="{2}"/>)",
                           schemas, kind, part);
    };
    const auto relations = [](const std::string& list) {
        return fmt::format(R"({}<Relationships xmlns="{}/package/2006/relationships">{}</Relationships>)", declaration,
                           schemas, list);
    };
    zip.addPart("[Content_Types].xml",
                fmt::format(R"({}<Types xmlns="{}/package/2006/content-types"><Default Extension="rels" )"
                            R"(ContentType="application/vnd.openxmlformats-package.relationships+xml"/>)"
                            R"(<Default Extension="xml" ContentType="application/xml"/>{}{}{}</Types>)",
                            declaration, schemas, type("workbook", "sheet.main"), type("styles", "styles"),
                            type("worksheets/sheet1", "worksheet")));
    zip.addPart("_rels/.rels", relations(relation("officeDocument", "xl/workbook.xml")));
    zip.addPart("xl/_rels/workbook.xml.rels",
                relations(relation("worksheet", "worksheets/sheet1.xml") + relation("styles", "styles.xml")));
    std::string name;
    appendEscaped(name, sheet);
    zip.addPart("xl/workbook.xml",
                fmt::format(R"({0}<workbook xmlns="{1}/spreadsheetml/2006/main" )"
                            R"(xmlns:r="{1}/officeDocument/2006/relationships"><bookViews><workbookView/></bookViews>)"
                            R"(<sheets><sheet name="{2}" sheetId="1" r:id="worksheet"/></sheets></workbook>)",
                            declaration, schemas, name));
    zip.addPart("xl/styles.xml", stylesXml());
}

/// Each of these continues a cell whose tag is open after its name.
void appendText(std::string& xml, std::string_view text, Style style = Text) {
    xml += style == Text ? R"(" s="2" t="inlineStr"><is><t)" : R"(" s="1" t="inlineStr"><is><t)";
    const auto isSpace = [](char letter) { return static_cast<unsigned char>(letter) <= ' '; };
    xml += !text.empty() && (isSpace(text.front()) || isSpace(text.back())) ? R"( xml:space="preserve">)" : ">";
    appendEscaped(xml, text);
    xml += "</t></is></c>";
}

void appendNumber(std::string& xml, std::string_view number, int style) {
    xml += R"(" s=")";
    xml += fmt::format_int(style).c_str();
    xml += R"("><v>)";
    xml += number;
    xml += "</v></c>";
}

/// Whether a spreadsheet would show every digit of it.
bool fitsCell(std::string_view number) {
    constexpr std::size_t longest = 300;
    if (number.find_first_of("NI") != std::string_view::npos || number.size() > longest) {
        return false;
    }
    if (number.size() <= digitsInCell) {
        return true;
    }
    // A whole number's last zeros count, so that a column of long codes is text throughout.
    const bool hasPoint = number.find('.') != std::string_view::npos;
    number = number.substr(0, hasPoint ? number.find_last_not_of('0') + 1 : number.size());
    number.remove_prefix(std::min(number.find_first_not_of("-0."), number.size()));
    return number.size() - std::ranges::count(number, '.') <= digitsInCell;
}

/// Spreadsheets disagree about the days before March 1900, and know no zones and nothing finer than a millisecond.
bool appendTime(std::string& xml, std::int64_t micros, Kind kind) {
    const std::int64_t since = micros - dayZero;
    if (kind == Kind::TimestampTz || micros >= infiniteTime || since < firstDayOfMarch1900 * microsPerDay ||
        micros % 1000 != 0) {
        return false;
    }
    std::array<char, longestNumber> days{};
    const std::int64_t millis = since / 1000;
    const double count = static_cast<double>(millis) / (microsPerDay / 1000.0);
    const Style style = kind == Kind::Date ? Date : micros % microsPerSecond == 0 ? Seconds : Milliseconds;
    appendNumber(xml, {days.data(), fmt::format_to(days.data(), FMT_COMPILE("{}"), count)}, style);
    return true;
}

void appendValue(std::string& xml, Value value, Type type) {
    if (type.kind == Kind::Boolean) {
        xml += value.integer() != 0 ? R"(" t="b"><v>1</v></c>)" : R"(" t="b"><v>0</v></c>)";
        return;
    }
    if (type.isTime() && appendTime(xml, value.integer(), type.kind)) {
        return;
    }
    std::array<char, longestNumber> buffer{};
    const std::string_view text =
        type.isHeldAsText() ? value.text() : std::string_view(buffer.data(), printNumber(buffer.data(), value, type));
    // A cell is a float, so it holds any that is finite and not subnormal.
    const bool isNumber =
        type.kind == Kind::Float ? std::isnormal(value.real()) || value.real() == 0 : type.isNumber() && fitsCell(text);
    const bool hasScale = (type.kind == Kind::Integer || type.precision > 0) && type.scale <= mostDecimalsShown;
    if (isNumber) {
        appendNumber(xml, text, hasScale ? Decimals + type.scale : General);
    } else {
        appendText(xml, text);
    }
}

bool isTooLong(std::string_view text) {
    return text.size() > charactersInCell && lengthInSheet(text) > charactersInCell;
}

std::vector<std::size_t> widthsOf(const Batch& batch, const Schema& schema) {
    constexpr std::size_t rowsMeasured = 1000;
    std::vector<std::size_t> widths(schema.size());
    for (std::size_t column = 0; column < schema.size(); ++column) {
        for (const Value value : std::span(batch.columns[column], std::min(batch.rows, rowsMeasured))) {
            widths[column] = std::max(widths[column], characterCount(print(value, schema[column].type)));
        }
    }
    return widths;
}

/// A number or a date that is wider than its column shows as ####, so theirs leave room for later rows.
std::size_t columnWidth(const Field& field, std::size_t widestValue) {
    constexpr std::size_t widest = 60;
    const std::size_t least = field.type.kind == Kind::Timestamp ? 22 : field.type.isNumber() ? 12 : 10;
    return std::clamp(std::max(widestValue, characterCount(field.name)), least, widest) + 2;
}

} // namespace

WorkbookWriter::WorkbookWriter(Schema schema, ByteSink sink, const std::string& sheet) : schema_(std::move(schema)) {
    for (const auto& fault : {columnsFault(schema_), sheetNameFault(sheet)}) {
        if (fault) {
            throw Failure(*fault);
        }
    }
    for (std::size_t column = 0; column < schema_.size(); ++column) {
        letters_.push_back("<c r=\"" + columnLetters(column));
    }
    if (sink) {
        addFrame(zip_.emplace(std::move(sink)), sheet);
    }
}

std::optional<std::string> WorkbookWriter::sheetNameFault(std::string_view name) {
    constexpr std::size_t longest = 31;
    if (name.empty() || lengthInSheet(name) > longest || name.find_first_of("[]:*?/\\") != std::string_view::npos ||
        name.starts_with('\'') || name.ends_with('\'') || printable(name) != name || sameName(name, "History")) {
        return fmt::format("A sheet cannot be called {}. Its name has 1 to {} characters, none of [ ] : * ? / \\, no "
                           "apostrophe at either end, and is not History.",
                           quote(name), longest);
    }
    return std::nullopt;
}

std::optional<std::string> WorkbookWriter::columnsFault(const Schema& schema) {
    if (schema.size() > columnsInSheet) {
        return fmt::format("There are {} columns, and a sheet holds {}. Write fewer, or write a CSV file.",
                           grouped(std::ssize(schema.fields)), grouped(columnsInSheet));
    }
    if (const auto field = std::ranges::find_if(schema.fields, isTooLong, &Field::name); field != schema.fields.end()) {
        return fmt::format("The name {} is longer than a cell holds. Shorten it.", quote(field->name));
    }
    return std::nullopt;
}

std::int64_t WorkbookWriter::reserve(const Batch& batch) {
    const std::int64_t before = std::exchange(rows_, rows_ + static_cast<std::int64_t>(batch.rows));
    if (rows_ > rowsInSheet) {
        throw Failure(fmt::format("There are more than the {} rows that a sheet holds below its header. Filter or "
                                  "split them, or write a CSV file.",
                                  grouped(rowsInSheet - 1)));
    }
    return before + 1;
}

WorkbookWriter::Packed WorkbookWriter::pack(const Batch& batch, std::int64_t firstRow) const {
    Packed packed{.widths = firstRow == firstDataRow ? widthsOf(batch, schema_) : std::vector<std::size_t>()};
    std::string xml;
    for (std::size_t row = 0; row < batch.rows; ++row) {
        const fmt::format_int digits(firstRow + static_cast<std::int64_t>(row));
        const std::string_view number(digits.data(), digits.size());
        xml.append("<row r=\"").append(number).append("\">");
        for (std::size_t column = 0; column < schema_.size(); ++column) {
            const Value value = batch.columns[column][row];
            if (value.isNull()) {
                continue;
            }
            if (schema_[column].type.isHeldAsText() && isTooLong(value.text())) {
                throw Failure(fmt::format("{}{} has {} characters, and a cell holds {}. Shorten it, leave the column "
                                          "out, or write a CSV file.",
                                          batch.origin(row).prefix(), printable(schema_[column].name),
                                          grouped(static_cast<std::int64_t>(lengthInSheet(value.text()))),
                                          grouped(charactersInCell)));
            }
            appendValue(xml.append(letters_[column]).append(number), value, schema_[column].type);
        }
        xml += "</row>";
        if (xml.size() > limits::megabyte / 2 || row + 1 == batch.rows) {
            packed.pieces.push_back(zip_ ? Deflated::of(xml, false) : Deflated());
            xml.clear();
        }
    }
    return packed;
}

void WorkbookWriter::startSheet(const std::vector<std::size_t>& widths) {
    std::string xml = fmt::format(R"({}<worksheet xmlns="{}/spreadsheetml/2006/main"><sheetViews>)"
                                  R"(<sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" )"
                                  R"(activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>)",
                                  declaration, schemas);
    std::string columns;
    std::string header;
    for (std::size_t column = 0; column < schema_.size(); ++column) {
        columns += fmt::format(R"(<col min="{0}" max="{0}" width="{1}" customWidth="1"/>)", column + 1,
                               columnWidth(schema_[column], widths.empty() ? 0 : widths[column]));
        appendText(header.append(letters_[column]).append("1"), schema_[column].name, Header);
    }
    xml += (columns.empty() ? "" : "<cols>" + columns + "</cols>") + "<sheetData><row r=\"1\">" + header + "</row>";
    zip_->startPart("xl/worksheets/sheet1.xml");
    zip_->add(Deflated::of(xml, false));
    hasStarted_ = true;
}

void WorkbookWriter::append(const Packed& rows) {
    if (!zip_ || rows.pieces.empty()) {
        return;
    }
    if (!hasStarted_) {
        startSheet(rows.widths);
    }
    for (const Deflated& piece : rows.pieces) {
        if (zip_->partBytes() + piece.size >= limits::workbookPartBytes - limits::megabyte) {
            throw Failure(fmt::format("The sheet would unpack to over {} MB. Write fewer rows or columns, or write a "
                                      "CSV file.",
                                      grouped(limits::workbookPartBytes / limits::megabyte)));
        }
        zip_->add(piece);
    }
}

void WorkbookWriter::finish() {
    if (!zip_) {
        return;
    }
    if (!hasStarted_) {
        startSheet({});
    }
    zip_->endPart("</sheetData></worksheet>");
    zip_->finish();
}

} // namespace mw
