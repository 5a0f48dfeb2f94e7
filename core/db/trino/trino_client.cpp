#include "core/db/trino/trino_client.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

enum Status { NoAnswer = 0, Ok = 200, Unauthorized = 401, Forbidden = 403 };

/// How long a server that has taken a statement may be silent or busy.
constexpr std::chrono::seconds longestOutage = 2min;

bool hasPassword(const ConnectionSettings& settings) {
    return !settings.password.value_or("").empty();
}

bool isSecure(const ConnectionSettings& settings) {
    if (settings.tls == "disable" && hasPassword(settings)) {
        failUnreachable(settings, "a password is never sent without TLS, and the setting tls turns that off");
    }
    return settings.tls.empty() ? hasPassword(settings) || !settings.tlsCa.empty() || !settings.tlsCert.empty() ||
                                      settings.port == "443" || settings.port == "8443"
                                : settings.tls != "disable";
}

QUrl addressOf(const ConnectionSettings& settings) {
    constexpr int securePort = 443;
    constexpr int plainPort = 8080;
    QUrl url(isSecure(settings) ? "https://localhost/v1/statement" : "http://localhost/v1/statement");
    url.setPort(!settings.port.empty() ? std::stoi(settings.port) : isSecure(settings) ? securePort : plainPort);
    if (url.isValid() && !settings.host.empty()) {
        url.setHost(QString::fromStdString(settings.host));
    }
    if (!url.isValid() || url.host().isEmpty()) {
        failUnreachable(settings, "the host must be a name or an address alone, without https://, a port or a path, "
                                  "and the port below 65536");
    }
    return url;
}

HttpClient::Headers headersFor(const ConnectionSettings& settings) {
    const QByteArray user = settings.user.empty() ? qEnvironmentVariable("USER", "mapwright").toUtf8()
                                                  : QByteArray::fromStdString(settings.user);
    HttpClient::Headers headers{{"X-Trino-User", user},
                                {"X-Trino-Source", "mapwright"},
                                {"X-Trino-Time-Zone", "UTC"},
                                {"X-Trino-Language", "en-US"},
                                // Or else times are rounded to milliseconds.
                                {"X-Trino-Client-Capabilities", "PARAMETRIC_DATETIME"},
                                {"Content-Type", "text/plain; charset=utf-8"}};
    if (const auto [catalog, schema] = splitTableName(settings.database); !catalog.empty()) {
        headers.emplace_back("X-Trino-Catalog", QString::fromStdString(catalog).toLower().toUtf8());
        headers.emplace_back("X-Trino-Schema", QString::fromStdString(schema).toLower().toUtf8());
    } else if (!schema.empty()) {
        headers.emplace_back("X-Trino-Catalog", QString::fromStdString(schema).toLower().toUtf8());
    }
    for (const auto& [name, value] : headers) {
        if (std::ranges::any_of(value, [](unsigned char letter) { return std::iscntrl(letter) != 0; })) {
            failUnreachable(settings, quote(value.toStdString()) + " has a control character in it");
        }
    }
    if (hasPassword(settings)) {
        headers.emplace_back("Authorization",
                             "Basic " + (user + ':' + QByteArray::fromStdString(*settings.password)).toBase64());
    }
    return headers;
}

bool meansAskAgain(int status) {
    constexpr std::array statuses{429, 502, 503, 504};
    return std::ranges::count(statuses, status) > 0;
}

} // namespace

TrinoClient::TrinoClient(const ConnectionSettings& settings)
    : settings_(settings), address_(addressOf(settings)), headers_(headersFor(settings)),
      http_(settings, isSecure(settings)) {}

TrinoQuery::TrinoQuery(TrinoClient& client, const std::string& sql, std::stop_token stop, OnAccepted onAccepted)
    : client_(client), stop_(std::move(stop)), onAccepted_(std::move(onAccepted)), sql_(QByteArray::fromStdString(sql)),
      url_(client.address_) {
    throwIfStopped(stop_);
    ask();
}

TrinoQuery::~TrinoQuery() {
    // Trino starts a statement only when its first page is asked for, so one that was only posted needs no cancelling.
    if (sql_.isEmpty() && !url_.isEmpty()) {
        client_.http_.send("DELETE", url_, client_.headers_, {}, 2s).wait();
    }
}

