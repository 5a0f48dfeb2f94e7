// The editor of a list of named expressions: the list, and beneath it the one entry that is being written.
#include "core/base/text.h"
#include "ui/document/job_edits.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/inspector/editors.h"
#include "ui/inspector/expressions/expression_pane.h"
#include "ui/theme/controls.h"
#include "ui/theme/icons.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QShortcut>
#include <QTreeWidget>

namespace mw {
namespace {

constexpr int entriesInView = 6;
constexpr int rowPitch = 24;
constexpr int longestSummary = 200;

enum ListColumn { NameColumn, SourceColumn, RowsColumn };

class EntriesEditor : public SettingEditor {
public:
    EntriesEditor(const Subject& owner, const SettingSpec& declared)
        : SettingEditor(owner, declared, LabelPlace::Own), namesPorts_(!ExpressionPlace{&declared}.makesColumns()),
          list_(new QTreeWidget), name_(new QLineEdit), refusal_(wrappedLabel({}, "error")),
          pane_(new ExpressionPane(owner, declared, hint(), [this](const std::string& source) { setSource(source); })),
          detail_(new QWidget), about_(wrappedLabel(toQt(declared.help), "muted")) {
        auto* layout = columnLayout(this, 6);
        layout->addLayout(makeHeading());
        layout->addWidget(about_);
        layout->addWidget(list_);
        layout->addWidget(detail_);
        setUpList();
        setUpDetail();
        if (namesPorts_) {
            connect(&owner.job().preview, &LivePreview::updated, this, &EntriesEditor::showCounts);
        }
    }

    void refresh() override {
        const int count = static_cast<int>(value().items().size());
        // An undo goes to the entry that it changes.
        if (const auto changed = std::ranges::mismatch(value().items(), shown_.items()).in1;
            !isEditing_ && !shown_.isNull() && value() != shown_) {
            current_ = static_cast<int>(changed - value().items().begin());
            nameBefore_.reset();
            refusal_->hide();
        }
        shown_ = value();
        current_ = std::clamp(current_, 0, std::max(count - 1, 0));
        showList();
        if (count == 0 && (list_->hasFocus() || detail_->isAncestorOf(window()->focusWidget()))) {
            add_->setFocus();
        }
        list_->setVisible(count > 0);
        detail_->setVisible(count > 0);
        // If the setting is required, its fault says the same.
        about_->setVisible(count == 0 && !spec().required);
        setFocusProxy(count > 0 ? static_cast<QWidget*>(list_) : add_);
        up_->setEnabled(count > 1);
        down_->setEnabled(count > 1);
        remove_->setEnabled(count > 0);
        if (const QString name = toQt(nameAt(current_)); refusal_->isHidden() && name != name_->text()) {
            name_->setText(name);
        }
        pane_->refresh(count > 0 ? std::optional<std::size_t>(current_) : std::nullopt);
    }

    bool showsItself(const Fault& fault) const override { return fault.entry.has_value(); }

    void goTo(const Fault& fault) override {
        if (!fault.entry || *fault.entry >= value().items().size()) {
            return;
        }
        choose(static_cast<int>(*fault.entry));
        if (fault.span) {
            pane_->goTo(fault);
        } else {
            name_->setFocus(Qt::TabFocusReason);
        }
    }

private:
    bool takesTotals() const {
        return ExpressionPlace{&spec(), subject().name()}.isTotal(subject().job().document.job());
    }

    QString hint() const {
        if (namesPorts_) {
            return tr("A condition, such as amount > 100");
        }
        return takesTotals() ? tr("A total, such as sum(amount) or count(*)")
                             : tr("An expression, such as price * quantity");
    }

    QLayout* makeHeading() {
        const QString addition = takesTotals() ? tr("Add a total") : tr("Add a column");
        add_ = textButton(namesPorts_ ? tr("Add a route") : addition, "link", [this] { add(); });
        up_ = iconButton("arrow-up", tr("Move up"), [this] { move(-1); });
        down_ = iconButton("arrow-down", tr("Move down"), [this] { move(1); });
        remove_ = iconButton("trash", tr("Remove"), [this] { remove(); });
        auto* heading = rowLayout(nullptr, 2);
        heading->addWidget(plainLabel(toQt(spec().label), "strong"), 1);
        for (QWidget* button : std::initializer_list<QWidget*>{add_, up_, down_, remove_}) {
            // Taking the focus ends the typing, before the entries move.
            button->setFocusPolicy(Qt::StrongFocus);
            heading->addWidget(button);
        }
        return heading;
    }

