#include "core/job/json.h"

#include "core/base/fault.h"
#include "core/base/limits.h"
#include "core/base/text.h"

#include <QFile>
#include <QSaveFile>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <set>
#include <sstream>

namespace mw {
namespace {

using Json = nlohmann::json;

class TreeBuilder : public nlohmann::json_sax<Json> {
public:
    TreeBuilder(std::string_view text, const std::string& fileName)
        : text_(text), fileName_(fileName), stream_(std::string(text)) {}

    Setting build() {
        Json::sax_parse(stream_, this);
        return std::move(root_);
    }

    bool null() override { return add({}); }
    bool boolean(bool value) override { return add(Setting::boolean(value)); }
    bool number_integer(number_integer_t value) override { return add(Setting::integer(value)); }
    bool number_unsigned(number_unsigned_t value) override { return add(Setting::number(std::to_string(value))); }
    bool number_float(number_float_t /*rounded*/, const string_t& digits) override {
        // The parser has put the locale's decimal mark in place of the point.
        std::string text = digits;
        std::ranges::replace(text, ',', '.');
        return add(Setting::number(std::move(text)));
    }
    bool string(string_t& text) override { return add(std::move(text)); }
    bool binary(binary_t& /*bytes*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(); }
    bool start_array(std::size_t /*size*/) override { return open(); }
    bool end_object() override { return close(Setting::object(std::move(open_.back().members))); }
    bool end_array() override { return close(Setting::list(std::move(open_.back().items))); }

    bool key(string_t& name) override {
        if (!open_.back().names.insert(name).second) {
            fail(position(), quote(name) + " is given twice. Remove one of them.");
        }
        open_.back().members.emplace_back(std::move(name), Setting());
        return true;
    }

    bool parse_error(std::size_t at, const std::string& /*token*/, const Json::exception& error) override {
        if (const std::size_t marker = text_.find("\n<<<<<<<");
            marker != std::string_view::npos || text_.starts_with("<<<<<<<")) {
            fail(text_.starts_with('<') ? 0 : marker + 2,
                 "A merge has left conflict markers here. Keep one side of each conflict, and remove the markers.");
        }
        const std::string_view what = error.what();
        const std::size_t dash = what.find(" - ");
        const std::string_view reason =
            what.substr(dash == std::string_view::npos ? what.find("] ") + 2 : dash + 3, 200);
        fail(at, fmt::format("This is not JSON: {}. Correct that line, or the one before it.", printable(reason)));
    }

private:
    struct Container {
        std::vector<Setting> items;
        std::vector<Setting::Member> members;
        std::set<std::string> names;
    };

    std::size_t position() { return stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in); }

    [[noreturn]] void fail(std::size_t at, const std::string& message) const {
        const auto line = std::ranges::count(text_.substr(0, at == 0 ? 0 : at - 1), '\n') + 1;
        failJob(fmt::format("{}:{}: {}", fileName_, line, message));
    }

    bool open() {
        if (open_.size() == limits::jobNesting) {
            fail(position(), fmt::format("Brackets are nested more than {} deep.", limits::jobNesting));
        }
        open_.emplace_back();
        return true;
    }

    bool close(Setting container) {
        open_.pop_back();
        return add(std::move(container));
    }

    bool add(Setting value) {
        if (open_.empty()) {
            root_ = std::move(value);
        } else if (open_.back().members.empty()) {
            open_.back().items.push_back(std::move(value));
        } else {
            open_.back().members.back().second = std::move(value);
        }
        return true;
    }

    std::string_view text_;
    const std::string& fileName_;
    std::istringstream stream_;
    std::vector<Container> open_;
    Setting root_;
};

/// One thing to a line, so that a change reads well in a diff; short lists and pairs stay together.
void layOut(std::string& text, const Setting& value, std::size_t depth, std::size_t openLevels) {
    constexpr std::size_t widest = 90;
    const std::size_t parts = value.items().size() + value.members().size();
    if (parts == 0 || (openLevels == 0 && parts <= widest)) {
        if (const std::string flat = printJson(value); parts == 0 || flat.size() <= widest) {
            text += flat;
            return;
        }
    }
    text += value.isList() ? '[' : '{';
    for (const Setting& item : value.items()) {
        text.append(1, '\n').append(2 * depth + 2, ' ');
        layOut(text, item, depth + 1, openLevels == 0 ? 0 : openLevels - 1);
        text += ',';
    }
    for (const auto& [name, member] : value.members()) {
        text.append(1, '\n').append(2 * depth + 2, ' ').append(printJson(name)).append(": ");
        layOut(text, member, depth + 1, depth > 0 ? 0 : member.isList() ? 2 : 1);
        text += ',';
    }
    text.back() = '\n';
    text.append(2 * depth, ' ') += value.isList() ? ']' : '}';
}

} // namespace

Setting parseJson(std::string_view text, const std::string& fileName) {
    return TreeBuilder(text, fileName).build();
}

std::string readSmallFile(const std::filesystem::path& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        failJob(fmt::format("Cannot open {}: {}. Check the path.", path.string(), file.errorString().toStdString()));
    }
    const QByteArray bytes = file.read(limits::jobFileBytes + 1);
    if (static_cast<std::size_t>(bytes.size()) > limits::jobFileBytes) {
        failJob(fmt::format("{} is over {} MB, too large for a job. Check that it is the right file.", path.string(),
                            limits::jobFileBytes / limits::megabyte));
    }
    return bytes.toStdString();
}

std::string layOutJson(const Setting& setting) {
    std::string text;
    layOut(text, setting, 0, 1);
    return text + '\n';
}

void saveText(const std::string& text, const std::filesystem::path& path) {
    QSaveFile file(QString::fromStdString(path.string()));
    if (!file.open(QIODevice::WriteOnly) || file.write(QByteArray::fromStdString(text)) < 0 || !file.commit()) {
        throw Failure(fmt::format("Cannot save {}: {}. Save it somewhere else.", path.string(),
                                  file.errorString().toStdString()));
    }
}

std::string printJson(const Setting& setting) {
    std::vector<std::string> parts;
    switch (setting.shape()) {
    case Setting::Shape::Null:
        return "null";
    case Setting::Shape::Text:
        if (std::ranges::all_of(setting.text(), [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; })) {
            return '"' + setting.text() + '"';
        }
        return Json(setting.text()).dump(-1, ' ', false, Json::error_handler_t::replace);
    case Setting::Shape::List:
        std::ranges::transform(setting.items(), std::back_inserter(parts), printJson);
        return '[' + joined(parts) + ']';
    case Setting::Shape::Object:
        for (const auto& [name, value] : setting.members()) {
            parts.push_back(printJson(name) + ": " + printJson(value));
        }
        return '{' + joined(parts) + '}';
    default:
        return setting.text();
    }
}

} // namespace mw
