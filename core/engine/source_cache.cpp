#include "core/engine/source_cache.h"

#include <QDateTime>

namespace mw {

std::string SourceCache::now() {
    return QDateTime::currentDateTimeUtc().toString(Qt::ISODateWithMs).toStdString();
}

std::shared_ptr<const Spool> SourceCache::latest(const std::string& node) const {
    const std::scoped_lock lock(mutex_);
    const auto entry = entries_.find(node);
    return entry != entries_.end() ? entry->second.second.rows : nullptr;
}

void SourceCache::clear() {
    ports_.clear();
    const std::scoped_lock lock(mutex_);
    entries_.clear();
}

void SourceCache::setRowCap(std::optional<std::int64_t> rows) {
    const std::scoped_lock lock(mutex_);
    rowCap_ = rows;
    ports_.clear();
    std::erase_if(entries_, [](const auto& entry) { return entry.second.second.capped; });
}

std::optional<std::int64_t> SourceCache::rowCap() const {
    const std::scoped_lock lock(mutex_);
    return rowCap_;
}

std::optional<SourceCache::Entry> SourceCache::find(const std::string& node, const std::string& what) const {
    const std::scoped_lock lock(mutex_);
    const auto entry = entries_.find(node);
    return entry != entries_.end() && entry->second.first == what ? std::optional(entry->second.second) : std::nullopt;
}

void SourceCache::keep(const std::string& node, const std::string& what, Entry entry) {
    const std::scoped_lock lock(mutex_);
    entries_[node] = {what, std::move(entry)};
}

} // namespace mw
