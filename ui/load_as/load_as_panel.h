// The top of a source's page: "Load as dimension" and "Load as Data Vault", and the few questions that they ask.
#pragma once

#include "ui/document/background_task.h"
#include "ui/load_as/load_builder.h"

#include <QWidget>

class QCheckBox;
class QLabel;
class QLineEdit;
class QListWidget;
class QMenu;
class QPushButton;

namespace mw {

class OpenJob;
class Picker;
struct KeyProposal;
struct Schema;

class LoadAsPanel : public QWidget {
    Q_OBJECT
public:
    LoadAsPanel(OpenJob& job, std::string source);

    /// The same two offers, for a context menu.
    void addOffersTo(QMenu& menu);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    static QString titleOf(LoadShape shape);
    void ask(LoadShape shape);
    void buildForm();
    void closeForm();
    const Schema* columns() const;
    void followColumns();
    void take(const KeyProposal& proposal);
    LoadOrder order() const;
    void showOutcome();
    void build();

    OpenJob& job_;
    std::string source_;
    LoadShape shape_ = LoadShape::Dimension;
    QWidget* offers_;
    /// It and its controls are made when they are first asked for.
    QWidget* form_ = nullptr;
    QLabel* title_ = nullptr;
    QListWidget* keys_ = nullptr;
    QLabel* reason_ = nullptr;
    QCheckBox* oneKey_ = nullptr;
    Picker* changedAt_ = nullptr;
    QLineEdit* subject_ = nullptr;
    Picker* connection_ = nullptr;
    QLabel* outcome_ = nullptr;
    QPushButton* build_ = nullptr;
    /// The columns and types that the form lists.
    std::vector<std::string> listed_;
    /// Empty until the rows have been read.
    std::function<std::string(const std::vector<std::string>&, bool)> describeKeys_;
    BackgroundTask proposing_;
};

} // namespace mw
