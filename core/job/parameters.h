// The values of a job's parameters for one run.
#pragma once

#include "core/base/fault.h"
#include "core/values/type.h"

#include <functional>
#include <map>

namespace mw {

inline constexpr const char* runTimeName = "run_time";

struct Parameter {
    Type type;
    /// In the output spelling; absent for null.
    std::optional<std::string> text;
    /// It is the run's time or comes from a query, and so is meant to differ from run to run.
    bool isComputed = false;
    /// Empty for a value that is not one of the job's parameters.
    std::string name;
};

/// A number is an integer or a decimal, true and false are boolean, and text is untyped.
Type typeOfConstant(const Setting& constant);

/// Whether a setting or parameter of this name would be a password.
bool namesPassword(std::string_view name);
/// Whether the text is a connection string or an address with a password in it.
bool holdsPassword(std::string_view text);

class Parameters {
public:
    /// Reads the value of a parameter that is {"connection", "query"}.
    using Asker = std::function<Parameter(const Setting& declared)>;

    /// `given` takes the place of the defaults in `declared`. What is wrong with either is added to `faults`.
    Parameters(const Setting& declared, const std::map<std::string, std::string>& given, Asker ask,
               std::vector<Fault>& faults);

    /// Runs its query the first time, if it has one. Throws a Failure if that fails or there is none of that name.
    const Parameter& operator[](const std::string& name) const;
    /// With each ${name} replaced.
    std::string substitute(std::string_view text) const;
    /// Microseconds since 1970, in UTC.
    std::int64_t runTime() const { return runTime_; }
    /// Those that have a value by now.
    std::map<std::string, std::string> known() const;

private:
    std::vector<std::string> names() const;
    void setRunTime(std::vector<Fault>& faults);

    mutable std::map<std::string, Parameter> values_;
    /// Those yet to be read; null while one is being read.
    mutable std::map<std::string, Setting> queries_;
    Asker ask_;
    std::int64_t runTime_ = 0;
};

} // namespace mw
