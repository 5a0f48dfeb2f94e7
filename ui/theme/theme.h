// The colours and fonts of the designer, light and dark.
#pragma once

#include "core/job/node_type.h"
#include "core/values/flag.h"

#include <QColor>
#include <QFont>

namespace mw {

struct Colors {
    QColor surface, canvas, border, line, text, muted;
    QColor accent, accentSoft, onAccent;
    QColor good, goodSoft, warning, warningSoft, error, errorSoft;
};

/// The three shades in which one flag is shown.
struct FlagColors {
    QColor ink, paper, bar;
};

const Colors& colors();
FlagColors flagColors(Flag flag);
QColor categoryColor(Category category);
QFont uiFont(int pixels = 13, QFont::Weight weight = QFont::Normal);

bool isDarkTheme();
/// Restyles the whole application.
void applyTheme(bool dark);
/// The analyst's last choice, or else the desktop's.
void applySavedTheme();
void chooseTheme(bool dark);

} // namespace mw
