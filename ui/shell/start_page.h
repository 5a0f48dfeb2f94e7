// The first page: a new job, the examples and the recent jobs.
#pragma once

#include <QScrollArea>

class QBoxLayout;

namespace mw {

struct Example;

class StartPage : public QScrollArea {
    Q_OBJECT
public:
    StartPage();

Q_SIGNALS:
    void newWanted();
    void openWanted();
    void exampleChosen(const mw::Example& example);
    void recentChosen(const QString& file);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* exampleCard(const Example& example);

    QBoxLayout* recent_;
};

} // namespace mw
