// The editors of settings that are SQL.
#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/inspector/editors.h"
#include "ui/servers/sql_editor.h"
#include "ui/theme/controls.h"

namespace mw {
namespace {

class QueryEditor : public SettingEditor {
public:
    QueryEditor(const Subject& owner, const SettingSpec& declared)
        : SettingEditor(owner, declared, LabelPlace::Above), box_(new SqlEditor(5, toQt(declared.help))) {
        columnLayout(this)->addWidget(box_);
        adopt(box_);
        box_->whenTypingPauses([this] {
            subject().set(spec(), box_->length() == 0 ? Setting() : Setting(box_->text().toStdString()), true);
        });
    }

    void refresh() override {
        if (!box_->isTyping()) {
            box_->showSql(toQt(value().text()));
        }
    }

private:
    SqlEditor* box_;
};

/// A box for each statement, and always an empty one after them, so that no text has to be split.
class StatementsEditor : public SettingEditor {
public:
    StatementsEditor(const Subject& owner, const SettingSpec& declared)
        : SettingEditor(owner, declared, LabelPlace::Above) {
        columnLayout(this, 4);
        adopt(addBox());
    }

    void refresh() override {
        if (std::ranges::none_of(boxes_, &SqlEditor::isTyping) && typedValue() != value()) {
            const auto& statements = value().items();
            for (std::size_t index = 0; index < std::max(boxes_.size(), statements.size()); ++index) {
                SqlEditor* box = index < boxes_.size() ? boxes_[index] : addBox();
                box->showSql(index < statements.size() ? toQt(statements[index].text()) : QString());
            }
        }
        if (boxes_.back()->length() > 0) {
            addBox();
        }
    }

private:
    SqlEditor* addBox() {
        auto* box = new SqlEditor(2, boxes_.empty() ? tr("A statement") : tr("Another statement"));
        layout()->addWidget(box);
        if (!boxes_.empty()) {
            typeIntoDocument(box, subject().job().document);
        }
        box->whenTypingPauses([this] { subject().set(spec(), typedValue(), true); });
        return boxes_.emplace_back(box);
    }

    Setting typedValue() const {
        Setting statements;
        for (const SqlEditor* box : boxes_) {
            if (const QString text = box->text(); !text.trimmed().isEmpty()) {
                statements.append(text.toStdString());
            }
        }
        return statements;
    }

    std::vector<SqlEditor*> boxes_;
};

} // namespace

SettingEditor* makeQueryEditor(const Subject& subject, const SettingSpec& spec) {
    return new QueryEditor(subject, spec);
}

SettingEditor* makeStatementsEditor(const Subject& subject, const SettingSpec& spec) {
    return new StatementsEditor(subject, spec);
}

} // namespace mw
