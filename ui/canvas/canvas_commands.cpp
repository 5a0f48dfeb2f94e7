// What the analyst can do to the nodes on a canvas.
#include "ui/canvas/canvas_commands.h"

#include "core/exports/job_paths.h"
#include "core/job/job_file.h"
#include "core/nodes/node_types.h"
#include "ui/canvas/tidy_layout.h"
#include "ui/document/job_document.h"
#include "ui/document/strings.h"
#include "ui/document/trust.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMimeData>

namespace mw {
namespace {

/// Beside the job's text on the clipboard: the folder that its paths are relative to.
constexpr const char* folderMimeType = "application/x-mapwright-folder";

/// What was last copied from a trusted job. Anything on the clipboard that vouched for it could be forged.
QString trustedCopy;

Position positionAt(QPointF point) {
    return {qRound(point.x()), qRound(point.y())};
}

/// With one connection in the job, there is nothing to choose.
void useOnlyConnection(const Job& job, Node& node) {
    for (const SettingSpec& spec : typeOf(node).settings) {
        if (spec.kind == SettingKind::Connection && job.connections.members().size() == 1) {
            node.settings.set(spec.name, job.connections.members().front().first);
        }
    }
}

/// Moves what lies downstream to the right, as far as the spliced node needs.
void spliceWithRoom(Job& job, const std::string& id, const Link& link) {
    splice(job, id, link);
    Position& place = *job.find(id)->position;
    place.x = std::max(place.x, job.find(link.from.node)->position->x + columnPitch);
    const int shift = std::max(0, place.x + columnPitch - job.find(link.node)->position->x);
    for (const std::string& below : downstreamOf(job, link.node)) {
        job.find(below)->position->x += shift;
    }
}

} // namespace

bool canAttach(const NodeType& type, const Attachment& attachment) {
    if (const auto* port = std::get_if<PortRef>(&attachment)) {
        return port->end == PortEnd::Output ? !type.inputs.empty() : !type.outputs.empty();
    }
    return !std::holds_alternative<Link>(attachment) || canSplice(type);
}

Link linkBetween(const PortRef& one, const PortRef& other) {
    const PortRef& output = one.end == PortEnd::Output ? one : other;
    const PortRef& input = one.end == PortEnd::Output ? other : one;
    return {{output.node, output.name}, input.node, input.name};
}

void CanvasCommands::add(const PaletteEntry& entry, QPointF corner, const Attachment& attachment) {
    const Attachment usable = canAttach(*entry.type, attachment) ? attachment : Attachment();
    std::string id;
    document_.edit(QObject::tr("Add %1").arg(toQt(entry.preset.title)), [&](Job& job) {
        const auto* link = std::get_if<Link>(&usable);
        Node node = entry.makeNode();
        node.position = link ? positionAt(corner) : freePlace(job, positionAt(corner));
        useOnlyConnection(job, node);
        id = addNode(job, node);
        if (const auto* port = std::get_if<PortRef>(&usable)) {
            addLink(job,
                    linkBetween(*port, port->end == PortEnd::Output
                                           ? PortRef{id, socketsOf(node).front().name, PortEnd::Input}
                                           : PortRef{id, entry.type->outputsOf(node).front().name, PortEnd::Output}));
        } else if (link) {
            spliceWithRoom(job, id, *link);
        }
    });
    scene_.select({id});
}

void CanvasCommands::addSource(const std::filesystem::path& file, QPointF corner) {
    const std::string path = document_.pathTo(file);
    std::string id;
    document_.edit(QObject::tr("Add source"), [&](Job& job) {
        Node node = sourceForFile(job, file, path);
        node.position = freePlace(job, positionAt(corner));
        id = addNode(job, node);
    });
    document_.proposals().start(id);
    scene_.select({id});
}

void CanvasCommands::rewire(const std::optional<Link>& removed, const std::optional<Link>& added) {
    if (removed == added) {
        return;
    }
    document_.edit(added ? QObject::tr("Connect") : QObject::tr("Disconnect"), [&](Job& job) {
        if (removed && added) {
            moveLink(job, *removed, *added);
        } else if (removed) {
            removeLinks(job, {*removed});
        } else {
            addLink(job, *added);
        }
    });
}

void CanvasCommands::settle(const std::optional<Link>& spliceInto) {
    document_.edit(spliceInto ? QObject::tr("Splice") : QObject::tr("Move"), [&](Job& job) {
        for (Node& node : job.nodes) {
            node.position = positionAt(scene_.nodes().at(node.id)->pos());
        }
        if (spliceInto) {
            spliceWithRoom(job, *scene_.selectedNodes().begin(), *spliceInto);
        }
    });
}

void CanvasCommands::nudgeSelection(QPoint step) {
    const auto nudge = [&](Job& job) {
        for (const std::string& id : scene_.selectedNodes()) {
            job.find(id)->position = positionAt(scene_.nodes().at(id)->pos() + step);
        }
    };
    document_.edit(QObject::tr("Move"), nudge, "nudge");
}

void CanvasCommands::selectNeighbour(QPoint direction) {
    const auto current = scene_.nodes().find(document_.currentNode());
    if (current == scene_.nodes().end()) {
        if (!document_.job().nodes.empty()) {
            scene_.select({document_.job().nodes.front().id});
        }
        return;
    }
    std::map<double, std::string> byDistance;
    for (const auto& [id, item] : scene_.nodes()) {
        const QPointF offset = item->pos() - current->second->pos();
        const double ahead = QPointF::dotProduct(offset, direction);
        const double aside = std::abs(QPointF::dotProduct(offset, direction.transposed()));
        if (ahead > 0) {
            byDistance.emplace(ahead + 3 * aside, id);
        }
    }
    if (!byDistance.empty()) {
        scene_.select({byDistance.begin()->second});
    }
}

void CanvasCommands::selectAll() {
    NodeIds all;
    for (const Node& node : document_.job().nodes) {
        all.insert(node.id);
    }
    scene_.select(all);
}

void CanvasCommands::removeSelection() {
    document_.edit(QObject::tr("Delete"), [&](Job& job) {
        removeLinks(job, scene_.selectedLinks());
        removeNodes(job, scene_.selectedNodes());
    });
}

void CanvasCommands::copy() const {
    if (const NodeIds ids = scene_.selectedNodes(); !ids.empty()) {
        auto* data = new QMimeData;
        data->setText(toQt(printJob(excerpt(document_.job(), ids), nodeTypes())));
        trustedCopy = document_.isTrusted() ? data->text() : QString();
        data->setData(folderMimeType, QByteArray::fromStdString(document_.folder().string()));
        QGuiApplication::clipboard()->setMimeData(data);
    }
}

void CanvasCommands::paste(QPointF corner) {
    const QMimeData* data = QGuiApplication::clipboard()->mimeData();
    const QString text = data ? data->text() : QString();
    Job part;
    try {
        part = parseJob(text.toStdString(), "clipboard");
    } catch (const Failure&) {
        // Whatever else is on the clipboard means nothing to a canvas.
        return;
    }
    if (data->hasFormat(folderMimeType)) {
        part = rebased(part, data->data(folderMimeType).toStdString(), document_.folder());
    }
    placeUnplaced(part);
    NodeIds added;
    const auto insert = [&](Job& job) { added = insertExcerpt(job, part, freePlace(job, positionAt(corner))); };
    // A parameter may fill in the address of a server that the job already has.
    const bool fillsIn = !part.parameters.members().empty() && needsTrust(document_.job());
    if (text != trustedCopy && (needsTrust(part) || fillsIn)) {
        document_.editWithForeign(QObject::tr("Paste"), insert);
    } else {
        document_.edit(QObject::tr("Paste"), insert);
    }
    scene_.select(added);
}

void CanvasCommands::tidy() {
    document_.edit(QObject::tr("Tidy layout"), tidyLayout);
}

} // namespace mw
