#include "core/job/job_file.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/job/json.h"

#include <QString>

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

/// Tells an editor where the JSON Schema is. That is often a relative path, so it belongs to the file, not to the job.
constexpr const char* schemaPart = "$schema";

class JobReader {
public:
    explicit JobReader(const std::string& fileName) : fileName_(fileName) {}

    Job read(const Setting& file) const {
        checkFormat(file["format"]);
        const std::vector<std::string> parts{"format", "name", "parameters", "connections", "nodes", "layout"};
        for (const auto& [name, value] : file.members()) {
            expect(name == schemaPart || std::ranges::find(parts, name) != parts.end(),
                   fmt::format("A job has no part {}. {}", quote(name), suggestion(name, parts)));
        }
        expect(!file.has(schemaPart) || file[schemaPart].isText(), quote(schemaPart) + " must be text.");
        expect(file["name"].isScalar(), "\"name\" must be text.");
        expect(file["nodes"].isList(), "\"nodes\" must be a list of the job's nodes.");
        expect(file["nodes"].items().size() <= limits::nodes,
               "A job can have " + counted(limits::nodes, "node") + " at most. Split it into several.");
        Job job{file["name"].text(), objectOrNone(file, "parameters"), objectOrNone(file, "connections")};
        for (const Setting& entry : file["nodes"].items()) {
            job.nodes.push_back(readNode(entry, job));
        }
        const Setting layout = objectOrNone(file, "layout");
        for (const auto& [id, place] : layout.members()) {
            if (Node* node = job.find(id)) {
                node->position = readPosition(id, place);
            }
        }
        return job;
    }

private:
    void expect(bool isRight, const std::string& message) const {
        if (!isRight) {
            failJob(fileName_ + ": " + message);
        }
    }

    void checkFormat(const Setting& format) const {
        expect(format.shape() == Setting::Shape::Number,
               fmt::format("This is not a job: it needs \"format\": {} at its top.", jobFormat));
        expect(format == Setting::integer(jobFormat),
               fmt::format("The job has format {}, and this version of Mapwright reads format {}. "
                           "Open it with a newer version.",
                           format.text(), jobFormat));
    }

    Setting objectOrNone(const Setting& file, const std::string& name) const {
        expect(file[name].isNull() || file[name].isObject(), quote(name) + " must be an object, in { }.");
        return Setting::object(file[name].members());
    }

    Node readNode(const Setting& entry, const Job& job) const {
        Node node{entry["id"].text(), entry["type"].text(), entry};
        expect(entry["id"].isText() && entry["type"].isText() && !node.id.empty(),
               fmt::format("Node {} in the list needs an \"id\" and a \"type\".", job.nodes.size() + 1));
        expect(node.id.find('.') == std::string::npos,
               fmt::format("The id {} has a dot, which in a wire stands before a port. Rename it.", quote(node.id)));
        expect(job.find(node.id) == nullptr, fmt::format("Two nodes have the id {}. Rename one.", quote(node.id)));
        node.settings.remove("id");
        node.settings.remove("type");
        return node;
    }

    Position readPosition(const std::string& id, const Setting& place) const {
        const auto isNumber = [](const Setting& item) { return item.shape() == Setting::Shape::Number; };
        expect(place.items().size() == 2 && std::ranges::all_of(place.items(), isNumber),
               fmt::format("The layout of {} must be two numbers, as in [0, 140].", quote(id)));
        const auto coordinate = [&](std::size_t axis) {
            constexpr double farthest = 1e6;
            return qRound(
                std::clamp(QString::fromStdString(place.items()[axis].text()).toDouble(), -farthest, farthest));
        };
        return {coordinate(0), coordinate(1)};
    }

    const std::string& fileName_;
};

/// The members in the order of their declaration, whatever the order of the edits that made them.
Setting inDeclaredOrder(const Node& node, const NodeTypes& types) {
    Setting entry = Setting::object({{"id", node.id}, {"type", node.type}});
    const auto copy = [&](const std::string& name) {
        if (node.settings.has(name) && !entry.has(name)) {
            entry.set(name, node.settings[name]);
        }
    };
    if (const NodeType* type = findType(types, node.type)) {
        std::ranges::for_each(type->inputs, copy, &InputSpec::name);
        std::ranges::for_each(type->settings, copy, &SettingSpec::name);
    }
    std::ranges::for_each(node.settings.members(), copy, &Setting::Member::first);
    return entry;
}

Setting fileOf(const Job& job, const NodeTypes& types) {
    Setting nodes = Setting::list();
    Setting layout = Setting::object();
    for (const Node& node : job.nodes) {
        nodes.append(inDeclaredOrder(node, types));
        if (node.position) {
            layout.set(node.id,
                       Setting::list({Setting::integer(node.position->x), Setting::integer(node.position->y)}));
        }
    }
    Setting file = Setting::object({{"format", Setting::integer(jobFormat)},
                                    {"name", job.name},
                                    {"parameters", job.parameters},
                                    {"connections", job.connections}});
    file.set("nodes", std::move(nodes));
    file.set("layout", std::move(layout));
    for (const char* optional : {"parameters", "connections", "layout"}) {
        if (file[optional].members().empty()) {
            file.remove(optional);
        }
    }
    return file;
}

Setting schemaNamedIn(const std::filesystem::path& path) {
    if (std::error_code missing; !std::filesystem::is_regular_file(path, missing)) {
        return {};
    }
    try {
        return parseJson(readSmallFile(path), path.string())[schemaPart];
    } catch (const Failure&) {
        // A file that is broken can still be saved over.
        return {};
    }
}

} // namespace

Job parseJob(std::string_view text, const std::string& fileName) {
    return JobReader(fileName).read(parseJson(text, fileName));
}

std::string printJob(const Job& job, const NodeTypes& types) {
    return layOutJson(fileOf(job, types));
}

Job loadJob(const std::filesystem::path& path) {
    return parseJob(readSmallFile(path), path.string());
}

void saveJob(const Job& job, const NodeTypes& types, const std::filesystem::path& path) {
    std::vector<Setting::Member> parts = fileOf(job, types).members();
    if (const Setting schema = schemaNamedIn(path); schema.isText()) {
        parts.emplace(parts.begin(), schemaPart, schema);
    }
    saveText(layOutJson(Setting::object(std::move(parts))), path);
}

} // namespace mw
