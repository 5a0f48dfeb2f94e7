// The form of a connection: the settings of its driver, its password, and its test.
#include "ui/inspector/connection_form.h"

#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/document/trust.h"
#include "ui/inspector/setting_editor.h"
#include "ui/inspector/setting_form.h"
#include "ui/servers/passwords.h"
#include "ui/theme/controls.h"

#include <QLineEdit>

namespace mw {
namespace {

using Place = Passwords::Place;

QString placeText(Place place) {
    switch (place) {
    case Place::Saving:
        return QObject::tr("Saving it in the keychain…");
    case Place::Keychain:
        return QObject::tr("In the keychain, for this server and user only.");
    case Place::Memory:
        return QObject::tr("No keychain took it, so it is kept only until Mapwright is closed.");
    case Place::LeftInKeychain:
        return QObject::tr("The keychain did not let it be removed. Remove it there.");
    default:
        return {};
    }
}

/// What is typed here goes to Passwords, and never through the document.
class PasswordRow : public QWidget {
public:
    explicit PasswordRow(Subject subject)
        : subject_(std::move(subject)), field_(new QLineEdit), note_(wrappedLabel({}, "muted")),
          forget_(iconButton("x-lg", tr("Forget the password"), [this] { Passwords::instance().forget(key_); })) {
        field_->setEchoMode(QLineEdit::Password);
        field_->setProperty("setting", "password");
        field_->setAccessibleName(tr("Password"));
        QBoxLayout* row = formRow(tr("Password"), field_);
        row->addWidget(forget_);
        auto* layout = columnLayout(this, 4);
        layout->addLayout(row);
        layout->addWidget(note_);
        whenEditingEnds(field_, [this] {
            if (const QString password = field_->text(); !password.isEmpty()) {
                field_->setText({});
                Passwords::instance().store(key_, password);
            }
        });
        connect(&subject_.job().connections, &ConnectionWatch::updated, this, &PasswordRow::refresh);
        connect(&Passwords::instance(), &Passwords::placeChanged, this, &PasswordRow::refresh);
        refresh();
    }

private:
    void refresh() {
        const auto& server = subject_.job().connections.statusOf(subject_.name()).server;
        if (const std::string key = server ? server->key : ""; std::exchange(key_, key) != key) {
            // It was meant for another server.
            field_->setText({});
        }
        if (server && !subject_.job().document.awaitsTrust()) {
            Passwords::instance().load(key_);
        }
        const Place place = Passwords::instance().placeOf(key_);
        const bool isHeld = place == Place::Saving || place == Place::Keychain || place == Place::Memory;
        field_->setEnabled(server.has_value());
        field_->setPlaceholderText(isHeld ? QString(8, u'●') : place == Place::Unknown ? QString() : tr("None stored"));
        forget_->setVisible(isHeld);
        note_->setText(server ? placeText(place) : tr("A password needs a server whose address is known."));
        note_->setVisible(!note_->text().isEmpty());
    }

    Subject subject_;
    QLineEdit* field_;
    QLabel* note_;
    QToolButton* forget_;
    std::string key_;
};

class ConnectionForm : public QWidget {
public:
    explicit ConnectionForm(Subject subject)
        : subject_(std::move(subject)), holder_(columnLayout()), outcome_(wrappedLabel()),
          test_(textButton(tr("Test"), "", [this] { subject_.job().connections.test(subject_.name()); })) {
        outcome_->setTextInteractionFlags(Qt::TextSelectableByMouse);
        auto* layout = columnLayout(this, 4, {0, 0, 0, 6});
        layout->addLayout(holder_);
        layout->addWidget(test_, 0, Qt::AlignLeft);
        layout->addWidget(outcome_);
        connect(&subject_.job().document, &JobDocument::changed, this, &ConnectionForm::followDriver);
        connect(&subject_.job().connections, &ConnectionWatch::updated, this, &ConnectionForm::showOutcome);
        followDriver();
        showOutcome();
    }

private:
    void followDriver() {
        if (std::exchange(specs_, &subject_.specs()) == &subject_.specs()) {
            return;
        }
        const bool hadFocus = isAncestorOf(window()->focusWidget());
        clearLayout(holder_);
        auto* form = new SettingForm(subject_);
        if (findSpec(*specs_, "user")) {
            form->addWidget(new PasswordRow(subject_));
        }
        holder_->addWidget(form);
        form->show();
        if (hadFocus) {
            form->reveal("driver");
        }
    }

    void showOutcome() {
        using State = ConnectionWatch::State;
        const auto& status = subject_.job().connections.statusOf(subject_.name());
        const bool isBarred = isServer(subject_.settings()) && subject_.job().document.awaitsTrust();
        test_->setEnabled(!isBarred);
        outcome_->setText(isBarred                         ? tr("Not contacted until you trust the job.")
                          : status.state == State::Trying  ? tr("Connecting…")
                          : status.state == State::Reached ? tr("Connected: %1").arg(toQt(status.message))
                                                           : toQt(status.message));
        outcome_->setHidden(outcome_->text().isEmpty());
        setLook(outcome_, status.state == State::Failed ? "error" : status.state == State::Reached ? "good" : "muted");
    }

    Subject subject_;
    QBoxLayout* holder_;
    QLabel* outcome_;
    QPushButton* test_;
    const SettingSpecs* specs_ = nullptr;
};

} // namespace

QWidget* makeConnectionForm(OpenJob& job, const std::string& connection) {
    return new ConnectionForm({job, Subject::Kind::Connection, connection});
}

} // namespace mw
