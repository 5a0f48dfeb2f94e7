// Axes for bars that count rows.
#include "ui/charts/count_axes.h"

#include "core/base/text.h"
#include "ui/document/strings.h"

namespace mw {
namespace {

class CountTicker : public QCPAxisTickerFixed {
protected:
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override {
        return toQt(grouped(std::llround(tick)));
    }
};

class BarTicker : public QCPAxisTicker {
public:
    BarTicker(const QCPAxis& axis, QStringList labels) : axis_(axis), labels_(std::move(labels)) {}

protected:
    double getTickStep(const QCPRange& range) override {
        constexpr int gap = 10;
        constexpr int widest = 130;
        const QFontMetrics metrics(axis_.tickLabelFont());
        int width = 0;
        for (const QString& label : labels_) {
            width = std::clamp(metrics.horizontalAdvance(label), width, widest);
        }
        const double pitch = std::max(axis_.axisRect()->width(), 1) / range.size();
        // Shortened labels on every bar tell more than whole ones on some.
        const double step = pitch > widest / 2.0 ? 1 : std::ceil((width + gap) / pitch);
        room_ = static_cast<int>(step * pitch) - gap / 2;
        return step;
    }

    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override {
        return QFontMetrics(axis_.tickLabelFont()).elidedText(labels_.value(std::llround(tick)), Qt::ElideRight, room_);
    }

private:
    const QCPAxis& axis_;
    QStringList labels_;
    int room_ = 0;
};

} // namespace

void countUpTo(QCPAxis& axis, double most) {
    const auto ticker = QSharedPointer<CountTicker>::create();
    ticker->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
    ticker->setTickCount(4);
    axis.setTicker(ticker);
    axis.setRange(0, std::max(most, 1.0) * 1.15);
}

void labelBars(QCPAxis& axis, const QStringList& labels) {
    axis.setTicker(QSharedPointer<BarTicker>::create(axis, labels));
    // Otherwise "1e5" in the data would be drawn as a power of ten.
    axis.setNumberFormat("g");
    axis.grid()->setVisible(false);
}

QCPBars* addBars(QCustomPlot& chart, const QColor& color, double width) {
    auto* bars = new QCPBars(chart.xAxis, chart.yAxis);
    bars->setPen(Qt::NoPen);
    bars->setBrush(color);
    bars->setWidth(width);
    return bars;
}

} // namespace mw
