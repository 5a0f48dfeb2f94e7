// csv_target: writes rows to a delimited text file, which appears only when the whole run has succeeded.
#include "core/base/text.h"
#include "core/engine/operator.h"
#include "core/files/csv_format.h"
#include "core/files/gzip.h"
#include "core/files/pending_file.h"
#include "core/nodes/shared/csv_settings.h"
#include "core/nodes/shared/settings.h"
#include "core/nodes/targets/file_target.h"

#include <QStringDecoder>
#include <QStringEncoder>

#include <fmt/core.h>

namespace mw {
namespace {

enum Port { Out };

struct CsvTargetPlan : FileTarget {
    CsvStyle style;
    /// Empty for UTF-8.
    std::string encoding;
    bool hasByteOrderMark = false;
};

std::optional<std::string_view> encoded(std::string_view text, const std::string& encoding, Arena& arena) {
    if (encoding.empty()) {
        return text;
    }
    QStringDecoder decoder(QStringConverter::Utf8, QStringConverter::Flag::ConvertInitialBom);
    QStringEncoder encoder(encoding.c_str());
    const QByteArray bytes = encoder.encode(QString(decoder.decode(QByteArrayView(text))));
    return encoder.hasError() ? std::nullopt : std::optional(arena.text({bytes.begin(), bytes.end()}).text());
}

class CsvTarget : public Operator {
public:
    CsvTarget(NodeContext& context, const CsvTargetPlan& plan) : context_(context), plan_(plan) {
        if (context.mode().writes) {
            file_ = std::make_shared<PendingFile>(plan.path, plan.name);
        }
        const std::string header = formatCsvHeader(plan.written.names(), plan.style);
        Arena arena;
        const auto bytes =
            encoded(arena.text((plan.hasByteOrderMark ? "\uFEFF" : "") + header).text(), plan.encoding, arena);
        write(packed(bytes ? *bytes : failOnCharacter("", header), arena));
    }

    std::vector<Step> steps(std::size_t /*input*/) override {
        return {Step::parallel([this](Work& work) {
                    Batch& batch = work.outputs[Out] = *work.input;
                    batch.oldValues.clear();
                    // Without a file, the text matters only where its encoding could refuse it.
                    Arena& arena = work.keep(Lines()).memory;
                    work.kept<Lines>().text =
                        file_ || !plan_.encoding.empty() ? packed(format(batch, arena), arena) : "";
                }),
                Step::ordered([this](Work& work) { write(work.kept<Lines>().text); })};
    }

    void finish() override { context_.deliver(file_); }

private:
    struct Lines {
        Arena memory;
        std::string_view text;
    };

    std::string_view format(const Batch& batch, Arena& arena) const {
        Refusals none;
        const Columns columns = plan_.columns.apply(batch, arena, none);
        const std::string_view text = formatCsv(columns, plan_.columns.types(), batch.rows, plan_.style, arena);
        if (const auto bytes = encoded(text, plan_.encoding, arena)) {
            return *bytes;
        }
        for (std::size_t row = 0; batch.rows > 1 && row < batch.rows; ++row) {
            format(batch.slice(row, 1), arena);
        }
        return failOnCharacter(batch.origin(0).prefix(), text);
    }

    [[noreturn]] std::string_view failOnCharacter(const std::string& place, std::string_view line) const {
        throw Failure(fmt::format("{}The line {} has a character that {} lacks. Write the file as UTF-8.", place,
                                  quote(line.substr(0, line.find_last_not_of("\r\n") + 1)), plan_.encoding),
                      "encoding");
    }

    std::string_view packed(std::string_view bytes, Arena& arena) const {
        return file_ && plan_.name.ends_with(".gz") ? gzipped(bytes, arena) : bytes;
    }

    void write(std::string_view bytes) const {
        if (file_) {
            file_->write(bytes);
        }
    }

    NodeContext& context_;
    const CsvTargetPlan& plan_;
    std::shared_ptr<PendingFile> file_;
};

void bindCsvTarget(Binder& binder) {
    CsvTargetPlan plan{bindFileTarget(binder),
                       {readDelimiter(binder.setting("delimiter")).value_or(','), binder.setting("line_end") == "crlf"},
                       bindEncoding(binder)};
    const bool isUnicode = plan.encoding.empty() || nameKey(plan.encoding).starts_with("utf");
    plan.hasByteOrderMark = isUnicode && (binder.isOn("byte_order_mark") || !plan.encoding.empty());
    binder.planned().start = Binder::factory<CsvTarget>(std::move(plan));
}

} // namespace

NodeType csvTarget() {
    SettingSpec delimiter = delimiterSetting("What separates the fields.");
    delimiter.fallback = ",";
    return {
        .name = "csv_target",
        .title = "CSV file",
        .summary = "Writes rows to a delimited text file",
        .category = Category::Target,
        .icon = "file-earmark-arrow-down",
        .aliases = {"Flat File Destination", "flat file target", "export", "text"},
        .inputs = {{"input"}},
        .outputs = {{defaultPort}},
        .settings = fileTargetSettings({{"*.csv *.tsv *.txt", "Text files"}}) +
                    SettingSpecs{
                        delimiter,
                        encodingSetting("What to save the file in. UTF-16 and UTF-32 get a byte-order mark."),
                        {.name = "line_end",
                         .label = "Line end",
                         .kind = SettingKind::Choice,
                         .help = "What ends each line.",
                         .fallback = "lf",
                         .choices = {{"lf", "LF"}, {"crlf", "CR LF, as on Windows"}},
                         .group = fileFormatGroup},
                        {.name = "byte_order_mark",
                         .label = "Byte-order mark",
                         .kind = SettingKind::Boolean,
                         .help = "Starts a UTF-8 file with the mark by which Excel knows it.",
                         .fallback = Setting::boolean(false),
                         .group = fileFormatGroup},
                    },
        .caption = captionOfFile,
        .bind = bindCsvTarget,
    };
}

} // namespace mw
