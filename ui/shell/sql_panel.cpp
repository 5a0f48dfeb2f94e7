// The job as a script of SQL.
#include "ui/shell/sql_panel.h"

#include "core/exports/sql_script.h"
#include "ui/document/strings.h"
#include "ui/servers/sql_editor.h"
#include "ui/shell/job_exports.h"
#include "ui/shell/workbench.h"
#include "ui/theme/controls.h"

#include <QApplication>
#include <QClipboard>

namespace mw {

SqlPanel::SqlPanel(Workbench& bench)
    : bench_(bench), dialect_(new Picker), state_(plainLabel({}, "muted")),
      copy_(textButton(tr("Copy"), "link", [this] { QApplication::clipboard()->setText(script_->text()); })),
      save_(textButton(tr("Save…"), "link", [this] { exportSql(bench_, dialect_->value().toStdString()); })),
      script_(new SqlEditor(SqlEditor::fillsItsPlace)), problems_(new ProblemsPanel(bench.job().document)) {
    Picker::Options dialects;
    for (const auto& [name, title] : scriptDialects()) {
        dialects.emplace_back(toQt(title), toQt(name));
    }
    const bool isOnTrino = std::ranges::any_of(bench.job().document.job().connections.members(),
                                               [](const auto& each) { return each.second["driver"] == "trino"; });
    dialect_->offer(dialects, isOnTrino ? "trino" : "postgresql");
    dialect_->setObjectName("dialect");
    dialect_->setAccessibleName(tr("Dialect"));
    dialect_->setFixedWidth(140);
    script_->setObjectName("script");
    script_->setAccessibleName(tr("The script"));
    script_->setReadOnly(true);
    auto* bar = rowLayout(nullptr, 14);
    bar->addWidget(dialect_);
    bar->addWidget(state_, 1);
    bar->addWidget(copy_);
    bar->addWidget(save_);
    auto* layout = columnLayout(this, 8, {16, 8, 16, 8});
    layout->addLayout(bar);
    layout->addWidget(problems_);
    layout->addWidget(script_, 1);
    layout->addStretch();
    setFocusProxy(dialect_);
    problems_->hide();

    constexpr int pauseMs = 150;
    pause_.setSingleShot(true);
    pause_.setInterval(pauseMs);
    connect(&pause_, &QTimer::timeout, this, &SqlPanel::write);
    connect(dialect_, &QComboBox::activated, this, &SqlPanel::outdate);
    connect(&bench.job().document, &JobDocument::changed, this, &SqlPanel::outdate);
    // The check also follows what is outside the job: its environment, trust, files and tables.
    connect(&bench.job().check, &LiveCheck::updated, this, &SqlPanel::outdate);
}

void SqlPanel::showEvent(QShowEvent* /*event*/) {
    outdate();
}

void SqlPanel::hideEvent(QHideEvent* /*event*/) {
    pause_.stop();
    task_.cancel();
}

void SqlPanel::outdate() {
    if (isVisible()) {
        task_.cancel();
        copy_->setEnabled(false);
        state_->setText(tr("Writing…"));
        pause_.start();
    }
}

void SqlPanel::write() {
    task_.start([this, request = bench_.job().document.request(),
                 dialect = dialect_->value().toStdString()](const TaskLine& line) mutable {
        request.stop = line.stop;
        QString script;
        std::vector<Fault> faults;
        try {
            script = toQt(sqlScript(request, dialect));
        } catch (const Failure& failure) {
            faults = {failure.fault()};
        } catch (const std::exception& error) {
            faults = {{.message = error.what()}};
        }
        line.post([this, script, faults] { present(script, faults); });
    });
}

void SqlPanel::present(const QString& script, const std::vector<Fault>& faults) {
    const bool isWritten = faults.empty();
    const int top = script_->firstVisibleLine();
    script_->showSql(script);
    script_->setFirstVisibleLine(top);
    script_->setVisible(isWritten);
    problems_->setFaults(faults);
    problems_->setVisible(!isWritten);
    copy_->setEnabled(isWritten);
    save_->setEnabled(isWritten);
    state_->setText(isWritten ? tr("%L1 lines").arg(script.count('\n')) : tr("There is no script."));
}

} // namespace mw
