// Random expressions give inside Trino what they give locally, unless Trino's limits refuse them or fail the run.
#include "tests/support/same_as_sql.h"

#include <QRegularExpression>

using namespace mw;
using namespace mw::test;

class TrinoExpressionsTest : public SameAsSqlTest {
    Q_OBJECT

private slots:
    void randomExpressions() {
        const int compared = compareRandomExpressions(30, [](const Both& both) {
            static const QRegularExpression limit("^refused|^failed.*(16 decimals|Cannot cast|overflow|out of range)");
            // A plain decimal has no zeros at its end there.
            const auto shortest = [](const std::string& rows) {
                static const QRegularExpression zeros(R"((\.\d*[1-9])0+\b|\.0+\b)");
                return QString::fromStdString(rows).replace(zeros, "\\1");
            };
            return both.local != both.pushed && (limit.match(QString::fromStdString(both.pushed)).hasMatch() ||
                                                 shortest(both.local) == shortest(both.pushed));
        });
        QVERIFY(compared > 15);
    }

private:
    Words drivers() const override { return {"trino"}; }
};

QTEST_GUILESS_MAIN(TrinoExpressionsTest)
#include "trino_expressions_test.moc"
