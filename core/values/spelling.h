// How one column of a source spells what could be read in two ways: 03/04/2012, or 1,234.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace mw {

enum class DateOrder { DayFirst, MonthFirst };

/// What is not given is worked out from the whole column, once, when the first doubtful value is met.
class Spelling {
public:
    /// Is given each value, and whether it is of this column or of another column of numbers. False ends the survey.
    using Visitor = std::function<bool(std::string_view text, bool isOwn)>;

    struct Rules {
        /// A pattern such as dd/MM/yyyy, or empty for any unambiguous spelling.
        std::string format;
        std::optional<char> decimalMark;
        /// Commas separate the file's fields, so a point is its natural decimal mark.
        bool favoursPoint = false;
        /// A time without an offset is in UTC, as in a job's own constants.
        bool assumesUtc = false;
        std::function<void(const Visitor&)> survey;
    };

    /// What the values of a column say, where they all agree.
    template <typename Answer>
    struct Evidence {
        std::optional<Answer> answer;
        bool conflicts = false;
        /// The column may have values that the answer matters to.
        bool matters = true;

        void add(std::optional<Answer> seen) {
            conflicts = conflicts || (seen && answer && seen != answer);
            answer = conflicts ? std::nullopt : seen ? seen : answer;
        }
    };

    explicit Spelling(Rules rules) : rules_(std::move(rules)) {}
    /// For what a database, a job or Mapwright itself has written.
    static const Spelling& standard();

    /// For a column that several sources feed, where null is the standard: what they all agree on.
    static std::shared_ptr<const Spelling> ofAll(std::vector<std::shared_ptr<const Spelling>> parts);

    const Rules& rules() const { return rules_; }
    const Evidence<DateOrder>& dateOrder() const;
    const Evidence<char>& decimalMark() const;

private:
    void once(std::atomic<bool>& isDone, const Visitor& visit, const std::function<void()>& conclude) const;

    Rules rules_;
    std::vector<std::shared_ptr<const Spelling>> parts_;
    mutable std::mutex mutex_;
    mutable Evidence<DateOrder> dateOrder_;
    mutable Evidence<char> decimalMark_;
    mutable std::atomic<bool> hasDateOrder_ = false;
    mutable std::atomic<bool> hasDecimalMark_ = false;
};

} // namespace mw
