#include "core/exports/job_copy.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/exports/job_paths.h"
#include "core/files/file_pattern.h"
#include "core/job/environment.h"
#include "core/job/job_file.h"
#include "core/job/parameters.h"

#include <QTemporaryDir>

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>
#include <set>

namespace mw {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t smallBytes = 10 * limits::megabyte;

/// What stands in its place is no valid SQL, so that a load never runs without the statement unnoticed.
Setting withoutPasswords(const Setting& value, const std::string& place, Omissions& omissions) {
    if (value.isText() && holdsPassword(value.text())) {
        omissions.push_back(place + " holds a password, so it was left out. Fill it in before the job is run.");
        return "(left out)";
    }
    std::vector<Setting> items = value.items();
    for (Setting& item : items) {
        item = withoutPasswords(item, place, omissions);
    }
    std::vector<Setting::Member> members = value.members();
    for (auto& [name, member] : members) {
        member = withoutPasswords(member, joined({place, name}), omissions);
    }
    return value.isList() ? Setting::list(items) : value.isObject() ? Setting::object(members) : value;
}

Setting withoutPasswordMembers(Setting object, const std::string& place, Omissions& omissions) {
    for (const auto& [name, value] : std::vector(object.members())) {
        if (namesPassword(name) && value.isScalar()) {
            omissions.push_back(fmt::format("{} {} is a password, so it was left out.", place, quote(name)));
            object.remove(name);
        }
    }
    return object;
}

Job withoutPasswords(Job job, const NodeTypes& types, Omissions& omissions) {
    job.parameters =
        withoutPasswords(withoutPasswordMembers(job.parameters, "The parameter", omissions), "Parameters", omissions);
    for (const auto& [name, settings] : std::vector(job.connections.members())) {
        const std::string place = "Connection " + quote(name);
        job.connections.set(
            name, withoutPasswords(withoutPasswordMembers(settings, place + ":", omissions), place, omissions));
    }
    for (Node& node : job.nodes) {
        const NodeType* type = findType(types, node.type);
        node.settings = withoutPasswordMembers(node.settings, quote(node.id) + ":", omissions);
        for (const auto& [name, value] : std::vector(node.settings.members())) {
            // An expression may well compare a column that is called password.
            const SettingSpec* spec = type != nullptr ? findSpec(type->settings, name) : nullptr;
            if (spec == nullptr || (spec->kind != SettingKind::Expression && spec->kind != SettingKind::Expressions)) {
                node.settings.set(name, withoutPasswords(value, quote(node.id) + ", " + name, omissions));
            }
        }
    }
    return job;
}

/// A copy of the file alone would lack what is still in its log, or catch a load halfway.
void copyDatabase(const fs::path& from, const fs::path& to) {
    constexpr int patienceMs = 15'000;
    sqlite3* opened = nullptr;
    sqlite3_open_v2(from.c_str(), &opened, SQLITE_OPEN_READONLY, nullptr);
    const std::unique_ptr<sqlite3, int (*)(sqlite3*)> database(opened, sqlite3_close);
    sqlite3_busy_timeout(opened, patienceMs);
    const std::unique_ptr<char, void (*)(void*)> sql(sqlite3_mprintf("VACUUM INTO %Q", to.c_str()), sqlite3_free);
    if (sqlite3_exec(opened, sql.get(), nullptr, nullptr, nullptr) != SQLITE_OK) {
        throw Failure(fmt::format("Cannot copy the database {}: {}.", quote(from.string()), sqlite3_errmsg(opened)));
    }
}

class FolderFiller {
public:
    FolderFiller(const Request& request, fs::path folder, Omissions& omissions)
        : request_(request), folder_(std::move(folder)), omissions_(omissions),
          parameters_(request.job.parameters, request.parameters, refuseQuery, faults_) {
        if (hasError(faults_)) {
            throw Failure(faults_.front());
        }
        taken_.insert(fileStemOf(request) + jobSuffix);
    }

    std::string respell(const PathUse& use) {
        throwIfStopped(request_.stop);
        if (use.isOfConnection && use.isWritten) {
            return database(use);
        }
        if (use.isOfConnection) {
            omissions_.push_back(
                fmt::format("{} was left out, since certificates and keys are not handed on.", quote(use.path)));
            return use.path.starts_with("${") ? use.path : original(use.path).string();
        }
        if (!use.isWritten) {
            return input(use);
        }
        const std::string name = fs::path(use.path).filename().string();
        return freeName(fs::path(resolved(name)).has_parent_path() ? original(use.path).filename().string() : name);
    }

private:
    static Parameter refuseQuery(const Setting& /*declared*/) {
        failJob("A path takes a parameter that comes from a query. Give that a value for the export.");
    }

    std::string resolved(const std::string& path) const { return parameters_.substitute(path); }
    fs::path original(const std::string& path) const { return fs::absolute(request_.folder / resolved(path)); }

    std::string freeName(const std::string& wanted) {
        std::string name = wanted;
        for (int number = 2; !taken_.insert(name).second; ++number) {
            name = std::to_string(number) + '-' + wanted;
        }
        return name;
    }

