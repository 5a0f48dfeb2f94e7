// Chooses a job's environment, and shows its name and colour.
#pragma once

#include "ui/theme/controls.h"

#include <QPointer>

namespace mw {

class OpenJob;

class EnvironmentPicker : public Picker {
public:
    /// With `onEdit`, the list ends in an entry that calls it.
    explicit EnvironmentPicker(std::function<void()> onEdit = {});

    /// Null for none.
    void follow(OpenJob* job);

protected:
    void showPopup() override;

private:
    void refresh();

    QPointer<OpenJob> job_;
    QMetaObject::Connection following_;
    std::function<void()> onEdit_;
};

QIcon colourDot(const QColor& colour);

} // namespace mw
