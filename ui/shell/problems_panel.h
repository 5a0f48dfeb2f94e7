// A list of faults, in which a click goes to the setting and a likely fix is one more click.
#pragma once

#include "core/base/fault.h"

#include <QWidget>

namespace mw {

class JobDocument;

class ProblemsPanel : public QWidget {
    Q_OBJECT
public:
    explicit ProblemsPanel(JobDocument& document);
    void setFaults(std::vector<Fault> faults);

Q_SIGNALS:
    void faultChosen(const mw::Fault& fault);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void showPage(std::size_t first);
    QWidget* pager();
    QWidget* entryFor(const Fault& fault);

    JobDocument& document_;
    std::vector<Fault> faults_;
    /// The first of those in view.
    std::size_t first_ = 0;
    bool isStale_ = false;
};

} // namespace mw