    std::string database(const PathUse& use) {
        const fs::path file = fs::weakly_canonical(original(use.path));
        const auto [copy, isFirst] = databases_.try_emplace(file);
        if (!isFirst) {
            return copy->second;
        }
        copy->second = freeName(file.filename().string());
        if (fs::exists(file) && fs::file_size(file) <= smallBytes) {
            copyDatabase(file, folder_ / copy->second);
        } else if (fs::exists(file)) {
            omissions_.push_back(fmt::format("The database {} was left out, since it is over 10 MB. Copy it into the "
                                             "folder as {}, or the job starts with an empty one.",
                                             quote(use.path), quote(copy->second)));
        }
        return copy->second;
    }

    /// Each source gets a folder of its own, so that no pattern finds another's files.
    std::string input(const PathUse& use) {
        const std::string path = resolved(use.path);
        const FilePattern pattern(request_.folder, path);
        std::vector<InputFile> files;
        try {
            files = pattern.files({});
        } catch (const Failure& failure) {
            omissions_.push_back(fmt::format("{} was left out. {}", quote(path), failure.what()));
            return original(use.path).string();
        }
        std::uintmax_t bytes = 0;
        for (const InputFile& file : files) {
            bytes += static_cast<std::uintmax_t>(file.size);
        }
        const std::string name = path.substr(path.rfind('/', path.find('*')) + 1);
        if (bytes > smallBytes || std::ranges::count(fs::path(name), "..") > 0) {
            omissions_.push_back(
                fmt::format("{} was left out, since {}. The job reads it where it is now.", quote(path),
                            bytes > smallBytes ? "it is over 10 MB" : "its pattern leaves its folder"));
            return original(use.path).string();
        }
        const fs::path home = freeName(Job().freeId(use.owner));
        for (const InputFile& file : files) {
            const fs::path copy = folder_ / home / pattern.shortName(file);
            fs::create_directories(copy.parent_path());
            fs::copy_file(file.path, copy);
        }
        // A parameter in the file's name goes on working, if its default still names that file.
        const std::string spelt = fs::path(use.path).filename().string();
        const bool isOverridden = std::ranges::any_of(request_.parameters, [&](const auto& given) {
            return spelt.find("${" + given.first + '}') != std::string::npos;
        });
        const bool staysOpen =
            !isOverridden && spelt.find("${run_time}") == std::string::npos && resolved(spelt) == name;
        if (path != use.path) {
            omissions_.push_back(
                fmt::format("{} is {} now; the files for other values were left out.", quote(use.path), quote(path)));
        }
        return (home / (staysOpen ? spelt : name)).string();
    }

    const Request& request_;
    fs::path folder_;
    Omissions& omissions_;
    std::vector<Fault> faults_;
    Parameters parameters_;
    std::set<std::string> taken_;
    std::map<fs::path, std::string> databases_;
};

void fillFolder(const Request& request, const fs::path& folder, Omissions& omissions) {
    Job job = request.job;
    FolderFiller filler(request, folder, omissions);
    respellPaths(job, [&](const PathUse& use) { return filler.respell(use); });
    for (const auto& [name, settings] : job.connections.members()) {
        if (settings["driver"] != "sqlite") {
            omissions.push_back(fmt::format(
                "{} is a server, so its data was left out. The copy reads and writes that same server.", quote(name)));
        }
    }
    if (const auto names = listEnvironments(request.folder); !names.empty()) {
        omissions.push_back(
            fmt::format("The environments ({}) were left out, since they belong to this site.", joined(names)));
    }
    saveJob(withoutPasswords(job, *request.types, omissions), *request.types,
            folder / (fileStemOf(request) + jobSuffix));
}

} // namespace

std::string fileStemOf(const Request& request) {
    const std::string name = request.jobFile.filename().string();
    if (name.empty()) {
        return Job().freeId(request.job.name.empty() ? "job" : request.job.name);
    }
    return name.ends_with(jobSuffix) ? name.substr(0, name.rfind(jobSuffix)) : request.jobFile.stem().string();
}

Omissions exportJobFile(const Request& request, const fs::path& file) {
    Omissions omissions;
    const Job job = withoutPasswords(request.job, *request.types, omissions);
    saveJob(rebased(job, request.folder, fs::absolute(file).parent_path()), *request.types, file);
    return omissions;
}

Omissions exportJobFolder(const Request& request, const fs::path& folder) {
    try {
        const fs::path place = (fs::weakly_canonical(fs::absolute(folder)) / "").parent_path();
        if (fs::exists(place) && (!fs::is_directory(place) || !fs::is_empty(place))) {
            failJob(quote(folder.string()) + " is there already. Name a new or empty folder.");
        }
        fs::create_directories(place.parent_path());
        const QTemporaryDir scratch(QString::fromStdString((place.parent_path() / ".mapwright-XXXXXX").string()));
        if (!scratch.isValid()) {
            throw Failure(fmt::format("Cannot make {}: {}. Choose another place.", quote(folder.string()),
                                      scratch.errorString().toStdString()));
        }
        const fs::path filled = fs::path(scratch.path().toStdString()) / "job";
        fs::create_directory(filled);
        Omissions omissions;
        fillFolder(request, filled, omissions);
        // This fails if anything has come into the folder meanwhile.
        fs::rename(filled, place);
        return omissions;
    } catch (const fs::filesystem_error& error) {
        throw Failure(fmt::format("Cannot export to {}: {} ({}).", quote(folder.string()), error.code().message(),
                                  error.path1().string()));
    }
}

} // namespace mw
