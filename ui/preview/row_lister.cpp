// Works out which of a preview's rows are listed.
#include "ui/preview/row_lister.h"

#include "core/base/fault.h"
#include "ui/document/strings.h"

#include <numeric>

namespace mw {

std::size_t RowList::size() const {
    return positions ? positions->size() : rows ? rows->size(query.flag) : 0;
}

PreviewRows::Row RowList::row(std::size_t index) const {
    return positions ? rows->row((*positions)[index]) : rows->row(index, query.flag);
}

std::int64_t RowList::number(std::size_t index) const {
    return 1 + static_cast<std::int64_t>(positions ? (*positions)[index] : rows->position(index, query.flag));
}

std::optional<std::size_t> RowList::indexOf(std::int64_t number) const {
    std::size_t first = 0;
    if (positions) {
        first = std::ranges::find(*positions, number - 1) - positions->begin();
    } else {
        for (std::size_t end = size(); first < end;) {
            const std::size_t middle = std::midpoint(first, end);
            std::tie(first, end) =
                this->number(middle) < number ? std::pair(middle + 1, end) : std::pair(first, middle);
        }
    }
    return first < size() && this->number(first) == number ? std::optional(first) : std::nullopt;
}

void RowLister::want(const std::shared_ptr<const PreviewRows>& rows, bool areComing, RowQuery query) {
    if (rows) {
        query.keepTo(rows->schema());
    }
    const RowList wanted{rows, std::move(query)};
    const bool scans = rows && wanted.query.needsScan();
    if (wanted == wanted_ && (!scans || areComing || rows->size() == scannedRows_)) {
        return;
    }
    wanted_ = wanted;
    fault_.clear();
    isWorking_ = scans;
    if (!scans) {
        task_.cancel();
        list_ = wanted;
        return;
    }
    scannedRows_ = rows->size();
    task_.start([this, list = wanted](const TaskLine& line) mutable {
        QString fault;
        try {
            list.positions = std::make_shared<LargeArray<RowNumber>>(answer(*list.rows, list.query, line.stop));
        } catch (const std::exception& error) {
            list.positions = std::make_shared<LargeArray<RowNumber>>();
            fault = toQt(error.what());
        }
        line.post([this, list, fault] {
            list_ = list;
            fault_ = fault;
            isWorking_ = false;
            Q_EMIT answered();
        });
    });
}

} // namespace mw
