// Builds the nodes that load a source as a dimension or as a Data Vault.
#include "ui/load_as/load_builder.h"

#include "core/base/text.h"
#include "core/nodes/node_types.h"
#include "core/values/flag.h"
#include "ui/canvas/tidy_layout.h"
#include "ui/document/job_edits.h"
#include "ui/document/strings.h"

#include <QRegularExpression>

namespace mw {
namespace {

std::string plainName(const std::string& text) {
    static const QRegularExpression gap(R"([^\p{L}\p{N}]+|(?<=\p{Ll})(?=\p{Lu}))");
    return toQt(text).replace(gap, " ").toLower().trimmed().replace(' ', '_').toStdString();
}

/// "customer" of "Customer ID". Empty of "id".
std::string thingOf(const std::string& key) {
    static const QRegularExpression ending("(^|_)(id|key|code|no|nr|number)$");
    return toQt(plainName(key)).remove(ending).toStdString();
}

Setting listOf(const std::vector<std::string>& names) {
    return Setting::list({names.begin(), names.end()});
}

class Builder {
public:
    Builder(Job& job, const LoadOrder& order)
        : job_(job), order_(order), subject_(plainName(order.subject)), last_(order.source),
          connection_(order.connection) {
        if (connection_.empty()) {
            connection_ = ensureConnection(job, "dw", sqliteConnection("warehouse.sqlite"));
        }
        for (const std::string& column : order.columns) {
            taken_.set(nameKey(column), "");
            if (std::ranges::count(order.keys, column) == 0 && column != order.changedAt &&
                !sameName(column, flagColumnName)) {
                described_.push_back(column);
            }
        }
    }

    std::string dimension() {
        Setting settings = Setting::object({{"keys", listOf(order_.keys)},
                                            {"history", listOf(described_)},
                                            {"surrogate_key", newColumn(subject_ + "_key")},
                                            {"first_from", "1900-01-01"},
                                            {"current_flag", newColumn("is_current")}});
        if (!order_.changedAt.empty()) {
            settings.set("effective", order_.changedAt);
            taken_.remove(std::ranges::count(order_.keys, order_.changedAt) > 0 ? "" : nameKey(order_.changedAt));
        }
        for (const char* usual : {"valid_from", "valid_to", "first_seen", "last_seen"}) {
            if (const std::string name = newColumn(usual); name != usual) {
                settings.set(usual, name);
            }
        }
        if (order_.changedAt.empty()) {
            // No change can come late, and it would be rewritten in every row on every run.
            settings.set("last_seen", {});
        }
        add("dimension_target", "dim_" + subject_, settings);
        return last_;
    }

    std::string vault() {
        const std::string loadColumn = sameName(order_.changedAt, "load_dttm") ? "load_dttm" : newColumn("load_dttm");
        loadTime_ = order_.changedAt.empty() ? Setting::object({{"to", loadColumn}})
                                             : Setting::object({{"from", order_.changedAt}, {"to", loadColumn}});
        recordSource_ =
            Setting::object({{"value", job_.find(order_.source)->label()}, {"to", newColumn("record_source")}});
        std::vector<std::string> parents;
        if (order_.keys.size() == 1 || order_.isOneKey) {
            parents = {addKeyed("hub_target", "hub_", subject_, order_.keys)};
        } else {
            std::vector<std::string> things;
            for (const std::string& key : order_.keys) {
                things.push_back(thingOf(key).empty() ? subject_ : thingOf(key));
                parents.push_back(addKeyed("hub_target", "hub_", things.back(), {key}));
            }
            // Under the name of one of its hubs, a link could not be told from it.
            if (std::ranges::count(things, subject_) > 0) {
                subject_ = joined(things, "_");
            }
            parents = {addKeyed("link_target", "link_", subject_, parents)};
        }
        if (!described_.empty()) {
            Setting settings = stamped(parents);
            settings.set("columns", listOf(described_));
            if (const std::string name = newColumn("last_seen"); name != "last_seen") {
                settings.set("last_seen", name);
            }
            add("satellite_target", "sat_" + subject_, settings);
        }
        return last_;
    }

private:
    std::string newColumn(const std::string& wanted) {
        std::string name = freeName(taken_, wanted);
        taken_.set(name, "");
        return name;
    }

    Setting stamped(const std::vector<std::string>& keys) const {
        return Setting::object({{"keys", listOf(keys)}, {"load_time", loadTime_}, {"record_source", recordSource_}});
    }

    /// Returns the column of its hash key.
    std::string addKeyed(const char* type, const char* prefix, const std::string& thing,
                         const std::vector<std::string>& keys) {
        std::string key = newColumn(thing + "_hk");
        Setting settings = stamped(keys);
        settings.set("key", key);
        settings.set("hash", "exact");
        add(type, prefix + thing, settings);
        return key;
    }

    void add(const char* type, const std::string& wantedTable, Setting settings) {
        Setting tables;
        for (const Node& node : job_.nodes) {
            tables.set(
                nameKey(node.settings["connection"] == Setting(connection_) ? node.settings["table"].text() : ""), "");
        }
        const std::string table = freeName(tables, wantedTable);
        settings.set("input", last_);
        settings.set("connection", connection_);
        settings.set("table", table);
        // In lines of three, counting the source, so that a vault with a link can be read on a small screen.
        constexpr int perLine = 3;
        constexpr int linePitch = 180;
        const Position first = job_.find(order_.source)->position.value_or(Position{});
        ++added_;
        const Position place{first.x + added_ % perLine * columnPitch, first.y + added_ / perLine * linePitch};
        last_ = addNode(job_, {table, type, settings, freePlace(job_, place)});
    }

    Job& job_;
    const LoadOrder& order_;
    std::string subject_;
    std::string last_;
    std::string connection_;
    /// By the keys of their names, the columns that there are.
    Setting taken_;
    std::vector<std::string> described_;
    Setting loadTime_;
    Setting recordSource_;
    int added_ = 0;
};

} // namespace

std::string buildLoad(Job& job, const LoadOrder& order) {
    Builder builder(job, order);
    return order.shape == LoadShape::Dimension ? builder.dimension() : builder.vault();
}

std::string proposeSubject(const Node& source, const std::vector<std::string>& keys) {
    // A day or a number in the file's name is no part of what its rows are of.
    static const QRegularExpression varying(R"(\$\{[^}]*\}|\..*|(?<!\p{L})\d+)");
    const QString table = toQt(source.settings["table"].text()).section('.', -1);
    const QString file = toQt(source.settings["path"].text()).section('/', -1).remove(varying);
    for (const std::string& name :
         {plainName((table + file).toStdString()), keys.empty() ? "" : thingOf(keys.front())}) {
        if (!name.empty()) {
            return name;
        }
    }
    return "item";
}

std::string proposeConnection(const Job& job) {
    for (const Node& node : job.nodes) {
        if (const std::string& name = node.settings["connection"].text();
            writesTable(node, nodeTypes()) && job.connections.has(name)) {
            return name;
        }
    }
    const std::set<std::string> read = connectionsInUse(job);
    const auto& all = job.connections.members();
    const auto unused =
        std::ranges::find_if(all, [&](const auto& connection) { return !read.contains(connection.first); });
    return unused == all.end() ? "" : unused->first;
}

} // namespace mw
