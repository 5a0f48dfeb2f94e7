// Makes environments, and edits the chosen one.
#include "ui/inspector/environment_form.h"

#include "core/job/parameters.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/inspector/field_grid.h"
#include "ui/inspector/setting_editor.h"
#include "ui/inspector/setting_form.h"
#include "ui/servers/environment_picker.h"

#include <QLineEdit>

namespace mw {
namespace {

class EnvironmentForm : public QWidget {
public:
    explicit EnvironmentForm(OpenJob& job)
        : document_(job.document), name_(new QLineEdit), chosen_(new QWidget), colour_(new Picker),
          values_(new FieldGrid({tr("Parameter"), tr("Value here")})), about_(wrappedLabel({}, "muted")),
          error_(wrappedLabel({}, "error")) {
        auto* picker = new EnvironmentPicker;
        picker->follow(&job);
        name_->setPlaceholderText(tr("Name, then Enter"));
        name_->setAccessibleName(tr("New environment"));
        name_->setProperty("setting", "newEnvironment");
        colour_->setAccessibleName(tr("Colour"));
        colour_->setProperty("setting", "colour");
        values_->setProperty("setting", "values");
        setFocusProxy(name_);
        auto* details = columnLayout(chosen_, 8);
        details->addLayout(formRow(tr("Colour"), colour_));
        details->addWidget(values_);
        auto* layout = columnLayout(this, 8);
        layout->addLayout(formRow(tr("In use"), picker));
        layout->addWidget(chosen_);
        layout->addLayout(formRow(tr("New environment"), name_));
        layout->addWidget(error_);
        layout->addWidget(about_);
        error_->hide();
        connect(name_, &QLineEdit::returnPressed, this, &EnvironmentForm::create);
        connect(colour_, &QComboBox::activated, this, [this] {
            change([this](Environment& environment) { environment.colour = colour_->value().toStdString(); });
        });
        connect(values_, &FieldGrid::edited, this, &EnvironmentForm::setValue);
        connect(&document_, &JobDocument::changed, this, &EnvironmentForm::refresh);
        connect(&document_, &JobDocument::environmentChanged, this, &EnvironmentForm::refresh);
        refresh();
    }

private:
    void refresh() {
        const Environment& environment = document_.environment();
        name_->setEnabled(!document_.file().empty());
        about_->setText(name_->isEnabled()
                            ? tr("An environment is a file of parameter values, shared by the jobs in this folder. "
                                 "Changes to it are saved at once.")
                            : tr("Save the job first: environments are files beside it."));
        chosen_->setVisible(!environment.name.empty());
        colour_->offer({{tr("None"), ""},
                        {tr("Green"), "#2fab66"},
                        {tr("Blue"), "#2d62d9"},
                        {tr("Amber"), "#f0a22e"},
                        {tr("Red"), "#d93025"}},
                       toQt(environment.colour));
        for (int index = 0; index < colour_->count(); ++index) {
            colour_->setItemIcon(index, colourDot(colour_->itemData(index).toString()));
        }
        FieldGrid::Rows rows;
        const Setting& declared = document_.job().parameters;
        for (const auto& [name, fallback] : declared.members()) {
            rows.push_back({{.text = toQt(name)},
                            {.text = toQt(environment.parameters[name].text()),
                             .editable = true,
                             .hint = fallback.isObject() ? tr("from its query") : toQt(fallback.text())}});
        }
        for (const auto& [name, value] : environment.parameters.members()) {
            if (!declared.has(name)) {
                rows.push_back({{.text = toQt(name)}, {.text = toQt(value.text()), .editable = true}});
            }
        }
        values_->setRows(rows);
    }

    void create() {
        const std::string name = name_->text().trimmed().toStdString();
        attempt([&] {
            if (std::ranges::count(listEnvironments(document_.folder()), name) == 0) {
                saveEnvironment(document_.folder(), {name});
            }
            name_->clear();
            document_.useEnvironment(name);
        });
    }

    void setValue(int row, int /*column*/, const QString& text) {
        const std::string name = values_->cell(row, 0).text.toStdString();
        change([&](Environment& environment) {
            if (text.isEmpty()) {
                environment.parameters.remove(name);
            } else if (holdsPassword(text.toStdString())) {
                throw Failure(passwordRefusal().toStdString());
            } else {
                environment.parameters.set(name, text.toStdString());
            }
        });
    }

    /// Starts from the file, which another job may have changed.
    void change(const std::function<void(Environment&)>& edit) {
        attempt([&] {
            Environment environment = loadEnvironment(document_.folder(), document_.environment().name);
            edit(environment);
            saveEnvironment(document_.folder(), environment);
            document_.useEnvironment(environment.name);
        });
    }

    void attempt(const std::function<void()>& step) {
        try {
            step();
            error_->hide();
        } catch (const Failure& failure) {
            error_->setText(toQt(failure.what()));
            error_->show();
        }
    }

    JobDocument& document_;
    QLineEdit* name_;
    QWidget* chosen_;
    Picker* colour_;
    FieldGrid* values_;
    QLabel* about_;
    QLabel* error_;
};

} // namespace

QWidget* makeEnvironmentForm(OpenJob& job) {
    return new EnvironmentForm(job);
}

} // namespace mw
