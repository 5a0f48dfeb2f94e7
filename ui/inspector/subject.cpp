// What a form edits: the settings of one node, or of one connection.
#include "ui/inspector/subject.h"

#include "core/db/drivers.h"
#include "ui/document/job_edits.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"

namespace mw {

const SettingSpecs& Subject::specs() const {
    if (kind_ == Kind::Connection) {
        // Editors hold on to their declarations.
        static std::map<std::string, SettingSpecs> byDriver;
        return byDriver.try_emplace(settings()["driver"].text(), connectionSettingsFor(settings())).first->second;
    }
    static const Node gone;
    const Node* node = job_->document.job().find(name_);
    return typeOf(node ? *node : gone).settings;
}

const Setting& Subject::settings() const {
    static const Setting gone;
    const Job& job = job_->document.job();
    if (kind_ == Kind::Connection) {
        return job.connections[name_];
    }
    const Node* node = job.find(name_);
    return node ? node->settings : gone;
}

const NodeOutline& Subject::outline() const {
    return job_->check.outlineOf(kind_ == Kind::Node ? name_ : "");
}

std::vector<std::string> Subject::columns(Side side) const {
    const auto& sides = outline().sides;
    return sides.contains(side) ? sides.at(side).names() : std::vector<std::string>();
}

std::vector<Fault> Subject::faults() const {
    if (kind_ == Kind::Connection) {
        return validateSettings(settings(), specs());
    }
    std::vector<Fault> own = job_->faults();
    std::erase_if(own, [this](const Fault& fault) { return fault.node != name_; });
    return own;
}

void Subject::set(const SettingSpec& spec, const Setting& value, bool typed) const {
    set(QObject::tr("Change %1").arg(toQt(spec.label)), {{spec.name, value}}, typed ? name_ + '.' + spec.name : "");
}

void Subject::set(const QString& description, const std::vector<Setting::Member>& edits,
                  const std::string& gesture) const {
    const auto change = [&](Job& job) {
        if (Node* node = job.find(name_); node && kind_ == Kind::Node) {
            changeSettings(node->settings, specs(), edits);
        } else if (kind_ == Kind::Connection && job.connections.has(name_)) {
            Setting connection = job.connections[name_];
            changeSettings(connection, connectionSettings(), edits);
            job.connections.set(name_, connection);
        }
    };
    job_->document.edit(description, change, gesture);
}

} // namespace mw
