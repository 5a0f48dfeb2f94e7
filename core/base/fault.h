// The one way to report that something is wrong: a Fault, gathered in a list or thrown as a Failure.
#pragma once

#include "core/base/setting.h"

#include <exception>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace mw {

/// A likely way out, as edits to the settings of one node. A null value removes its setting.
struct Fix {
    std::string label;
    std::string node;
    std::vector<Setting::Member> edits;

    bool operator==(const Fix&) const = default;
};

/// Bytes of a text.
struct TextSpan {
    std::size_t start = 0;
    std::size_t end = 0;

    bool operator==(const TextSpan&) const = default;
};

struct Fault {
    enum class Kind {
        Warning,
        Job,         ///< The job or the call is wrong.
        Run,         ///< The job is right, but its data, files or databases are not.
        Unreachable, ///< A server does not answer, or does not let this user in.
        Untrusted,   ///< It would take a server or the job's own SQL, and the analyst has not agreed to that.
    };

    Kind kind = Kind::Run;
    /// Plain text that names the place, the value and the way out.
    std::string message;
    std::string node;
    std::string setting;
    std::optional<Fix> fix;
    /// The connection that is unreachable.
    std::string connection;
    /// Where it lies in an expression, and which entry of a list that is.
    std::optional<TextSpan> span;
    std::optional<std::size_t> entry;

    bool isError() const { return kind != Kind::Warning; }
    /// "node, setting: message", leaving out what is empty.
    std::string describe() const;
    bool operator==(const Fault&) const = default;
};

bool hasError(const std::vector<Fault>& faults);

class Failure : public std::exception {
public:
    explicit Failure(Fault fault) : fault_(std::move(fault)) {}
    /// A fault of the run. The engine adds the node that was at work.
    explicit Failure(std::string message, std::string setting = {});

    const Fault& fault() const { return fault_; }
    const char* what() const noexcept override { return fault_.message.c_str(); }

private:
    Fault fault_;
};

/// Throws a fault of the job, as opposed to one of the run.
[[noreturn]] void failJob(std::string message, std::string setting = {});

/// Thrown to unwind when the analyst has asked to stop.
class Stopped : public std::exception {
public:
    const char* what() const noexcept override { return "Stopped."; }
};

void throwIfStopped(const std::stop_token& stop);

} // namespace mw
