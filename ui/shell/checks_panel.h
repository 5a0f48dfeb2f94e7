// The Checks tab: what a second run would write, and the job's tests.
#pragma once

#include "ui/document/background_task.h"

#include <QWidget>

class QLabel;
class QVBoxLayout;

namespace mw {

class OpenJob;
struct ReplayCheck;
struct Request;
struct TestResult;

class ChecksPanel : public QWidget {
    Q_OBJECT
public:
    explicit ChecksPanel(OpenJob& job);

    void checkReplay();
    /// The previewed port.
    void keepTest();
    void runTests();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void forgetResults();
    void showReplay(const ReplayCheck& check);
    void showTest(const TestResult& result);
    /// Runs the tests, after `first`, which gives a line to show above them.
    void test(const std::function<std::string(const Request&)>& first);

    OpenJob& job_;
    QLabel* replayLine_;
    QVBoxLayout* replayTargets_;
    QLabel* testsLine_;
    QVBoxLayout* tests_;
    BackgroundTask replaying_;
    BackgroundTask testing_;
};

} // namespace mw
