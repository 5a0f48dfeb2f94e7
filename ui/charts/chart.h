// What all charts share: the theme, a tip under the pointer, zoom and drag along x, and a way back to the whole.
#pragma once

#define QCUSTOMPLOT_USE_LIBRARY
#include <qcustomplot.h>

namespace mw {

/// A chart shows marks, which it numbers from 0. With the keyboard, Left and Right go from mark to mark, Enter
/// chooses one, + and - zoom, and Home shows the whole.
class Chart : public QCustomPlot {
    Q_OBJECT
public:
    Chart();

    /// Calls `draw` on an empty chart, as a change of theme does too.
    void redraw();
    void showWhole();
    /// Where a mark is, in pixels.
    QRectF boxOf(int mark) const;
    int markCount() const { return static_cast<int>(marks_.size()); }
    QString tipOf(int mark) const { return marks_[mark].tip; }

Q_SIGNALS:
    void markChosen(int mark);

protected:
    /// Adds plottables, items and marks in the colours of the theme, and calls `setWhole`.
    virtual void draw() = 0;
    using QCustomPlot::draw;
    /// Something to point at, on xAxis and yAxis. Its box may be a point. Of marks that overlap, the last counts.
    void addMark(const QCPRange& x, const QCPRange& y, const QString& plainTip);
    /// The zoom stays while this is the same as before.
    void setWhole(const QCPRange& x);

    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    struct Mark {
        QCPRange x, y;
        QString tip;
    };

    void useTheme();
    void keepWithinWhole();
    int markAt(QPointF point) const;
    void pointAt(int mark);

    std::vector<Mark> marks_;
    int current_ = -1;
    QCPRange whole_;
    QPushButton* back_;
    bool drawnDark_ = false;
};

} // namespace mw
