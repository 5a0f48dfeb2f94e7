// The passwords of servers.
#include "ui/servers/passwords.h"

#include "ui/document/strings.h"

#include <QCoreApplication>
#include <qt6keychain/keychain.h>

namespace mw {
namespace {

/// It deletes itself when it is done.
template <typename Errand>
Errand* keychainErrand(const std::string& key) {
    auto* errand = new Errand("Mapwright");
    errand->setInsecureFallback(false);
    errand->setKey(toQt(key));
    return errand;
}

} // namespace

Passwords::Passwords() {
    // The keychain answers through the event loop, so a worker must not wait for it once that has ended.
    connect(qApp, &QCoreApplication::aboutToQuit, this, [this] { isQuitting_ = true; });
}

Passwords& Passwords::instance() {
    static Passwords passwords;
    return passwords;
}

Passwords::Place Passwords::placeOf(const std::string& key) const {
    const std::scoped_lock lock(mutex_);
    return entries_.contains(key) ? entries_.at(key).place : Place::Unknown;
}

void Passwords::load(const std::string& key) {
    if (const std::scoped_lock lock(mutex_); !entries_.try_emplace(key).second) {
        return;
    }
    auto* errand = keychainErrand<QKeychain::ReadPasswordJob>(key);
    connect(errand, &QKeychain::Job::finished, this, [this, errand, key] {
        const bool found = errand->error() == QKeychain::NoError;
        advance(key, Place::Unknown,
                found ? Entry{Place::Keychain, errand->textData().toStdString()} : Entry{Place::Nowhere});
    });
    errand->start();
}

std::optional<std::string> Passwords::await(const std::string& key) {
    constexpr std::chrono::milliseconds pause(100);
    std::unique_lock lock(mutex_);
    while (!isQuitting_ && !QCoreApplication::closingDown()) {
        if (const auto entry = entries_.find(key); entry == entries_.end()) {
            QMetaObject::invokeMethod(this, [this, key] { load(key); }, Qt::QueuedConnection);
        } else if (entry->second.place != Place::Unknown) {
            return entry->second.password;
        }
        answered_.wait_for(lock, pause);
    }
    return std::nullopt;
}

void Passwords::store(const std::string& key, const QString& password) {
    put(key, {Place::Saving, password.toStdString()});
    auto* errand = keychainErrand<QKeychain::WritePasswordJob>(key);
    errand->setTextData(password);
    connect(errand, &QKeychain::Job::finished, this, [this, errand, key] {
        const Place place = errand->error() == QKeychain::NoError ? Place::Keychain : Place::Memory;
        if (placeOf(key) == Place::Saving) {
            put(key, {place, await(key)});
        }
    });
    errand->start();
    Q_EMIT changed(key);
}

void Passwords::forget(const std::string& key) {
    const bool wasKept = placeOf(key) != Place::Memory;
    put(key, {Place::Nowhere});
    auto* errand = keychainErrand<QKeychain::DeletePasswordJob>(key);
    connect(errand, &QKeychain::Job::finished, this, [this, errand, key, wasKept] {
        if (wasKept && errand->error() != QKeychain::NoError && errand->error() != QKeychain::EntryNotFound) {
            advance(key, Place::Nowhere, {Place::LeftInKeychain});
        }
    });
    errand->start();
    Q_EMIT changed(key);
}

void Passwords::clearMemory() {
    const std::scoped_lock lock(mutex_);
    entries_.clear();
}

void Passwords::put(const std::string& key, Entry entry) {
    {
        const std::scoped_lock lock(mutex_);
        entries_[key] = std::move(entry);
    }
    answered_.notify_all();
    Q_EMIT placeChanged();
}

void Passwords::advance(const std::string& key, Place from, Entry entry) {
    if (placeOf(key) == from) {
        put(key, std::move(entry));
    }
}

} // namespace mw
