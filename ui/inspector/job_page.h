// The inspector's page for the job itself: its name, connections and parameters.
#pragma once

#include <QWidget>

class QBoxLayout;
class QLineEdit;

namespace mw {

class FaultList;
class FieldGrid;
class OpenJob;

class JobPage : public QWidget {
public:
    explicit JobPage(OpenJob& job);

private:
    void refresh();
    void listConnections();
    QWidget* connectionCard(const std::string& name);
    void editParameter(int row, int column, const QString& text);

    OpenJob& job_;
    QLineEdit* name_;
    FaultList* faults_;
    QBoxLayout* connections_;
    FieldGrid* parameters_;
    std::vector<std::string> listed_;
};

} // namespace mw
