// Faults in words, each with its fix if it has one.
#pragma once

#include "core/base/fault.h"

#include <QWidget>

namespace mw {

class JobDocument;
struct Job;

/// Hidden while there are none.
class FaultList : public QWidget {
public:
    explicit FaultList(JobDocument& document);
    void setFaults(std::vector<Fault> faults);

private:
    JobDocument& document_;
    std::vector<Fault> faults_;
};

/// The node and setting, by the labels that the analyst sees.
QString placeOf(const Fault& fault, const Job& job);
QWidget* fixButton(const Fix& fix, JobDocument& document);

} // namespace mw
