// The panel beside the canvas: the settings of the current node, or else of the job.
#pragma once

#include <QScrollArea>

namespace mw {

class OpenJob;
struct Fault;

class Inspector : public QScrollArea {
    Q_OBJECT
public:
    explicit Inspector(OpenJob& job);

    /// Goes to a setting of the current node, or to the top of the page if it has none of that name.
    void reveal(const std::string& setting = {});
    /// Goes to its setting, and there to its entry and place.
    void goTo(const Fault& fault);

protected:
    /// Goes by the layout, since Qt's own chain has controls in the order in which they were made.
    bool focusNextPrevChild(bool next) override;

private:
    void showPage();

    OpenJob& job_;
    QLayout* holder_;
    QWidget* page_ = nullptr;
};

} // namespace mw
