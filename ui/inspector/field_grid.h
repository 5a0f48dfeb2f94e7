// A small table of names and values that is edited in place, and as tall as its rows.
#pragma once

#include <QTableWidget>

#include <optional>

namespace mw {

class FieldGrid : public QTableWidget {
    Q_OBJECT
public:
    struct Cell {
        QString text;
        bool editable = false;
        /// Shown faintly while there is no text.
        QString hint;
        /// Offered while editing.
        QStringList choices;
        /// Nothing but one of the choices can be given.
        bool isClosed = false;
        std::optional<bool> ticked;

        bool operator==(const Cell&) const = default;
    };
    using Rows = std::vector<std::vector<Cell>>;

    explicit FieldGrid(const QStringList& headings);

    void setRows(Rows rows);
    const Cell& cell(int row, int column) const { return rows_[row][column]; }

Q_SIGNALS:
    void edited(int row, int column, const QString& text);
    void toggled(int row);

protected:
    /// Enter in a list ends the edit at once, and Qt's own ending comes after that. These pass over the second.
    void commitData(QWidget* editor) override;
    void closeEditor(QWidget* editor, QAbstractItemDelegate::EndEditHint hint) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    bool isOpen(const QWidget* editor) const;

    Rows rows_;
};

} // namespace mw
