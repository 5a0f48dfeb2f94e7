#include "core/db/trino/trino_page.h"

#include <nlohmann/json.hpp>

namespace mw {
namespace {

using Json = nlohmann::json;

/// Takes the JSON piece by piece, so that a number keeps its digits and no tree is built.
class PageReader : public Json::json_sax_t {
public:
    explicit PageReader(TrinoPage& page) : page_(page) {}

    bool null() override {
        if (isInData() && depth_ == cellDepth) {
            page_.cells.emplace_back();
            return true;
        }
        return !isInData() || depth_ < cellDepth || scalar("null");
    }
    bool boolean(bool value) override { return scalar(value ? "true" : "false"); }
    bool number_integer(std::int64_t value) override { return scalar(std::to_string(value)); }
    bool number_unsigned(std::uint64_t value) override {
        if (depth_ == 1 && member_ == "updateCount") {
            page_.updateCount = static_cast<std::int64_t>(value);
        }
        return scalar(std::to_string(value));
    }
    bool number_float(double /*value*/, const std::string& text) override { return scalar(text); }
    bool string(std::string& text) override {
        return isInData() && depth_ > cellDepth ? scalar(Json(text).dump()) : scalar(text);
    }
    bool binary(Json::binary_t& /*bytes*/) override { return false; }

    bool key(std::string& name) override {
        if (isInData() && depth_ > cellDepth) {
            nest(Json(name).dump() + ':');
        }
        (depth_ == 1 ? member_ : key_) = name;
        return true;
    }
    bool start_object(std::size_t /*size*/) override {
        if (member_ == "columns" && depth_ == 2) {
            page_.columns.emplace_back();
        } else if (member_ == "error" && depth_ == 1) {
            page_.error.emplace();
        }
        // Rows that are not a list are an encoding that was not asked for.
        return (!isInData() || depth_ >= cellDepth) && open("{");
    }
    bool start_array(std::size_t /*size*/) override { return open("["); }
    bool end_object() override { return close('}'); }
    bool end_array() override { return close(']'); }
    bool parse_error(std::size_t /*place*/, const std::string& /*token*/, const Json::exception& /*error*/) override {
        return false;
    }

private:
    /// Within the page, its list of rows, and a row.
    static constexpr int cellDepth = 3;

    bool isInData() const { return member_ == "data"; }

    void nest(std::string_view piece) {
        if (!nested_.empty() && std::string_view("[{:").find(nested_.back()) == std::string_view::npos) {
            nested_ += ',';
        }
        nested_ += piece;
    }

    bool open(std::string_view bracket) {
        if (isInData() && depth_ >= cellDepth) {
            nest(bracket);
        }
        ++depth_;
        return true;
    }

    bool close(char bracket) {
        --depth_;
        if (!isInData()) {
            return true;
        }
        if (depth_ >= cellDepth) {
            nested_ += bracket;
        }
        if (depth_ == cellDepth) {
            page_.cells.push_back(page_.arena->text(std::exchange(nested_, {})));
        } else if (depth_ == cellDepth - 1) {
            width_ = ++page_.rows == 1 ? page_.cells.size() : width_;
            return page_.cells.size() == page_.rows * width_;
        }
        return true;
    }

    bool scalar(std::string_view text) {
        if (!isInData()) {
            if (std::string* field = fieldAtHand()) {
                *field = text;
            }
        } else if (depth_ == cellDepth) {
            page_.cells.push_back(page_.arena->text(text));
        } else {
            nest(text);
        }
        return !isInData() || depth_ >= cellDepth;
    }

    std::string* fieldAtHand() {
        if (depth_ == 1) {
            return member_ == "id" ? &page_.id : member_ == "nextUri" ? &page_.nextUri : nullptr;
        }
        if (depth_ == 2 && member_ == "error" && page_.error) {
            return key_ == "message" ? &*page_.error : key_ == "errorName" ? &page_.errorName : nullptr;
        }
        if (depth_ == 3 && member_ == "columns" && !page_.columns.empty()) {
            return key_ == "name" ? &page_.columns.back().name : key_ == "type" ? &page_.columns.back().type : nullptr;
        }
        return nullptr;
    }

    TrinoPage& page_;
    int depth_ = 0;
    /// The page's member that is being read, and the latest key within it.
    std::string member_;
    std::string key_;
    std::string nested_;
    std::size_t width_ = 0;
};

} // namespace

std::optional<TrinoPage> parseTrinoPage(std::string_view json) {
    TrinoPage page;
    PageReader reader(page);
    const bool isPage = Json::sax_parse(json, &reader) && !page.id.empty() &&
                        (page.cells.empty() || page.cells.size() == page.rows * page.columns.size());
    return isPage ? std::optional(std::move(page)) : std::nullopt;
}

} // namespace mw
