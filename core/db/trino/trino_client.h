// Trino's client protocol: a statement is posted, and its pages are asked for until there is no next.
#pragma once

#include "core/db/trino/http_client.h"
#include "core/db/trino/trino_page.h"

namespace mw {

/// What Trino has against a statement.
class TrinoFailure : public Failure {
public:
    TrinoFailure(std::string message, std::string errorName)
        : Failure(std::move(message)), errorName_(std::move(errorName)) {}

    /// As in TABLE_NOT_FOUND.
    const std::string& errorName() const { return errorName_; }

private:
    std::string errorName_;
};

class TrinoClient {
public:
    /// Contacts nothing. Throws a Failure for settings that would give a password away.
    explicit TrinoClient(const ConnectionSettings& settings);

private:
    friend class TrinoQuery;

    ConnectionSettings settings_;
    QUrl address_;
    HttpClient::Headers headers_;
    HttpClient http_;
};

/// A statement at work. Unless it has ended, it is cancelled when it is destroyed.
class TrinoQuery {
public:
    /// Is told the query's id before Trino starts on it.
    using OnAccepted = std::function<void(const std::string&)>;

    TrinoQuery(TrinoClient& client, const std::string& sql, std::stop_token stop, OnAccepted onAccepted = {});
    ~TrinoQuery();

    /// Absent after the last. A page may have no rows. Throws a Failure, or Stopped.
    std::optional<TrinoPage> next();

private:
    void ask();
    HttpClient::Answer awaitAnswer();
    [[noreturn]] void failOn(const HttpClient::Answer& answer) const;
    QUrl checkedUri(const std::string& uri) const;

    TrinoClient& client_;
    std::stop_token stop_;
    OnAccepted onAccepted_;
    /// Empty once it has been accepted.
    QByteArray sql_;
    /// Empty after the last page.
    QUrl url_;
    std::future<HttpClient::Answer> answer_;
};

} // namespace mw
