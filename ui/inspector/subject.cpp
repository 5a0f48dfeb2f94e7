// What a form edits: the settings of one node, connection, or parameter with a query.
#include "ui/inspector/subject.h"

#include "core/db/drivers.h"
#include "ui/columns/column_renames.h"
#include "ui/document/job_edits.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace mw {
namespace {

/// The file's name without its ending, wildcards or the marks of parameters, or else the title of the node's type.
std::string labelFor(const Node& node, const Setting& path) {
    static const QRegularExpression marks("[${}*?]");
    const QString name = QFileInfo(toQt(path.text())).completeBaseName().remove(marks).trimmed();
    return name.isEmpty() ? typeOf(node).title : name.toStdString();
}

/// Whether it goes by what the palette or this file gave it, and not by a name of the analyst's.
bool isNamedAfter(const Node& node, const Setting& path) {
    const std::string name = labelFor(node, path);
    return node.label() == name || node.label() == typeOf(node).title || node.label() == Job().freeId(name);
}

} // namespace

const SettingSpecs& Subject::specs() const {
    if (kind_ == Kind::Connection) {
        // Editors hold on to their declarations.
        static std::map<std::string, SettingSpecs> byDriver;
        return byDriver.try_emplace(settings()["driver"].text(), connectionSettingsFor(settings())).first->second;
    }
    if (kind_ == Kind::Parameter) {
        static const SettingSpecs query{
            {.name = "connection", .label = "Connection", .kind = SettingKind::Connection, .required = true},
            {.name = "query",
             .label = "Query",
             .kind = SettingKind::Query,
             .help = "A query that gives one value, which is read before any source.",
             .required = true}};
        return query;
    }
    static const Node gone;
    const Node* node = job_->document.job().find(name_);
    return typeOf(node ? *node : gone).settings;
}

const Setting& Subject::settings() const {
    static const Setting gone;
    const Job& job = job_->document.job();
    if (kind_ != Kind::Node) {
        return (kind_ == Kind::Connection ? job.connections : job.parameters)[name_];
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
    if (kind_ != Kind::Node) {
        std::vector<Fault> faults = validateSettings(settings(), specs());
        // What a parameter fills in is judged by the check.
        std::erase_if(faults, [this](const Fault& fault) {
            return settings()[fault.setting].text().find("${") != std::string::npos;
        });
        return faults;
    }
    std::vector<Fault> own = job_->faults();
    std::erase_if(own, [this](const Fault& fault) { return fault.node != name_; });
    return own;
}

void Subject::set(const SettingSpec& spec, const Setting& value, bool typed) const {
    std::vector<Setting::Member> edits{{spec.name, value}};
    if (const Node* node = job_->document.job().find(name_); node != nullptr && kind() == Kind::Node &&
                                                             spec.kind == SettingKind::InputFile &&
                                                             isNamedAfter(*node, node->settings[spec.name])) {
        edits.emplace_back("label", labelFor(*node, value));
    }
    set(QObject::tr("Change %1").arg(toQt(spec.label)), edits, typed ? name_ + '.' + spec.name : "");
}

void Subject::set(const QString& description, const std::vector<Setting::Member>& edits,
                  const std::string& gesture) const {
    job_->document.edit(description, [&](Job& job) { change(job, edits); }, gesture);
}

void Subject::change(Job& job, const std::vector<Setting::Member>& edits) const {
    if (Node* node = job.find(name_); node && kind_ == Kind::Node) {
        Node edited = *node;
        changeSettings(edited.settings, specs(), edits);
        ColumnRenames::of(*job_).replaceNode(job, edited);
    } else if (kind_ == Kind::Connection && job.connections.has(name_)) {
        Setting connection = job.connections[name_];
        changeSettings(connection, connectionSettings(), edits);
        job.connections.set(name_, connection);
    } else if (kind_ == Kind::Parameter && job.parameters[name_].isObject()) {
        Setting parameter = job.parameters[name_];
        changeSettings(parameter, specs(), edits);
        job.parameters.set(name_, parameter);
    }
}

} // namespace mw
