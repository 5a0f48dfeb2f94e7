// A job file's "$schema" survives saving.
#include "core/job/job_file.h"
#include "core/job/json.h"

#include <QTemporaryDir>
#include <QTest>

namespace mw {

class SchemaMemberTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void isKeptBySavingOverItsFile();
    void staysOutOfACopy();
    void brokenFileIsSavedOver();

private:
    std::filesystem::path pathOf(const char* name) const { return folder_.filePath(name).toStdString(); }

    QTemporaryDir folder_;
};

constexpr const char* withSchema = R"({"format": 1, "name": "Old", "$schema": "../job.schema.json", "nodes": []})";

void SchemaMemberTest::isKeptBySavingOverItsFile() {
    const auto file = pathOf("kept.job.json");
    saveText(withSchema, file);
    Job job = loadJob(file);
    job.name = "New";
    saveJob(job, {}, file);
    QVERIFY(readSmallFile(file).starts_with("{\n  \"$schema\": \"../job.schema.json\",\n"));
    QVERIFY(loadJob(file) == job);
}

void SchemaMemberTest::staysOutOfACopy() {
    const Job job = parseJob(withSchema, "job");
    saveJob(job, {}, pathOf("copy.job.json"));
    QCOMPARE(readSmallFile(pathOf("copy.job.json")), printJob(job, {}));
}

void SchemaMemberTest::brokenFileIsSavedOver() {
    const auto file = pathOf("broken.job.json");
    saveText("{", file);
    const Job job = parseJob(withSchema, "job");
    saveJob(job, {}, file);
    QVERIFY(loadJob(file) == job);
}

} // namespace mw

QTEST_GUILESS_MAIN(mw::SchemaMemberTest)
#include "schema_member_test.moc"
