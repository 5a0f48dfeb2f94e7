// A splitter's pane whose content can reach across the column on its right.
#pragma once

#include <QWidget>

namespace mw {

/// The content lies over the pane instead of in it, since a new parent would style it anew and take its focus.
class WidePane : public QWidget {
public:
    /// `area` holds both this pane and `neighbour`, whose layout makes way at its foot.
    WidePane(QWidget* splitter, QWidget* area, QWidget* neighbour);

    QWidget* content() const { return content_; }
    void setWide(bool isWide);
    QSize minimumSizeHint() const override { return content_->minimumSizeHint(); }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void placeContent();

    QWidget* content_;
    QWidget* neighbour_;
    QWidget* edge_;
    bool isWide_ = false;
};

} // namespace mw
