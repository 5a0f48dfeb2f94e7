// xlsx_target: writes rows to a workbook, which appears only when the whole run has succeeded.
#include "core/base/text.h"
#include "core/engine/operator.h"
#include "core/files/pending_file.h"
#include "core/files/xlsx/workbook_writer.h"
#include "core/nodes/shared/settings.h"
#include "core/nodes/targets/file_target.h"

namespace mw {
namespace {

enum Port { Out };

struct XlsxTargetPlan : FileTarget {
    std::string sheet;
};

class XlsxTarget : public Operator {
public:
    XlsxTarget(NodeContext& context, const XlsxTargetPlan& plan)
        : context_(context), plan_(plan),
          file_(context.mode().writes ? std::make_shared<PendingFile>(plan.path, plan.name) : nullptr),
          writer_(plan.written, file_ ? [this](std::string_view bytes) { file_->write(bytes); } : ByteSink(),
                  plan.sheet) {}

    std::vector<Step> steps(std::size_t /*input*/) override {
        return {Step::ordered([this](Work& work) { work.keep(writer_.reserve(*work.input)); }),
                Step::parallel([this](Work& work) {
                    work.outputs[Out] = *work.input;
                    work.outputs[Out].oldValues.clear();
                    Batch rows = *work.input;
                    Refusals none;
                    rows.columns = plan_.columns.apply(*work.input, rows.newArena(), none);
                    work.keep(writer_.pack(rows, work.kept<std::int64_t>()));
                }),
                Step::ordered([this](Work& work) { writer_.append(work.kept<WorkbookWriter::Packed>()); })};
    }

    void finish() override {
        writer_.finish();
        context_.deliver(file_);
    }

private:
    NodeContext& context_;
    const XlsxTargetPlan& plan_;
    std::shared_ptr<PendingFile> file_;
    WorkbookWriter writer_;
};

void bindXlsxTarget(Binder& binder) {
    XlsxTargetPlan plan{bindFileTarget(binder), binder.text("sheet")};
    if (const auto fault = WorkbookWriter::sheetNameFault(plan.sheet)) {
        binder.fault("sheet", *fault);
    }
    if (const auto fault = WorkbookWriter::columnsFault(plan.written)) {
        binder.fault("columns", *fault);
    }
    if (!sameName(plan.path.extension().string(), ".xlsx")) {
        const std::string name = std::filesystem::path(binder.setting("path").text()).replace_extension(".xlsx");
        binder.warn("path", "Excel opens this kind of workbook only if its name ends in .xlsx.",
                    Fix{"Call it " + printable(name), {}, {{"path", name}}});
    }
    binder.planned().start = Binder::factory<XlsxTarget>(std::move(plan));
}

} // namespace

NodeType xlsxTarget() {
    return {
        .name = "xlsx_target",
        .title = "Workbook",
        .summary = "Writes rows to an Excel workbook",
        .category = Category::Target,
        .icon = "file-earmark-excel",
        .aliases = {"Excel Destination", "spreadsheet", "export"},
        .inputs = {{"input"}},
        .outputs = {{defaultPort}},
        .settings = fileTargetSettings({{"*.xlsx", "Workbooks"}}) +
                    SettingSpecs{{.name = "sheet",
                                  .label = "Sheet",
                                  .help = "The name of the workbook's one sheet.",
                                  .fallback = WorkbookWriter::defaultSheet}},
        .caption = captionOfFile,
        .bind = bindXlsxTarget,
    };
}

} // namespace mw
