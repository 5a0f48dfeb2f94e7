#include "ui/shell/checks_panel.h"

#include "core/base/text.h"
#include "core/engine/job_tests/job_tests.h"
#include "core/engine/replay.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/theme/controls.h"

namespace mw {
namespace {

QVBoxLayout* section(QBoxLayout* owner, const QString& title, std::initializer_list<QWidget*> buttons, QLabel* line) {
    auto* head = rowLayout(nullptr, 8);
    head->addWidget(plainLabel(title, "title"), 1);
    for (QWidget* button : buttons) {
        head->addWidget(button);
    }
    auto* results = columnLayout(nullptr, 6);
    auto* column = columnLayout(nullptr, 8);
    column->addLayout(head);
    column->addWidget(line);
    column->addLayout(results);
    column->addStretch();
    owner->addLayout(column, 1);
    return results;
}

void say(QLabel* line, const QString& text, const char* look) {
    line->setText(text);
    setLook(line, look);
}

} // namespace

ChecksPanel::ChecksPanel(OpenJob& job) : job_(job), replayLine_(wrappedLabel()), testsLine_(wrappedLabel()) {
    auto* layout = rowLayout(this, 32);
    replayTargets_ = section(layout, tr("Is it safe to run again?"),
                             {textButton(tr("Check now"), "", [this] { checkReplay(); })}, replayLine_);
    tests_ = section(layout, tr("Tests"),
                     {textButton(tr("Keep as test"), "", [this] { keepTest(); }),
                      textButton(tr("Run tests"), "", [this] { runTests(); })},
                     testsLine_);
    connect(&job.document, &JobDocument::meaningChanged, this, [this] {
        forgetResults();
        if (isVisible()) {
            runTests();
        }
    });
    forgetResults();
}

void ChecksPanel::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    runTests();
}

void ChecksPanel::forgetResults() {
    replaying_.cancel();
    clearLayout(replayTargets_);
    say(replayLine_, tr("Works out what a second run with the same input would write. Nothing is written."), "muted");
}

void ChecksPanel::checkReplay() {
    clearLayout(replayTargets_);
    say(replayLine_, tr("Working out two runs…"), "muted");
    replaying_.start([this, request = job_.document.request()](const TaskLine& line) mutable {
        request.stop = line.stop;
        line.post([this, check = mw::checkReplay(request)] { showReplay(check); });
    });
}

void ChecksPanel::showReplay(const ReplayCheck& check) {
    using Verdict = ReplayCheck::Verdict;
    say(replayLine_, toQt(check.headline()),
        check.verdict == Verdict::Safe      ? "good"
        : check.verdict == Verdict::Updates ? ""
                                            : "error");
    for (const ReplayCheck::Target& target : check.targets) {
        replayTargets_->addWidget(plainLabel(toQt(target.destination), "strong"));
        replayTargets_->addWidget(
            wrappedLabel(tr("The first run inserts %1, updates %2 and deletes %3.\nIn the second, %4")
                             .arg(toQt(grouped(target.first.inserted)), toQt(grouped(target.first.updated)),
                                  toQt(grouped(target.first.deleted)), toQt(target.outcome))));
    }
    for (const Fault& fault : check.report.faults) {
        replayTargets_->addWidget(wrappedLabel(toQt(fault.describe()), fault.isError() ? "" : "muted"));
    }
}

void ChecksPanel::keepTest() {
    test([port = job_.preview.port()](const Request& request) {
        if (!port) {
            failJob("A test keeps the rows of one port. Select a node first.");
        }
        return "Kept " + mw::keepTest(request, *port) + " in " + testFolderOf(request.jobFile).filename().string() +
               ", with a copy of its input data.";
    });
}

void ChecksPanel::runTests() {
    test({});
}

void ChecksPanel::test(const std::function<std::string(const Request&)>& first) {
    say(testsLine_, tr("Testing…"), "muted");
    testing_.start([this, first, request = job_.document.request()](const TaskLine& line) mutable {
        request.stop = line.stop;
        try {
            std::pair<std::string, const char*> news{{}, "muted"};
            try {
                news.first = first ? first(request) : "";
            } catch (const Failure& failure) {
                news = {failure.fault().describe(), "error"};
            }
            std::vector<TestResult> results;
            for (const std::string& name :
                 request.jobFile.empty() ? std::vector<std::string>() : listTests(request.jobFile)) {
                results.push_back(runTest(request, name));
            }
            line.post([this, news, results] {
                const QString standing = results.empty() ? tr("A test saves the previewed rows and their input beside "
                                                              "the job, and later shows what an edit changes in them.")
                                                         : tr("%1 of %2 pass.")
                                                               .arg(std::ranges::count_if(results, &TestResult::passes))
                                                               .arg(results.size());
                say(testsLine_, news.first.empty() ? standing : toQt(news.first), news.second);
                clearLayout(tests_);
                std::ranges::for_each(results, [this](const TestResult& result) { showTest(result); });
            });
        } catch (const Stopped&) {
            return;
        }
    });
}

void ChecksPanel::showTest(const TestResult& result) {
    tests_->addWidget(wrappedLabel(result.passes()
                                       ? tr("%1 passes: %2.").arg(toQt(result.name), toQt(counted(result.rows, "row")))
                                       : tr("%1 fails. %2").arg(toQt(result.name), toQt(result.trouble)),
                                   result.passes() ? "good" : "error"));
    if (result.differences.empty()) {
        return;
    }
    constexpr int longestLine = 400;
    QStringList lines;
    for (const std::string& line : result.differences) {
        lines.append(toQt(printable(line)).left(longestLine));
    }
    QLabel* rows = wrappedLabel(lines.join('\n'), "code");
    rows->setTextInteractionFlags(Qt::TextSelectableByMouse);
    tests_->addWidget(rows);
    const auto accept = [this, name = result.name] {
        test([name](const Request& request) {
            acceptTest(request, name);
            return name + " now expects these rows.";
        });
    };
    tests_->addWidget(textButton(tr("These rows are right"), "", accept), 0, Qt::AlignLeft);
}

} // namespace mw
