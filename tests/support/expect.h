// Compares text in a Qt Test. A mismatch fails the test but does not end it, so one run shows every wrong line.
#pragma once

#include <source_location>
#include <string>
#include <vector>

namespace mw::test {

using Words = std::vector<std::string>;

class Expected {
public:
    Expected(std::string whole) : start_(std::move(whole)) {}
    Expected(const char* whole) : start_(whole) {}
    /// Any text that begins with `start` and has all of `parts`.
    Expected(std::string start, Words parts) : start_(std::move(start)), parts_(std::move(parts)), isWhole_(false) {}

    bool matches(const std::string& text) const;
    std::string describe() const;

private:
    std::string start_;
    Words parts_;
    bool isWhole_ = true;
};

Expected mentions(Words parts);
/// The outcome of a right job on wrong data.
Expected failed(Words parts);
/// The outcome of a wrong job.
Expected refused(Words parts);

void expect(const std::string& actual, const Expected& expected,
            std::source_location place = std::source_location::current());

std::string repeated(const std::string& text, std::size_t times);

} // namespace mw::test
