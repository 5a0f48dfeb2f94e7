// The values of a job's parameters for one run.
#pragma once

#include "core/base/fault.h"
#include "core/values/type.h"

#include <map>

namespace mw {

inline constexpr const char* runTimeName = "run_time";

struct Parameter {
    Type type;
    /// In the output spelling; absent for null.
    std::optional<std::string> text;
};

/// A number is an integer or a decimal, true and false are boolean, and text is untyped.
Type typeOfConstant(const Setting& constant);

class Parameters {
public:
    /// `given` takes the place of the defaults in `declared`. What is wrong with either is added to `faults`.
    Parameters(const Setting& declared, const std::map<std::string, std::string>& given, std::vector<Fault>& faults);

    /// Throws a Failure if there is none of that name.
    const Parameter& operator[](const std::string& name) const;
    /// With each ${name} replaced.
    std::string substitute(std::string_view text) const;
    /// Microseconds since 1970, in UTC.
    std::int64_t runTime() const { return runTime_; }

private:
    std::vector<std::string> names() const;
    void setRunTime(std::vector<Fault>& faults);

    std::map<std::string, Parameter> values_;
    std::int64_t runTime_ = 0;
};

} // namespace mw