    void setUpList() {
        list_->setObjectName("grid");
        list_->setColumnCount(namesPorts_ ? 3 : 2);
        list_->setHeaderHidden(true);
        list_->setRootIsDecorated(false);
        list_->setUniformRowHeights(true);
        list_->setIconSize({12, 12});
        list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        list_->header()->setStretchLastSection(false);
        list_->header()->resizeSection(NameColumn, 104);
        list_->header()->setSectionResizeMode(SourceColumn, QHeaderView::Stretch);
        list_->setColumnWidth(RowsColumn, rowPitch);
        adopt(list_);
        connect(list_, &QTreeWidget::currentItemChanged, this, [this] { choose(list_->currentIndex().row()); });
        const auto onKey = [this](const QKeySequence& keys, const std::function<void()>& act) {
            new QShortcut(keys, list_, list_, act, Qt::WidgetShortcut);
        };
        onKey(Qt::ALT | Qt::Key_Up, [this] { move(-1); });
        onKey(Qt::ALT | Qt::Key_Down, [this] { move(1); });
        onKey(Qt::Key_Delete, [this] { remove(); });
        onKey(Qt::Key_Insert, [this] { add(); });
        onKey(Qt::Key_F2, [this] { name_->setFocus(Qt::TabFocusReason); });
        onKey(Qt::Key_Return, [this] { pane_->box()->setFocus(); });
    }

    void setUpDetail() {
        const auto name = [this](QWidget* control, const std::string& part, const QString& label) {
            control->setProperty("setting", toQt(spec().name + '.' + part));
            control->setAccessibleName(label);
            typeIntoDocument(control, subject().job().document);
        };
        const QString label = namesPorts_ ? tr("Port") : tr("Name");
        name(name_, spec().members.first, label);
        name(pane_->box(), spec().members.second, namesPorts_ ? tr("Condition") : tr("Expression"));
        auto* row = rowLayout(nullptr, 8);
        row->addWidget(plainLabel(label));
        row->addWidget(name_, 1);
        auto* layout = columnLayout(detail_, 6);
        layout->addLayout(row);
        layout->addWidget(refusal_);
        layout->addWidget(pane_);
        refusal_->hide();
        connect(name_, &QLineEdit::textEdited, this, [this](const QString& text) { typeName(text.toStdString()); });
        whenEditingEnds(name_, [this] { endNaming(); });
        connect(name_, &QLineEdit::returnPressed, pane_->box(), qOverload<>(&QWidget::setFocus));
    }

    std::string nameAt(int index) const {
        return index < std::ssize(value().items()) ? value().items()[index][spec().members.first].text() : "";
    }

    void showList() {
        const QSignalBlocker notChosen(list_);
        const auto& entries = value().items();
        const int count = static_cast<int>(entries.size());
        while (list_->topLevelItemCount() > count) {
            delete list_->topLevelItem(list_->topLevelItemCount() - 1);
        }
        std::map<std::size_t, QString> faults;
        for (const Fault& fault : subject().faults()) {
            if (fault.entry && fault.setting == spec().name) {
                faults.try_emplace(*fault.entry, toQt(fault.message));
            }
        }
        for (int index = 0; index < count; ++index) {
            QTreeWidgetItem* item = index < list_->topLevelItemCount() ? list_->topLevelItem(index) : newItem();
            const QString name = toQt(nameAt(index));
            const QString source = toQt(entries[index][spec().members.second].text()).left(longestSummary).simplified();
            const bool isFaulty = faults.contains(index);
            item->setText(NameColumn, name);
            item->setText(SourceColumn, source);
            item->setToolTip(NameColumn, plainTip(isFaulty ? faults[index] : name));
            item->setToolTip(SourceColumn, plainTip(source));
            if (item->icon(NameColumn).isNull() == isFaulty) {
                item->setIcon(NameColumn, isFaulty ? themedIcon("exclamation-circle-fill", &Colors::error) : QIcon());
            }
        }
        list_->setFixedHeight(std::min(count, entriesInView) * rowPitch + 2);
        if (list_->currentIndex().row() != current_) {
            list_->setCurrentItem(list_->topLevelItem(current_));
        }
        if (namesPorts_) {
            showCounts();
        }
    }

    QTreeWidgetItem* newItem() {
        auto* item = new QTreeWidgetItem(list_);
        item->setSizeHint(NameColumn, {0, rowPitch});
        item->setTextAlignment(RowsColumn, Qt::AlignRight | Qt::AlignVCenter);
        return item;
    }

    void showCounts() {
        const Report& report = subject().job().preview.report();
        const bool whole = isWhole(report, subject().job().document.job(), subject().name());
        QString longest;
        for (int index = 0; index < list_->topLevelItemCount(); ++index) {
            const PortReport* port = findPort(report, {subject().name(), nameAt(index)});
            const QString count = port != nullptr ? countText(port->rows, whole) + ' ' : "";
            list_->topLevelItem(index)->setText(RowsColumn, count);
            longest = count.size() > longest.size() ? count : longest;
        }
        // Sizing to the contents would measure every row again for each one that changes.
        if (!longest.isEmpty()) {
            list_->setColumnWidth(RowsColumn, list_->fontMetrics().horizontalAdvance(longest + "00"));
        }
    }

