// The result of an expression on the first rows, beside the columns that it uses. It follows each edit.
#pragma once

#include "ui/document/background_task.h"
#include "ui/inspector/expressions/trial.h"

#include <QWidget>

class QLabel;

namespace mw {

class FieldGrid;
class OpenJob;

class LiveResult : public QWidget {
public:
    /// `beside` stands at the right of its heading.
    LiveResult(OpenJob& job, QWidget* beside);

    void follow(const ExpressionPlace& place);

private:
    void restart();
    void evaluate();
    void showTrial(const Trial& trial);

    OpenJob& job_;
    ExpressionPlace place_;
    QLabel* heading_;
    FieldGrid* grid_;
    QLabel* note_;
    /// What the sample is of. It is read once, so that typing does not wait for the nodes upstream.
    std::pair<Job, std::optional<Wire>> sampled_;
    std::shared_ptr<const Sample> sample_;
    std::weak_ptr<SourceCache> cache_;
    bool isSampling_ = false;
    bool wasResting_ = false;
    BackgroundTask sampling_;
    BackgroundTask trying_;
};

} // namespace mw
