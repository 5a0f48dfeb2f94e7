// The strips above the canvas.
#include "ui/servers/banners.h"

#include "core/base/text.h"
#include "core/nodes/node_types.h"
#include "ui/document/job_edits.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/document/trust.h"
#include "ui/servers/sql_editor.h"
#include "ui/theme/controls.h"

#include <QScrollArea>

namespace mw {
namespace {

/// A line for each server, and one for each other that an environment beside the job would put in its place.
QStringList serverLines(const JobDocument& document) {
    Request request = document.request();
    request.job.nodes.clear();
    request.parameters.clear();
    QStringList lines;
    std::set<std::pair<std::string, std::string>> listed;
    const auto list = [&](const std::string& connection, const std::string& description, const std::string& note) {
        if (listed.emplace(connection, description).second) {
            lines.append(toQt(connection + ": " + description + note).simplified());
        }
    };
    const std::vector<Server> servers = serversOf(request);
    for (const auto& [name, settings] : request.job.connections.members()) {
        if (const auto server = std::ranges::find(servers, name, &Server::connection); server != servers.end()) {
            list(name, server->description, "");
        } else if (isServer(settings)) {
            const std::string& address = settings[settings.has("host") ? "host" : "database"].text();
            list(name, settings["driver"].text() + ", " + address, " (its address is not known yet)");
        }
    }
    for (const std::string& name : listEnvironments(document.folder())) {
        try {
            request.parameters = loadEnvironment(document.folder(), name).valuesFor(request.job);
        } catch (const Failure&) {
            // It cannot be chosen either.
            continue;
        }
        for (const Server& server : serversOf(request)) {
            list(server.connection, server.description, " (in the environment " + name + ")");
        }
    }
    return lines;
}

class TrustBanner : public QFrame {
public:
    TrustBanner(JobDocument& document, QWidget* parent)
        : QFrame(parent), document_(document), headline_(wrappedLabel({}, "strong")), servers_(plainLabel()),
          list_(new QScrollArea), sql_(new SqlEditor(7)),
          read_(textButton(tr("Read the SQL"), "link", [this] { refresh(); })) {
        setObjectName("notice");
        read_->setCheckable(true);
        sql_->setReadOnly(true);
        sql_->setObjectName("sqlToTrust");
        sql_->setAccessibleName(tr("The job's SQL"));
        // However long or many they are, every server can be read.
        servers_->setAlignment(Qt::AlignTop);
        list_->setWidget(servers_);
        list_->setWidgetResizable(true);
        auto* head = rowLayout(nullptr, 12);
        head->addWidget(headline_, 1);
        head->addWidget(read_);
        head->addWidget(textButton(tr("Trust this job"), "", [this] { document_.trust(); }));
        auto* layout = columnLayout(this, 4, {14, 8, 10, 8});
        layout->addLayout(head);
        layout->addWidget(list_);
        layout->addWidget(sql_);
        connect(&document, &JobDocument::meaningChanged, this, &TrustBanner::refresh);
        refresh();
    }

private:
    void refresh() {
        constexpr qsizetype mostLines = 4;
        if (!document_.awaitsTrust()) {
            hide();
            return;
        }
        const QStringList servers = serverLines(document_);
        const std::vector<std::string> sql = sqlOf(document_.job(), nodeTypes());
        QStringList wants;
        if (!servers.isEmpty()) {
            wants.append(tr("contact %1").arg(toQt(counted(servers.size(), "server"))));
        }
        if (!sql.empty()) {
            wants.append(tr("run %1").arg(toQt(counted(std::ssize(sql), "SQL statement"))));
        }
        headline_->setText(tr("This job would %1. It will not until you trust it.").arg(wants.join(tr(" and "))));
        servers_->setText(servers.join('\n'));
        list_->setFixedHeight(static_cast<int>(std::min(servers.size(), mostLines)) * fontMetrics().lineSpacing() + 12);
        list_->setVisible(!servers.isEmpty());
        read_->setVisible(!sql.empty());
        read_->setText(read_->isChecked() ? tr("Hide the SQL") : tr("Read the SQL"));
        sql_->showSql(toQt(joined(sql, "\n\n")));
        sql_->setVisible(!sql.empty() && read_->isChecked());
        show();
    }

    JobDocument& document_;
    QLabel* headline_;
    QLabel* servers_;
    QScrollArea* list_;
    SqlEditor* sql_;
    QPushButton* read_;
};

QString offlineText(const OpenJob& job) {
    QStringList lines;
    for (const std::string& name : connectionsInUse(job.document.job())) {
        const auto& status = job.connections.statusOf(name);
        if (status.isOffline && !status.message.empty()) {
            lines.append(status.state == ConnectionWatch::State::Trying
                             ? QObject::tr("Trying %1 again…").arg(toQt(quote(name)))
                             : toQt(status.message));
        }
    }
    return lines.isEmpty() ? QString() : QObject::tr("Offline; you can go on editing. ") + lines.join('\n');
}

} // namespace

QWidget* makeTrustBanner(OpenJob& job, QWidget* parent) {
    return new TrustBanner(job.document, parent);
}

QWidget* makeOfflineBanner(OpenJob& job) {
    auto* notice = new Notice(Notice::Tone::Warning, QObject::tr("Retry"), [&job] { job.connections.retry(); });
    notice->layout()->addWidget(
        textButton(QObject::tr("Settings"), "link", [&job] { job.document.setCurrentNode({}); }));
    QObject::connect(&job.connections, &ConnectionWatch::updated, notice,
                     [notice, &job] { notice->say(offlineText(job)); });
    return notice;
}

} // namespace mw
