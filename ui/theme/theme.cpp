// The colours and fonts of the designer, light and dark.
#include "ui/theme/theme.h"

#include "ui/theme/icons.h"

#include <QApplication>
#include <QFile>
#include <QPainter>
#include <QProxyStyle>
#include <QSettings>
#include <QStyleOption>

namespace mw {
namespace {

const Colors lightColors{0xffffff, 0xf5f6f8, 0xdfe3ea, 0xa3acbb, 0x1c2330, 0x626c7e, 0x2d62d9, 0xeaf0fd,
                         0xffffff, 0x157a45, 0xdff4e7, 0x955a00, 0xfdefd3, 0xc9372c, 0xfde8e6};
const Colors darkColors{0x1f232b, 0x16191f, 0x353b47, 0x626c7e, 0xe4e8ef, 0x9aa4b5, 0x74a0ff, 0x283552,
                        0x10141b, 0x62d394, 0x1b3a2a, 0xf2b851, 0x40331a, 0xff857a, 0x452523};
constexpr const char* darkKey = "darkTheme";

bool darkInUse = false;

/// Fusion's own tick boxes all but vanish on a dark ground.
class DesignerStyle : public QProxyStyle {
public:
    DesignerStyle() : QProxyStyle("Fusion") {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        if (element != PE_IndicatorCheckBox && element != PE_IndicatorItemViewItemCheck) {
            QProxyStyle::drawPrimitive(element, option, painter, widget);
            return;
        }
        const bool ticked = option->state.testFlag(State_On);
        const QRectF box = QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(ticked ? colors().accent : colors().line);
        painter->setBrush(ticked ? colors().accent : colors().surface);
        painter->drawRoundedRect(box, 3, 3);
        if (ticked) {
            paintIcon(*painter, box, "check-lg", colors().onAccent);
        }
        painter->restore();
    }
};

QString styleSheet(const Colors& c) {
    QFile file(":/designer.qss");
    file.open(QIODevice::ReadOnly);
    QString sheet = QString::fromUtf8(file.readAll());
    // A name comes before any that it starts with.
    const std::initializer_list<std::pair<const char*, QColor>> names{
        {"@surface", c.surface},   {"@canvas", c.canvas},
        {"@border", c.border},     {"@line", c.line},
        {"@text", c.text},         {"@muted", c.muted},
        {"@onAccent", c.onAccent}, {"@accentSoft", c.accentSoft},
        {"@accent", c.accent},     {"@warningSoft", c.warningSoft},
        {"@warning", c.warning},   {"@errorSoft", c.errorSoft},
        {"@error", c.error},       {"@good", c.good}};
    for (const auto& [name, color] : names) {
        sheet.replace(name, color.name());
    }
    return sheet;
}

QPalette widgetPalette(const Colors& c) {
    QPalette palette(c.surface, c.surface);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, c.text);
        palette.setColor(QPalette::Disabled, role, c.line);
    }
    palette.setColor(QPalette::Base, c.surface);
    palette.setColor(QPalette::PlaceholderText, c.muted);
    palette.setColor(QPalette::Highlight, c.accent);
    palette.setColor(QPalette::Link, c.accent);
    palette.setColor(QPalette::HighlightedText, c.onAccent);
    return palette;
}

} // namespace

const Colors& colors() {
    return darkInUse ? darkColors : lightColors;
}

FlagColors flagColors(Flag flag) {
    const Colors& c = colors();
    switch (flag) {
    case Flag::Insert:
        return {c.good, c.goodSoft, 0x2fab66};
    case Flag::Update:
        return {c.warning, c.warningSoft, 0xf0a22e};
    case Flag::Delete:
        return {c.error, c.errorSoft, 0xe5534b};
    case Flag::Unchanged:
        break;
    }
    return {c.muted, darkInUse ? c.border : QColor(0xeceef2), darkInUse ? c.line : QColor(0xc3c9d4)};
}

QColor categoryColor(Category category) {
    switch (category) {
    case Category::Source:
        return 0x0f8b8d;
    case Category::Lookup:
        return 0x7a52dc;
    case Category::Target:
        return 0x2d62d9;
    case Category::Transform:
        break;
    }
    return 0x667085;
}

QFont uiFont(int pixels, QFont::Weight weight) {
    QFont font("Inter");
    font.setPixelSize(pixels);
    font.setWeight(weight);
    // Hinted widths would not scale with the canvas's zoom.
    font.setHintingPreference(QFont::PreferVerticalHinting);
    return font;
}

bool isDarkTheme() {
    return darkInUse;
}

void applyTheme(bool dark) {
    darkInUse = dark;
    if (qApp->styleSheet().isEmpty()) {
        QApplication::setStyle(new DesignerStyle);
        QApplication::setFont(uiFont());
    }
    QApplication::setPalette(widgetPalette(colors()));
    qApp->setStyleSheet(styleSheet(colors()));
}

void applySavedTheme() {
    const bool desktopIsDark = QApplication::palette().window().color().lightnessF() < 0.5F;
    applyTheme(QSettings().value(darkKey, desktopIsDark).toBool());
}

void chooseTheme(bool dark) {
    QSettings().setValue(darkKey, dark);
    applyTheme(dark);
}

} // namespace mw
