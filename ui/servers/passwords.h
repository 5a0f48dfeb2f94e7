// The passwords of servers: in the system's keychain, or else in memory until the program ends.
#pragma once

#include <QObject>

#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>

namespace mw {

/// Each is filed under a Server::key. All but `await` is for the UI thread.
class Passwords : public QObject {
    Q_OBJECT
public:
    enum class Place { Unknown, Nowhere, Saving, Keychain, Memory, LeftInKeychain };

    static Passwords& instance();

    Place placeOf(const std::string& key) const;
    /// Starts to read it from the keychain, unless that has been done.
    void load(const std::string& key);
    /// For a worker thread: blocks until the keychain has answered, which may be after the analyst has unlocked it.
    std::optional<std::string> await(const std::string& key);
    void store(const std::string& key, const QString& password);
    void forget(const std::string& key);
    /// Lets go of those in memory, so that the keychain is asked again.
    void clearMemory();

Q_SIGNALS:
    /// The analyst has given or removed one.
    void changed(const std::string& key);
    void placeChanged();

private:
    struct Entry {
        Place place = Place::Unknown;
        std::optional<std::string> password;
    };

    Passwords();

    void put(const std::string& key, Entry entry);
    /// Unless something else has happened to the password since it was at `from`.
    void advance(const std::string& key, Place from, Entry entry);

    mutable std::mutex mutex_;
    std::condition_variable answered_;
    std::map<std::string, Entry> entries_;
    std::atomic<bool> isQuitting_ = false;
};

} // namespace mw
