#include "core/values/type_proposal.h"

#include "core/base/text.h"
#include "core/values/read_number.h"
#include "core/values/read_time.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace mw {
namespace {

constexpr int integerDigits = 18;

/// A column read as numbers with one decimal mark.
struct Numbers {
    char mark = '.';
    bool fit = true;
    bool hasMark = false;
    bool hasExponent = false;
    int wholeDigits = 0;
    int decimals = 0;
    std::string currency;

    void add(std::string_view text) {
        const std::string_view figures = text.substr(std::ranges::find_if(text, isDigit) - text.begin());
        const bool isPlain = std::ranges::all_of(text, isDigit);
        // 007 and +4930123 are codes, which a number would not give back.
        const bool isCode = (figures.size() > 1 && figures[0] == '0' && isDigit(figures[1]) &&
                             text.find(mark) > text.size() - figures.size()) ||
                            (text.starts_with('+') && text.find(mark) == std::string_view::npos);
        fit = fit && !isCode && (isPlain || isNumberWith(mark, text));
        if (fit && isPlain) {
            wholeDigits = std::max(wholeDigits, static_cast<int>(text.size()));
        } else if (fit) {
            measure(text);
        }
    }

    bool fitsFloat(std::string_view text) const {
        Arena arena;
        return readNumber(text, {Kind::Float}, Spelling({.decimalMark = mark}), arena).fault == nullptr;
    }

    void measure(std::string_view text) {
        const std::size_t at = std::min(text.find(mark), text.size());
        hasMark = hasMark || at < text.size();
        wholeDigits = std::max(wholeDigits, static_cast<int>(std::ranges::count_if(text.substr(0, at), isDigit)));
        decimals = std::max(decimals, static_cast<int>(std::ranges::count_if(text.substr(at), isDigit)));
        hasExponent = hasExponent || text.find_first_of("eE") != std::string_view::npos;
        // Amounts in several currencies are not one column of numbers.
        const std::string_view sign = currencyOf(text);
        fit = (sign.empty() || currency.empty() || sign == currency) && (!hasExponent || fitsFloat(text));
        currency = sign.empty() ? currency : sign;
    }

    Setting type() const {
        if (hasExponent) {
            return hasMark ? "float" : Setting();
        }
        if (decimals == 0) {
            return wholeDigits <= integerDigits ? "integer" : Setting();
        }
        // With room for larger amounts than this file has.
        constexpr int spareDigits = 3;
        const int digits = wholeDigits + decimals;
        const int precision = digits + spareDigits <= integerDigits ? integerDigits : Type::maxPrecision;
        return digits <= precision ? Type{Kind::Decimal, precision, decimals}.name() : Setting();
    }
};

struct TimeCandidate {
    Type type;
    std::shared_ptr<const Spelling> spelling;

    bool fits(std::string_view text) const {
        return (!spelling->rules().format.empty() || !dateStyleOf(text)) &&
               readTime(text, type, *spelling).fault == nullptr &&
               (type.kind != Kind::Date || isSpeltAsDate(text, *spelling));
    }
};

/// Day and month in figures need a format. Any other spelling is read without one.
std::vector<TimeCandidate> timeCandidates(std::string_view first) {
    const auto candidate = [](Kind kind, std::string format) {
        return TimeCandidate{{kind}, std::make_shared<Spelling>(Spelling::Rules{.format = std::move(format)})};
    };
    const auto style = dateStyleOf(first);
    if (!style) {
        return {candidate(Kind::Date, ""), candidate(Kind::Timestamp, ""), candidate(Kind::TimestampTz, "")};
    }
    std::vector<TimeCandidate> all;
    for (std::string date : {"dd/MM/yyyy", "MM/dd/yyyy"}) {
        std::ranges::replace(date, '/', style->separator);
        all.push_back(candidate(Kind::Date, date));
        for (const char* clock : {" HH:mm", " HH:mm:ss", " HH:mm:ss.SSS", " h:mm AP", " h:mm:ss AP"}) {
            all.push_back(candidate(Kind::Timestamp, date + clock));
        }
    }
    return all;
}

} // namespace

/// What one column could still be.
class TypeProposal::Candidates {
public:
    explicit Candidates(std::string name) : name_(std::move(name)) {}

    const std::string& name() const { return name_; }
    bool isOpen() const { return isEmpty_ || isBoolean_ || point_.fit || comma_.fit || !times_.empty(); }

    void add(std::string_view text) {
        if (std::exchange(isEmpty_, false)) {
            times_ = timeCandidates(text);
        }
        isBoolean_ = isBoolean_ && (sameName(text, "true") || sameName(text, "false"));
        point_.add(text);
        comma_.add(text);
        std::erase_if(times_, [&](const TimeCandidate& time) { return !time.fits(text); });
    }

    /// If it holds numbers under one mark and not under the other.
    std::optional<char> markShown() const {
        return point_.fit == comma_.fit ? std::nullopt : std::optional(point_.fit ? '.' : ',');
    }
    bool hasOnlyPoints() const { return point_.fit && point_.hasMark && !comma_.hasMark; }

    Setting type(std::optional<char> fileMark) const {
        if (isEmpty_ || isBoolean_) {
            return isEmpty_ ? Setting() : "boolean";
        }
        if (point_.fit || comma_.fit) {
            const auto mark = markShown() ? markShown() : fileMark;
            const bool isInDoubt = !mark && (point_.hasMark || comma_.hasMark);
            return isInDoubt ? Setting() : (mark == ',' ? comma_ : point_).type();
        }
        if (times_.empty()) {
            return {};
        }
        const std::string& format = times_[0].spelling->rules().format;
        if (format.empty()) {
            return times_[0].type.name();
        }
        return times_.size() > 1 ? Setting() : Setting::object({{"type", times_[0].type.name()}, {"format", format}});
    }

private:
    std::string name_;
    bool isEmpty_ = true;
    bool isBoolean_ = true;
    Numbers point_{'.'};
    Numbers comma_{','};
    std::vector<TimeCandidate> times_;
};

TypeProposal::TypeProposal(const std::vector<std::string>& columns, bool favoursPoint)
    : columns_(columns.begin(), columns.end()), favoursPoint_(favoursPoint) {}

TypeProposal::~TypeProposal() = default;

bool TypeProposal::add(const Batch& batch) {
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        for (std::size_t row = 0; row < batch.rows && columns_[column].isOpen(); ++row) {
            const Value cell = batch.columns[column][row];
            if (const std::string_view text = cell.isNull() ? "" : trimmed(cell.text()); !text.empty()) {
                columns_[column].add(text);
            }
        }
    }
    return std::ranges::any_of(columns_, &Candidates::isOpen);
}

std::optional<char> TypeProposal::agreedMark() const {
    Spelling::Evidence<char> shown;
    for (const Candidates& column : columns_) {
        shown.add(column.markShown());
    }
    const bool isPoint = favoursPoint_ && !shown.conflicts && std::ranges::any_of(columns_, &Candidates::hasOnlyPoints);
    return !shown.answer && isPoint ? '.' : shown.answer;
}

Setting TypeProposal::types() const {
    const auto mark = agreedMark();
    std::vector<Setting::Member> types;
    for (const Candidates& column : columns_) {
        if (Setting type = column.type(mark); !type.isNull()) {
            types.emplace_back(column.name(), std::move(type));
        }
    }
    return types.empty() ? Setting() : Setting::object(std::move(types));
}

Setting TypeProposal::decimalMark() const {
    const auto mark = agreedMark();
    return mark ? std::string(1, *mark) : Setting();
}

} // namespace mw
