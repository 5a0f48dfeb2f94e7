// The inspector's page for the job itself: its name, connections, parameters and environments.
#pragma once

#include <QWidget>

class QBoxLayout;
class QLabel;
class QLineEdit;

namespace mw {

class FaultList;
class FieldGrid;
class OpenJob;

/// What Inspector::reveal takes for them.
inline constexpr const char* environmentsSetting = "environments";

class JobPage : public QWidget {
public:
    JobPage(OpenJob& job, QWidget* parent);

    /// Gives the focus to the form of environments, and returns it.
    QWidget* revealEnvironments();

private:
    void refresh();
    void listConnections();
    QWidget* connectionCard(const std::string& name);
    void listQueries();
    void addQueryParameter();
    void editParameter(int row, int column, const QString& text);

    OpenJob& job_;
    QLineEdit* name_;
    FaultList* faults_;
    QBoxLayout* connections_;
    FieldGrid* parameters_;
    QLabel* refusal_;
    QBoxLayout* queries_;
    QWidget* environments_;
    std::vector<std::string> listed_;
    std::vector<std::string> listedQueries_;
};

} // namespace mw
