// The result of an expression on the first rows.
#include "ui/inspector/expressions/live_result.h"

#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/inspector/field_grid.h"
#include "ui/inspector/mapping_settings.h"
#include "ui/theme/controls.h"

namespace mw {

LiveResult::LiveResult(OpenJob& job, QWidget* beside)
    : job_(job), heading_(plainLabel({}, "muted")), grid_(new FieldGrid({})), note_(wrappedLabel({}, "warning")) {
    heading_->setMinimumWidth(1);
    grid_->setFocusPolicy(Qt::NoFocus);
    grid_->setAccessibleName(tr("Result"));
    auto* top = rowLayout(nullptr, 8);
    top->addWidget(heading_, 1);
    top->addWidget(beside);
    auto* layout = columnLayout(this, 4);
    layout->addLayout(top);
    layout->addWidget(grid_);
    layout->addWidget(note_);
    showTrial({});
    connect(&job.document, &JobDocument::meaningChanged, this, &LiveResult::restart);
    connect(&job.preview, &LivePreview::updated, this, [this] {
        if (job_.preview.isResting() != wasResting_ || cache_.lock() != job_.preview.cache()) {
            restart();
        }
    });
}

void LiveResult::follow(const ExpressionPlace& place) {
    if (place_.spec == nullptr) {
        grid_->setProperty("setting", toQt(place.spec->name) + ".result");
    } else if (place.entry == place_.entry) {
        return;
    }
    place_ = place;
    restart();
}

void LiveResult::restart() {
    const bool isRefreshed = cache_.lock() != job_.preview.cache();
    cache_ = job_.preview.cache();
    wasResting_ = job_.preview.isResting();
    if (place_.spec == nullptr) {
        return;
    }
    trying_.cancel();
    auto part = sampledPart(job_.document.job(), place_);
    if (isRefreshed || part != sampled_ || wasResting_) {
        sampling_.cancel();
        isSampling_ = false;
        sample_.reset();
        sampled_ = std::move(part);
    }
    const bool isGone = place_.spec->kind == SettingKind::Expressions && !place_.entry;
    if (wasResting_ || isGone || !sampled_.second) {
        showTrial({.note = wasResting_ ? tr("The preview is paused.").toStdString() : ""});
    } else if (sample_) {
        evaluate();
    } else if (!std::exchange(isSampling_, true)) {
        heading_->setText(tr("Reading…"));
        Request request = job_.document.request();
        request.job = sampled_.first;
        sampling_.start(
            [this, request, port = *sampled_.second, cache = job_.preview.cache()](const TaskLine& line) mutable {
                request.stop = line.stop;
                line.post([this, sample = firstRows(request, port, cache.get())] {
                    isSampling_ = false;
                    sample_ = sample;
                    evaluate();
                });
            });
    }
}

void LiveResult::evaluate() {
    if (!sample_) {
        showTrial({});
        return;
    }
    trying_.start(
        [this, sample = sample_, place = place_, request = job_.document.request()](const TaskLine& line) mutable {
            request.stop = line.stop;
            try {
                line.post([this, trial = tryOn(*sample, request, place)] { showTrial(trial); });
            } catch (const Stopped&) {
                return;
            }
        });
}

void LiveResult::showTrial(const Trial& trial) {
    heading_->setText(trial.type.empty() ? tr("No result yet") : tr("Result: %1").arg(toQt(trial.type)));
    const QStringList headings = toQtList(trial.headings) << tr("Result");
    FieldGrid::Rows rows;
    for (const auto& cells : trial.rows) {
        auto& row = rows.emplace_back();
        for (const auto& [text, instead] : cells) {
            row.push_back({.text = toQt(text.value_or("")),
                           .hint = text              ? ""
                                   : instead.empty() ? tr("null")
                                                     : toQt(instead)});
        }
        row.resize(headings.size());
    }
    if (headings.size() != grid_->columnCount()) {
        grid_->setRows({});
        grid_->setColumnCount(static_cast<int>(headings.size()));
    }
    grid_->setHorizontalHeaderLabels(headings);
    grid_->setRows(rows);
    grid_->setHidden(rows.empty());
    note_->setText(toQt(trial.note));
    note_->setHidden(trial.note.empty());
}

} // namespace mw
