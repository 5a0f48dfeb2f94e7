// One expression at work, and the editor of a setting that is just that.
#include "ui/inspector/expressions/expression_pane.h"

#include "core/expr/function.h"
#include "core/job/parameters.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/inspector/editors.h"
#include "ui/inspector/expressions/function_list.h"
#include "ui/inspector/expressions/live_result.h"
#include "ui/inspector/fault_list.h"
#include "ui/theme/controls.h"

namespace mw {
namespace {

/// An expression reaches no server, so it need not wait to be whole.
constexpr int typingPauseMs = 60;

class ExpressionEditor : public SettingEditor {
public:
    ExpressionEditor(const Subject& owner, const SettingSpec& declared)
        : SettingEditor(owner, declared, LabelPlace::Above),
          pane_(new ExpressionPane(owner, declared, toQt(declared.help), [this](const std::string& source) {
              subject().set(spec(), source.empty() ? Setting() : Setting(source), true);
          })) {
        columnLayout(this)->addWidget(pane_);
        adopt(pane_->box());
    }

    void refresh() override { pane_->refresh(); }
    bool showsItself(const Fault& fault) const override { return !fault.entry; }
    void goTo(const Fault& fault) override { pane_->goTo(fault); }

private:
    ExpressionPane* pane_;
};

} // namespace

ExpressionPane::ExpressionPane(Subject subject, const SettingSpec& spec, const QString& hint,
                               const std::function<void(const std::string&)>& apply)
    : subject_(std::move(subject)), place_{&spec, subject_.name()},
      box_(new ExpressionBox(hint, [this] { return vocabulary(); })), faults_(new FaultList(subject_.job().document)) {
    QPushButton* functions = textButton(tr("Functions…"), "link", [this] {
        showFunctionList(box_, vocabulary(), [this](const Function& function) {
            box_->setFocus();
            box_->insertCall(function.names.front(), function);
        });
    });
    result_ = new LiveResult(subject_.job(), functions);
    auto* layout = columnLayout(this, 4);
    layout->addWidget(box_);
    layout->addWidget(faults_);
    layout->addWidget(result_);
    box_->whenTypingPauses([this, apply] { apply(box_->text().toStdString()); }, typingPauseMs);
}

void ExpressionPane::refresh(std::optional<std::size_t> entry) {
    place_.entry = entry;
    result_->follow(place_);
    if (box_->isTyping()) {
        return;
    }
    box_->showExpression(place_.sourceIn(subject_.job().document.job()));
    std::vector<Fault> faults = subject_.faults();
    std::erase_if(faults,
                  [&](const Fault& fault) { return fault.setting != place_.spec->name || fault.entry != entry; });
    const auto placed = std::ranges::find_if(faults, [](const Fault& fault) { return fault.span.has_value(); });
    box_->underline(placed == faults.end() ? std::nullopt : placed->span);
    faults_->setFaults(faults);
}

void ExpressionPane::goTo(const Fault& fault) {
    box_->setFocus();
    if (fault.span) {
        box_->selectSpan(*fault.span);
    }
}

Vocabulary ExpressionPane::vocabulary() const {
    const Job& job = subject_.job().document.job();
    Vocabulary known{.parameters = {runTimeName}, .hasAggregates = place_.isTotal(job)};
    for (const auto& [name, value] : job.parameters.members()) {
        if (name != runTimeName) {
            known.parameters.push_back(name);
        }
    }
    if (const auto& sides = subject_.outline().sides; sides.contains(Side::Input)) {
        for (const Field& field : sides.at(Side::Input).fields) {
            known.columns.emplace_back(field.name, toQt(field.type.name()));
        }
    }
    const auto& entries = subject_.settings()[place_.spec->name].items();
    const std::size_t earlier = place_.makesColumns() ? std::min(place_.entry.value_or(0), entries.size()) : 0;
    for (std::size_t index = 0; index < earlier; ++index) {
        if (const std::string& name = entries[index][place_.spec->members.first].text(); !name.empty()) {
            std::erase_if(known.columns, [&](const auto& column) { return column.first == name; });
            known.columns.emplace_back(name, tr("made above"));
        }
    }
    return known;
}

SettingEditor* makeExpressionEditor(const Subject& subject, const SettingSpec& spec) {
    return new ExpressionEditor(subject, spec);
}

} // namespace mw
