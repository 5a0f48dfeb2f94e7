// The inspector's page for a node: its name, its settings and the wires into it.
#pragma once

#include "ui/inspector/subject.h"

#include <QWidget>

class QBoxLayout;
class QLineEdit;

namespace mw {

class Picker;
class SettingForm;
struct Socket;

class NodePage : public QWidget {
public:
    NodePage(OpenJob& job, const Node& node, QWidget* parent);

    /// Gives the focus to a setting or an input, and returns what to scroll to.
    QWidget* reveal(const std::string& setting);

private:
    void addInputPicker(const Socket& socket);
    void rewire(std::size_t socket, const QString& wire);
    void moveUp(std::size_t socket);
    std::vector<Socket> sockets() const;
    void refresh();

    Subject subject_;
    QLineEdit* name_;
    SettingForm* form_;
    QBoxLayout* wires_ = nullptr;
    /// One for each socket.
    std::vector<Picker*> inputs_;
};

/// The top of a page: a tile, a name that is edited in place, and a line about it.
QLayout* pageHeading(const QIcon& tile, QLineEdit* name, const QString& about);

} // namespace mw
