// Beside the rows: why the chosen row is as it is, the way to change that, and the timeline of its key.
#pragma once

#include "core/job/job.h"
#include "ui/document/background_task.h"

#include <QScrollArea>
#include <QTimer>

#include <memory>

class QBoxLayout;
class QLabel;

namespace mw {

class OpenJob;
class PreviewRows;
class TimelineChart;
struct Reason;
struct TimelineScene;

/// Hidden at a port whose rows have no reasons.
class WhyPanel : public QScrollArea {
    Q_OBJECT
public:
    explicit WhyPanel(OpenJob& job);

    /// Its number among the port's rows, from 1; 0 for none.
    void showRow(std::int64_t number);
    /// It shows only while the rows do.
    void setBesideRows(bool isBeside);

Q_SIGNALS:
    void rowPicked(std::int64_t number);

private:
    void follow();
    void ask();
    void say(const QString& title, const QString& text);
    void showReason(const Reason& reason);
    void showTimeline(const QString& title, std::shared_ptr<const TimelineScene> scene);

    OpenJob& job_;
    QLabel* title_;
    QLabel* text_;
    QBoxLayout* fix_;
    QLabel* chartTitle_;
    TimelineChart* chart_;
    std::int64_t number_ = 0;
    /// The row whose fix was taken, to be shown again with its new reason.
    std::int64_t fixedRow_ = 0;
    std::optional<Wire> port_;
    /// The rows that the answer is about.
    std::weak_ptr<const PreviewRows> rows_;
    bool isCurrent_ = false;
    /// The reason has come, though the timeline may not have.
    bool isBesideRows_ = true;
    bool hasWords_ = false;
    /// Keeps the last answer up for a moment, so that going through the rows does not flicker.
    QTimer patience_;
    BackgroundTask task_;
};

} // namespace mw
