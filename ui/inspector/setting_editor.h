// The editor of a setting, and the choice of one for each kind.
#pragma once

#include "ui/inspector/subject.h"

#include <QWidget>

#include <functional>

class QLineEdit;

namespace mw {

class JobDocument;

class SettingEditor : public QWidget {
public:
    /// Where the form puts the setting's label.
    enum class LabelPlace { Beside, Above, Own };

    SettingEditor(Subject subject, const SettingSpec& spec, LabelPlace place);

    LabelPlace labelPlace() const { return place_; }
    /// Shows what the job and its check now say, without disturbing what is being typed.
    virtual void refresh() = 0;
    /// Whether it shows this fault of its setting, which the form otherwise does.
    virtual bool showsItself(const Fault& /*fault*/) const { return false; }
    /// Having the focus, takes it on to the part that the fault is about.
    virtual void goTo(const Fault& /*fault*/) {}

protected:
    const Subject& subject() const { return subject_; }
    const SettingSpec& spec() const { return spec_; }
    const Setting& value() const { return subject_.settings()[spec_.name]; }
    /// What holds while the setting is left out: what was worked out, or else its default.
    const Setting& implied() const;
    /// Names `control` after the setting, and gives it the editor's focus.
    void adopt(QWidget* control);
    /// For a file or a sheet: sets it, and has the settings worked out that it calls for.
    void setWhatIsRead(const Setting& chosen) const;

private:
    Subject subject_;
    const SettingSpec& spec_;
    LabelPlace place_;
};

/// For Pairs with two sides, the editor covers every setting that `sharesMapper` with this one.
SettingEditor* makeEditor(const Subject& subject, const SettingSpec& spec);
bool sharesMapper(const SettingSpec& one, const SettingSpec& other);

/// Why text that holds a password is not taken.
QString passwordRefusal();

/// On Enter and on leaving the field; unlike editingFinished, not on a visit to another window to look something up.
void whenEditingEnds(QLineEdit* field, const std::function<void()>& finish);

/// Leaves undo in a text field to the document, and starts a new undo step each time that the field is entered.
void typeIntoDocument(QWidget* field, JobDocument& document);

} // namespace mw
