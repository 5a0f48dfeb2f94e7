// What a form edits: the settings of one node, connection, or parameter with a query.
#pragma once

#include "core/job/job.h"
#include "core/job/setting_spec.h"

#include <QString>

namespace mw {

class OpenJob;
struct NodeOutline;

class Subject {
public:
    enum class Kind { Node, Connection, Parameter };

    Subject(OpenJob& job, Kind kind, std::string name) : job_(&job), kind_(kind), name_(std::move(name)) {}

    OpenJob& job() const { return *job_; }
    Kind kind() const { return kind_; }
    /// The node's id, or else the name.
    const std::string& name() const { return name_; }
    const SettingSpecs& specs() const;
    /// Null once the subject has left the job.
    const Setting& settings() const;
    const NodeOutline& outline() const;
    std::vector<std::string> columns(Side side) const;
    std::vector<Fault> faults() const;

    /// A null value removes the setting. Typed changes to one setting merge into one undo step.
    void set(const SettingSpec& spec, const Setting& value, bool typed = false) const;
    void set(const QString& description, const std::vector<Setting::Member>& edits,
             const std::string& gesture = {}) const;
    /// The same, as a part of a larger edit.
    void change(Job& job, const std::vector<Setting::Member>& edits) const;

private:
    OpenJob* job_;
    Kind kind_;
    std::string name_;
};

} // namespace mw
