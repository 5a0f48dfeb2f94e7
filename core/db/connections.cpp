#include "core/db/connections.h"

#include "core/base/text.h"
#include "core/db/drivers.h"
#include "core/db/sqlite/sqlite_database.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {

Connections::Connections(Setting declared, std::filesystem::path folder, const Parameters& parameters,
                         Patience patience)
    : declared_(std::move(declared)), folder_(std::move(folder)), parameters_(parameters),
      patience_(std::move(patience)) {}

std::vector<Fault> Connections::faults() const {
    std::vector<Fault> faults;
    for (const auto& [name, settings] : declared_.members()) {
        for (const Fault& fault : validateSettings(settings, connectionSettings())) {
            faults.push_back({fault.kind, fault.message, {}, fmt::format("connection {}, {}", name, fault.setting)});
        }
    }
    return faults;
}

std::filesystem::path Connections::fileOf(const Setting& settings) const {
    std::error_code ignored;
    const std::filesystem::path given = folder_ / parameters_.substitute(settings["database"].text());
    const std::filesystem::path resolved = std::filesystem::weakly_canonical(given, ignored);
    return resolved.empty() ? given : resolved;
}

bool Connections::isDatabase(const std::filesystem::path& file) const {
    return std::ranges::any_of(declared_.members(), [&](const Setting::Member& connection) {
        return connection.second["driver"] == "sqlite" && fileOf(connection.second) == file;
    });
}

Connections::Entry& Connections::operator[](const std::string& name) {
    if (!declared_.has(name)) {
        std::vector<std::string> names;
        for (const auto& [known, settings] : declared_.members()) {
            names.push_back(known);
        }
        failJob(fmt::format("The job has no connection {}. {}", quote(name),
                            names.empty() ? "Add it to the job's connections." : suggestion(name, names)),
                "connection");
    }
    const Setting& settings = declared_[name];
    if (!validateSettings(settings, connectionSettings()).empty()) {
        failJob(fmt::format("The connection {} has faults. Correct them first.", quote(name)), "connection");
    }
    const std::filesystem::path path = fileOf(settings);
    Entry& entry = open_[path.string()];
    if (!entry.database) {
        const auto timeout = std::stoll(settingOr(settings, *findSpec(connectionSettings(), "lock_timeout")).text());
        entry = {path.string(), openSqlite(path, std::chrono::seconds(timeout), patience_)};
    }
    return entry;
}

void Connections::claim(const std::multimap<std::string, std::string>& tables) {
    std::map<std::string, std::vector<std::string>> byIdentity;
    for (const auto& [connection, table] : tables) {
        byIdentity[(*this)[connection].identity].push_back(table);
    }
    for (const auto& [identity, names] : byIdentity) {
        open_[identity].database->claim(names);
        open_[identity].isClaimed = true;
    }
}

void Connections::closeReaders() {
    std::erase_if(open_, [](const auto& entry) { return !entry.second.isClaimed; });
}

} // namespace mw
