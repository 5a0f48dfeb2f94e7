// Chooses a job's environment.
#include "ui/servers/environment_picker.h"

#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/theme/theme.h"

#include <QPainter>

namespace mw {
namespace {

/// No name can be this.
constexpr const char* editEntry = "/";

QColor colourOf(const JobDocument& document, const std::string& name) {
    try {
        return {toQt(loadEnvironment(document.folder(), name).colour)};
    } catch (const Failure&) {
        // Choosing it says what is wrong.
        return {};
    }
}

} // namespace

EnvironmentPicker::EnvironmentPicker(std::function<void()> onEdit) : onEdit_(std::move(onEdit)) {
    setAccessibleName(tr("Environment"));
    setToolTip(tr("The environment of the check, the preview and the run"));
    connect(this, &QComboBox::activated, this, [this] {
        if (value() == editEntry) {
            onEdit_();
        } else {
            job_->document.useEnvironment(value().toStdString());
        }
        refresh();
    });
}

void EnvironmentPicker::follow(OpenJob* job) {
    if (job != job_) {
        disconnect(following_);
        job_ = job;
        if (job) {
            following_ = connect(&job->document, &JobDocument::environmentChanged, this, &EnvironmentPicker::refresh);
            refresh();
        }
    }
}

void EnvironmentPicker::showPopup() {
    refresh();
    Picker::showPopup();
}

void EnvironmentPicker::refresh() {
    const JobDocument& document = job_->document;
    const auto names = document.file().empty() ? std::vector<std::string>() : listEnvironments(document.folder());
    Options options{{tr("No environment"), ""}};
    for (const std::string& name : names) {
        options.emplace_back(toQt(name), toQt(name));
    }
    if (onEdit_) {
        options.emplace_back(tr("Edit environments…"), editEntry);
    }
    offer(options, toQt(document.environment().name));
    for (const std::string& name : names) {
        setItemIcon(findData(toQt(name)), colourDot(colourOf(document, name)));
    }
    const QColor colour(toQt(document.environment().colour));
    setStyleSheet(colour.isValid() ? QString("QComboBox { border: 2px solid %1; }").arg(colour.name()) : QString());
}

QIcon colourDot(const QColor& colour) {
    QPixmap dot(48, 48);
    dot.fill(Qt::transparent);
    QPainter painter(&dot);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour.isValid() ? colour : colors().line);
    painter.drawEllipse(8, 8, 32, 32);
    painter.end();
    return {dot};
}

} // namespace mw