void TrinoQuery::ask() {
    answer_ = client_.http_.send(sql_.isEmpty() ? "GET" : "POST", url_, client_.headers_, sql_,
                                 sql_.isEmpty() ? longestOutage : client_.settings_.connectTimeout);
}

HttpClient::Answer TrinoQuery::awaitAnswer() {
    constexpr auto glance = 20ms;
    std::optional<Clock::time_point> deadline;
    for (std::chrono::milliseconds pause = 50ms;; pause = std::min<std::chrono::milliseconds>(pause * 2, 2s)) {
        do {
            throwIfStopped(stop_);
        } while (answer_.wait_for(glance) != std::future_status::ready);
        HttpClient::Answer answer = answer_.get();
        // A page may be asked for twice, so a lost connection need not lose the statement.
        const bool isLost = answer.status == NoAnswer && sql_.isEmpty() && !answer.isHopeless;
        if (!deadline) {
            deadline = Clock::now() + (isLost ? client_.settings_.connectTimeout : longestOutage);
        }
        const auto again = Clock::now() + std::max<std::chrono::milliseconds>(pause, answer.retryAfter);
        if ((!isLost && !meansAskAgain(answer.status)) || again > *deadline) {
            return answer;
        }
        while (Clock::now() < again) {
            throwIfStopped(stop_);
            std::this_thread::sleep_for(glance);
        }
        ask();
    }
}

void TrinoQuery::failOn(const HttpClient::Answer& answer) const {
    constexpr qsizetype longestShown = 200;
    constexpr int redirects = 3;
    const QByteArray body = answer.body.simplified();
    const std::string said = body.isEmpty() || body.size() > longestShown || body.startsWith('<')
                                 ? fmt::format("HTTP {}", answer.status)
                                 : fmt::format("HTTP {}, {}", answer.status, body.toStdString());
    std::string reason = answer.status == NoAnswer ? answer.trouble
                         : answer.status == Unauthorized || answer.status == Forbidden
                             ? fmt::format("it does not let the user in ({})", said)
                         : answer.status / 100 == redirects
                             ? fmt::format("it redirects ({}), and no redirect is followed", said)
                         : meansAskAgain(answer.status) ? fmt::format("it stays busy ({})", said)
                                                        : fmt::format("its answer is not Trino's ({})", said);
    if (!sql_.isEmpty()) {
        reason += fmt::format(", at {}", url_.toString(QUrl::RemovePath).toStdString());
    }
    failUnreachable(client_.settings_, reason);
}

QUrl TrinoQuery::checkedUri(const std::string& uri) const {
    constexpr int securePort = 443;
    constexpr int plainPort = 80;
    const QUrl& own = client_.address_;
    QUrl url(QString::fromStdString(uri));
    if (url.scheme() != own.scheme() || url.host() != own.host() || !url.userInfo().isEmpty() ||
        url.port(url.scheme() == "https" ? securePort : plainPort) != own.port()) {
        failUnreachable(client_.settings_,
                        fmt::format("it sends the client on to {}, and no other server is followed. Connect to that "
                                    "one, or behind a proxy set http-server.process-forwarded=true in Trino",
                                    quote(url.toString(QUrl::RemovePath | QUrl::RemoveQuery).toStdString())));
    }
    return url;
}

std::optional<TrinoPage> TrinoQuery::next() {
    if (url_.isEmpty()) {
        return std::nullopt;
    }
    const HttpClient::Answer answer = awaitAnswer();
    auto page = answer.status == Ok ? parseTrinoPage({answer.body.data(), static_cast<std::size_t>(answer.body.size())})
                                    : std::nullopt;
    if (!page) {
        failOn(answer);
    }
    url_ = page->nextUri.empty() || page->error ? QUrl() : checkedUri(page->nextUri);
    sql_.clear();
    if (page->error) {
        const std::string& said = page->error->empty() ? page->errorName : *page->error;
        throw TrinoFailure(fmt::format("Trino says: {}{}", printable(said), said.ends_with('.') ? "" : "."),
                           page->errorName);
    }
    if (onAccepted_) {
        std::exchange(onAccepted_, {})(page->id);
    }
    if (!url_.isEmpty()) {
        ask();
    }
    return page;
}

} // namespace mw
