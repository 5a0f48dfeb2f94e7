// Reads a file that a source has just been given, off the UI thread, and writes what it calls for into the job.
#include "ui/document/file_proposals.h"

#include "ui/document/job_document.h"
#include "ui/document/job_edits.h"

namespace mw {
namespace {

std::vector<Setting::Member> proposalFor(const Node& node, const std::string& file, const std::stop_token& stop) {
    try {
        return typeOf(node).propose(file, node.settings, stop);
    } catch (const std::exception&) {
        // The check reports a file that cannot be read.
        return {};
    }
}

/// What the analyst has set since `asked` stays.
void apply(Job& job, const Node& asked, std::vector<Setting::Member> edits) {
    Node* node = job.find(asked.id);
    if (node != nullptr && node->type == asked.type && node->settings["path"] == asked.settings["path"]) {
        std::erase_if(edits,
                      [&](const auto& edit) { return node->settings[edit.first] != asked.settings[edit.first]; });
        changeSettings(node->settings, typeOf(asked).settings, edits);
    }
}

} // namespace

void FileProposals::start(const std::string& id) {
    const Node* node = document_.job().find(id);
    if (node == nullptr || typeOf(*node).propose == nullptr) {
        return;
    }
    const std::string file = (document_.folder() / node->settings["path"].text()).string();
    tasks_[id].start([this, asked = *node, file, step = document_.latestStep()](const TaskLine& line) {
        line.post([this, asked, step, edits = proposalFor(asked, file, line.stop)] {
            tasks_.erase(asked.id);
            document_.amend(step, [&](Job& job) { apply(job, asked, edits); });
        });
    });
}

} // namespace mw
