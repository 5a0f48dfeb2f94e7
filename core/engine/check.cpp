#include "core/engine/check.h"

#include "core/engine/bind.h"
#include "core/engine/session.h"

namespace mw {

Outline check(const Request& request) {
    Session session(request);
    return bindJob(session).outline;
}

std::vector<std::string> listTables(const Request& request, const std::string& connection) {
    Session session(request);
    return session.connections()[connection].database->tableNames();
}

} // namespace mw
