// Places nodes so that rows flow from left to right.
#include "ui/canvas/tidy_layout.h"

#include "ui/canvas/node_card.h"
#include "ui/document/job_edits.h"

#include <map>

namespace mw {
namespace {

constexpr int rowGap = 34;

int heightOf(const std::vector<Link>& links, const Node& node) {
    return static_cast<int>(NodeCard::of(links, node).box().height());
}

/// Each node stands right of all that feed it, and a source just left of the first that it feeds.
std::map<std::string, int> columnsOf(const Job& job, const std::vector<Link>& links) {
    std::map<std::string, int> columns;
    const auto last = static_cast<int>(job.nodes.size()) - 1;
    for (bool moved = true; moved;) {
        moved = false;
        for (const Link& link : links) {
            // The bound ends a loop, which a job written by hand may have.
            if (const int column = std::min(columns[link.from.node] + 1, last); column > columns[link.node]) {
                columns[link.node] = column;
                moved = true;
            }
        }
    }
    for (const Node& node : job.nodes) {
        std::optional<int> firstFed;
        for (const Link& link : links) {
            if (link.from.node == node.id) {
                firstFed = std::min(firstFed.value_or(last), columns[link.node]);
            }
        }
        if (columns[node.id] == 0 && firstFed) {
            columns[node.id] = std::max(*firstFed - 1, 0);
        }
    }
    return columns;
}

std::optional<int> levelOfFeeders(const Job& job, const std::vector<Link>& links, const Node& node) {
    int sum = 0;
    int count = 0;
    for (const Link& link : links) {
        if (const auto feeder = link.node == node.id ? job.find(link.from.node)->position : std::nullopt) {
            sum += feeder->y;
            ++count;
        }
    }
    return count > 0 ? std::optional(sum / count) : std::nullopt;
}

} // namespace

void tidyLayout(Job& job) {
    const std::vector<Link> links = linksOf(job);
    const auto columnOf = columnsOf(job, links);
    std::map<int, std::vector<Node*>> columns;
    for (Node& node : job.nodes) {
        node.position.reset();
        columns[columnOf.at(node.id)].push_back(&node);
    }
    for (auto& [column, nodes] : columns) {
        // Nodes with no feeders go last, in the order of the inputs that they feed, so that their wires do not cross.
        const auto rank = [&](const Node* node) {
            const auto level = levelOfFeeders(job, links, *node);
            const auto feeds = std::ranges::find(links, node->id, [](const Link& link) { return link.from.node; });
            return std::tuple(!level, level, feeds - links.begin());
        };
        std::ranges::stable_sort(nodes, {}, rank);
        int top = 0;
        for (Node* node : nodes) {
            top = std::max(top, levelOfFeeders(job, links, *node).value_or(top));
            node->position = {column * columnPitch, top};
            top += heightOf(links, *node) + rowGap;
        }
    }
}

void placeUnplaced(Job& job) {
    if (std::ranges::all_of(job.nodes, [](const Node& node) { return node.position.has_value(); })) {
        return;
    }
    const std::vector<Link> links = linksOf(job);
    int top = 0;
    for (const Node& node : job.nodes) {
        if (node.position) {
            top = std::max(top, node.position->y + heightOf(links, node) + rowGap);
        }
    }
    Job tidy = job;
    tidyLayout(tidy);
    for (Node& node : job.nodes) {
        const Position place = *tidy.find(node.id)->position;
        node.position = node.position.value_or(Position{place.x, place.y + top});
    }
}

Position freePlace(const Job& job, Position wanted) {
    constexpr int usualHeight = 110;
    const std::vector<Link> links = linksOf(job);
    const auto covers = [&](const Node& node) {
        return node.position && std::abs(node.position->x - wanted.x) < NodeCard::width &&
               wanted.y + usualHeight > node.position->y && wanted.y < node.position->y + heightOf(links, node);
    };
    for (auto other = std::ranges::find_if(job.nodes, covers); other != job.nodes.end();
         other = std::ranges::find_if(job.nodes, covers)) {
        wanted.y = other->position->y + heightOf(links, *other) + rowGap;
    }
    return wanted;
}

} // namespace mw
