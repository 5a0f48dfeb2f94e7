// Jobs on the test server, and a socket that stands where another server would.
#include "tests/ui/server_jobs.h"

#include <QTcpSocket>

namespace mw {

QByteArray serverJob(const QString& port, const QString& database, const QString& user, const QString& source) {
    return QString(R"({"format": 1, "name": "Customers", "parameters": {"port": "%1"}, "connections": {"dw":
        {"driver": "postgresql", "host": "127.0.0.1", "port": "${port}", "database": "%2", "user": "%3",
         "connect_timeout": 600}},
        "nodes": [{"id": "read", "type": "table_source", "connection": "dw", %4}]})")
        .arg(port, database, user, source)
        .toUtf8();
}

Listener::Listener(Manner manner, const QString& address, quint16 port) {
    if (!listen(QHostAddress(address), port)) {
        throw std::runtime_error(errorString().toStdString());
    }
    connect(this, &QTcpServer::newConnection, this, [this, manner] {
        QTcpSocket* socket = nextPendingConnection();
        ++calls_;
        connect(socket, &QTcpSocket::readyRead, this, [this, socket, manner] {
            constexpr int encryptionRequestSize = 8;
            const QByteArray message = socket->readAll();
            heard_ += message;
            if (manner == Manner::Silent) {
                return;
            }
            if (message.startsWith('p')) {
                socket->close();
            } else {
                // No encryption, and then PostgreSQL's request for a password in clear text.
                socket->write(message.size() == encryptionRequestSize ? "N"
                                                                      : QByteArray::fromHex("520000000800000003"));
            }
        });
    });
}

} // namespace mw
