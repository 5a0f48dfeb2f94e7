// The previewed rows of a port as a table.
#include "ui/preview/rows_model.h"

#include "core/base/text.h"
#include "ui/document/strings.h"
#include "ui/theme/controls.h"
#include "ui/theme/icons.h"

namespace mw {

namespace {

/// A view's work grows with the rows that it is told of at once.
constexpr int rowsAtOnce = 400'000;

} // namespace

RowsModel::RowsModel(QObject* parent) : QAbstractTableModel(parent) {
    growth_.setSingleShot(true);
    connect(&growth_, &QTimer::timeout, this, &RowsModel::grow);
}

bool RowsModel::show(const RowList& list, Side side) {
    const bool isOther = list != list_ || side != side_;
    if (isOther) {
        beginResetModel();
        list_ = list;
        side_ = side;
        size_ = 0;
        lastRow_.reset();
        fields_ = list.rows ? listedColumns(*list.rows) : std::vector<std::size_t>();
        endResetModel();
    }
    if (size_ < rowsAtOnce || !growth_.isActive()) {
        grow();
    }
    return isOther;
}

void RowsModel::grow() {
    constexpr int pauseMs = 20;
    reach(size_ + rowsAtOnce);
    if (size_ < fullSize()) {
        growth_.start(pauseMs);
    }
}

void RowsModel::reach(int index) {
    if (const int size = std::min(index + 1, fullSize()); size > size_) {
        beginInsertRows({}, size_, size - 1);
        size_ = size;
        endInsertRows();
    }
}

const PreviewRows::Row& RowsModel::row(int index) const {
    if (!lastRow_ || lastRow_->first != index) {
        lastRow_.emplace(index, list_.row(index));
    }
    return lastRow_->second;
}

bool RowsModel::isAbsent(int index) const {
    return side_ != Side::Both && row(index).flag == (side_ == Side::Before ? Flag::Insert : Flag::Delete);
}

QVariant RowsModel::badge(int column) const {
    const std::string& name = field(column).name;
    if (const auto& sort = list_.query.sort; sort && sort->column == name) {
        return themedIcon(sort->isDescending ? "arrow-down" : "arrow-up", &Colors::accent);
    }
    return std::ranges::count(list_.query.filters, name, &ColumnFilter::column) > 0
               ? themedIcon("funnel", &Colors::accent)
               : QVariant();
}

const PreviewRows::Cell& RowsModel::cell(const QModelIndex& index) const {
    return row(index.row()).cells[fields_[index.column()]];
}

std::optional<Flag> RowsModel::flag(const QModelIndex& index) const {
    return fields_[index.column()] == list_.rows->flagColumn() ? row(index.row()).flag : std::nullopt;
}

int RowsModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(fields_.size());
}

QVariant RowsModel::data(const QModelIndex& index, int role) const {
    if ((role != Qt::DisplayRole && role != Qt::ToolTipRole) || (isAbsent(index.row()) && !flag(index))) {
        return {};
    }
    const PreviewRows::Cell& value = cell(index);
    if (role == Qt::DisplayRole) {
        const auto& text = side_ == Side::Before && value.changed ? value.old : value.text;
        return text ? toQt(*text) : QVariant();
    }
    constexpr int longestTip = 2000;
    const auto spelt = [](const std::optional<std::string>& text) {
        return text ? '"' + toQt(*text).left(longestTip) + '"' : tr("null");
    };
    return plainTip(value.changed ? tr("Was %1\nNow %2").arg(spelt(value.old), spelt(value.text)) : spelt(value.text));
}

QVariant RowsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation == Qt::Vertical) {
        return role == Qt::DisplayRole && section < size_ ? toQt(grouped(list_.number(section))) : QVariant();
    }
    if (section >= columnCount()) {
        return {};
    }
    switch (role) {
    case Qt::DisplayRole:
        return toQt(field(section).name);
    case Qt::DecorationRole:
        return badge(section);
    case Qt::ToolTipRole:
        return plainTip(toQt(field(section).name + ": " + field(section).type.name()) +
                        tr("\nClick to sort. Right-click to filter."));
    case Qt::TextAlignmentRole:
        return static_cast<int>(Qt::AlignVCenter | (field(section).type.isNumber() ? Qt::AlignRight : Qt::AlignLeft));
    default:
        return {};
    }
}

} // namespace mw
