#include "core/job/parameters.h"

#include "core/base/text.h"
#include "core/values/convert.h"
#include "core/values/print.h"

#include <QRegularExpression>

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

namespace mw {
namespace {

Fault parameterFault(const std::string& name, std::string message) {
    return {Fault::Kind::Job, std::move(message), {}, "parameter " + name};
}

bool isName(std::string_view name) {
    return !name.empty() && !isDigit(name[0]) &&
           std::ranges::all_of(name, [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; });
}

} // namespace

bool namesPassword(std::string_view name) {
    static const QRegularExpression pattern("passw|secret|token|(^|_)(pwd|pass)$",
                                            QRegularExpression::CaseInsensitiveOption);
    return pattern.match(QString::fromUtf8(name)).hasMatch();
}

bool holdsPassword(std::string_view text) {
    static const QRegularExpression pattern(R"((pwd|password)\s*=|://[^/@:]*:[^/@]*@)",
                                            QRegularExpression::CaseInsensitiveOption);
    return pattern.match(QString::fromUtf8(text)).hasMatch();
}

Type typeOfConstant(const Setting& constant) {
    if (constant.shape() == Setting::Shape::Number) {
        Arena arena;
        const bool isWhole = constant.text().find_first_of(".eE") == std::string::npos &&
                             readConstant(constant.text(), {Kind::Integer}, arena).fault == nullptr;
        return {isWhole ? Kind::Integer : Kind::Decimal};
    }
    return {constant.shape() == Setting::Shape::Boolean ? Kind::Boolean : Kind::Untyped};
}

Parameters::Parameters(const Setting& declared, const std::map<std::string, std::string>& given, Asker ask,
                       std::vector<Fault>& faults)
    : ask_(std::move(ask)) {
    values_[runTimeName] = {};
    for (const auto& [name, fallback] : declared.members()) {
        if (!isName(name)) {
            faults.push_back(parameterFault(name, "A name is letters, digits and _, and starts with a letter."));
        }
        const bool isQuery =
            fallback.members().size() == 2 && fallback["connection"].isText() && fallback["query"].isText();
        if (isQuery && !given.contains(name) && name != runTimeName) {
            queries_[name] = fallback;
        } else if (!fallback.isScalar() && (!isQuery || name == runTimeName)) {
            faults.push_back(
                parameterFault(name, R"(Give it a text, a number, true, false, null or {"connection", "query"}.)"));
        }
        values_[name].isComputed = isQuery;
        values_[name].text = fallback.isNull() || !fallback.isScalar() ? std::nullopt : std::optional(fallback.text());
    }
    for (const auto& [name, text] : given) {
        if (values_.contains(name)) {
            values_[name].text = text;
        } else {
            faults.push_back(parameterFault(name, "The job has no such parameter. " + suggestion(name, names())));
        }
    }
    for (auto& [name, parameter] : values_) {
        if (parameter.text) {
            Arena arena;
            const bool isNumber = declared[name].shape() == Setting::Shape::Number;
            parameter.type = typeOfConstant(isNumber ? Setting::number(*parameter.text) : declared[name]);
            const Reading reading = readConstant(*parameter.text, parameter.type, arena);
            if (reading.fault != nullptr) {
                faults.push_back(parameterFault(name, fmt::format("{} {}.", quote(*parameter.text), reading.fault)));
            }
            parameter.text =
                reading.value.isNull() ? std::nullopt : std::optional(print(reading.value, parameter.type));
        }
    }
    setRunTime(faults);
}

void Parameters::setRunTime(std::vector<Fault>& faults) {
    using namespace std::chrono;
    runTime_ = duration_cast<microseconds>(system_clock::now().time_since_epoch()).count();
    Parameter& parameter = values_[runTimeName];
    if (parameter.text) {
        Arena arena;
        const Reading reading = readConstant(*parameter.text, {Kind::TimestampTz}, arena);
        if (reading.value.isNull()) {
            faults.push_back(parameterFault(
                runTimeName, quote(*parameter.text) + " is not a time. Write it as 2024-01-31 03:00:00, in UTC."));
        } else {
            runTime_ = reading.value.integer();
        }
    }
    parameter = {{Kind::Timestamp}, print(Value::number(runTime_), {Kind::Timestamp}), true};
}

std::vector<std::string> Parameters::names() const {
    std::vector<std::string> all;
    all.reserve(values_.size());
    for (const auto& [name, value] : values_) {
        all.push_back(name);
    }
    return all;
}

const Parameter& Parameters::operator[](const std::string& name) const {
    const auto found = values_.find(name);
    if (found == values_.end()) {
        failJob(fmt::format("The job has no parameter {}. {}", quote(name), suggestion(name, names())));
    }
    if (const auto query = queries_.find(name); query != queries_.end()) {
        if (query->second.isNull()) {
            failJob(
                fmt::format("The parameter {} depends on itself. Change its query or its connection.", quote(name)));
        }
        const Setting declared = std::exchange(query->second, {});
        try {
            found->second = ask_(declared);
            found->second.isComputed = true;
        } catch (const Failure& failure) {
            query->second = declared;
            Fault fault = failure.fault();
            fault.message = fmt::format("The parameter {}: {}", quote(name), fault.message);
            fault.setting.clear();
            throw Failure(std::move(fault));
        }
        queries_.erase(query);
    }
    found->second.name = name;
    return found->second;
}

std::map<std::string, std::string> Parameters::known() const {
    std::map<std::string, std::string> all;
    for (const auto& [name, value] : values_) {
        if (value.text) {
            all[name] = *value.text;
        }
    }
    return all;
}

std::string Parameters::substitute(std::string_view text) const {
    std::string result;
    for (std::size_t start = text.find("${"); start != std::string_view::npos; start = text.find("${")) {
        const std::size_t end = text.find('}', start);
        if (end == std::string_view::npos) {
            failJob(fmt::format("{} lacks its closing }}.", quote(text.substr(start))));
        }
        const std::string name(text.substr(start + 2, end - start - 2));
        const Parameter& parameter = (*this)[name];
        if (!parameter.text) {
            failJob(fmt::format("The parameter {} has no value. Give it one with --set {}=VALUE.", quote(name), name));
        }
        result.append(text.substr(0, start)).append(*parameter.text);
        text.remove_prefix(end + 1);
    }
    return result.append(text);
}

} // namespace mw
