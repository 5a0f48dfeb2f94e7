// A connection opened through Qt SQL, for its driver's own handle. Rows move through the handle: Qt's queries
// round times and decimals, hold whole results in memory, and cannot be cancelled.
#pragma once

#include <QSqlDatabase>

namespace mw {

class QtConnection {
public:
    /// Throws a Failure if Qt has no such driver. `package` is the Debian package that has it.
    QtConnection(const char* driver, const char* package);
    ~QtConnection();
    QtConnection(const QtConnection&) = delete;
    QtConnection& operator=(const QtConnection&) = delete;

    QSqlDatabase* operator->() { return &database_; }
    /// Returns the driver's complaint, or nothing.
    std::optional<std::string> open();

    /// `typeName` is what the driver must call its handle.
    template <typename Handle>
    Handle* handle(const char* typeName) const {
        return static_cast<Handle*>(rawHandle(typeName));
    }

private:
    void* rawHandle(const char* typeName) const;

    QString name_;
    QSqlDatabase database_;
};

} // namespace mw
