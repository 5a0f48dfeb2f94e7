// The Profile tab.
#include "ui/preview/profile_panel.h"

#include "core/base/text.h"
#include "ui/charts/histogram.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/theme/controls.h"

#include <QHeaderView>
#include <QSplitter>
#include <QTreeWidget>

namespace mw {
namespace {

enum Heading { Name, TypeName, Nulls, Distinct, Least, Greatest };

/// A profile of these is there at once, and stands in for that of all.
constexpr std::size_t firstPages = 32;

QTreeWidgetItem* lineOf(const ColumnProfile& column) {
    constexpr std::size_t mostBytes = 200;
    const auto spelt = [](const std::optional<std::string>& text) {
        return toQt(printable(text.value_or("").substr(0, mostBytes)));
    };
    auto* item =
        new QTreeWidgetItem(QStringList{toQt(column.name), toQt(column.type), toQt(grouped(column.nulls)),
                                        toQt(column.distinctText()), spelt(column.least), spelt(column.greatest)});
    for (int heading = Name; heading <= Greatest; ++heading) {
        item->setToolTip(heading, plainTip(item->text(heading)));
    }
    item->setTextAlignment(Nulls, Qt::AlignRight | Qt::AlignVCenter);
    item->setTextAlignment(Distinct, Qt::AlignRight | Qt::AlignVCenter);
    return item;
}

} // namespace

ProfilePanel::ProfilePanel(OpenJob& job)
    : job_(job), note_(wrappedLabel({}, "muted")), body_(new QSplitter), columns_(new QTreeWidget),
      title_(plainLabel({}, "strong")), chart_(new Histogram) {
    columns_->setObjectName("profile");
    columns_->setAccessibleName(tr("Columns"));
    columns_->setHeaderLabels({tr("Column"), tr("Type"), tr("Nulls"), tr("Distinct"), tr("Least"), tr("Greatest")});
    for (int heading = Name; const int width : {105, 85, 60, 75, 90, 90}) {
        columns_->setColumnWidth(heading++, width);
    }
    columns_->headerItem()->setTextAlignment(Nulls, Qt::AlignRight | Qt::AlignVCenter);
    columns_->headerItem()->setTextAlignment(Distinct, Qt::AlignRight | Qt::AlignVCenter);
    columns_->setRootIsDecorated(false);
    columns_->setUniformRowHeights(true);
    title_->setMinimumWidth(1);
    note_->setContentsMargins(12, 6, 12, 6);
    note_->setAlignment(Qt::AlignTop);
    auto* picture = new QWidget;
    auto* pictureLayout = columnLayout(picture, 2, {12, 6, 8, 4});
    pictureLayout->addWidget(title_);
    pictureLayout->addWidget(chart_, 1);
    body_->setHandleWidth(1);
    body_->addWidget(columns_);
    body_->addWidget(picture);
    body_->setSizes({525, 290});
    auto* layout = columnLayout(this);
    layout->addWidget(note_);
    layout->addWidget(body_, 1);
    setFocusProxy(columns_);

    connect(&job.preview, &LivePreview::updated, this, &ProfilePanel::refresh);
    connect(columns_, &QTreeWidget::currentItemChanged, this, &ProfilePanel::showColumn);
    connect(chart_, &Chart::markChosen, this,
            [this](int bar) { Q_EMIT rowsWanted(currentColumn()->bars[bar].filter); });
}

void ProfilePanel::refresh() {
    const auto& rows = job_.preview.rows();
    const bool isOther = rows != rows_.lock() || !rows;
    if (isOther) {
        task_.cancel();
        rows_.reset();
        isWorking_ = false;
        fault_.clear();
    }
    if (!isVisible()) {
        return;
    }
    if (!rows) {
        list({});
    } else if (const bool areComing = job_.preview.isWorking(); isOther || (!areComing && rows->pages() != pages_)) {
        rows_ = rows;
        pages_ = areComing ? std::min(rows->pages(), firstPages) : rows->pages();
        isWorking_ = true;
        task_.start([this, rows, pages = pages_](const TaskLine& line) {
            const auto handOver = [&](Profile profile, bool isLast, const QString& fault) {
                line.post([=, this, profile = std::move(profile)]() mutable {
                    isWorking_ = !isLast;
                    fault_ = fault;
                    list(std::move(profile));
                    refresh();
                });
            };
            try {
                if (pages > firstPages) {
                    handOver(profileOf(*rows, firstPages, line.stop), false, {});
                }
                handOver(profileOf(*rows, pages, line.stop), true, {});
            } catch (const std::exception& error) {
                handOver({}, true, toQt(error.what()));
            }
        });
    }
    note_->setText(standing());
    note_->setVisible(!note_->text().isEmpty());
    body_->setVisible(!profile_.columns.empty());
}

QString ProfilePanel::standing() const {
    const LivePreview& preview = job_.preview;
    if (!preview.port()) {
        return tr("Select a node or a wire to see what its columns hold.");
    }
    if (isWorking_ || preview.isWorking()) {
        return profile_.rows == 0 ? tr("Profiling…")
                                  : tr("These figures are of the first %1. Profiling the rest…")
                                        .arg(toQt(counted(profile_.rows, "row")));
    }
    return !fault_.isEmpty() ? fault_ : profile_.columns.empty() ? tr("There are no rows to profile.") : QString();
}

void ProfilePanel::list(Profile profile) {
    const std::string current = currentColumn() ? currentColumn()->name : "";
    columns_->clear();
    profile_ = std::move(profile);
    QList<QTreeWidgetItem*> lines;
    std::ranges::transform(profile_.columns, std::back_inserter(lines), lineOf);
    columns_->addTopLevelItems(lines);
    const auto found = std::ranges::find(profile_.columns, current, &ColumnProfile::name);
    columns_->setCurrentItem(lines.value(found - profile_.columns.begin(), lines.value(0)));
}

const ColumnProfile* ProfilePanel::currentColumn() const {
    const QModelIndex index = columns_->currentIndex();
    return index.isValid() ? &profile_.columns[index.row()] : nullptr;
}

void ProfilePanel::showColumn() {
    const ColumnProfile* column = currentColumn();
    chart_->showColumn(column ? *column : ColumnProfile(), profile_.rows);
    if (column) {
        title_->setText((column->isHistogram        ? tr("Rows by %1")
                         : column->choiceIsEstimate ? tr("Frequent values of %1, chosen by estimate")
                                                    : tr("Most frequent values of %1"))
                            .arg(toQt(column->name)));
    }
}

} // namespace mw