    void choose(int index) {
        if (index < 0) {
            return;
        }
        current_ = index;
        subject().job().document.endGesture();
        refresh();
        previewRoute();
    }

    void previewRoute() {
        if (namesPorts_ && !nameAt(current_).empty()) {
            subject().job().preview.setPort(Wire{subject().name(), nameAt(current_)});
        }
    }

    /// One undo step. `after` is for what has to change with the list.
    void write(const std::vector<Setting>& entries, const std::string& gesture = {},
               const std::function<void(Job&)>& after = {}) {
        const QScopedValueRollback editing(isEditing_, true);
        subject().job().document.edit(
            tr("Change %1").arg(toQt(spec().label)),
            [&](Job& job) {
                subject().change(job, {{spec().name, entries.empty() ? Setting() : Setting::list(entries)}});
                if (after) {
                    after(job);
                }
            },
            gesture.empty() ? "" : subject().name() + '.' + gesture);
    }

    void setMember(const std::string& member, const std::string& text, const std::function<void(Job&)>& after = {}) {
        if (std::vector<Setting> entries = value().items(); current_ < std::ssize(entries)) {
            entries[current_].set(member, text);
            write(entries, member, after);
        }
    }

    void setSource(const std::string& source) { setMember(spec().members.second, source); }

    void rename(const std::string& name) {
        const Wire port{subject().name(), nameAt(current_)};
        setMember(spec().members.first, name, [&](Job& job) { followPort(job, port, name); });
        previewRoute();
    }

    /// A port takes its wires through each name that is typed, so it must never share one with another port.
    void typeName(const std::string& name) {
        if (!nameBefore_) {
            nameBefore_ = nameAt(current_);
        }
        QString refusal;
        const Job& job = subject().job().document.job();
        if (namesPorts_ && trimmed(name).empty()) {
            refusal = tr("A route needs a name.");
        } else if (namesPorts_ && name != nameAt(current_) && hasPort(*job.find(subject().name()), name)) {
            refusal = tr("There is a port %1 already. Give the route another name.").arg(toQt(quote(name)));
        }
        refusal_->setText(refusal);
        refusal_->setHidden(refusal.isEmpty());
        if (refusal.isEmpty()) {
            rename(name);
        }
    }

    void endNaming() {
        if (const auto before = std::exchange(nameBefore_, {}); before && !refusal_->isHidden()) {
            refusal_->hide();
            rename(*before);
            refresh();
        }
    }

    void add() {
        std::vector<Setting> entries = value().items();
        // A name that the input has would replace that column.
        Setting taken;
        for (const std::string& column : subject().columns(spec().from)) {
            taken.set(nameKey(column), "");
        }
        for (int index = 0; index < std::ssize(entries); ++index) {
            taken.set(nameKey(nameAt(index)), "");
        }
        current_ = static_cast<int>(entries.size());
        entries.push_back(Setting::object(
            {{spec().members.first, freeName(taken, namesPorts_ ? "route" : "column")}, {spec().members.second, ""}}));
        write(entries);
        previewRoute();
        name_->setFocus();
        name_->selectAll();
    }

    void move(int by) {
        std::vector<Setting> entries = value().items();
        if (const int to = current_ + by; to >= 0 && to < std::ssize(entries)) {
            std::swap(entries[std::exchange(current_, to)], entries[to]);
            write(entries);
        }
    }

    void remove() {
        if (std::vector<Setting> entries = value().items(); !entries.empty()) {
            const Wire port{subject().name(), nameAt(current_)};
            entries.erase(entries.begin() + current_);
            write(entries, {}, [&](Job& job) { followPort(job, port, {}); });
            previewRoute();
        }
    }

    bool namesPorts_;
    QTreeWidget* list_;
    QLineEdit* name_;
    QLabel* refusal_;
    ExpressionPane* pane_;
    QWidget* detail_;
    QLabel* about_;
    QPushButton* add_ = nullptr;
    QToolButton* up_ = nullptr;
    QToolButton* down_ = nullptr;
    QToolButton* remove_ = nullptr;
    int current_ = 0;
    Setting shown_;
    bool isEditing_ = false;
    /// To go back to, if the field is left with a name that is refused.
    std::optional<std::string> nameBefore_;
};

} // namespace

SettingEditor* makeEntriesEditor(const Subject& subject, const SettingSpec& spec) {
    return new EntriesEditor(subject, spec);
}

} // namespace mw
