#include "core/db/trino/http_client.h"

#include "core/base/text.h"

#include <QFile>
#include <QNetworkAccessManager>
#include <QNetworkProxy>
#include <QNetworkReply>
#include <QSslKey>

namespace mw {
namespace {

QByteArray contentsOf(const std::string& path) {
    QFile file(QString::fromStdString(path));
    return file.open(QFile::ReadOnly) ? file.readAll() : QByteArray();
}

QList<QSslCertificate> certificatesIn(const ConnectionSettings& settings, const std::string& path) {
    auto certificates = QSslCertificate::fromData(contentsOf(path));
    if (certificates.empty()) {
        failUnreachable(settings, quote(path) + " cannot be read as a certificate in PEM");
    }
    return certificates;
}

QSslKey privateKeyOf(const ConnectionSettings& settings, QSsl::KeyAlgorithm algorithm) {
    const std::string& path = settings.tlsKey.empty() ? settings.tlsCert : settings.tlsKey;
    QSslKey key(contentsOf(path), algorithm);
    if (key.isNull()) {
        failUnreachable(settings,
                        quote(path) + " cannot be read as the certificate's key, in PEM without a passphrase");
    }
    return key;
}

QSslConfiguration tlsFor(const ConnectionSettings& settings) {
    QSslConfiguration tls = QSslConfiguration::defaultConfiguration();
    tls.setPeerVerifyMode(settings.tls == "require" ? QSslSocket::VerifyNone : QSslSocket::VerifyPeer);
    if (!settings.tlsCa.empty()) {
        tls.setCaCertificates(certificatesIn(settings, settings.tlsCa));
    }
    if (!settings.tlsCert.empty()) {
        tls.setLocalCertificateChain(certificatesIn(settings, settings.tlsCert));
        tls.setPrivateKey(privateKeyOf(settings, tls.localCertificate().publicKey().algorithm()));
    }
    return tls;
}

HttpClient::Answer answerOf(QNetworkReply& reply) {
    const QNetworkReply::NetworkError error = reply.error();
    if (error == QNetworkReply::OperationCanceledError) {
        return {.trouble = "it did not answer in time"};
    }
    // Qt numbers the faults of the connection below those of proxies and of HTTP.
    if (error != QNetworkReply::NoError && error < QNetworkReply::ProxyConnectionRefusedError) {
        return {.trouble = reply.errorString().toStdString(),
                .isHopeless = error == QNetworkReply::SslHandshakeFailedError};
    }
    return {.status = reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt(),
            .trouble = reply.errorString().toStdString(),
            .body = reply.readAll(),
            .retryAfter = std::chrono::seconds(reply.rawHeader("Retry-After").toInt())};
}

} // namespace

class HttpClient::Agent : public QNetworkAccessManager {
public:
    std::optional<QSslConfiguration> tls;
    bool ignoresHostName = false;

    void start(const QByteArray& verb, QNetworkRequest request, const QByteArray& body,
               const std::shared_ptr<std::promise<Answer>>& promise) {
        if (tls) {
            request.setSslConfiguration(*tls);
        }
        QNetworkReply* reply =
            body.isEmpty() ? sendCustomRequest(request, verb) : sendCustomRequest(request, verb, body);
        connect(reply, &QNetworkReply::sslErrors, this, [this, reply](QList<QSslError> errors) {
            errors.removeIf([&](const QSslError& error) {
                return !ignoresHostName || error.error() != QSslError::HostNameMismatch;
            });
            reply->ignoreSslErrors(errors);
        });
        connect(reply, &QNetworkReply::finished, this, [reply, promise] {
            promise->set_value(answerOf(*reply));
            reply->deleteLater();
        });
    }
};

HttpClient::HttpClient(const ConnectionSettings& settings, bool isSecure) {
    auto agent = std::make_unique<Agent>();
    agent->tls = isSecure ? std::optional(tlsFor(settings)) : std::nullopt;
    agent->ignoresHostName = settings.tls == "verify-ca";
    agent->setProxy(QNetworkProxy::NoProxy);
    agent->setRedirectPolicy(QNetworkRequest::ManualRedirectPolicy);
    agent->moveToThread(&thread_);
    agent_ = agent.release();
    QObject::connect(&thread_, &QThread::finished, agent_, &QObject::deleteLater);
    thread_.start();
}

HttpClient::~HttpClient() {
    thread_.quit();
    thread_.wait();
}

std::future<HttpClient::Answer> HttpClient::send(const QByteArray& verb, const QUrl& url, const Headers& headers,
                                                 const QByteArray& body, std::chrono::seconds silence) {
    constexpr std::chrono::seconds longest = std::chrono::hours(24);
    QNetworkRequest request(url);
    for (const auto& [name, value] : headers) {
        request.setRawHeader(name, value);
    }
    request.setAttribute(QNetworkRequest::Http2AllowedAttribute, false);
    request.setTransferTimeout(static_cast<int>(std::chrono::milliseconds(std::min(silence, longest)).count()));
    const auto promise = std::make_shared<std::promise<Answer>>();
    auto answer = promise->get_future();
    QMetaObject::invokeMethod(agent_, [=, this] { agent_->start(verb, request, body, promise); });
    return answer;
}

} // namespace mw
