#include "app/cli/terminal.h"

#include "core/base/text.h"

#include <QString>

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cwchar>

namespace mw::cli {
namespace {

struct Cell {
    std::string text;
    /// An ANSI code, or 0 for none.
    int style = 0;
};

constexpr int bold = 1;
constexpr int faint = 2;
constexpr int red = 31;
constexpr int green = 32;
constexpr int yellow = 33;

std::size_t widthOf(const std::string& text) {
    std::size_t width = 0;
    for (const wchar_t letter : QString::fromStdString(text).toStdWString()) {
        width += std::max(wcwidth(letter), 0);
    }
    return width;
}

std::string shortened(const std::optional<std::string>& text) {
    constexpr qsizetype longest = 60;
    const QString shown = QString::fromStdString(printable(text.value_or("null")));
    return (shown.size() > longest ? shown.left(longest - 1) + "…" : shown).toStdString();
}

Cell cellOf(const PreviewRows::Cell& cell, std::optional<Flag> flag) {
    if (flag) {
        constexpr std::array colours{green, yellow, faint, red};
        return {*cell.text, colours[static_cast<std::size_t>(*flag)]};
    }
    if (cell.changed) {
        return {shortened(cell.old) + " → " + shortened(cell.text), yellow};
    }
    return {shortened(cell.text), cell.text ? 0 : faint};
}

} // namespace

bool isTerminal(std::FILE* stream) {
    return isatty(fileno(stream)) != 0;
}

void ProgressBar::show(const Report& report) {
    if (!isTerminal(stderr)) {
        return;
    }
    std::string line = report.phase == Report::Phase::Reading ? "Reading" : "Writing";
    if (report.progress) {
        constexpr int width = 24;
        const auto done = static_cast<int>(*report.progress * width);
        line += fmt::format(" {:█<{}}{:░<{}} {:3.0f}%", "", done, "", width - done, *report.progress * 100);
    }
    std::int64_t rows = 0;
    for (const NodeReport& node : report.nodes) {
        for (const auto& [name, port] : node.ports) {
            rows = std::max(rows, port.rows);
        }
    }
    line += report.phase == Report::Phase::Reading ? "  " + counted(rows, "row") : "";
    if (const auto left = report.secondsLeft()) {
        line += fmt::format("  {:.0f} s left", std::ceil(*left));
    }
    // Wrapping is off while it is drawn, so that a narrow window keeps it to one line.
    fmt::print(stderr, "\r\033[?7l{}\033[K\033[?7h", line);
    isShown_ = true;
}

void ProgressBar::clear() {
    if (std::exchange(isShown_, false)) {
        std::fputs("\r\033[K", stderr);
    }
}

void printColumns(const std::vector<std::vector<std::string>>& lines) {
    std::vector<std::string> texts(lines.size());
    for (std::size_t column = 0; column < lines[0].size(); ++column) {
        if (lines.size() > 1 &&
            std::all_of(lines.begin() + 1, lines.end(), [&](const auto& line) { return line[column].empty(); })) {
            continue;
        }
        const std::size_t start = column == 0 ? 0 : widthOf(std::ranges::max(texts, {}, widthOf)) + 2;
        for (std::size_t line = 0; line < lines.size(); ++line) {
            texts[line].append(start - widthOf(texts[line]), ' ').append(printable(lines[line][column]));
        }
    }
    fmt::print("{}\n", joined(texts, "\n"));
}

void printTable(const PreviewRows& rows, std::size_t count, bool endsWithReason) {
    const Schema& schema = rows.schema();
    const auto flagColumn = schema.find(flagColumnName);
    std::vector<std::vector<Cell>> lines(1);
    for (const Field& field : schema.fields) {
        lines[0].push_back({shortened(field.name), bold});
    }
    for (std::size_t index = 0; index < count; ++index) {
        const PreviewRows::Row row = rows.row(index);
        auto& line = lines.emplace_back();
        for (const auto& cell : row.cells) {
            line.push_back(cellOf(cell, line.size() == flagColumn ? row.flag : std::nullopt));
        }
        if (endsWithReason) {
            line.back() = {printable(row.cells.back().text.value_or(""))};
        }
    }
    std::vector<std::size_t> widths(schema.size());
    for (const auto& line : lines) {
        std::ranges::transform(line, widths, widths.begin(),
                               [](const Cell& cell, std::size_t most) { return std::max(most, widthOf(cell.text)); });
    }
    const bool hasColour = qEnvironmentVariableIsEmpty("NO_COLOR");
    for (const auto& line : lines) {
        std::string text;
        for (std::size_t column = 0; column < line.size(); ++column) {
            const auto& [content, style] = line[column];
            const std::string gap(widths[column] - widthOf(content), ' ');
            const std::string styled =
                hasColour && style != 0 ? fmt::format("\033[{}m{}\033[0m", style, content) : content;
            text += (column == 0 ? "" : "  ") + (schema[column].type.isNumber() ? gap + styled : styled + gap);
        }
        fmt::print("{}\n", text.substr(0, text.find_last_not_of(' ') + 1));
    }
}

} // namespace mw::cli
