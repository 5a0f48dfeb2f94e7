// The editors of settings that name one column of the node's own table, which may be yet to be made.
#include "core/engine/check.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/inspector/editors.h"
#include "ui/inspector/mapping_settings.h"
#include "ui/inspector/setting_form.h"
#include "ui/theme/controls.h"

#include <QLineEdit>

namespace mw {
namespace {

/// Stands for the one option of a list that is no column. No name can be this.
constexpr const char* special = "\n";

void addColumns(Picker::Options& options, const std::vector<std::string>& names) {
    for (const std::string& name : names) {
        options.emplace_back(toQt(name), toQt(name));
    }
}

/// Has a field that offers the table's columns, and takes any other name that is typed.
class TableColumnEditor : public SettingEditor {
public:
    TableColumnEditor(const Subject& owner, const SettingSpec& declared)
        : SettingEditor(owner, declared, LabelPlace::Own), column_(new Picker) {
        columnLayout(this, 4);
        column_->setEditable(true);
        // Completion would turn the name of a new column into that of an old one.
        column_->setCompleter(nullptr);
        connect(column_->lineEdit(), &QLineEdit::textEdited, this,
                [this](const QString& text) { setColumn(text.toStdString(), true); });
        connect(column_, &QComboBox::activated, this, [this] {
            setColumn(column_->value().toStdString(), false);
            refresh();
        });
    }

protected:
    virtual void setColumn(const std::string& name, bool typed) = 0;
    Picker* column() const { return column_; }

    void showColumn(Picker::Options options, const std::string& name, const QString& unset) const {
        addColumns(options, tableColumns(subject()));
        column_->offer(options, toQt(name));
        column_->lineEdit()->setPlaceholderText(unset);
    }

    void addMain(QWidget* control) {
        static_cast<QBoxLayout*>(layout())->addLayout(formRow(toQt(spec().label), control));
        adopt(control);
    }

    /// A further row, which the caller shows when it has a meaning.
    QWidget* addPart(const QString& part, const QString& label, QWidget* control) {
        control->setProperty("setting", toQt(spec().name) + '.' + part);
        control->setAccessibleName(toQt(spec().label) + ": " + label);
        typeIntoDocument(control, subject().job().document);
        QLabel* caption = formLabel(label);
        caption->setIndent(12);
        setLook(caption, "muted");
        auto* row = new QWidget;
        auto* line = rowLayout(row, 2);
        line->addWidget(caption);
        line->addWidget(control, 1);
        layout()->addWidget(row);
        return row;
    }

    static void showConstant(QLineEdit& field, const Setting& constant) {
        if (const QString text = toQt(constant.text()); text != field.text()) {
            field.setText(text);
        }
    }

private:
    Picker* column_;
};

/// Where the node works a column out for itself, leaving the setting out does not turn it off. An empty name does.
class OwnColumnEditor : public TableColumnEditor {
public:
    OwnColumnEditor(const Subject& owner, const SettingSpec& declared) : TableColumnEditor(owner, declared) {
        addMain(column());
    }

    void refresh() override {
        const bool mayBeUnset = !spec().required && spec().fallback.isNull();
        const bool isOff = mayBeUnset && subject().settings().has(spec().name) && value().text().empty();
        // A fault elsewhere hides what is implied for a while.
        isAutomatic_ |= isOff || subject().outline().implied.has(spec().name);
        const QString usual = toQt(implied().text());
        if (isAutomatic_) {
            showColumn({{tr("(automatic)"), ""}, {tr("(off)"), special}}, value().text(),
                       isOff ? tr("Off") : tr("Automatic: %1").arg(usual.isEmpty() ? tr("none") : usual));
        } else if (mayBeUnset) {
            showColumn({{tr("(none)"), ""}}, value().text(), tr("None"));
        } else {
            showColumn({}, value().text(), usual.isEmpty() ? tr("Name a column") : usual);
        }
    }

private:
    void setColumn(const std::string& name, bool typed) override {
        subject().set(spec(), name.empty() ? Setting() : Setting(name == special ? "" : name), typed);
    }

    bool isAutomatic_ = false;
};

class FlagColumnEditor : public TableColumnEditor {
public:
    FlagColumnEditor(const Subject& owner, const SettingSpec& declared)
        : TableColumnEditor(owner, declared), spelling_(new Picker), true_(new QLineEdit), false_(new QLineEdit) {
        addMain(column());
        spellingRow_ = addPart("spelling", tr("Holds"), spelling_);
        wordRows_ = {addPart("true", tr("For true"), true_), addPart("false", tr("For false"), false_)};
        connect(spelling_, &QComboBox::activated, this, [this](int index) {
            wantsOther_ = index == std::ssize(usualSpellings());
            if (!wantsOther_) {
                words_ = usualSpellings()[index];
                setColumn(columnName(), false);
            }
            refresh();
        });
        for (QLineEdit* field : {true_, false_}) {
            connect(field, &QLineEdit::textEdited, this, [this] {
                wantsOther_ = true;
                words_ = {readConstant(true_->text()), readConstant(false_->text())};
                setColumn(columnName(), true);
            });
        }
    }

