// HTTP requests to one server, from any thread.
#pragma once

#include "core/db/database.h"

#include <QThread>
#include <QUrl>

#include <future>

namespace mw {

class HttpClient {
public:
    using Headers = std::vector<std::pair<QByteArray, QByteArray>>;

    struct Answer {
        /// 0 where no whole answer came, and `trouble` then says why.
        int status = 0;
        std::string trouble;
        /// Asking again cannot help, as with a certificate that is not trusted.
        bool isHopeless = false;
        QByteArray body;
        std::chrono::seconds retryAfter{};
    };

    /// Takes the TLS settings, and throws a Failure for a file of theirs that cannot be used.
    HttpClient(const ConnectionSettings& settings, bool isSecure);
    ~HttpClient();

    /// Follows no redirect, and goes through no proxy. It gives up after `silence` without a byte, unless that is 0.
    std::future<Answer> send(const QByteArray& verb, const QUrl& url, const Headers& headers, const QByteArray& body,
                             std::chrono::seconds silence);

private:
    class Agent;

    /// Qt Network needs an event loop, which the callers' threads lack.
    QThread thread_;
    Agent* agent_;
};

} // namespace mw
