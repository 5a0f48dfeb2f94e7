#include "core/engine/port_cache.h"

#include "core/engine/plan.h"
#include "core/engine/session.h"
#include "core/job/json.h"

#include <QCryptographicHash>

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

/// The node's settings and its connection's, with the value of each parameter that they may name.
std::string meaningOf(const Node& node, const Job& job, const std::map<std::string, std::string>& parameters) {
    Setting settings = node.settings;
    settings.remove("label");
    settings.remove("notes");
    const std::string text =
        node.id + node.type + printJson(settings) + (settings.has("connection") ? printJson(job.connections) : "");
    std::string values;
    for (const auto& [name, value] : parameters) {
        if (name == runTimeName || text.find(name) != std::string::npos) {
            values += fmt::format("\n{} {} {}{}", name, value.size(), value, printJson(job.parameters[name]));
        }
    }
    return text + values;
}

} // namespace

std::vector<PortCache::Entry> PortCache::describe(const Plan& plan, Session& session) {
    const Job& job = session.request().job;
    const auto parameters = session.parameters().known();
    std::vector<Entry> entries;
    for (const PlanNode& node : plan.nodes) {
        std::string text = meaningOf(*job.find(node.id), job, parameters) + node.mark.value_or("");
        for (const PortRef input : node.inputs) {
            text += fmt::format("\n{} {}", entries[input.node].fingerprint, input.port);
        }
        for (const std::filesystem::path& file : node.files) {
            std::error_code ignored;
            text += fmt::format("\n{} {} {}", file.string(), std::filesystem::file_size(file, ignored),
                                std::filesystem::last_write_time(file, ignored).time_since_epoch().count());
        }
        // Another program may have changed a table's columns.
        for (const Field& field : node.table ? node.table->schema().fields : std::vector<Field>()) {
            text += '\n' + field.name + ' ' + field.type.name();
        }
        Entry& entry = entries.emplace_back();
        entry.fingerprint = QCryptographicHash::hash(QByteArrayView(text), QCryptographicHash::Sha256).toStdString();
        for (const PlanPort& port : node.ports) {
            entry.wiring += port.isWired ? '1' : '0';
        }
    }
    return entries;
}

std::optional<PortCache::Entry> PortCache::find(const std::string& node, const std::string& fingerprint) const {
    const std::scoped_lock lock(mutex_);
    const auto entry = entries_.find(node);
    return entry != entries_.end() && entry->second.fingerprint == fingerprint ? std::optional(entry->second)
                                                                               : std::nullopt;
}

void PortCache::keep(Entry entry) {
    const std::scoped_lock lock(mutex_);
    Entry& kept = entries_[entry.report.id];
    if (kept.fingerprint == entry.fingerprint) {
        entry.rows.merge(kept.rows);
    }
    kept = std::move(entry);
    kept.age = ++clock_;
    std::vector<Entry*> newestFirst;
    for (auto& [id, each] : entries_) {
        newestFirst.push_back(&each);
    }
    std::ranges::sort(newestFirst, std::greater(), &Entry::age);
    std::size_t bytes = 0;
    for (Entry* each : newestFirst) {
        std::erase_if(each->rows, [&](const auto& port) { return (bytes += port.second.bytes) > mostBytes; });
    }
}

void PortCache::clear() {
    const std::scoped_lock lock(mutex_);
    entries_.clear();
}

} // namespace mw
