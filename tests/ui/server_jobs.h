// Jobs on the test server, and a socket that stands where a stranger's or a hung server would.
#pragma once

#include <QTcpServer>

namespace mw {

/// A job whose node `read` has `source` as its settings, on the PostgreSQL connection `dw` at 127.0.0.1.
QByteArray serverJob(const QString& port, const QString& database, const QString& user, const QString& source);

class Listener : public QTcpServer {
public:
    enum class Manner { Silent, AsksForPassword };

    explicit Listener(Manner manner, const QString& address = "127.0.0.1", quint16 port = 0);

    QString port() const { return QString::number(serverPort()); }
    int calls() const { return calls_; }
    const QByteArray& heard() const { return heard_; }

private:
    int calls_ = 0;
    QByteArray heard_;
};

} // namespace mw
