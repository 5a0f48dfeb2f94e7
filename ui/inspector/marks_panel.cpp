// The marks of one incremental source, and their reset for a backfill.
#include "ui/inspector/marks_panel.h"

#include "core/nodes/sources/job_marks.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/inspector/setting_form.h"
#include "ui/theme/controls.h"

#include <QLineEdit>

namespace mw {
namespace {

QString marksText(const std::vector<MarkEntry>& marks, const std::string& source) {
    QStringList lines;
    for (const MarkEntry& entry : marks) {
        if (entry.source == source) {
            lines.append(entry.mark ? QObject::tr("%1 has read up to %2").arg(toQt(entry.table), toQt(*entry.mark))
                                    : QObject::tr("%1 has no mark, so it reads everything").arg(toQt(entry.table)));
        }
    }
    return lines.join('\n');
}

class MarksPanel : public QWidget {
public:
    explicit MarksPanel(Subject source)
        : source_(std::move(source)), marks_(wrappedLabel({}, "muted")), question_(new QFrame),
          warning_(wrappedLabel()), value_(new QLineEdit),
          ask_(textButton(tr("Reset for a backfill…"), "link", [this] { ask(); })) {
        value_->setProperty("setting", "mark");
        value_->setAccessibleName(tr("Back to"));
        value_->setPlaceholderText(tr("The beginning"));
        auto* answers = rowLayout(nullptr, 8);
        answers->addWidget(textButton(tr("Reset the marks"), "danger", [this] { reset(); }));
        answers->addWidget(textButton(tr("Cancel"), "", [this] { question_->hide(); }));
        answers->addStretch();
        question_->setObjectName("floating");
        auto* inside = columnLayout(question_, 8, {10, 10, 10, 10});
        inside->addWidget(warning_);
        inside->addLayout(formRow(tr("Back to"), value_));
        inside->addLayout(answers);
        auto* layout = columnLayout(this, 4);
        layout->addWidget(marks_);
        layout->addWidget(ask_, 0, Qt::AlignLeft);
        layout->addWidget(question_);
        question_->hide();
        ask_->hide();
        OpenJob& job = source_.job();
        connect(&job.check, &LiveCheck::updated, this, &MarksPanel::read);
        // The question was about the job and the environment as they were.
        connect(&job.document, &JobDocument::meaningChanged, question_, &QWidget::hide);
    }

protected:
    void showEvent(QShowEvent* /*event*/) override { read(); }

private:
    void read() {
        if (!isVisible() || !source_.job().check.isCurrent()) {
            return;
        }
        reading_.start(
            [this, name = source_.name(), request = source_.job().document.request()](const TaskLine& line) mutable {
                request.stop = line.stop;
                QString text;
                try {
                    text = marksText(listMarks(request), name);
                } catch (const Failure&) {
                    // The check has the same fault, and shows it in its place.
                    text.clear();
                } catch (const Stopped&) {
                    return;
                }
                line.post([this, text] {
                    marks_->setText(text.isEmpty() ? tr("Marks show once the tables downstream can be read.") : text);
                    ask_->setVisible(!text.isEmpty() && source_.job().mayRun());
                });
            });
    }

    void ask() {
        const std::string& environment = source_.job().document.environment().name;
        warning_->setText(tr("The next run%1 will read again from this value. Undo does not take this back.")
                              .arg(environment.empty() ? QString() : tr(" in %1").arg(toQt(environment))));
        question_->show();
        value_->setFocus();
    }

    void reset() {
        const std::string value = value_->text().trimmed().toStdString();
        question_->hide();
        source_.job().resetMarks(source_.name(), value.empty() ? std::nullopt : std::optional(value));
    }

    Subject source_;
    QLabel* marks_;
    QFrame* question_;
    QLabel* warning_;
    QLineEdit* value_;
    QPushButton* ask_;
    BackgroundTask reading_;
};

} // namespace

QWidget* makeMarksPanel(const Subject& source) {
    return new MarksPanel(source);
}

} // namespace mw
