// A page that is built when it is first shown, so that opening a job does not wait for it.
#pragma once

#include "ui/theme/controls.h"

#include <functional>
#include <utility>

namespace mw {

class LazyPage : public QWidget {
public:
    explicit LazyPage(std::function<QWidget*()> build) : build_(std::move(build)) {}

    void setVisible(bool visible) override {
        if (visible && build_) {
            QWidget* content = std::exchange(build_, {})();
            columnLayout(this)->addWidget(content);
            setFocusProxy(content);
        }
        QWidget::setVisible(visible);
    }

private:
    std::function<QWidget*()> build_;
};

} // namespace mw
