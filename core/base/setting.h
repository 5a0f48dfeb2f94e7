// The value of a setting: a JSON-shaped tree that keeps the order of names and the exact text of numbers.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace mw {

class Setting {
public:
    enum class Shape { Null, Boolean, Number, Text, List, Object };
    using Member = std::pair<std::string, Setting>;

    Setting() = default;
    Setting(std::string text) : shape_(Shape::Text), text_(std::move(text)) {}
    Setting(const char* text) : Setting(std::string(text)) {}
    static Setting boolean(bool value);
    static Setting integer(std::int64_t value);
    static Setting number(std::string digits);
    static Setting list(std::vector<Setting> items = {});
    static Setting object(std::vector<Member> members = {});

    Shape shape() const { return shape_; }
    bool isNull() const { return shape_ == Shape::Null; }
    bool isText() const { return shape_ == Shape::Text; }
    bool isList() const { return shape_ == Shape::List; }
    bool isObject() const { return shape_ == Shape::Object; }
    bool isScalar() const { return !isList() && !isObject(); }
    bool isTrue() const { return shape_ == Shape::Boolean && text_ == "true"; }

    /// A scalar as it is spelt; empty for null, a list or an object.
    const std::string& text() const { return text_; }
    /// Empty unless this is a list.
    const std::vector<Setting>& items() const { return items_; }
    /// Empty unless this is an object.
    const std::vector<Member>& members() const { return members_; }

    bool has(std::string_view name) const;
    /// The member of that name, or null.
    const Setting& operator[](std::string_view name) const;

    /// Replaces the member in place or adds it last. Anything but an object becomes one first.
    void set(std::string_view name, Setting value);
    void remove(std::string_view name);
    /// Anything but a list becomes one first.
    void append(Setting item);

    bool operator==(const Setting& other) const;

private:
    Shape shape_ = Shape::Null;
    std::string text_;
    std::vector<Setting> items_;
    std::vector<Member> members_;
};

} // namespace mw
