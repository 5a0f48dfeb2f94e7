// The editor of a setting, and the choice of one for each kind.
#include "ui/inspector/setting_editor.h"

#include "ui/document/job_edits.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/inspector/editors.h"
#include "ui/theme/controls.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QTimer>

namespace mw {
namespace {

class TypingFilter : public QObject {
public:
    TypingFilter(QWidget* field, JobDocument& document) : QObject(field), document_(document) {}

    bool eventFilter(QObject* watched, QEvent* event) override {
        if (event->type() == QEvent::FocusIn) {
            document_.endGesture();
        }
        if (event->type() != QEvent::ShortcutOverride) {
            return false;
        }
        const auto* key = static_cast<QKeyEvent*>(event);
        // A box for SQL lets these pass by itself, once it has applied what was typed.
        return !watched->inherits("QsciScintilla") &&
               (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo));
    }

private:
    JobDocument& document_;
};

class LeavingFilter : public QObject {
public:
    LeavingFilter(QWidget* field, std::function<void()> onLeave) : QObject(field), onLeave_(std::move(onLeave)) {}

    bool eventFilter(QObject* field, QEvent* event) override {
        if (event->type() != QEvent::FocusOut) {
            return false;
        }
        const Qt::FocusReason reason = static_cast<QFocusEvent*>(event)->reason();
        if (reason == Qt::ActiveWindowFocusReason || reason == Qt::PopupFocusReason) {
            return false;
        }
        if (static_cast<QWidget*>(field)->isVisible()) {
            onLeave_();
        } else {
            // Its form is being hidden or destroyed, perhaps in the middle of an undo.
            QTimer::singleShot(0, this, onLeave_);
        }
        return false;
    }

private:
    std::function<void()> onLeave_;
};

bool hasRoles(const Subject& subject) {
    const Node* node = subject.job().document.job().find(subject.name());
    return node != nullptr && typeOf(*node).hasRoles;
}

} // namespace

SettingEditor::SettingEditor(Subject subject, const SettingSpec& spec, LabelPlace place)
    : subject_(std::move(subject)), spec_(spec), place_(place) {
    setToolTip(plainTip(toQt(spec.help)));
}

const Setting& SettingEditor::implied() const {
    const Setting& workedOut = subject_.outline().implied[spec_.name];
    return workedOut.isNull() ? spec_.fallback : workedOut;
}

void SettingEditor::setWhatIsRead(const Setting& chosen) const {
    // The edit may rebuild the form, and this editor with it.
    const Subject chosenFor = subject_;
    JobDocument& document = chosenFor.job().document;
    const int stepBefore = document.latestStep();
    chosenFor.set(spec_, chosen);
    if (chosenFor.kind() == Subject::Kind::Node && document.latestStep() != stepBefore) {
        document.proposals().start(chosenFor.name());
    }
}

void SettingEditor::adopt(QWidget* control) {
    control->setProperty("setting", toQt(spec_.name));
    control->setAccessibleName(toQt(spec_.label));
    setFocusProxy(control);
    typeIntoDocument(control, subject_.job().document);
}

bool sharesMapper(const SettingSpec& one, const SettingSpec& other) {
    return one.kind == SettingKind::Pairs && other.kind == SettingKind::Pairs && one.to != Side::None &&
           one.from == other.from && one.to == other.to;
}

SettingEditor* makeEditor(const Subject& subject, const SettingSpec& spec) {
    switch (spec.kind) {
    case SettingKind::Expression:
        return makeExpressionEditor(subject, spec);
    case SettingKind::Expressions:
        return makeEntriesEditor(subject, spec);
    case SettingKind::SortKeys:
        return makeOrderEditor(subject, spec);
    case SettingKind::Text:
        if (namesPartOfFile(spec)) {
            return makePickEditor(subject, spec);
        }
        return spec.choices.empty() ? makeLineEditor(subject, spec) : makeNameEditor(subject, spec);
    case SettingKind::Count:
    case SettingKind::Limit:
    case SettingKind::InputFile:
    case SettingKind::OutputFile:
        return makeLineEditor(subject, spec);
    case SettingKind::Notes:
        return makeLinesEditor(subject, spec);
    case SettingKind::TextList:
        return spec.from == Side::None ? makeLinesEditor(subject, spec) : makeOrderEditor(subject, spec);
    case SettingKind::Query:
        return makeQueryEditor(subject, spec);
    case SettingKind::Statements:
        return makeStatementsEditor(subject, spec);
    case SettingKind::Boolean:
        return makeTickEditor(subject, spec);
    case SettingKind::Choice:
        return makePickEditor(subject, spec);
    case SettingKind::FlagColumn:
        return makeFlagColumnEditor(subject, spec);
    case SettingKind::Pair:
        return makePairEditor(subject, spec);
    case SettingKind::Column:
        if (spec.from == Side::Own) {
            return makeOwnColumnEditor(subject, spec);
        }
        return spec.from == Side::None ? makeLineEditor(subject, spec) : makePickEditor(subject, spec);
    case SettingKind::Connection:
        return makeConnectionEditor(subject, spec);
    case SettingKind::Table:
        return makeNameEditor(subject, spec);
    case SettingKind::Pairs:
        if (spec.to == Side::None) {
            return makeColumnListEditor(subject, spec);
        }
        return hasRoles(subject) ? makeRolesEditor(subject, spec) : makeMappingEditor(subject, spec);
    case SettingKind::Types:
        return makeTypesEditor(subject, spec);
    case SettingKind::Fields:
        return makeFieldsEditor(subject, spec);
    case SettingKind::Increment:
        return makeIncrementEditor(subject, spec);
    case SettingKind::Values:
        return makeValuesEditor(subject, spec);
    }
    Q_UNREACHABLE();
}

QString passwordRefusal() {
    return QObject::tr("That holds a password, so it was not taken. Type passwords in a connection's Password field.");
}

void whenEditingEnds(QLineEdit* field, const std::function<void()>& finish) {
    QObject::connect(field, &QLineEdit::returnPressed, field, finish);
    field->installEventFilter(new LeavingFilter(field, finish));
}

void typeIntoDocument(QWidget* field, JobDocument& document) {
    field->installEventFilter(new TypingFilter(field, document));
}

} // namespace mw
