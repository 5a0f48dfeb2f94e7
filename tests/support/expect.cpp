#include "tests/support/expect.h"

#include <QTest>

#include <algorithm>

namespace mw::test {

bool Expected::matches(const std::string& text) const {
    const auto isThere = [&](const std::string& part) { return text.find(part) != std::string::npos; };
    return isWhole_ ? text == start_ : text.starts_with(start_) && std::ranges::all_of(parts_, isThere);
}

std::string Expected::describe() const {
    std::string text = start_;
    for (const std::string& part : parts_) {
        text += " [" + part + "]";
    }
    return text;
}

Expected mentions(Words parts) {
    return {"", std::move(parts)};
}

Expected failed(Words parts) {
    return {"failed: ", std::move(parts)};
}

Expected refused(Words parts) {
    return {"refused: ", std::move(parts)};
}

void expect(const std::string& actual, const Expected& expected, std::source_location place) {
    if (expected.matches(actual)) {
        return;
    }
    // Qt Test cuts a long message short, so long texts are shown from just before they part.
    constexpr std::size_t shown = 400;
    const std::string wanted = expected.describe();
    const std::size_t alike = std::ranges::mismatch(actual, wanted).in1 - actual.begin();
    const std::size_t from = alike - std::min(alike, shown / 2);
    const std::string message = "\ngot:\n" + actual.substr(from, shown) + "\nwanted:\n" + wanted.substr(from, shown);
    QTest::qFail(message.c_str(), place.file_name(), static_cast<int>(place.line()));
}

std::string repeated(const std::string& text, std::size_t times) {
    std::string all;
    while (times-- > 0) {
        all += text;
    }
    return all;
}

} // namespace mw::test
