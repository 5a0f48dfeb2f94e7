// Faults in words, each with its fix if it has one.
#pragma once

#include "core/base/fault.h"

#include <QWidget>

namespace mw {

class JobDocument;

/// Hidden while there are none.
class FaultList : public QWidget {
public:
    explicit FaultList(JobDocument& document);
    void setFaults(std::vector<Fault> faults);

private:
    JobDocument& document_;
    std::vector<Fault> faults_;
};

QWidget* fixButton(const Fix& fix, JobDocument& document);

} // namespace mw
