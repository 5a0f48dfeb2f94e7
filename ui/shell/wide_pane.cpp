// A splitter's pane whose content can reach across the column on its right.
#include "ui/shell/wide_pane.h"

#include "ui/theme/controls.h"

#include <QEvent>
#include <QLayout>

namespace mw {

WidePane::WidePane(QWidget* splitter, QWidget* area, QWidget* neighbour)
    : QWidget(splitter), content_(new QWidget(area)), neighbour_(neighbour), edge_(horizontalRule()) {
    neighbour_->layout()->addWidget(edge_);
    edge_->hide();
    content_->setAutoFillBackground(true);
    // Or else the room that it gives up would count as room that it needs.
    neighbour_->setMinimumHeight(100);
    for (QWidget* watched : {static_cast<QWidget*>(this), content_, area}) {
        watched->installEventFilter(this);
    }
}

void WidePane::setWide(bool isWide) {
    if (std::exchange(isWide_, isWide) != isWide) {
        edge_->setVisible(isWide);
        placeContent();
    }
}

bool WidePane::eventFilter(QObject* watched, QEvent* event) {
    if (watched == content_ && event->type() == QEvent::LayoutRequest) {
        updateGeometry();
    } else if (watched != content_ && (event->type() == QEvent::Resize || event->type() == QEvent::Move)) {
        placeContent();
    }
    return false;
}

void WidePane::placeContent() {
    const QWidget* area = content_->parentWidget();
    const QPoint corner = mapTo(area, QPoint());
    content_->setGeometry({corner, QSize(isWide_ ? area->width() - corner.x() : width(), height())});
    neighbour_->layout()->setContentsMargins(0, 0, 0, isWide_ ? height() : 0);
}

} // namespace mw
