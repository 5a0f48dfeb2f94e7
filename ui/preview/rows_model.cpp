// The previewed rows of a port as a table.
#include "ui/preview/rows_model.h"

#include "core/base/text.h"
#include "ui/document/strings.h"
#include "ui/theme/controls.h"

namespace mw {

bool RowsModel::show(const std::shared_ptr<const PreviewRows>& rows, std::optional<Flag> filter) {
    const int size = rows ? static_cast<int>(rows->size(filter)) : 0;
    if (rows == rows_ && filter == filter_) {
        if (size > size_) {
            beginInsertRows({}, size_, size - 1);
            size_ = size;
            endInsertRows();
        }
        return false;
    }
    beginResetModel();
    rows_ = rows;
    filter_ = filter;
    size_ = size;
    lastRow_.reset();
    fields_.clear();
    const auto flagField = rows ? rows->schema().find(flagColumnName) : std::nullopt;
    flagFirst_ = flagField.has_value();
    for (std::size_t field = 0; rows && field < rows->schema().size(); ++field) {
        fields_.insert(field == flagField ? fields_.begin() : fields_.end(), field);
    }
    endResetModel();
    return true;
}

const PreviewRows::Row& RowsModel::row(int index) const {
    if (!lastRow_ || lastRow_->first != index) {
        lastRow_.emplace(index, rows_->row(index, filter_));
    }
    return lastRow_->second;
}

const PreviewRows::Cell& RowsModel::cell(const QModelIndex& index) const {
    return row(index.row()).cells[fields_[index.column()]];
}

std::optional<Flag> RowsModel::flag(const QModelIndex& index) const {
    return flagFirst_ && index.column() == 0 ? row(index.row()).flag : std::nullopt;
}

int RowsModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(fields_.size());
}

QVariant RowsModel::data(const QModelIndex& index, int role) const {
    if (role == Qt::DisplayRole && cell(index).text) {
        return toQt(*cell(index).text);
    }
    if (role == Qt::ToolTipRole) {
        constexpr int longestTip = 2000;
        const auto spelt = [](const std::optional<std::string>& text) {
            return text ? '"' + toQt(*text).left(longestTip) + '"' : tr("null");
        };
        const PreviewRows::Cell& value = cell(index);
        return plainTip(value.changed ? tr("Was %1\nNow %2").arg(spelt(value.old), spelt(value.text))
                                      : spelt(value.text));
    }
    return {};
}

QVariant RowsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation == Qt::Vertical) {
        return role == Qt::DisplayRole && section < size_ ? toQt(grouped(row(section).number)) : QVariant();
    }
    if (section >= columnCount()) {
        return {};
    }
    switch (role) {
    case Qt::DisplayRole:
        return toQt(field(section).name);
    case Qt::ToolTipRole:
        return plainTip(toQt(field(section).name + ": " + field(section).type.name()));
    case Qt::TextAlignmentRole:
        return static_cast<int>(Qt::AlignVCenter | (field(section).type.isNumber() ? Qt::AlignRight : Qt::AlignLeft));
    default:
        return {};
    }
}

} // namespace mw
