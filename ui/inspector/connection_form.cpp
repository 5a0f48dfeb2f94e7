// The form of a connection, which follows its driver.
#include "ui/inspector/connection_form.h"

#include "ui/document/open_job.h"
#include "ui/inspector/setting_form.h"
#include "ui/theme/controls.h"

namespace mw {
namespace {

class ConnectionForm : public QWidget {
public:
    explicit ConnectionForm(Subject subject) : subject_(std::move(subject)), holder_(columnLayout(this)) {
        connect(&subject_.job().document, &JobDocument::changed, this, &ConnectionForm::followDriver);
        followDriver();
    }

private:
    void followDriver() {
        if (std::exchange(specs_, &subject_.specs()) != &subject_.specs()) {
            clearLayout(holder_);
            holder_->addWidget(new SettingForm(subject_));
        }
    }

    Subject subject_;
    QBoxLayout* holder_;
    const SettingSpecs* specs_ = nullptr;
};

} // namespace

QWidget* makeConnectionForm(OpenJob& job, const std::string& connection) {
    return new ConnectionForm({job, Subject::Kind::Connection, connection});
}

} // namespace mw
