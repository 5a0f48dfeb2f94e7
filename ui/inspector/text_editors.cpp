// The editors of settings that are typed: names, numbers, paths and notes.
#include "core/job/parameters.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/inspector/editors.h"
#include "ui/theme/controls.h"

#include <QFileDialog>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace mw {
namespace {

/// What is not of the setting's kind is kept as text, for the check to explain.
Setting readSetting(const QString& text, SettingKind kind) {
    if (text.isEmpty()) {
        return {};
    }
    if (kind == SettingKind::TextList) {
        Setting list = Setting::list();
        for (const QString& line : text.split('\n', Qt::SkipEmptyParts)) {
            list.append(line.toStdString());
        }
        return list;
    }
    bool isWhole = false;
    const qint64 number = text.toLongLong(&isWhole);
    const bool wantsNumber = kind == SettingKind::Count || kind == SettingKind::Limit;
    return wantsNumber && isWhole ? Setting::integer(number) : Setting(text.toStdString());
}

QString spellSetting(const Setting& value) {
    QStringList lines;
    for (const Setting& item : value.items()) {
        lines.append(toQt(item.text()));
    }
    return value.isList() ? lines.join('\n') : toQt(value.text());
}

QPlainTextEdit* textBox(int lines) {
    auto* box = new QPlainTextEdit;
    box->setTabChangesFocus(true);
    box->setFixedHeight(box->fontMetrics().lineSpacing() * lines + 16);
    return box;
}

/// Unlike toPlainText, keeps a no-break space, which may be part of a value.
QString textOf(const QPlainTextEdit& box) {
    return box.document()->toRawText().replace(QChar::ParagraphSeparator, '\n').replace(QChar::LineSeparator, '\n');
}

void showText(QPlainTextEdit& box, const QString& text) {
    const QSignalBlocker notTyped(box);
    box.setPlainText(text);
}

class LineEditor : public SettingEditor {
public:
    LineEditor(const Subject& owner, const SettingSpec& declared)
        : SettingEditor(owner, declared, LabelPlace::Beside), field_(new QLineEdit),
          refusal_(wrappedLabel(passwordRefusal(), "error")) {
        auto* layout = rowLayout(nullptr, 2);
        auto* lines = columnLayout(this, 4);
        lines->addLayout(layout);
        lines->addWidget(refusal_);
        refusal_->hide();
        layout->addWidget(field_);
        adopt(field_);
        if (waitsForEnd()) {
            whenEditingEnds(field_, [this] { finish(); });
        } else {
            connect(field_, &QLineEdit::textEdited, this,
                    [this](const QString& text) { subject().set(spec(), readSetting(text, spec().kind), true); });
        }
        // A source's first file is looked into however it is named. Retyping a path leaves settled types alone.
        if (spec().kind == SettingKind::InputFile && value().isNull()) {
            whenEditingEnds(field_, [this] {
                if (field_->isModified()) {
                    field_->setModified(false);
                    subject().job().document.proposals().start(subject().name());
                }
            });
        }
        if (spec().kind == SettingKind::InputFile || spec().kind == SettingKind::OutputFile) {
            layout->addWidget(iconButton("folder2-open", tr("Choose a file"), [this] { browse(); }));
        }
    }

    void refresh() override {
        if (!(waitsForEnd() && field_->isModified()) && readSetting(field_->text(), spec().kind) != value()) {
            field_->setText(spellSetting(value()));
        }
        field_->setPlaceholderText(spellSetting(implied()));
    }

private:
    /// Half a host's name is the name of another host.
    bool waitsForEnd() const { return subject().kind() == Subject::Kind::Connection; }

    void finish() {
        if (!field_->isModified()) {
            return;
        }
        const QString text = field_->text().trimmed();
        field_->setModified(false);
        refusal_->setVisible(holdsPassword(text.toStdString()));
        if (refusal_->isHidden()) {
            subject().set(spec(), readSetting(text, spec().kind));
        }
        refresh();
    }

    void browse() {
        JobDocument& document = subject().job().document;
        const QString start = fromPath(document.folder() / value().text());
        const QString title = toQt(spec().label);
        QString kinds;
        for (const Choice& kind : spec().choices) {
            kinds += QString("%1 (%2);;").arg(toQt(kind.label), toQt(kind.value));
        }
        kinds += tr("All files (*)");
        const QString file =
            spec().kind == SettingKind::InputFile
                ? QFileDialog::getOpenFileName(this, title, start, kinds)
                : QFileDialog::getSaveFileName(this, title, start, kinds, nullptr, QFileDialog::DontConfirmOverwrite);
        if (!file.isEmpty()) {
            setWhatIsRead(document.pathTo(toPath(file)));
        }
    }

    QLineEdit* field_;
    QLabel* refusal_;
};

class LinesEditor : public SettingEditor {
public:
    LinesEditor(const Subject& owner, const SettingSpec& declared)
        : SettingEditor(owner, declared, LabelPlace::Above),
          box_(textBox(declared.kind == SettingKind::TextList ? 3 : 5)) {
        columnLayout(this)->addWidget(box_);
        adopt(box_);
        box_->setPlaceholderText(spec().kind == SettingKind::TextList ? tr("One on each line") : toQt(spec().help));
        connect(box_, &QPlainTextEdit::textChanged, this, [this] { subject().set(spec(), typedValue(), true); });
    }

    void refresh() override {
        if (typedValue() != value()) {
            showText(*box_, spellSetting(value()));
        }
    }

private:
    Setting typedValue() const { return readSetting(textOf(*box_), spec().kind); }

    QPlainTextEdit* box_;
};

} // namespace

SettingEditor* makeLineEditor(const Subject& subject, const SettingSpec& spec) {
    return new LineEditor(subject, spec);
}

SettingEditor* makeLinesEditor(const Subject& subject, const SettingSpec& spec) {
    return new LinesEditor(subject, spec);
}

} // namespace mw
