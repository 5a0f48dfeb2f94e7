// Folding letter case, against Qt's own.
#include "core/base/text.h"

#include <QTest>

using namespace mw;

class LetterCaseTest : public QObject {
    Q_OBJECT

private slots:
    void everyCharacterFoldsAsInQt();
    void wrongBytesAreReplaced();
};

void LetterCaseTest::everyCharacterFoldsAsInQt() {
    std::u32string all;
    for (char32_t character = 1; character <= QChar::LastValidCodePoint; ++character) {
        if (!QChar::isSurrogate(character)) {
            all += character;
        }
    }
    const QString text = QString::fromStdU32String(all);
    QVERIFY(folded(text.toStdString()) == text.toCaseFolded().toStdString());
    QVERIFY(folded("\uFEFFÀ\uFEFF") == "à\uFEFF");
}

void LetterCaseTest::wrongBytesAreReplaced() {
    QVERIFY(folded("\xFF\xFFZ\xC3") == "\uFFFD\uFFFDz\uFFFD");
}

QTEST_GUILESS_MAIN(LetterCaseTest)
#include "letter_case_test.moc"
