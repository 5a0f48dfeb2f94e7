// Carries downstream each edit that renames a column.
#include "ui/columns/column_renames.h"

#include "core/base/text.h"
#include "core/nodes/node_types.h"
#include "ui/canvas/tidy_layout.h"
#include "ui/document/job_edits.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"

#include <future>
#include <ranges>

namespace mw {
namespace {

/// Which made column has another name, if that is all that differs among them.
std::optional<std::size_t> renamedPlace(const std::vector<MadeColumn>& before, std::vector<MadeColumn> after) {
    const auto [was, is] = std::ranges::mismatch(before, after);
    if (before.size() != after.size() || was == before.end()) {
        return std::nullopt;
    }
    is->name = was->name;
    return before == after ? std::optional(static_cast<std::size_t>(was - before.begin())) : std::nullopt;
}

/// After the node that feeds it, with what lies downstream moved aside.
void placeSpliced(Job& job, Node& select) {
    const Position feeder = job.find(select.wires("input").front().node)->position.value_or(Position{});
    for (const std::string& id : downstreamOf(job, select.id)) {
        if (auto& position = job.find(id)->position) {
            position->x += columnPitch;
        }
    }
    select.position = freePlace(job, {feeder.x + columnPitch, feeder.y});
}

} // namespace

ColumnRenames::ColumnRenames(OpenJob& job) : QObject(&job), job_(job) {}

ColumnRenames& ColumnRenames::of(OpenJob& job) {
    auto* made = job.findChild<ColumnRenames*>();
    return made != nullptr ? *made : *new ColumnRenames(job);
}

std::shared_ptr<const Outline> ColumnRenames::currentOutline() const {
    if (job_.check.isCurrent()) {
        return job_.check.outline();
    }
    // Stale columns could pin the wrong ones. If fresh ones take too long, the rename says what it could not know.
    constexpr std::chrono::milliseconds patience(30);
    if (job_.check.took() > 3 * patience) {
        return std::make_shared<Outline>();
    }
    const auto promise = std::make_shared<std::promise<Outline>>();
    std::future<Outline> fresh = promise->get_future();
    BackgroundTask task;
    task.start([promise, request = job_.document.request()](const TaskLine& line) mutable {
        request.stop = line.stop;
        try {
            promise->set_value(check(request));
        } catch (const Stopped&) {
            promise->set_value({});
        }
    });
    return std::make_shared<Outline>(fresh.wait_for(patience) == std::future_status::ready ? fresh.get() : Outline());
}

void ColumnRenames::replaceNode(Job& job, const Node& edited) {
    const NodeType& type = typeOf(edited);
    const std::vector<MadeColumn> made = madeColumns(edited, type);
    const auto place = renamedPlace(madeColumns(*job.find(edited.id), type), made);
    if (!place) {
        *job.find(edited.id) = edited;
        return;
    }
    if (!typing_ || typing_->node != edited.id || typing_->place != *place || typing_->after != job) {
        typing_ = Typing{job, currentOutline(), edited.id, *place};
    } else {
        job = typing_->before;
    }
    const MadeColumn column = madeColumns(*job.find(edited.id), type)[*place];
    const RenameContext context{nodeTypes(), outlinesIn(*typing_->outline), job_.document.folder()};
    const std::string& name = made[*place].name;
    const RenameNotes notes =
        name == column.name ? RenameNotes() : renameMadeColumn(job, context, edited.id, column, name);
    // A setting that was cleared stays out, and one that was emptied stays empty.
    if (const std::string& setting = column.spec->name; !edited.settings.has(setting)) {
        job.find(edited.id)->settings.remove(setting);
    } else if (name.empty() && edited.settings[setting].isScalar()) {
        job.find(edited.id)->settings.set(setting, edited.settings[setting]);
    }
    finish(job, typing_->before.nodes.size(), notes);
    typing_->after = job;
}

void ColumnRenames::rename(const PortColumn& column, const std::string& name) {
    if (!job_.check.isCurrent()) {
        failJob("The job is still being checked. Try again in a moment.");
    }
    const RenameContext context{
        nodeTypes(), [this](const std::string& id) -> const NodeOutline& { return job_.check.outlineOf(id); },
        job_.document.folder()};
    job_.document.edit(tr("Rename column"), [&](Job& job) {
        finish(job, job_.document.job().nodes.size(), renameColumn(job, context, column, name));
    });
}

void ColumnRenames::finish(Job& job, std::size_t nodesBefore, const RenameNotes& notes) {
    const auto spliced = std::span(job.nodes).subspan(nodesBefore);
    for (Node& select : spliced) {
        // Out of the way of those that are placed before it.
        constexpr int aside = -900'000;
        select.position = {aside, aside};
    }
    for (Node& select : spliced | std::views::reverse) {
        placeSpliced(job, select);
    }
    Q_EMIT noted(toQt(joined(notes, "\n")));
}

} // namespace mw
