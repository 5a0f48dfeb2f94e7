// The form of a node or a connection, made from the declarations of its settings.
#pragma once

#include "ui/inspector/subject.h"

#include <QWidget>

#include <map>

class QAbstractButton;
class QBoxLayout;
class QLabel;

namespace mw {

class FaultList;
class SettingEditor;

class SettingForm : public QWidget {
    Q_OBJECT
public:
    /// The settings that `sentence` names in braces are shown in it. Those in `elsewhere` are left out.
    explicit SettingForm(Subject subject, const std::string& sentence = {},
                         const std::vector<std::string>& elsewhere = {}, QWidget* parent = nullptr);

    /// Beneath the settings that are always in view.
    void addWidget(QWidget* widget);
    /// The body of a folded section, which is added last if the form has none of that title.
    QBoxLayout* section(const std::string& title);
    void unfold(const std::string& title);
    /// Unfolds the setting and gives it the focus. Returns its row, or null if the form has no such setting.
    QWidget* reveal(const std::string& setting);

private:
    struct Row {
        QWidget* widget = nullptr;
        std::map<std::string, SettingEditor*> editors;
        FaultList* faults = nullptr;
        std::string group;
        /// A folded setting gets its editor only when it is first unfolded, in this layout.
        std::pair<const SettingSpec*, QBoxLayout*> unbuilt;
    };
    struct Section {
        QAbstractButton* toggle = nullptr;
        QWidget* body = nullptr;
    };

    bool isShown(const std::string& setting) const;
    Row& addRow(const std::string& group, QLayout* content);
    void addSetting(const SettingSpec& spec);
    void build(Row& row);
    void addSentence(const std::string& sentence, const std::string& group);
    void refresh();

    Subject subject_;
    QBoxLayout* main_;
    FaultList* otherFaults_;
    std::vector<Row> rows_;
    std::map<std::string, Section> sections_;
};

/// For the left of a row; all are of one width.
QLabel* formLabel(const QString& text);
QBoxLayout* formRow(const QString& label, QWidget* field);

} // namespace mw