    void refresh() override {
        const auto& usual = usualSpellings();
        // The spelling outlasts a name that is cleared to be typed again.
        if (!value().isNull()) {
            words_ = value().isObject() ? Words(value()["true"], value()["false"]) : usual.front();
        }
        const auto place = wantsOther_ ? usual.end() : std::ranges::find(usual, words_);
        Picker::Options options;
        for (const auto& [yes, no] : usual) {
            options.emplace_back(toQt(yes.text() + " / " + no.text()), QString::number(options.size()));
        }
        options.emplace_back(tr("Other"), QString::number(options.size()));
        showColumn({{tr("(none)"), ""}}, columnName(), tr("None"));
        spelling_->offer(options, QString::number(place - usual.begin()));
        showConstant(*true_, words_.first);
        showConstant(*false_, words_.second);
        spellingRow_->setVisible(!value().isNull());
        for (QWidget* row : wordRows_) {
            row->setVisible(!value().isNull() && place == usual.end());
        }
    }

private:
    using Words = std::pair<Setting, Setting>;

    static const std::vector<Words>& usualSpellings() {
        static const std::vector<Words> spellings{
            {Setting::boolean(true), Setting::boolean(false)}, {"Y", "N"}, {Setting::integer(1), Setting::integer(0)}};
        return spellings;
    }

    std::string columnName() const { return (value().isObject() ? value()["column"] : value()).text(); }

    void setColumn(const std::string& name, bool typed) override {
        const Setting spelt = Setting::object({{"column", name}, {"true", words_.first}, {"false", words_.second}});
        subject().set(spec(),
                      name.empty()                         ? Setting()
                      : words_ == usualSpellings().front() ? Setting(name)
                                                           : spelt,
                      typed);
    }

    Picker* spelling_;
    QLineEdit* true_;
    QLineEdit* false_;
    QWidget* spellingRow_ = nullptr;
    std::vector<QWidget*> wordRows_;
    Words words_ = usualSpellings().front();
    bool wantsOther_ = false;
};

/// A pair with neither `from` nor a constant is the time of the run, where the default is such a pair, and else none.
class PairEditor : public TableColumnEditor {
public:
    PairEditor(const Subject& owner, const SettingSpec& declared)
        : TableColumnEditor(owner, declared), source_(new Picker), constant_(new QLineEdit) {
        addMain(source_);
        constantRow_ = addPart("value", tr("Value"), constant_);
        columnRow_ = addPart("to", tr("Stored in"), column());
        connect(source_, &QComboBox::activated, this, &PairEditor::setSource);
        connect(constant_, &QLineEdit::textEdited, this,
                [this](const QString& text) { write({.to = pair().to, .constant = readConstant(text)}, true); });
    }

    void refresh() override {
        const Pair shown = pair();
        Picker::Options options{{takesRunTime() ? tr("The time of the run") : tr("None"), ""},
                                {tr("A constant"), special}};
        addColumns(options, subject().columns(spec().from));
        source_->offer(options, shown.constant ? special : toQt(shown.from));
        showConstant(*constant_, shown.constant.value_or(Setting()));
        showColumn({}, shown.to, tr("Name a column"));
        constantRow_->setVisible(shown.constant.has_value());
        columnRow_->setVisible(takesRunTime() || !value().isNull());
    }

private:
    bool takesRunTime() const { return spec().fallback.has("to"); }

    Pair pair() const {
        const Setting& given = settingOr(subject().settings(), spec());
        const std::vector<Pair> pairs = readPairs(Setting::list({given}));
        return pairs.empty() ? Pair{.to = given["to"].text()} : pairs.front();
    }

    void setSource() {
        const Pair old = pair();
        Pair changed{source_->value().toStdString(), old.to.empty() ? spec().name : old.to};
        const std::vector<std::string> columns = tableColumns(subject());
        if (changed.from == special) {
            changed = {.to = changed.to, .constant = old.constant.value_or("")};
        } else if (const auto namesake = findName(columns, changed.from); namesake && !findName(columns, changed.to)) {
            changed.to = columns[*namesake];
        }
        write(changed, false);
    }

    void setColumn(const std::string& name, bool typed) override {
        Pair changed = pair();
        changed.to = name;
        write(changed, typed);
    }

    void write(const Pair& changed, bool typed) const {
        Setting given;
        if (changed.constant || !changed.from.empty()) {
            given = writePairs({changed}).items().front();
        } else if (takesRunTime()) {
            given = Setting::object({{"to", changed.to}});
        }
        subject().set(spec(), given == spec().fallback ? Setting() : given, typed);
    }

    Picker* source_;
    QLineEdit* constant_;
    QWidget* constantRow_ = nullptr;
    QWidget* columnRow_ = nullptr;
};

} // namespace

SettingEditor* makeOwnColumnEditor(const Subject& subject, const SettingSpec& spec) {
    return new OwnColumnEditor(subject, spec);
}

SettingEditor* makeFlagColumnEditor(const Subject& subject, const SettingSpec& spec) {
    return new FlagColumnEditor(subject, spec);
}

SettingEditor* makePairEditor(const Subject& subject, const SettingSpec& spec) {
    return new PairEditor(subject, spec);
}

} // namespace mw
