// A chip for each flag, which counts its rows and filters by it.
#include "ui/preview/flag_chips.h"

#include "ui/document/live_preview.h"
#include "ui/document/strings.h"
#include "ui/theme/controls.h"
#include "ui/theme/drawing.h"
#include "ui/theme/theme.h"

namespace mw {
namespace {

class Chip : public QAbstractButton {
public:
    explicit Chip(Flag flag) : flag_(flag) {
        setObjectName(toQt(flagName(flag)));
        setToolTip(tr("Show only the rows flagged %1").arg(objectName()));
        setCheckable(true);
        setCursor(Qt::PointingHandCursor);
        setFocusPolicy(Qt::TabFocus);
        setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    }

    QSize sizeHint() const override { return pillSize(text()).toSize() + QSize(8, 4); }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        const FlagColors shades = flagColors(flag_);
        QPainter painter(this);
        paintPill(painter, QRectF(rect()).adjusted(1, 1, -1, -1), text(), isChecked() ? colors().surface : shades.ink,
                  isChecked() ? shades.ink : shades.paper, hasFocus() ? QPen(colors().accent, 1.5) : QPen(Qt::NoPen));
    }

private:
    Flag flag_;
};

} // namespace

FlagChips::FlagChips() {
    auto* layout = rowLayout(this, 4);
    for (const Flag flag : allFlags) {
        auto* chip = new Chip(flag);
        chips_[static_cast<std::size_t>(flag)] = chip;
        layout->addWidget(chip);
        connect(chip, &QAbstractButton::clicked, this,
                [this, flag](bool checked) { setFilter(checked ? std::optional(flag) : std::nullopt); });
    }
}

void FlagChips::showCounts(const std::optional<FlagCounts>& counts, bool whole) {
    for (std::size_t index = 0; QAbstractButton * chip : chips_) {
        const std::int64_t rows = counts ? (*counts)[index++] : 0;
        chip->setText(counts ? countText(rows, whole) + ' ' + chip->objectName() : chip->objectName());
        chip->setVisible(rows > 0 || chip->isChecked());
    }
}

void FlagChips::setFilter(std::optional<Flag> flag) {
    if (std::exchange(filter_, flag) != flag) {
        for (const Flag each : allFlags) {
            chips_[static_cast<std::size_t>(each)]->setChecked(each == flag);
        }
        Q_EMIT filterChanged();
    }
}

} // namespace mw
