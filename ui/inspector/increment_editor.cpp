// The editor of an incremental source: its column, its look-back and its marks.
#include "ui/document/strings.h"
#include "ui/inspector/editors.h"
#include "ui/inspector/marks_panel.h"
#include "ui/inspector/setting_form.h"
#include "ui/theme/controls.h"

#include <QLineEdit>

namespace mw {
namespace {

class IncrementEditor : public SettingEditor {
public:
    IncrementEditor(const Subject& owner, const SettingSpec& declared)
        : SettingEditor(owner, declared, LabelPlace::Own), column_(new Picker), lookback_(new QLineEdit),
          details_(new QWidget) {
        adopt(column_);
        lookback_->setProperty("setting", "lookback");
        lookback_->setAccessibleName(tr("Look back"));
        lookback_->setPlaceholderText(tr("None, or as in 3 days"));
        auto* details = columnLayout(details_, 8);
        details->addLayout(formRow(tr("Look back"), lookback_));
        details->addWidget(makeMarksPanel(owner));
        auto* layout = columnLayout(this, 8);
        layout->addLayout(formRow(toQt(spec().label), column_));
        layout->addWidget(details_);
        connect(column_, &QComboBox::activated, this, [this] { apply(); });
        connect(lookback_, &QLineEdit::editingFinished, this, [this] {
            if (lookback_->isModified()) {
                lookback_->setModified(false);
                apply();
            }
        });
    }

    void refresh() override {
        Picker::Options options{{tr("Read every row"), ""}};
        for (const std::string& name : subject().columns(spec().from)) {
            options.emplace_back(toQt(name), toQt(name));
        }
        column_->offer(options, toQt(value()["column"].text()));
        if (const QString text = toQt(value()["lookback"].text()); !lookback_->isModified()) {
            lookback_->setText(text);
        }
        details_->setVisible(!value().isNull());
    }

private:
    void apply() {
        Setting increment = Setting::object({{"column", column_->value().toStdString()}});
        if (const QString span = lookback_->text().trimmed(); !span.isEmpty()) {
            increment.set("lookback", span.toStdString());
        }
        subject().set(spec(), column_->value().isEmpty() ? Setting() : increment);
    }

    Picker* column_;
    QLineEdit* lookback_;
    QWidget* details_;
};

} // namespace

SettingEditor* makeIncrementEditor(const Subject& subject, const SettingSpec& spec) {
    return new IncrementEditor(subject, spec);
}

} // namespace mw
