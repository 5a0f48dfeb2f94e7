// One expression at work: its box, its fault and its result.
#pragma once

#include "ui/inspector/expressions/expression_box.h"
#include "ui/inspector/expressions/trial.h"
#include "ui/inspector/subject.h"

namespace mw {

class FaultList;
class LiveResult;

class ExpressionPane : public QWidget {
public:
    /// `apply` puts what has been typed into the job.
    ExpressionPane(Subject subject, const SettingSpec& spec, const QString& hint,
                   const std::function<void(const std::string&)>& apply);

    ExpressionBox* box() const { return box_; }
    /// Shows the setting, or that entry of it, as the job and its check have it now.
    void refresh(std::optional<std::size_t> entry = {});
    void goTo(const Fault& fault);

private:
    Vocabulary vocabulary() const;

    Subject subject_;
    ExpressionPlace place_;
    ExpressionBox* box_;
    FaultList* faults_;
    LiveResult* result_ = nullptr;
};

} // namespace mw
